package io.hbaseconnect.source.task;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.read.MappingWatcher;
import io.hbaseconnect.source.read.ScanContinuity;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out what will pass, for the steps of one feed or sender. */
final class Retries {
  private static final Logger log = LoggerFactory.getLogger(Retries.class);

  /**
   * A table is gone for a moment while it is truncated, and for good before the connector sees it.
   */
  private static final long MISSING_TABLE_MILLIS = 60_000;

  private final SourceConfig config;
  private final TableName table;
  private final MappingWatcher watcher;
  private final RetryBackoff backoff;
  private @Nullable Stopwatch missing;

  Retries(SourceConfig config, TableName table, MappingWatcher watcher) {
    this.config = config;
    this.table = table;
    this.watcher = watcher;
    backoff = new RetryBackoff(config.connection().retryTimeoutMillis(), Ticker.systemTicker());
  }

  /** How long the present outage has lasted. Any thread may ask. */
  long millis() {
    return backoff.millis();
  }

  /**
   * Returns the step's pause, or that before the next attempt. Being woken does not shorten that
   * one.
   */
  long attempt(LongSupplier step) {
    if (backoff.pauseNanos() > 0) {
      return NANOSECONDS.toMillis(backoff.pauseNanos()) + 1;
    }
    long start = System.nanoTime();
    try {
      long pause = step.getAsLong();
      backoff.ended();
      missing = null;
      return pause;
    } catch (ScanContinuity.Broken e) {
      log.debug("A scan of table {} has lost its scanner, and is made again.", table);
      return 0;
    } catch (HBaseFailure e) {
      HBaseFailure failure = watcher.failed(e);
      if (Thread.currentThread().isInterrupted()) {
        // The task has closed the connection, which is no outage to warn of.
        throw failure;
      } else if (failure.is(TableNotFoundException.class)) {
        return awaitTable(failure);
      }
      backoff.failed(failure, start);
      return 0;
    }
  }

  private long awaitTable(HBaseFailure failure) {
    if (missing == null) {
      missing = Stopwatch.createStarted();
      log.warn("Table {} does not exist. Waiting for it to come back.", table);
    }
    if (missing.elapsed(MILLISECONDS) - MISSING_TABLE_MILLIS > config.discoveryIntervalMillis()) {
      throw new ConnectException(
          "Table "
              + table
              + " no longer exists. Create it and restart the task, or take it out of "
              + SourceConfig.TABLES
              + ".",
          failure);
    }
    return 1000;
  }
}
