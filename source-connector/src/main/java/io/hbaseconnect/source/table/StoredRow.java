package io.hbaseconnect.source.table;

import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.offset.CellPosition;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import org.jspecify.annotations.Nullable;

/**
 * A row or a sub-table's cell as it was read, which can be that it is missing.
 *
 * @param key null for a sub-table's deleted family, whose cells each have their own
 * @param oversize the bytes of a row that is too large to hold, and so lacks its cells here; else 0
 * @param withdraws whether it gives a tombstone if it has no value
 * @param position among the records of a sub-table's row, where those come in order
 * @param readAt by the ticker
 */
public record StoredRow(
    @Nullable StateKey key,
    RawRow raw,
    long oversize,
    boolean withdraws,
    @Nullable CellPosition position,
    long readAt) {
  public static StoredRow of(StateKey key, RawRow raw, boolean withdraws, long readAt) {
    return new StoredRow(key, raw, 0, withdraws, null, readAt);
  }

  public RowKey row() {
    return new RowKey(raw.row());
  }

  public StoredRow withoutTombstone() {
    return new StoredRow(key, raw, oversize, false, position, readAt);
  }

  public boolean isMissing() {
    return oversize == 0 && !raw.hasCells();
  }
}
