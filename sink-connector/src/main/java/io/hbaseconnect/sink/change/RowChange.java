package io.hbaseconnect.sink.change;

import io.hbaseconnect.common.mapping.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/**
 * What one record does to one row. No two edits have the same column.
 *
 * @param sweep which of the row's other stored cells are deleted too. Null means none, or under
 *     {@link Action#REPLACE} all
 * @param timestamp milliseconds, {@link #CLOCK} or {@link #NEWEST}
 * @param exact whether deletes remove only the version at the timestamp
 * @param followsLog whether the timestamp gives way to the order of the record's partition
 * @param ttl the milliseconds for which the written cells live, or {@link #FOREVER}
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Changes are never compared, and their bytes never changed.
public record RowChange(
    byte[] row,
    Action action,
    List<CellEdit> edits,
    @Nullable Predicate<Column> sweep,
    long timestamp,
    boolean exact,
    @Nullable WriteCheck check,
    boolean followsLog,
    long ttl) {
  /** The region server's clock. */
  public static final long CLOCK = HConstants.LATEST_TIMESTAMP;

  /** The newest timestamp among the cells that the change deletes. */
  public static final long NEWEST = -1;

  public static final long FOREVER = Long.MAX_VALUE;

  /** The sorts of change. */
  public enum Action {
    /** Puts and deletes cells. */
    EDIT,
    /** As {@link #EDIT}, and deletes the row's other cells. */
    REPLACE,
    APPEND,
    INCREMENT,
    /** Deletes the families of the edits' columns. */
    DELETE_FAMILIES,
    DELETE_ROW
  }

  public RowChange(
      byte[] row,
      Action action,
      List<CellEdit> edits,
      @Nullable Predicate<Column> sweep,
      long timestamp,
      boolean exact,
      @Nullable WriteCheck check) {
    this(row, action, edits, sweep, timestamp, exact, check, false, FOREVER);
  }

  public RowChange with(List<CellEdit> otherEdits) {
    return new RowChange(row, action, otherEdits, sweep, timestamp, exact, check, followsLog, ttl);
  }

  public RowChange at(long otherTimestamp) {
    return new RowChange(row, action, edits, sweep, otherTimestamp, exact, check, followsLog, ttl);
  }

  /** Whether the record has given the timestamp. */
  public boolean hasTimestamp() {
    return timestamp != CLOCK && timestamp != NEWEST;
  }

  public boolean writes() {
    return edits.stream().anyMatch(edit -> edit.op() == CellEdit.Op.WRITE);
  }

  /** Whether the change can leave a delete marker. */
  public boolean deletes() {
    return action == Action.DELETE_ROW
        || sweeps()
        || edits.stream().anyMatch(edit -> edit.op() == CellEdit.Op.DELETE);
  }

  /** Whether the row's stored columns decide what is deleted. */
  public boolean sweeps() {
    return action == Action.REPLACE || sweep != null;
  }

  /** Whether the change writes or deletes a column, if the row has it. */
  public boolean touches(Column column) {
    for (CellEdit edit : edits) {
      if (action == Action.DELETE_FAMILIES
          ? Arrays.equals(edit.column().family(), column.family())
          : edit.column().equals(column)) {
        return edit.op() != CellEdit.Op.KEEP;
      }
    }
    return sweep != null
        ? sweep.test(column)
        : action == Action.REPLACE || action == Action.DELETE_ROW;
  }

  /** A column that the change writes or deletes by name, so one that its user may write. */
  public Optional<Column> anyColumn() {
    return edits.stream()
        .filter(edit -> edit.op() != CellEdit.Op.KEEP)
        .map(CellEdit::column)
        .findFirst();
  }

  /** About the bytes that the change takes in a request. */
  public long size() {
    long size = row.length;
    for (CellEdit edit : edits) {
      size += edit.size(row);
    }
    return size;
  }
}
