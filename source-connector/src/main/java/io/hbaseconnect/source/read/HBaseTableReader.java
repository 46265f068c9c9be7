package io.hbaseconnect.source.read;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.table.TimeWindow;
import io.hbaseconnect.source.validation.RowBounds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table in HBase by rows, or as a sub-table. The tasks and the command line both use it.
 */
public record HBaseTableReader(TableScans scans, List<KeyRange> bounds) implements TableReader {
  /** One scan asks for at most so many rows, and so many bytes of their keys. */
  private static final int PORTION_ROWS = 2000;

  private static final int PORTION_KEY_BYTES = 1 << 20;

  private static final Duration LONGEST_SEARCH = Duration.ofSeconds(2);

  public static TableReader of(TableScans scans) {
    RowDecoder decoder = scans.decoder();
    return new HBaseTableReader(
        scans,
        decoder.readsAnything() ? RowBounds.of(scans.settings(), decoder.keyCodec()) : List.of());
  }

  @Override
  public RowDecoder decoder() {
    return scans.decoder();
  }

  @Override
  public Optional<TableDescriptor> descriptor() {
    return scans.descriptor();
  }

  @Override
  public TableReader inSmallAnswers() {
    return new HBaseTableReader(scans.inSmallAnswers(), bounds);
  }

  @Override
  public Cursor<Change> changes(KeyRange range, TimeWindow window, OptionalLong flushedAt) {
    return new ChangedRows(scans.changes(range, window, flushedAt), decoder(), scans.dropped());
  }

  @Override
  public List<Change> changes(List<StateKey> keys, TimeWindow window) {
    NavigableSet<StateKey> asked = new TreeSet<>(keys);
    Map<StateKey, Change> changed = new TreeMap<>();
    for (List<RowKey> rows :
        portions(keys.stream().map(StateKey::row).distinct().toList(), row -> row.bytes().length)) {
      try (ResultStream cells = scans.changes(rows, window)) {
        for (RowKey row = cells.nextRow(); row != null; row = cells.nextRow()) {
          cells.takeRow(row, () -> changed, (sum, part) -> addChanges(asked, part, sum));
        }
      }
    }
    return List.copyOf(changed.values());
  }

