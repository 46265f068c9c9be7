package io.hbaseconnect.source.feed.window;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Work;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Repeats poll cycles, each of which brings the whole split up to one time. The next begins once
 * the sender is past the last, and HBase has rested for as long as it has scanned.
 */
public final class WindowFeed implements Feed {
  /** A scan can also be slow because it has waited out an outage. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(30);

  private static final long SNAPSHOT_WAIT_MILLIS = 200;

  private final FeedContext context;
  private final ChangeIndex index;
  private final RegionHistory history = new RegionHistory();
  private final LookAhead lookAhead;
  private @Nullable PollCycle cycle;
  private long scanNanos;
  private long lookedBackAt;
  private volatile @Nullable Ended last;
  private volatile long earlierCycleMillis;

  private record Ended(long at, long scanNanos, Work.Mark mark) {}

  /** The budget is the heap for the keys that are found ahead of the watermark. */
  public WindowFeed(FeedContext context, ChangeIndex index, long budgetBytes) {
    this.context = context;
    this.index = index;
    lookAhead = new LookAhead(context.settings(), budgetBytes);
  }

  @Override
  public long step() {
    long pause = cycle == null ? pauseMillis() : 0;
    if (pause > 0) {
      return pause;
    } else if (!context.queue().hasRoom()) {
      return WAIT_MILLIS;
    }
    long start = context.ticker().read();
    PollCycle current = cycle == null ? begin() : cycle;
    cycle = current;
    Optional<Work.Mark> end = current.scan();
    long now = context.ticker().read();
    scanNanos += now - start;
    if (end.isEmpty()) {
      return 0;
    }
    cycle = null;
    earlierCycleMillis = cycleMillis();
    last = new Ended(now, scanNanos, end.get());
    return Math.max(1, pauseMillis());
  }

  /** Whether the sender is past a whole cycle. Any thread may ask. */
  public boolean hasCycled() {
    Ended ended = last;
    return ended != null && ended.mark.isReached();
  }

  /** How long the last cycle has taken, with the sending of its rows. Any thread may ask. */
  public long cycleMillis() {
    Ended ended = last;
    return ended == null || !ended.mark.isReached()
        ? earlierCycleMillis
        : NANOSECONDS.toMillis(
            ended.scanNanos + Math.max(0, ended.mark.reachedAt().orElseThrow() - ended.at));
  }

  private long pauseMillis() {
    ReadSettings settings = context.settings();
    Ended ended = last;
    if (context.progress().isFinished(context.split())) {
      return NEVER;
    } else if (ended == null) {
      return context.needsSnapshot() ? SNAPSHOT_WAIT_MILLIS : 0;
    }
    long rest =
        Math.max(
            settings.pollIntervalMillis(),
            NANOSECONDS.toMillis(Math.min(ended.scanNanos, LONGEST_REST.toNanos())));
    return Math.max(
        rest - NANOSECONDS.toMillis(context.ticker().read() - ended.at),
        ended.mark.isReached() ? 0 : WAIT_MILLIS);
  }

  private PollCycle begin() {
    long end = context.visibleUpTo();
    long lookback = context.settings().lookbackMillis();
    boolean looksBack = lookback > 0 && end - lookedBackAt >= lookback / 2;
    PollCycle next = new PollCycle(context, index, history, lookAhead, end, looksBack);
    lookedBackAt = looksBack ? end : lookedBackAt;
    scanNanos = 0;
    return next;
  }
}
