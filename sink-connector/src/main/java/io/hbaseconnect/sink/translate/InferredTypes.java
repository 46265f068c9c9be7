package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Sets;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.KeyOrigin;
import io.hbaseconnect.common.catalog.MirroredTable;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.sink.input.SchemaChange;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A catalog entry, with the types that the record at hand adds to it. They must reach the catalog
 * before the record reaches its table, and are discarded if the record turns out bad.
 */
public final class InferredTypes {
  /** So long a delete may rest on an entry that has not been read again. */
  private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private CatalogEntry stored;
  private CatalogEntry current;
  private int generation;
  private boolean lasting = true;
  private boolean doubted;
  private @Nullable Long confirmedAt;

  public InferredTypes(CatalogEntry stored) {
    this.stored = stored;
    current = stored;
  }

  public CatalogEntry entry() {
    return current;
  }

  @SuppressWarnings("ReferenceEquality") // Each change makes a new entry.
  public boolean hasUnstored() {
    return current != stored;
  }

  /** Starts again from what the catalog holds. */
  public void reset(CatalogEntry entry) {
    stored = entry;
    current = entry;
    generation++;
  }

  /** The record at hand could delete wrongly if another task has added to the entry. */
  void doubt() {
    doubted = true;
  }

  /**
   * Returns false if the entry was in doubt and another task has changed it. That one is then
   * taken.
   */
  public boolean confirm(Ticker ticker, Supplier<CatalogEntry> catalog) {
    if (!doubted || !lasting) {
      return true;
    }
    long now = ticker.read();
    if (confirmedAt != null && now - confirmedAt < TRUSTED_NANOS) {
      return true;
    }
    CatalogEntry latest = catalog.get();
    confirmedAt = now;
    boolean outdated = latest.revision() > stored.revision();
    if (outdated) {
      reset(latest);
    }
    return !outdated;
  }

  public void discardUnstored() {
    doubted = false;
    if (hasUnstored()) {
      reset(stored);
    }
  }

  /** Returns true, as no other task can have changed an entry that is only in memory. */
  public boolean storeInMemory() {
    if (hasUnstored()) {
      reset(current);
    }
    return true;
  }

  /** Says whether the entry outlives the task. It does not if the catalog is off. */
  public void setLasting(boolean lasting) {
    this.lasting = lasting;
  }

  boolean isLasting() {
    return lasting;
  }

  /** Whether the entry lists every column that has ever been written by its mapping. */
  boolean isComplete() {
    return lasting && !isFull();
  }

  /** Changes when choices that were made from the entry no longer hold. */
  int generation() {
    return generation;
  }

  @Nullable Format format(Place place) {
    Entry known = current.columns().get(place);
    return known == null ? null : known.format();
  }

  /** Whether the catalog knew the place before the record at hand. */
  boolean isStored(Place place) {
    return stored.columns().containsKey(place);
  }

  /** A place keeps the field that first went there. */
  void infer(Entry entry, Format wanted) {
    boolean rounds =
        wanted.type().kind().isFloating()
            && current.longIntegers().contains(entry.place().toString());
    Format format = rounds ? wanted.with(Type.of(Kind.DECIMAL)) : wanted;
    Entry known = current.columns().get(entry.place());
    if (known == null || !known.format().equals(format)) {
      current = current.with(requireNonNullElse(known, entry).with(format));
    }
  }

  /** A place of text that holds an integer beyond a double's widens to decimal, not to double. */
  void noteLongInteger(Place place) {
    Entry known = current.columns().get(place);
    Kind kind = known == null ? Kind.STRING : known.format().type().kind();
    if ((kind.isInteger() || kind.isFloating())
        && requireNonNull(known).format().isPlainText()
        && !current.longIntegers().contains(place.toString())) {
      current = current.withLongIntegers(place);
      infer(known, known.format());
    }
  }

  void infer(KeyForm form) {
    if (!form.equals(current.key())) {
      current = current.with(form);
    }
  }

  void infer(KeyOrigin origin) {
    if (!origin.equals(current.keyOrigin())) {
      current = current.with(origin);
    }
  }

  void noteKeyMismatch(String topic, boolean mismatch) {
    if (current.keyMismatches().contains(topic) != mismatch) {
      current = current.withKeyMismatch(topic, mismatch);
    }
  }

  void noteSourceTable(String topic, String table) {
    current = current.withSourceTable(topic, table);
  }

  void note(String name, MirroredTable table) {
    if (!table.equals(current.mirrored().get(name))) {
      current = current.with(name, table);
    }
  }

  /** Takes note of the table, and of the dropped columns that its rows have had. */
  public void note(SchemaChange change) {
    doubt();
    MirroredTable known = mirrored(change.source(), MirroredTable.NO_PARTITION);
    note(change.source(), known.with(Set.of(), Sets.filter(known.columns(), change::drops), false));
  }

  /** What is known of a database's table, or the beginning of that in this partition. */
  MirroredTable mirrored(String name, String partition) {
    MirroredTable known = current.mirrored().get(name);
    return known != null ? known : MirroredTable.first(partition, current.hasInheritedRows());
  }

  boolean isFull() {
    return current.columns().size() >= CatalogEntry.MAX_COLUMNS;
  }
}
