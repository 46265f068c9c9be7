package io.hbaseconnect.source.task;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.RateLimiter;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.resend.ResendInbox;
import io.hbaseconnect.source.feed.sweep.SweepPacer;
import io.hbaseconnect.source.send.ChangeEventQueue;
import io.hbaseconnect.source.sent.RecentRows;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateStore;
import io.hbaseconnect.source.state.Worker;
import io.hbaseconnect.source.table.ServerClock;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.random.RandomGenerator;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What the splits of one task share.
 *
 * @param keysBytes the heap for each of the sets of keys that one split holds
 * @param worker only the journal asks
 * @param snapshotLimiter null if snapshots have no limit
 */
record TaskContext(
    SourceConfig config,
    int task,
    long keysBytes,
    Worker worker,
    StateStore store,
    StateLimits limits,
    ServerClock servers,
    Ticker ticker,
    InstantSource clock,
    RandomGenerator random,
    ChangeEventQueue records,
    RecentRows recent,
    ResendInbox requests,
    SweepPacer pacer,
    Semaphore largeReads,
    @Nullable RateLimiter snapshotLimiter) {
  /** So many tables are read in large portions at a time. */
  private static final int LARGE_READS = 4;

  private static final long RECENT_ROWS_BYTES = 16 << 20;
  private static final long KEYS_BYTES = 8 << 20;
  private static final long LEAST_KEYS_BYTES = 256 << 10;

  static TaskContext of(
      SourceConfig config,
      int task,
      List<TableName> tables,
      Worker worker,
      StateStore store,
      ServerClock servers,
      ChangeEventQueue records) {
    Ticker ticker = Ticker.systemTicker();
    return new TaskContext(
        config,
        task,
        Math.max(LEAST_KEYS_BYTES, KEYS_BYTES / Math.max(1, tables.size())),
        worker,
        store,
        StateLimits.DEFAULT,
        servers,
        ticker,
        InstantSource.system(),
        new SecureRandom(),
        records,
        new RecentRows(RECENT_ROWS_BYTES),
        new ResendInbox(
            store, tables.stream().map(table -> StateRows.of(config, table)).toList(), ticker),
        new SweepPacer(config.sweepLoadPercent(), ticker),
        new Semaphore(LARGE_READS),
        config.snapshotRowsPerSecond() == 0
            ? null
            : RateLimiter.create(config.snapshotRowsPerSecond()));
  }
}
