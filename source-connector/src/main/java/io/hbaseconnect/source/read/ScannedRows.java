package io.hbaseconnect.source.read;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a range, for a snapshot or a sweep. It scans whole families, which is faster, while
 * their rows hold only mapped columns. From the first other row on it names its columns, so no more
 * than a few answers of unwanted cells are ever fetched.
 */
final class ScannedRows implements Cursor<StoredRow> {
  private final TableScans scans;
  private final StateRange range;
  private ResultStream results;
  private boolean wholeFamilies;

  ScannedRows(TableScans scans, StateRange range) {
    this.scans = scans;
    this.range = range;
    wholeFamilies = scans.gainsByFamilies();
    results = wholeFamilies ? scans.families(range.rows()) : scans.rows(range.rows());
  }

  @Override
  public @Nullable StoredRow next() {
    for (RowKey row = results.nextRow(); row != null; row = results.nextRow()) {
      WholeRow cells =
          results.takeRow(
              row,
              () -> new WholeRow(scans.settings().maxHeldBytes()),
              (whole, part) -> (!wholeFamilies || isMapped(part)) && whole.add(part));
      StateKey key = StateKey.of(row);
      if (cells == null && results.pausedAt() == null) {
        results.close();
        wholeFamilies = false;
        results = scans.rows(new KeyRange(row, range.rows().stop()));
      } else if (cells != null
          && !cells.isEmpty()
          && range.contains(key)
          && (!cells.isTooLarge() || mayMatch(row))) {
        return cells.toStored(row, Change.undated(key), false, results.readAt());
      }
    }
    return null;
  }

  @Override
  public boolean awaitNext() {
    return results.awaitNext();
  }

  @Override
  public @Nullable StateKey stoppedAt() {
    RowKey row = results.pausedAt();
    return row == null ? null : StateKey.of(row);
  }

  @Override
  public void close() {
    results.close();
  }

  private boolean isMapped(Result part) {
    for (Cell cell : part.rawCells()) {
      if (!scans.decoder().concerns(cell)) {
        scans.dropped().accept(cell);
        return false;
      }
    }
    return true;
  }

  /** As far as the region server can tell, which is what a snapshot goes by. */
  private boolean mayMatch(RowKey row) {
    if (!scans.filtersOnServer()) {
      return true;
    }
    try (ResultStream keys = scans.matchingKeys(KeyRange.of(row))) {
      return keys.nextRow() != null;
    }
  }
}
