package io.hbaseconnect.common.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The catalog table: a row {@code <table>/<mapping name>} for each entry, changed only by
 * compare-and-set, a row {@code <table>} for each {@link Inflow}, and rows {@code
 * <table>#<statement>} that expire. Without the rights to use it, it turns itself off with a
 * warning; entries then read as empty and changes are kept by the caller alone. Calls wait, and
 * throw {@link HBaseFailure}.
 */
public final class Catalog {
  /** Each column that a sink adds is a revision, so a few would soon push out what people did. */
  public static final int KEPT_REVISIONS = 100;

  private static final Logger log = LoggerFactory.getLogger(Catalog.class);
  private static final byte[] FAMILY = {'m'};
  private static final byte[] ENTRY = "entry".getBytes(UTF_8);
  private static final byte[] REVISION = "revision".getBytes(UTF_8);
  private static final Duration MOVES_KEPT = Duration.ofDays(30);
  private static final int MOVES_PAGE = 10_000;
  private static final char SEPARATOR = '/';

  private final HBaseClient client;
  private volatile @Nullable TableName readable;
  private volatile @Nullable TableName writable;
  private volatile boolean present;

  /** An entry as it was stored at one time. */
  public record Revision(Instant stored, CatalogEntry entry) {}

  /** An empty name turns the catalog off. */
  public Catalog(HBaseClient client, Optional<TableName> name) {
    this.client = client;
    readable = name.orElse(null);
    writable = readable;
  }

  /** Whether changes reach the table, as far as is known. */
  public boolean isWritable() {
    return writable != null;
  }

  /** The entry, or {@link CatalogEntry#EMPTY} if there is none. */
  public CatalogEntry load(TableName table, String mapping) {
    Result row = read(catalog -> catalog.get(new Get(row(table, mapping))), Result.EMPTY_RESULT);
    return row.isEmpty() ? CatalogEntry.EMPTY : parse(row);
  }

  /** The versions of an entry's cell that the catalog table still has, the newest first. */
  public List<Revision> history(TableName table, String mapping) {
    Get get = new Get(row(table, mapping)).addColumn(FAMILY, ENTRY).readAllVersions();
    return read(catalog -> catalog.get(get), Result.EMPTY_RESULT)
        .getColumnCells(FAMILY, ENTRY)
        .stream()
        .map(
            cell ->
                new Revision(
                    Instant.ofEpochMilli(cell.getTimestamp()), parse(Result.create(List.of(cell)))))
        .toList();
  }

  /** A table's entries by mapping name. */
  public Map<String, CatalogEntry> list(TableName table) {
    byte[] prefix = row(table, "");
    Map<String, CatalogEntry> entries = new TreeMap<>();
    for (Result row :
        read(
            catalog -> catalog.scanAll(new Scan().setStartStopRowForPrefixScan(prefix)),
            List.<Result>of())) {
      entries.put(Bytes.toString(row.getRow(), prefix.length), parse(row));
    }
    return entries;
  }

  /** The source tables that any table's entry knows, under this mapping name. */
  public Set<String> mirroredTables(String mapping) {
    Set<String> names = new HashSet<>();
    for (Result row :
        read(catalog -> catalog.scanAll(new Scan().addColumn(FAMILY, ENTRY)), List.<Result>of())) {
      if (Bytes.toString(row.getRow()).endsWith(SEPARATOR + mapping)) {
        names.addAll(parse(row).mirrored().keySet());
      }
    }
    return names;
  }

  /**
   * Stores an entry that was made from a loaded one, and creates the catalog table if need be.
   *
   * @return the entry as stored, or nothing if someone else has changed it since it was loaded
   */
  public Optional<CatalogEntry> replace(TableName table, String mapping, CatalogEntry changed) {
    CatalogEntry next = changed.next();
    byte[] row = row(table, mapping);
    CheckAndMutate.Builder unchanged = CheckAndMutate.newBuilder(row);
    CheckAndMutate write =
        (changed.revision() == 0
                ? unchanged.ifNotExists(FAMILY, REVISION)
                : unchanged.ifEquals(FAMILY, REVISION, Bytes.toBytes(changed.revision())))
            .build(
                new Put(row)
                    .addColumn(FAMILY, ENTRY, EntryFormat.write(next))
                    .addColumn(FAMILY, REVISION, Bytes.toBytes(next.revision())));
    boolean won =
        write(
            changed.revision() == 0,
            catalog -> catalog.checkAndMutate(write).thenApply(CheckAndMutateResult::isSuccess));
    return won ? Optional.of(next) : Optional.empty();
  }

  /** Of a table of this cluster. */
  public Inflow inflow(TableId table) {
    return Inflow.ofCells(inflowCells(table.name().getBytes(UTF_8)));
  }

  /** Adds to a table's inflow what it lacks of this. */
  public void note(TableName table, Inflow more) {
    Map<String, String> cells = more.toCells();
    cells.entrySet().removeAll(inflowCells(table.getName()).entrySet());
    if (!cells.isEmpty()) {
      Put put = new Put(table.getName());
      cells.forEach(
          (name, value) -> put.addColumn(FAMILY, name.getBytes(UTF_8), value.getBytes(UTF_8)));
      write(true, catalog -> catalog.put(put).thenApply(done -> true));
    }
  }

  /** Keeps notes on the rows that statements have moved, each under its record's offset. */
  public void noteMoves(TableName table, Map<String, Map<Long, byte[]>> statements) {
    List<Put> puts = new ArrayList<>();
    statements.forEach(
        (statement, notes) -> {
          Put put = new Put(movesRow(table, statement)).setTTL(MOVES_KEPT.toMillis());
          notes.forEach((offset, note) -> put.addColumn(FAMILY, Bytes.toBytes(offset), note));
          puts.add(put);
        });
    write(false, catalog -> catalog.putAll(puts).thenApply(done -> true));
  }

  /** Gives a statement's notes before an offset, in their order. */
  public void moves(TableName table, String statement, long before, Consumer<byte[]> notes) {
    long from = 0;
    while (from < before) {
      Get get =
          new Get(movesRow(table, statement))
              .setFilter(
                  new ColumnRangeFilter(Bytes.toBytes(from), true, Bytes.toBytes(before), false))
              .setMaxResultsPerColumnFamily(MOVES_PAGE);
      Result page = read(catalog -> catalog.get(get), Result.EMPTY_RESULT);
      if (page.isEmpty()) {
        return;
      }
      NavigableMap<byte[], byte[]> cells = page.getFamilyMap(FAMILY);
      cells.values().forEach(notes);
      from = Bytes.toLong(cells.lastKey()) + 1;
    }
  }

  /** Deletes a loaded entry. Returns false if someone has changed it since. */
  public boolean delete(TableName table, String mapping, CatalogEntry loaded) {
    TableName name = requireNonNull(readable, "an entry was loaded, so the catalog is on");
    byte[] row = row(table, mapping);
    CheckAndMutate delete =
        CheckAndMutate.newBuilder(row)
            .ifEquals(FAMILY, REVISION, Bytes.toBytes(loaded.revision()))
            .build(new Delete(row));
    return client
        .call(
            "write to the catalog table " + name,
            hbase -> hbase.getTable(name).checkAndMutate(delete))
        .isSuccess();
  }

  private Map<String, String> inflowCells(byte[] table) {
    Result row = read(catalog -> catalog.get(new Get(table)), Result.EMPTY_RESULT);
    Map<String, String> cells = new TreeMap<>();
    if (!row.isEmpty()) {
      row.getFamilyMap(FAMILY)
          .forEach((name, value) -> cells.put(Bytes.toString(name), Bytes.toString(value)));
    }
    return cells;
  }

  /** Returns the call's answer, or true if the catalog is off. */
  private boolean write(
      boolean mayBeMissing, Function<AsyncTable<?>, CompletableFuture<Boolean>> call) {
    TableName name = writable;
    if (name == null) {
      return true;
    }
    try {
      if (mayBeMissing && !client.exists(name)) {
        client.create(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                        .setMaxVersions(KEPT_REVISIONS)
                        .build())
                .build(),
            new byte[0][]);
      }
      return client.call(
          "write to the catalog table " + name, hbase -> call.apply(hbase.getTable(name)));
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      }
      writable = null;
      warn(name, "write", "sources will need a mapping.columns of their own");
      return true;
    }
  }

  private <T> T read(Function<AsyncTable<?>, CompletableFuture<T>> call, T nothing) {
    TableName name = readable;
    try {
      // Reading a table that is missing makes HBase's client log a warning each time.
      present = present || (name != null && client.exists(name));
      return name == null || !present
          ? nothing
          : client.call(
              "read the catalog table " + name, hbase -> call.apply(hbase.getTable(name)));
    } catch (HBaseFailure e) {
      present = false;
      if (e.isDenied()) {
        readable = null;
        writable = null;
        warn(requireNonNull(name), "read", "only this config's mapping is used");
      } else if (!e.is(TableNotFoundException.class)) {
        throw e;
      }
      return nothing;
    }
  }

  private static void warn(TableName name, String verb, String consequence) {
    log.warn(
        "The catalog is off, because the user may not {} table {}: {}. A catalog's users can read"
            + " and change all its mappings, so only the users of the same tables should share one."
            + " To turn it on, name theirs in {}. An administrator runs create '<catalog>', 'm' if"
            + " it is new, and grant '<user>', 'RW', '<catalog>' in the HBase shell.",
        verb,
        name,
        consequence,
        MappingSettings.CATALOG_TABLE);
  }

  private static CatalogEntry parse(Result row) {
    try {
      return EntryFormat.read(requireNonNullElse(row.getValue(FAMILY, ENTRY), new byte[0]));
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(
          MappingSettings.CATALOG_TABLE,
          "The catalog's row "
              + Bytes.toString(row.getRow())
              + " cannot be read. "
              + e.getMessage());
    }
  }

  private static byte[] movesRow(TableName table, String statement) {
    return (table.getNameAsString() + '#' + statement).getBytes(UTF_8);
  }

  private static byte[] row(TableName table, String mapping) {
    return (table.getNameAsString() + SEPARATOR + mapping).getBytes(UTF_8);
  }
}
