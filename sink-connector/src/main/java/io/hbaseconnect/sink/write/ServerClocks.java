package io.hbaseconnect.sink.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.offset.PartitionLease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.ClockOutOfSyncException;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.RegionInfo;

/**
 * Finds the region servers of a table's rows, and reads their clocks. A column that is given must
 * be one that the user may write.
 */
public final class ServerClocks {
  /** By default HBase admits no server whose clock is further from the master's. */
  public static final long GREATEST_SKEW_MILLIS = 30_000;

  /** A reading trails its server by up to its own duration, and so do the cells that it dates. */
  private static final Duration SLOW = Duration.ofSeconds(1);

  private final AsyncTable<?> table;
  private final AsyncTableRegionLocator locator;
  private final Ticker ticker;
  private final ClockRows rows = new ClockRows();

  public ServerClocks(AsyncConnection hbase, TableName name, Ticker ticker) {
    this.ticker = ticker;
    // A second attempt could reach another server, or be answered by a get, which finds no cell.
    table = hbase.getTableBuilder(name).setMaxAttempts(1).build();
    locator = hbase.getRegionLocator(name);
  }

  /** The times of all the table's servers, each read after this call. */
  public CompletableFuture<LongSummaryStatistics> readAll(Column column) {
    return locator
        .getAllRegionLocations()
        .thenCompose(
            regions -> {
              Collection<CompletableFuture<ClockReading>> readings = read(regions, column).values();
              return all(readings)
                  .thenApply(
                      done ->
                          readings.stream()
                              .mapToLong(reading -> reading.join().serverMillis())
                              .summaryStatistics());
            });
  }

  /** A failure that passes once a server's clock has gone on for so long. */
  public HBaseFailure behind(long millis) {
    String action = "write to table %s while a server's clock is %d ms behind earlier writes";
    return HBaseFailure.of(
        action.formatted(table.getName(), millis), new ClockOutOfSyncException(""));
  }

  /** Each row's region, as the client would address it now. The rows are in key order. */
  CompletableFuture<List<HRegionLocation>> locate(List<byte[]> keys) {
    return locate(keys, new ArrayList<>(keys.size()));
  }

  private CompletableFuture<List<HRegionLocation>> locate(
      List<byte[]> keys, List<HRegionLocation> found) {
    while (found.size() < keys.size()) {
      CompletableFuture<HRegionLocation> next = locator.getRegionLocation(keys.get(found.size()));
      if (!next.isDone() || next.isCompletedExceptionally()) {
        return next.thenCompose(region -> locate(keys, extend(found, region, keys)));
      }
      extend(found, next.join(), keys);
    }
    return completedFuture(found);
  }

  private static List<HRegionLocation> extend(
      List<HRegionLocation> found, HRegionLocation region, List<byte[]> keys) {
    do {
      found.add(region);
    } while (found.size() < keys.size() && region.getRegion().containsRow(keys.get(found.size())));
    return found;
  }

  /** One reading for each server of the regions, if one of them can hold a row. */
  Map<ServerName, CompletableFuture<ClockReading>> read(
      List<HRegionLocation> regions, Column column) {
    Map<ServerName, Set<RegionInfo>> servers = new HashMap<>();
    for (HRegionLocation location : regions) {
      if (location != null
          && location.getServerName() != null
          && location.getRegion().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID) {
        servers
            .computeIfAbsent(location.getServerName(), server -> new LinkedHashSet<>())
            .add(location.getRegion());
      }
    }
    Map<ServerName, CompletableFuture<ClockReading>> readings = new HashMap<>();
    servers.forEach(
        (server, its) ->
            rows.in(its, column, ticker.read())
                .ifPresent(cell -> readings.put(server, read(cell, its))));
    return readings;
  }

  /** A reading that is slower still makes the task doubt its lease, and is not used. */
  private CompletableFuture<ClockReading> read(Append cell, Set<RegionInfo> served) {
    return append(cell)
        .thenCompose(
            reading -> {
              long took = reading.answered() - reading.asked();
              return took > SLOW.toNanos() && took <= PartitionLease.LONGEST_GAP.toNanos()
                  ? append(cell)
                  : completedFuture(reading);
            })
        .exceptionallyCompose(
            error ->
                relocate(served, error).thenCompose(done -> CompletableFuture.failedFuture(error)));
  }

  /**
   * HBase tells its time to the millisecond only in the answer to an append or increment. This
   * one's cell is expired from the start and is not logged, so no reader, file or replica gets it.
   */
  private CompletableFuture<ClockReading> append(Append cell) {
    long asked = ticker.read();
    return table
        .append(cell.setTTL(-1).setDurability(Durability.SKIP_WAL))
        .thenApply(
            result -> new ClockReading(result.rawCells()[0].getTimestamp(), asked, ticker.read()));
  }

  /** The client forgets only the region that it has asked, but a lost server has lost them all. */
  private CompletableFuture<?> relocate(Set<RegionInfo> served, Throwable error) {
    if (HBaseFailure.of("read a clock", error).verdict() != HBaseFailure.Verdict.RETRY) {
      return completedFuture(served);
    }
    return all(
        served.stream()
            .map(region -> locator.getRegionLocation(region.getStartKey(), true))
            .toList());
  }

  private static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> calls) {
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
  }
}
