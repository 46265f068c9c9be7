package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.write.WriteContext;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one sealed load from its timestamps to its files, and tries again or gives up. A load has
 * ended once it is loaded, or all its partitions have gone.
 */
final class LoadWriter {
  private static final Logger log = LoggerFactory.getLogger(LoadWriter.class);

  /** A load is tried again for so long, as a region may be splitting or moving. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Load load;
  private final TableName table;
  private final LoadTarget target;
  private final Backfill backfill;
  private final WriteContext context;
  private @Nullable CompletableFuture<CellResolver.Times> times;
  private @Nullable CompletableFuture<Integer> writing;
  private @Nullable Long failingSince;
  private long nextAttempt;
  private long doubtlessAt;

  LoadWriter(
      Load load, TableName table, LoadTarget target, Backfill backfill, WriteContext context) {
    this.load = load;
    this.table = table;
    this.target = target;
    this.backfill = backfill;
    this.context = context;
    nextAttempt = context.ticker().read();
  }

  /** Takes in the target's answer, and tells whether the load has ended. */
  boolean collect() {
    CompletableFuture<?> attempt = writing != null ? writing : times;
    if (attempt == null || !attempt.isDone()) {
      return false;
    }
    Throwable failure = LoadFailures.of(attempt);
    if (failure != null) {
      // Neither a time-out nor one region's failure stops the calls to the other regions.
      load.cancelWriting();
    }
    if (load.isWhollyRevoked()) {
      return true;
    } else if (failure != null) {
      times = writing == null ? null : times;
      writing = null;
      failed(failure);
    } else if (writing != null) {
      log.info(
          "{} changes are bulk-loaded into table {}, in {} files.",
          load.changes().count(),
          table,
          writing.join());
      return true;
    }
    return false;
  }

  /**
   * Begins the next step, and tells whether the load has ended. The lease is checked after the
   * timestamps have passed, so those of any later owner are newer.
   */
  boolean advance() {
    if (writing != null || now() - nextAttempt < 0) {
      return false;
    } else if (load.isWhollyRevoked()) {
      return true;
    } else if (times == null) {
      times = target.reserveTimes(load);
      doubtlessAt = now();
    } else if (!times.isDone()
        || times.isCompletedExceptionally()
        || !context.lease().isValid(now())) {
      doubtlessAt = now();
    } else if (context.lease().isConfirmed(now())) {
      writing = target.load(load, times.join());
    } else if (now() - doubtlessAt > PATIENCE.toNanos()) {
      backfill.giveUp(
          new LoadFailure(
              "silent group",
              "The task has seen no answer of its consumer group for "
                  + PATIENCE.toSeconds()
                  + " s, so its partitions may have another owner. Check that Kafka is up, and that"
                  + " no other consumer has the task's client.id."));
    }
    return false;
  }

  boolean writesRevoked() {
    return writing != null && !writing.isDone() && !load.revoked().isEmpty();
  }

  private void failed(Throwable failure) {
    doubtlessAt = now();
    if (failure instanceof CancellationException) {
      log.debug("A partition has gone, so the files for table {} are written again.", table);
      return;
    }
    long since = failingSince == null ? now() : failingSince;
    failingSince = since;
    nextAttempt = now() + LoadFailures.RETRY_PAUSE.toNanos();
    if (!LoadFailures.passes(failure) || now() - since > PATIENCE.toNanos()) {
      backfill.giveUp(LoadFailure.of(table, failure));
    }
  }

  private long now() {
    return context.ticker().read();
  }
}
