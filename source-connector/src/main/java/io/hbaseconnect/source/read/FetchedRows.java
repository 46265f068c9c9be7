package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows by their keys, as they stand. A flush drops overwritten versions, so the cells of a time
 * window cannot rebuild a row. A row counts as missing only if a get finds nothing either.
 */
final class FetchedRows implements Cursor<StoredRow> {
  private final TableScans scans;
  private final List<Change> changes;
  private final List<RowKey> keys;
  private final boolean withdraws;
  private final ResultStream rows;
  private int index;

  /** Whether a get has found each of the last keys. They are asked for at the first missing row. */
  private List<Boolean> lastFound = List.of();

  /**
   * The changes are in key order. A row that has just been written is likely to be read again, and
   * so is cached.
   */
  FetchedRows(TableScans scans, List<Change> changes, boolean withdraws) {
    this.scans = scans;
    this.changes = changes;
    this.withdraws = withdraws;
    keys = changes.stream().map(change -> change.key().row()).toList();
    rows = scans.rows(keys, changes.get(0).isDated());
  }

  @Override
  public @Nullable StoredRow next() {
    if (index == keys.size()) {
      return null;
    }
    RowKey key = keys.get(index);
    WholeRow cells = take(rows, key);
    long readAt = rows.readAt();
    if (cells.isEmpty() && lastFound.isEmpty()) {
      lastFound = scans.gets().find(keys.subList(index, keys.size()));
    }
    for (boolean exists =
            cells.isEmpty() && lastFound.get(lastFound.size() - (keys.size() - index));
        exists; ) {
      try (ResultStream again = scans.rows(List.of(key), false)) {
        cells = take(again, key);
        readAt = again.readAt();
      }
      exists = cells.isEmpty() && scans.gets().find(List.of(key)).get(0);
    }
    return cells.toStored(key, changes.get(index++), withdraws, readAt);
  }

  @Override
  public void close() {
    rows.close();
  }

  private WholeRow take(ResultStream from, RowKey key) {
    return requireNonNull(
        from.takeRow(key, () -> new WholeRow(scans.settings().maxHeldBytes()), WholeRow::add));
  }
}
