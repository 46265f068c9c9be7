package io.hbaseconnect.source.decode;

import com.google.common.collect.ImmutableSet;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.source.config.DecodeSettings;
import io.hbaseconnect.source.filter.FilterConditions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes one table's rows while sinks go on adding to its catalog entry, and applies {@code
 * on.decode.error}. Thread-safe.
 */
public final class TableDecoder {
  private static final Logger log = LoggerFactory.getLogger(TableDecoder.class);

  private final FilterConditions conditions;
  private final Supplier<CatalogEntry> catalog;
  private final AtomicLong errors = new AtomicLong();
  private volatile RowDecoder decoder;
  private long loadedAt;
  private long trustNanos;
  private Constraint constraint = new Constraint() {};

  /**
   * What else than the config and the catalog a decoder answers to. It is called with this decoder
   * locked.
   */
  public interface Constraint {
    /** Adds what the constraint has settled. */
    default TableDescription complete(TableDescription known) {
      return known;
    }

    /** Throws if a new mapping must not be used. */
    default void admit(RowDecoder compiled) {}

    /** Hears that a row is about to be given out. */
    default void decodes(RowDecoder current) {}
  }

  /**
   * Loads the entry.
   *
   * @param families see {@link TableDescription}
   */
  public TableDecoder(
      TableName table,
      DecodeSettings settings,
      FilterConditions conditions,
      Supplier<CatalogEntry> catalog,
      @Nullable Set<String> families) {
    this.conditions = conditions;
    this.catalog = catalog;
    loadedAt = System.nanoTime();
    decoder =
        new RowDecoder(
            new TableDescription(table, settings, catalog.get(), families, Set.of()), conditions);
  }

  public RowDecoder current() {
    return decoder;
  }

  /** Puts every mapping that is compiled from now on under a constraint. */
  public synchronized void holdTo(Constraint added) {
    constraint = added;
  }

  /**
   * Lets an entry of this age decode the rows that raise no doubt. It is for readers of single
   * rows, who would otherwise load the entry for each.
   */
  public void trustFor(Duration age) {
    trustNanos = age.toNanos();
  }

  /** The rows that had a cell or key that could not be read. */
  public long errors() {
    return errors.get();
  }

  /** Loads the entry again, and compiles it if it or the families have changed. */
  public synchronized void refresh(@Nullable Set<String> families) {
    long now = System.nanoTime();
    compile(catalog.get(), families, decoder.description().met());
    loadedAt = now;
  }

  /** The same with the families as they are known. */
  public synchronized void refresh() {
    refresh(decoder.description().families());
  }

  /**
   * Decodes a row or cell, or returns null if it cannot be read and is to be skipped. A sink
   * records a column before it writes it, so an entry that was loaded after the cells were read is
   * final. An older one can be wrong without a fault: once a column has widened to string, 007 is
   * not 7.
   *
   * @param readAt a {@link System#nanoTime} by which the cells had been read
   */
  public synchronized @Nullable DecodedRow decode(RawRow raw, long readAt) {
    DecodeBuffer buffer = decoder.read(raw);
    if (readAt - loadedAt > (buffer.isDoubtful() ? 0 : trustNanos)) {
      refresh();
      buffer = decoder.read(raw);
    }
    if (!buffer.dormant().isEmpty()) {
      TableDescription known = decoder.description();
      compile(
          known.catalog(),
          known.families(),
          ImmutableSet.<Place>builder().addAll(known.met()).addAll(buffer.dormant()).build());
      buffer = decoder.read(raw);
    }
    SchemaAndValue key = buffer.key();
    if (key == null && !buffer.exists()) {
      // Nothing was ever sent under a key that cannot be read, so there is nothing to withdraw.
      return null;
    }
    boolean usable = buffer.faults().isEmpty() || tolerate(raw, buffer);
    if (!usable || key == null) {
      return null;
    }
    constraint.decodes(decoder);
    return decoder.finish(buffer, key, raw.changedAt());
  }

  private void compile(CatalogEntry entry, @Nullable Set<String> families, Set<Place> met) {
    TableDescription old = decoder.description();
    TableDescription known =
        new TableDescription(old.table(), old.settings(), entry, families, met);
    known = constraint.complete(known);
    if (!known.equals(old)) {
      RowDecoder compiled = new RowDecoder(known, conditions);
      constraint.admit(compiled);
      decoder = compiled;
    }
  }

  /**
   * Whether the row is sent with nulls. Warnings thin out, so that a bad column cannot fill the
   * log. A row key is a record's content, so only the failure that stops the task names it.
   */
  private boolean tolerate(RawRow raw, DecodeBuffer buffer) {
    long count = errors.incrementAndGet();
    TableDescription known = decoder.description();
    DecodeSettings.OnError policy = known.settings().onError();
    boolean sent = policy == DecodeSettings.OnError.NULL && buffer.key() != null;
    if (policy == DecodeSettings.OnError.FAIL) {
      throw new UnreadableRow(
          known.table(),
          raw.row(),
          describe(buffer) + " Or set " + DecodeSettings.ON_ERROR + " to skip or null.");
    } else if (count <= 10 || Long.bitCount(count) == 1) {
      log.warn(
          "In a row of table {}, {} {} This is unreadable row number {}. This logger gives the keys"
              + " at level TRACE.",
          known.table(),
          describe(buffer),
          sent ? "The field is null." : "The row is skipped.",
          count);
    }
    if (log.isTraceEnabled()) {
      log.trace(
          "Table {}, row {}: {}", known.table(), Bytes.toStringBinary(raw.row()), describe(buffer));
    }
    return sent;
  }

  private static String describe(DecodeBuffer buffer) {
    DecodeBuffer.Fault fault = buffer.faults().get(0);
    return fault.place()
        + " "
        + fault.cause().problem()
        + ", but is mapped as "
        + fault.format()
        + ". "
        + fault.cause().remedy();
  }
}
