package io.hbaseconnect.common.catalog;

import org.apache.hadoop.hbase.TableName;

/** A table among those of all clusters. */
public record TableId(String cluster, String name) {
  public static TableId of(String cluster, TableName table) {
    return new TableId(cluster, table.getNameAsString());
  }
}
