package io.hbaseconnect.source.read;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.EvictingQueue;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.assignment.MasterCalls;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.table.ServerClock;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.client.NoServerForRegionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds on the region servers' clocks. The master knows their last reports, of which the oldest
 * counts. That answer is large, so it is asked for once a minute and carried forward by the ticker.
 */
public final class ClusterClock implements ServerClock {
  private static final Logger log = LoggerFactory.getLogger(ClusterClock.class);
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  /** A region server tells the master its time this often. */
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(3);

  /** The master turns away a server whose clock differs by more. */
  private static final Duration MAX_SKEW = Duration.ofSeconds(30);

  /**
   * A report is a few seconds old, and that of a server that hangs older still, so the best of so
   * many counts.
   */
  private static final int READINGS = 3;

  private final HBaseClient client;
  private final MasterCalls master;
  private final Ticker ticker;

  /** Each is the servers' milliseconds less the ticker's. */
  private final Queue<Long> offsets = EvictingQueue.create(READINGS);

  private long spreadMillis;
  private long nextReading;
  private boolean denied;

  public ClusterClock(HBaseClient client, MasterCalls master, Ticker ticker) {
    this.client = client;
    this.master = master;
    this.ticker = ticker;
  }

  /** For a program that has no other use for the master. */
  public static ClusterClock of(HBaseClient client) {
    return new ClusterClock(
        client, new MasterCalls(client, Ticker.systemTicker()), Ticker.systemTicker());
  }

  /** Throws {@link HBaseFailure} until the master has answered once. */
  @Override
  public synchronized long millis() {
    if (offsets.isEmpty() || ticker.read() - nextReading >= 0) {
      (offsets.isEmpty() ? Optional.of(ask(client)) : master.ask(this::ask))
          .ifPresent(
              reports -> {
                offsets.add(reports.getMin() - NANOSECONDS.toMillis(ticker.read()));
                spreadMillis = Math.min(reports.getMax() - reports.getMin(), MAX_SKEW.toMillis());
              });
      nextReading = ticker.read() + INTERVAL.toNanos();
    }
    return NANOSECONDS.toMillis(ticker.read()) + Collections.max(offsets);
  }

  @Override
  public synchronized long latestMillis() {
    return millis() + spreadMillis + REPORT_INTERVAL.toMillis();
  }

  private LongSummaryStatistics ask(HBaseClient hbaseClient) {
    String action = "read the region servers' clocks";
    if (denied) {
      return LongStream.of(System.currentTimeMillis()).summaryStatistics();
    }
    try {
      LongSummaryStatistics reports =
          hbaseClient
              .call(
                  action,
                  hbase ->
                      hbase
                          .getAdmin()
                          .getClusterMetrics(EnumSet.of(ClusterMetrics.Option.LIVE_SERVERS)))
              .getLiveServerMetrics()
              .values()
              .stream()
              .mapToLong(ServerMetrics::getReportTimestamp)
              .filter(millis -> millis > 0)
              .summaryStatistics();
      if (reports.getCount() == 0) {
        throw HBaseFailure.of(action, new NoServerForRegionException());
      }
      return reports;
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      }
      denied = true;
      log.warn(
          "The user may not read the servers' clocks, so windows end by this worker's. Add to {} as"
              + " much as it can be ahead of theirs.",
          ReadSettings.DELAY);
      return ask(hbaseClient);
    }
  }
}
