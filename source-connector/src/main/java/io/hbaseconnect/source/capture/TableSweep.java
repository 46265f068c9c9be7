package io.hbaseconnect.source.capture;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.emit.Origin;
import io.hbaseconnect.source.emit.RecordDigests;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.read.ResultStream;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.sweep.SweptTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A table as one step of a sweep sees it.
 *
 * @param serverMillis the region servers' time
 * @param requireRights throws if cells may be hidden from the user
 * @param spared hears of each key that is left to the next cycle
 */
record TableSweep(
    TableScans scans,
    List<KeyRange> bounds,
    Function<TableScans, ChunkReader> readers,
    RecordEmitter emitter,
    Origin origin,
    RecordDigests digests,
    long serverMillis,
    Runnable requireRights,
    Consumer<StateKey> spared)
    implements SweptTable {
  /** Polls soon reach a cell that is dated no further ahead than this. */
  private static final long SOON_MILLIS = 15_000;

  @Override
  public @Nullable StateKey scan(StateRange range, Visitor visitor) {
    return readers.apply(scans).scan(range, visitor);
  }

  @Override
  public @Nullable StateKey firstOlder(StateRange range, long time) {
    StateRange rest = range.before(first(range, scans.dated(0, time)));
    return rest.before(first(rest, scans.dated(serverMillis + SOON_MILLIS, Long.MAX_VALUE))).stop();
  }

  @Override
  public boolean agree(long sent, long live) {
    return digests.agree(sent, live);
  }

  @Override
  public Set<StateKey> changedSince(List<StateKey> keys, long time) {
    Set<StateKey> changed = new HashSet<>();
    TimeWindow window = new TimeWindow(false, time, serverMillis + SOON_MILLIS);
    if (keys.isEmpty() || window.isEmpty()) {
      return changed;
    }
    NavigableSet<StateKey> asked = new TreeSet<>(keys);
    try (ResultStream cells =
        scans.changes(keys.stream().map(StateKey::row).distinct().toList(), window)) {
      for (RowKey next = cells.nextRow(); next != null; next = cells.nextRow()) {
        byte[] row = next.bytes();
        cells.takeRow(
            next,
            cell -> {
              if (scans.decoder().concerns(cell)) {
                changed.addAll(concerned(asked, row, cell));
              }
            });
      }
    }
    changed.forEach(spared);
    return changed;
  }

  @Override
  public void send(long id, List<StateKey> keys, Set<StateKey> sent) {
    if (keys.isEmpty()) {
      return;
    }
    requireRights.run();
    emitter.begin(origin, id);
    // A mapping that has become a sub-table's, or a row's, leaves keys of the other kind.
    Map<Boolean, List<StateKey>> fitting =
        keys.stream()
            .collect(
                Collectors.partitioningBy(
                    key -> (key.column() != null) == scans.decoder().isSubTable()));
    requireNonNull(fitting.get(false)).forEach(emitter::forget);
    readers.apply(scans).repair(requireNonNull(fitting.get(true)), sent);
  }

  private @Nullable StateKey first(StateRange range, TableScans dated) {
    return range.isEmpty() ? null : readers.apply(dated).scan(range, (key, digest) -> false);
  }

  private Set<StateKey> concerned(NavigableSet<StateKey> keys, byte[] row, Cell cell) {
    Column column = scans.decoder().isSubTable() ? Column.of(cell) : null;
    StateKey key = StateKey.of(row, column);
    return column != null && cell.getType() == Cell.Type.DeleteFamily
        ? keys.subSet(
            key,
            StateKey.of(row, new Column(Bytes.add(column.family(), new byte[] {1}), new byte[0])))
        : keys.subSet(key, true, key, true);
  }
}
