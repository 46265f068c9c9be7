package io.hbaseconnect.sink.write;

import io.hbaseconnect.common.mapping.Column;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * The answers to a row's {@link RowReads}.
 *
 * @param survey the row's columns with their newest timestamps, or one column of each family
 * @param history the row's versions and delete markers from the change's timestamp on
 * @param references the conditions, with a MOB's reference in place of its value
 */
record StoredRow(Result conditions, Result survey, Result history, Result references) {
  /** Returns -1 for a missing cell. */
  long timestamp(@Nullable Column column) {
    return timestamp(conditions, column);
  }

  static long timestamp(Result row, @Nullable Column column) {
    Cell cell =
        column == null ? null : row.getColumnLatestCell(column.family(), column.qualifier());
    return cell == null ? -1 : cell.getTimestamp();
  }

  /**
   * A server's filter sees a MOB's reference. The two reads are of one cell if their times agree.
   */
  byte @Nullable [] valueForFilter(Column column) {
    Cell reference = references.getColumnLatestCell(column.family(), column.qualifier());
    return reference != null && reference.getTimestamp() == timestamp(column)
        ? CellUtil.cloneValue(reference)
        : value(column);
  }

  byte @Nullable [] value(@Nullable Column column) {
    return column == null ? null : conditions.getValue(column.family(), column.qualifier());
  }

  static List<Cell> cells(Result result) {
    return result.isEmpty() ? List.of() : result.listCells();
  }
}
