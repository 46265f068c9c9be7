package io.hbaseconnect.source.send;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.RateLimiter;
import io.hbaseconnect.common.metrics.Pace;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces a snapshot, keeps its counts and estimates, and tells the log how it is going. */
public final class SnapshotProgress {
  private static final Logger log = LoggerFactory.getLogger(SnapshotProgress.class);
  private static final long LOG_INTERVAL = SECONDS.toNanos(30);

  private final TableSplit split;
  private final @Nullable RateLimiter limiter;
  private final AtomicLong rows = new AtomicLong();
  private double waitedSeconds;
  private volatile NavigableSet<RowKey> starts;
  private volatile boolean running;
  private long startedAt;
  private long loggedAt;
  private @Nullable Pace pace;
  private volatile long percent = Pace.UNKNOWN;
  private volatile long millisLeft = Pace.UNKNOWN;

  public SnapshotProgress(TableSplit split, @Nullable RateLimiter limiter) {
    this.split = split;
    this.limiter = limiter;
    starts = new TreeSet<>(Set.of(split.range().start()));
  }

  public synchronized void begin(Set<RowKey> regionStarts) {
    NavigableSet<RowKey> own = new TreeSet<>(Set.of(split.range().start()));
    regionStarts.stream().filter(split.range()::contains).forEach(own::add);
    starts = own;
    if (!running) {
      running = true;
      startedAt = System.nanoTime();
      loggedAt = startedAt;
      log.info(
          "The snapshot of table {} begins, with {} regions for this task.",
          split.table(),
          own.size());
    }
  }

  /**
   * Counts a row once the rate allows it. Returns true after each half second of waiting, as rows
   * should not wait for a full batch.
   */
  boolean awaitRow() {
    waitedSeconds += limiter == null ? 0 : limiter.acquire();
    rows.incrementAndGet();
    boolean overdue = waitedSeconds >= 0.5;
    waitedSeconds = overdue ? 0 : waitedSeconds;
    return overdue;
  }

  /** The rows that this task has read. Any thread may ask. */
  public long rows() {
    return rows.get();
  }

  /** 0 unless the snapshot is running. */
  public synchronized long ageMillis() {
    return running ? NANOSECONDS.toMillis(System.nanoTime() - startedAt) : 0;
  }

  /** Notes the share that is done, with what earlier tasks have read. */
  public synchronized void estimate(double done) {
    if (running) {
      long now = System.nanoTime();
      pace = pace != null ? pace : new Pace(now, 1 - done);
      percent = Math.min(99, (long) (100 * done));
      millisLeft = pace.millisLeft(now, 1 - done);
    }
  }

  public synchronized void forgetEstimate() {
    if (running) {
      percent = Pace.UNKNOWN;
      millisLeft = Pace.UNKNOWN;
    }
  }

  /** 100 once it has ended, or {@link Pace#UNKNOWN}. Any thread may ask. */
  public long percent() {
    return percent;
  }

  /** 0 once it has ended, or {@link Pace#UNKNOWN}. Any thread may ask. */
  public long millisLeft() {
    return millisLeft;
  }

  /** The estimate in words, for the log and the command line. */
  public static String sentences(long percent, long millisLeft) {
    return (percent < 0 ? "" : "About " + percent + "% is done. ") + Pace.sentence(millisLeft);
  }

  public synchronized void report(Supplier<RangeWatermarks> watermarks) {
    if (running && System.nanoTime() - loggedAt > LOG_INTERVAL) {
      loggedAt = System.nanoTime();
      log.info(
          "The snapshot of table {} has read {} rows, and {} of {} regions remain. {}",
          split.table(),
          rows(),
          remaining(watermarks.get()),
          starts.size(),
          sentences(percent, millisLeft));
    }
  }

  synchronized void end() {
    percent = 100;
    millisLeft = 0;
    if (running) {
      running = false;
      log.info(
          "The snapshot of table {} has ended, after {} rows and {} s.",
          split.table(),
          rows(),
          NANOSECONDS.toSeconds(System.nanoTime() - startedAt));
    }
  }

  /** Any thread may ask. */
  public long remaining(RangeWatermarks watermarks) {
    NavigableSet<RowKey> cuts = starts;
    return cuts.stream()
        .filter(
            start ->
                watermarks
                    .least(new KeyRange(start, cuts.higher(start)).intersect(split.range()))
                    .needsSnapshot())
        .count();
  }
}
