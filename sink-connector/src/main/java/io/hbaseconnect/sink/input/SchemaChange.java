package io.hbaseconnect.sink.input;

import java.util.Set;
import org.apache.hadoop.hbase.TableName;

/**
 * A statement has created or altered a database's table.
 *
 * @param source as {@link ChangeEvent#table}
 * @param dropped the columns that it has dropped or renamed, as it spells them
 * @param table where that table's rows go
 */
public record SchemaChange(String source, Set<String> dropped, TableName table) {
  /** The column is as a row spells it. */
  public boolean drops(String column) {
    return dropped.stream().anyMatch(name -> MaxwellFormat.isRespelling(column, name));
  }
}
