package io.hbaseconnect.source.sent;

import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a filtered sub-table, without the tombstones of cells that the topic cannot have.
 * Those would show the keys that the filter hides.
 */
final class FilteredVersions implements Cursor<StoredRow> {
  private static final int PORTION_ROWS = 512;
  private static final long PORTION_BYTES = 64 << 10;

  private final Cursor<StoredRow> versions;
  private final Predicate<StoredRow> hasValue;
  private final Function<List<StateKey>, Set<StateKey>> neverSent;
  private final Deque<StoredRow> portion = new ArrayDeque<>();

  /** The function is given keys in order, after the sender has noted all earlier portions. */
  FilteredVersions(
      Cursor<StoredRow> versions,
      Predicate<StoredRow> hasValue,
      Function<List<StateKey>, Set<StateKey>> neverSent) {
    this.versions = versions;
    this.hasValue = hasValue;
    this.neverSent = neverSent;
  }

  @Override
  public @Nullable StoredRow next() {
    if (portion.isEmpty()) {
      List<StoredRow> rows = read();
      Set<StateKey> hidden =
          new HashSet<>(
              neverSent.apply(
                  rows.stream()
                      .filter(hasValue.negate())
                      .map(StoredRow::key)
                      .filter(Objects::nonNull)
                      .distinct()
                      .sorted()
                      .toList()));
      for (StoredRow row : rows) {
        if (hidden.contains(row.key()) && hasValue.test(row)) {
          hidden.remove(row.key());
        }
        portion.add(hidden.contains(row.key()) ? row.withoutTombstone() : row);
      }
    }
    return portion.pollFirst();
  }

  @Override
  public boolean awaitNext() {
    return !portion.isEmpty() || versions.awaitNext();
  }

  @Override
  public void close() {
    versions.close();
  }

  private List<StoredRow> read() {
    List<StoredRow> rows = new ArrayList<>();
    for (long bytes = 0; rows.size() < PORTION_ROWS && bytes < PORTION_BYTES; ) {
      StoredRow row = versions.next();
      if (row == null) {
        break;
      }
      rows.add(row);
      bytes += row.raw().weight();
    }
    return rows;
  }
}
