package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The newest version of each of a sub-table's cells in a range. Within a wide row it goes on by
 * family, so that no step of a sweep reads that row from its start.
 */
final class ScannedCells implements Cursor<StoredRow> {
  private final ResultStream cells;
  private final StateRange range;
  private @Nullable StateKey stoppedAt;
  private StateKey reached;
  private @Nullable RowKey row;

  ScannedCells(TableScans scans, StateRange range) {
    this.range = range;
    reached = range.start();
    RowKey first = range.start().row();
    Column from = range.start().column();
    if (from == null) {
      cells = scans.newestCells(range.rows(), null);
      return;
    }
    // If the families cannot be listed, or this one is no longer read, the row is read from its
    // start.
    List<byte[]> families = scans.decoder().families();
    boolean byFamily =
        scans.decoder().description().families() != null
            && families.stream().anyMatch(family -> Arrays.equals(family, from.family()));
    cells = scans.newestCells(KeyRange.of(first), byFamily ? from : null);
    stoppedAt =
        families.stream()
            .filter(family -> byFamily && Bytes.compareTo(family, from.family()) > 0)
            .min(Bytes.BYTES_COMPARATOR)
            .map(family -> StateKey.of(first.bytes(), new Column(family, new byte[0])))
            .orElse(StateKey.of(first.next()));
  }

  @Override
  public @Nullable StoredRow next() {
    for (Cell cell = nextCell(); cell != null; cell = nextCell()) {
      byte[] own = requireNonNull(row).bytes();
      Column column = Column.of(cell);
      StateKey key = StateKey.of(own, column);
      if (!key.isBefore(range.stop())) {
        stoppedAt = null;
        return null;
      } else if (!key.isBefore(reached)) {
        reached = key.next();
        return StoredRow.of(key, RawRow.cell(own, column, cell), false, cells.readAt());
      }
    }
    return null;
  }

  @Override
  public @Nullable StateKey stoppedAt() {
    RowKey paused = cells.pausedAt();
    return paused == null ? stoppedAt : Comparators.max(reached, StateKey.of(paused));
  }

  @Override
  public void close() {
    cells.close();
  }

  /** A row that begins again repeats its cells, which {@link #next} passes over. */
  private @Nullable Cell nextCell() {
    while (true) {
      try {
        Cell cell = row == null ? null : cells.peekCell(row);
        if (cell != null) {
          cells.skipCell();
          return cell;
        }
        row = cells.nextRow();
        if (row == null) {
          return null;
        }
      } catch (ScanContinuity.Broken e) {
        row = null;
      }
    }
  }
}