  /**
   * A mapping that has become a sub-table's, or a row's, leaves keys of the other kind. They go
   * without a tombstone.
   */
  @Override
  public Cursor<StoredRow> fetch(List<Change> changes) {
    Predicate<Change> fits = change -> (change.key().column() != null) == decoder().isSubTable();
    List<Change> fitting = changes.stream().filter(fits).toList();
    Cursor<StoredRow> rows =
        decoder().isSubTable() ? new FetchedCells(scans, fitting) : fetchRows(fitting, true);
    Iterator<Change> each = changes.iterator();
    return new Cursor<>() {
      @Override
      public @Nullable StoredRow next() {
        Change change = each.hasNext() ? each.next() : null;
        return change == null || fits.test(change)
            ? rows.next()
            : StoredRow.of(
                change.key(),
                RawRow.missingRow(change.key().row().bytes(), 0),
                false,
                System.nanoTime());
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public Cursor<StoredRow> versions(List<RowKey> rows, TimeWindow window) {
    boolean deletes = scans.settings().deletes() != ReadSettings.Deletes.IGNORE;
    return ChainedCursor.of(
        portions(rows, row -> row.bytes().length),
        some ->
            new CellVersions(
                scans,
                deletes ? scans.markers(some, window) : null,
                scans.versions(some, window),
                true));
  }

  /** A server never cuts a row that it tests, however large. So it is asked for the keys alone. */
  @Override
  public Cursor<StoredRow> snapshot(KeyRange range) {
    if (decoder().isSubTable()) {
      return new CellVersions(scans, null, scans.versions(range), false);
    } else if (!scans.filtersOnServer()) {
      return new ScannedRows(scans, StateRange.of(range));
    }
    ResultStream keys = scans.matchingKeys(range);
    return new ChainedCursor<>(() -> fetchMatching(keys), keys::close);
  }

  @Override
  public Cursor<StoredRow> scan(StateRange range) {
    return scan(scans, range);
  }

  @Override
  public @Nullable StateKey firstOutside(StateRange range, TimeWindow window) {
    StateRange rest = range.before(first(range, scans.dated(0, window.from())));
    return rest.before(first(rest, scans.dated(window.end(), Long.MAX_VALUE))).stop();
  }

  private static Cursor<StoredRow> scan(TableScans dated, StateRange range) {
    return dated.decoder().isSubTable()
        ? new ScannedCells(dated.pausing(), range)
        : new ScannedRows(dated.pausing(), range);
  }

  /**
   * A server also pauses a scan for the bytes that it has passed over, which takes it only
   * milliseconds.
   */
  private static @Nullable StateKey first(StateRange range, TableScans dated) {
    Stopwatch searched = Stopwatch.createStarted();
    StateKey from = range.start();
    while (from != null
        && range.contains(from)
        && searched.elapsed().compareTo(LONGEST_SEARCH) < 0) {
      try (Cursor<StoredRow> rows = scan(dated, range.from(from))) {
        StoredRow row = rows.next();
        if (row != null) {
          return row.key();
        }
        from = rows.stoppedAt();
      }
    }
    return from;
  }

  private Cursor<StoredRow> fetchRows(List<Change> changes, boolean withdraws) {
    return ChainedCursor.of(
        portions(changes, change -> change.key().length()),
        some -> new FetchedRows(scans, some, withdraws));
  }

  /**
   * The rows of the keys that have come so far; null at the end. Its last row tells whether more
   * are near.
   */
  private @Nullable Cursor<StoredRow> fetchMatching(ResultStream keys) {
    List<Change> matching = new ArrayList<>();
    for (RowKey row = keys.nextRow();
        row != null;
        row = matching.size() < PORTION_ROWS && keys.awaitNext() ? keys.nextRow() : null) {
      keys.takeRow(row, () -> matching, (same, part) -> true);
      matching.add(Change.undated(StateKey.of(row)));
    }
    if (matching.isEmpty()) {
      return null;
    }
    Cursor<StoredRow> rows = fetchRows(matching, false);
    return new Cursor<>() {
      private int left = matching.size();

      @Override
      public @Nullable StoredRow next() {
        left--;
        return rows.next();
      }

      @Override
      public boolean awaitNext() {
        return left > 0 || keys.awaitNext();
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private boolean addChanges(
      NavigableSet<StateKey> asked, Result part, Map<StateKey, Change> changed) {
    for (Cell cell : part.rawCells()) {
      for (StateKey key :
          decoder().concerns(cell) ? concerned(asked, part.getRow(), cell) : Set.<StateKey>of()) {
        changed.merge(
            key,
            new Change(key, cell.getTimestamp(), cell.getTimestamp(), CellUtil.isDelete(cell)),
            Change::and);
      }
    }
    return true;
  }

  private Set<StateKey> concerned(NavigableSet<StateKey> keys, byte[] row, Cell cell) {
    Column column = decoder().isSubTable() ? Column.of(cell) : null;
    StateKey key = StateKey.of(row, column);
    return column != null && cell.getType() == Cell.Type.DeleteFamily
        ? keys.subSet(
            key,
            StateKey.of(row, new Column(Bytes.add(column.family(), new byte[] {1}), new byte[0])))
        : keys.subSet(key, true, key, true);
  }

  private static <T> List<List<T>> portions(List<T> keys, ToLongFunction<T> length) {
    long longest = keys.stream().mapToLong(length).max().orElse(1);
    return Lists.partition(
        keys, (int) Math.min(PORTION_ROWS, PORTION_KEY_BYTES / Math.max(1, longest)));
  }
}
