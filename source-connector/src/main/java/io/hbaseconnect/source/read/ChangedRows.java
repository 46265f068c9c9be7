package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** The rows in which a raw scan finds a mapped cell or a delete marker. */
record ChangedRows(ResultStream cells, RowDecoder decoder, Consumer<Cell> dropped)
    implements Cursor<Change> {
  private static final class Times extends LongSummaryStatistics {
    private boolean deletes;
  }

  @Override
  public @Nullable Change next() {
    for (RowKey row = cells.nextRow(); row != null; row = cells.nextRow()) {
      Times times = requireNonNull(cells.takeRow(row, Times::new, this::add));
      if (times.getCount() > 0) {
        return new Change(StateKey.of(row), times.getMin(), times.getMax(), times.deletes);
      }
    }
    return null;
  }

  @Override
  public void close() {
    cells.close();
  }

  private boolean add(Times times, Result part) {
    for (Cell cell : part.rawCells()) {
      if (decoder.concerns(cell)) {
        times.accept(cell.getTimestamp());
        times.deletes |= CellUtil.isDelete(cell);
      } else {
        dropped.accept(cell);
      }
    }
    return true;
  }
}
