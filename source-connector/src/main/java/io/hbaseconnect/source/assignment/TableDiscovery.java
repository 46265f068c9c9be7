package io.hbaseconnect.source.assignment;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.offset.RowKey;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** Finds the tables that a config means. Calls throw {@link HBaseFailure}. */
public final class TableDiscovery {
  public static final String NO_MATCH =
      "No table matches "
          + SourceConfig.TABLES_REGEX
          + " yet. The pattern must match a table's whole name.";

  private TableDiscovery() {}

  public static List<TableName> find(SourceConfig config, HBaseClient client) {
    if (!config.listedTables().isEmpty()) {
      return config.listedTables();
    }
    return client.call("list the tables", hbase -> hbase.getAdmin().listTableNames()).stream()
        .filter(config::reads)
        .sorted()
        .toList();
  }

  /** A table that is missing counts as one region, and its task waits for it. */
  public static RegionAssignor regions(List<TableName> tables, HBaseClient client) {
    return new RegionAssignor(Maps.toMap(tables, table -> regionStarts(client, table)));
  }

  /** None for a missing table. Needs no rights on the table, and no master. */
  public static List<RowKey> regionStarts(HBaseClient client, TableName table) {
    return client
        .call("list the regions of table " + table, hbase -> hbase.getAdmin().getRegions(table))
        .stream()
        .map(region -> new RowKey(region.getStartKey()))
        .toList();
  }
}
