package io.hbaseconnect.sink.bulk;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.sort.StagedCell;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.write.ServerClocks;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.NoServerForRegionException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a table's calls on the thread of the task's {@link Backfill}.
 *
 * @param latestPut the latest timestamp of the task's puts, for the task's thread
 */
record HBaseLoadTarget(
    HBaseClient client,
    TableName table,
    ServerClocks clocks,
    Backfill backfill,
    LongSupplier latestPut)
    implements LoadTarget {
  private static final Logger log = LoggerFactory.getLogger(HBaseLoadTarget.class);

  @Override
  public CompletableFuture<Boolean> prepare(WritePolicy policy, Consumer<byte[]> markedRows) {
    return backfill.inBackground(() -> inspect(policy, markedRows));
  }

  @Override
  public CompletableFuture<CellResolver.Times> reserveTimes(Load load) {
    long after = latestPut.getAsLong();
    return backfill.inBackground(() -> awaitTimes(load, after));
  }

  @Override
  public CompletableFuture<Integer> load(Load load, CellResolver.Times times) {
    Iterator<StagedCell> cells = load.ownedCells();
    BooleanSupplier cancelled = load.cancellation();
    return backfill.inBackground(
        () -> backfill.loader().load(table, cells, times, load::holdsData, cancelled));
  }

  private boolean inspect(WritePolicy policy, Consumer<byte[]> markedRows) {
    Optional<TableDescriptor> descriptor = client.describe(table);
    Optional<String> obstacle =
        descriptor.isEmpty()
            ? Optional.of("The user lacks the right to create (C) on table " + table + ".")
            : RegionFiles.obstacle(descriptor.get());
    obstacle.ifPresent(reason -> log.warn("{} So it gets puts, and no bulk loads.", reason));
    if (obstacle.isEmpty()) {
      backfill.loader().requireStaging(Optional.of(table));
    }
    if (obstacle.isEmpty() && descriptor.orElseThrow().hasColumnFamily(policy.guard().family())) {
      forEachMarkedRow(policy.guard().family(), markedRows);
    }
    return obstacle.isEmpty();
  }

  /** Gives the key of each row that has a marker in a guard's family. */
  private void forEachMarkedRow(byte[] guardFamily, Consumer<byte[]> receiver) {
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

  private CellResolver.Times awaitTimes(Load load, long after) {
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
      if (behind > 2 * ServerClocks.GREATEST_SKEW_MILLIS + versions) {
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
