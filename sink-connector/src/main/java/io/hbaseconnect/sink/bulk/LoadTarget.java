package io.hbaseconnect.sink.bulk;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.write.ServerClocks;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.NoServerForRegionException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/**
 * The calls that a table's loads need beside the load itself. They wait, and throw {@link
 * HBaseFailure}.
 */
record LoadTarget(HBaseClient client, TableName table, ServerClocks clocks) {
  /** HBase admits no server whose clock is more than half of this from the master's. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /** Nothing if the user may not describe the table. */
  Optional<TableDescriptor> describe() {
    return client.describe(table);
  }

  /** Gives the key of each row that has a marker in a guard's family. */
  void forEachMarkedRow(byte[] guardFamily, Consumer<byte[]> receiver) {
    List<Result> rows;
    byte[] after = {};
    do {
      Scan scan =
          new Scan()
              .withStartRow(after, after.length == 0)
              .addFamily(guardFamily)
              .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()))
              .setCacheBlocks(false)
              .setLimit(10_000);
      rows = client.call("read table " + table, hbase -> hbase.getTable(table).scanAll(scan));
      for (Result row : rows) {
        after = row.getRow();
        receiver.accept(after);
      }
    } while (!rows.isEmpty());
  }

  /**
   * Timestamps that have all passed on each of the table's servers while this ran: one for deletes,
   * and one for each version that a column can keep.
   *
   * @param after the latest timestamp of the task's puts
   */
  CellResolver.Times reserveTimes(Load load, long after) {
    List<ColumnFamilyDescriptor> families =
        Arrays.stream(
                client
                    .call("describe table " + table, hbase -> hbase.getAdmin().getDescriptor(table))
                    .getColumnFamilies())
            .filter(load::holdsData)
            .toList();
    int versions =
        Math.min(
            load.changes().mostVersions(),
            families.stream().mapToInt(ColumnFamilyDescriptor::getMaxVersions).max().orElse(1));
    Column any = new Column(families.get(0).getName(), new byte[0]);
    LongSummaryStatistics servers = serverTimes(any);
    long first = Math.max(servers.getMax(), after) + 1;
    while (servers.getMin() < first + versions) {
      long behind = first + versions - servers.getMin();
      if (behind > LONGEST_WAIT.toMillis() + versions) {
        throw clocks.behind(behind);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(Math.min(behind, 1000)));
      servers = serverTimes(any);
    }
    return new CellResolver.Times(first, servers.getMin());
  }

  private LongSummaryStatistics serverTimes(Column column) {
    String action = "write to table " + table;
    LongSummaryStatistics times = client.call(action, hbase -> clocks.readAll(column));
    if (times.getCount() == 0) {
      throw HBaseFailure.of(action, new NoServerForRegionException());
    }
    return times;
  }
}
