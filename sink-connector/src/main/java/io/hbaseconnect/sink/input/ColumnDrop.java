package io.hbaseconnect.sink.input;

import java.util.Set;
import org.apache.hadoop.hbase.TableName;

/**
 * A statement has dropped or renamed columns of a database's table.
 *
 * @param source as {@link ChangeEvent#table}
 * @param columns as the statement spells them
 * @param table where that table's rows go
 */
public record ColumnDrop(String source, Set<String> columns, TableName table) {
  /** Whether this is one of them, as a row spells it. */
  public boolean has(String column) {
    return columns.stream().anyMatch(name -> MaxwellFormat.isRespelling(column, name));
  }
}
