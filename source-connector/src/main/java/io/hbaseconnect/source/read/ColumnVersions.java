package io.hbaseconnect.source.read;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.apache.hadoop.hbase.Cell;

/**
 * One column's versions, which arrive newest first. Past a limit only their timestamps are kept.
 */
final class ColumnVersions {
  private final long maxHeldBytes;
  private final List<Cell> held = new ArrayList<>();
  private final List<Long> older = new ArrayList<>();
  private long bytes;

  ColumnVersions(long maxHeldBytes) {
    this.maxHeldBytes = maxHeldBytes;
  }

  void add(Cell cell) {
    if (bytes < maxHeldBytes) {
      bytes += cell.heapSize();
      held.add(cell);
    } else {
      older.add(cell.getTimestamp());
    }
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  Cell newest() {
    return held.get(0);
  }

  List<Cell> held() {
    return held;
  }

  boolean areAllHeld() {
    return older.isEmpty();
  }

  /** Those that are not held are fetched one by one, as they are reached. */
  Iterable<Cell> oldestFirst(LongFunction<Optional<Cell>> fetch) {
    return areAllHeld()
        ? Lists.reverse(held)
        : Iterables.concat(
            Iterables.concat(
                Iterables.transform(
                    Lists.reverse(older), timestamp -> fetch.apply(timestamp).stream().toList())),
            Lists.reverse(held));
  }
}
