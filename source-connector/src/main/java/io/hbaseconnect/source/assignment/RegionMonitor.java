package io.hbaseconnect.source.assignment;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.offset.RowKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches tables and regions, and has the tasks configured again when they have outgrown their
 * splits. Assigning itself never waits for HBase, as it runs on the thread that serves the whole
 * worker.
 */
public final class RegionMonitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RegionMonitor.class);

  /** Each table costs a scan of HBase's meta table, so many tables take turns. */
  private static final int TABLES_PER_LOOK = 20;

  private final SourceConfig config;
  private final Runnable reconfigure;
  private final Consumer<Exception> onFailure;
  private final HBaseClient client;
  private final RetryBackoff backoff;
  private final MasterCalls master;
  private final ScheduledExecutorService thread;

  /** The table that was looked at longest ago comes first. */
  private final Map<TableName, List<RowKey>> starts = new LinkedHashMap<>();

  private volatile RegionAssignor assignor = new RegionAssignor(Map.of());
  private volatile @Nullable Assignment last;
  private volatile @Nullable List<TableName> tables;

  private record Assignment(List<List<TableSplit>> splits, int maxTasks) {}

  public RegionMonitor(SourceConfig config, Runnable reconfigure, Consumer<Exception> onFailure) {
    this.config = config;
    this.reconfigure = reconfigure;
    this.onFailure = onFailure;
    client = HBaseClient.open(config.connection());
    master = new MasterCalls(client, Ticker.systemTicker());
    backoff = new RetryBackoff(config.connection().retryTimeoutMillis(), Ticker.systemTicker());
    thread =
        Executors.newSingleThreadScheduledExecutor(ConnectorThreads.source(config.connectorName()));
  }

  /**
   * During an outage it starts with no tables, and so with no tasks until HBase answers. Connect
   * does not stop a connector that has failed, so a failure closes the monitor.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Every failure is passed on.
  public void start() {
    try {
      look();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    long interval = config.discoveryIntervalMillis();
    thread.scheduleWithFixedDelay(this::watch, interval, interval, MILLISECONDS);
  }

  /** Nothing until HBase has answered. */
  public Optional<List<TableName>> tables() {
    return Optional.ofNullable(tables);
  }

  public List<List<TableSplit>> assign(int maxTasks) {
    List<List<TableSplit>> splits = assignor.assign(maxTasks);
    last = new Assignment(splits, maxTasks);
    return splits;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    client.close();
  }

  private void watch() {
    try {
      look();
      Assignment known = last;
      if (known != null && assignor.outgrew(known.splits, known.maxTasks)) {
        log.info("Tables or regions have changed, so they are assigned again.");
        reconfigure.run();
      }
    } catch (RuntimeException | Error e) {
      if (!thread.isShutdown()) {
        thread.shutdown();
        client.close();
        onFailure.accept(e instanceof Exception known ? known : new ConnectException(e));
      }
    }
  }

  private void look() {
    long start = System.nanoTime();
    try {
      List<TableName> known = tables;
      List<TableName> found =
          known == null
              ? TableDiscovery.find(config, client)
              : master.ask(asked -> TableDiscovery.find(config, asked)).orElse(known);
      if (!found.equals(tables)) {
        config.requireDistinctTopics(found);
        if (found.isEmpty()) {
          log.warn(TableDiscovery.NO_MATCH);
        } else {
          log.info("The tables to read are {}.", found);
        }
        tables = found;
      }
      starts.keySet().retainAll(found);
      for (TableName table :
          Iterables.concat(
              List.copyOf(starts.keySet()).subList(0, Math.min(starts.size(), TABLES_PER_LOOK)),
              found.stream().filter(table -> !starts.containsKey(table)).toList())) {
        List<RowKey> keys = TableDiscovery.regionStarts(client, table);
        starts.remove(table);
        starts.put(table, keys);
      }
      assignor = new RegionAssignor(starts);
      backoff.ended();
    } catch (HBaseFailure e) {
      backoff.failed(e, start);
    }
  }
}
