package io.hbaseconnect.source.read;

import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.StoredRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;

/** Joins the parts in which a row arrives. Past a limit it lets them go, and only counts. */
final class WholeRow {
  private final long maxHeldBytes;
  private final List<Result> parts = new ArrayList<>(1);
  private long bytes;

  WholeRow(long maxHeldBytes) {
    this.maxHeldBytes = maxHeldBytes;
  }

  /** Returns true, as {@link ResultStream#takeRow} asks. */
  boolean add(Result part) {
    for (Cell cell : part.rawCells()) {
      bytes += cell.heapSize();
    }
    if (isTooLarge()) {
      parts.clear();
    } else {
      parts.add(part);
    }
    return true;
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  boolean isTooLarge() {
    return bytes > maxHeldBytes;
  }

  /**
   * A row that is there takes the time of its change only from a delete, as any other change shows
   * in its cells.
   */
  StoredRow toStored(RowKey row, Change change, boolean withdraws, long readAt) {
    long changedAt = Math.max(0, change.newest());
    RawRow raw =
        parts.isEmpty()
            ? RawRow.missingRow(row.bytes(), changedAt)
            : RawRow.row(
                parts.size() == 1
                    ? parts.get(0)
                    : Result.create(
                        parts.stream().flatMap(part -> part.listCells().stream()).toList()),
                change.deletes() ? changedAt : 0);
    return new StoredRow(change.key(), raw, isTooLarge() ? bytes : 0, withdraws, null, readAt);
  }
}
