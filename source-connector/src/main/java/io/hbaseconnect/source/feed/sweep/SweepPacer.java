package io.hbaseconnect.source.feed.sweep;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import com.google.common.primitives.Longs;
import java.time.Duration;

/**
 * Holds the sweeps of all of a task's tables to their share of its time, one step after another.
 * Thread-safe.
 */
public final class SweepPacer {
  /** A step that takes longer is waiting for HBase, and holds up no other table. */
  private static final Duration TURN = Duration.ofSeconds(2);

  /** No step scans for longer, so the rest of its time is a wait. */
  private static final Duration LONGEST_WORK = Duration.ofSeconds(6);

  private final int percent;
  private final Ticker ticker;
  private long nextStep;
  private long turnEnd;

  public SweepPacer(int percent, Ticker ticker) {
    this.percent = percent;
    this.ticker = ticker;
    nextStep = ticker.read();
    turnEnd = nextStep;
  }

  /** The milliseconds until a step may begin. */
  synchronized long dueIn() {
    long now = ticker.read();
    return NANOSECONDS.toMillis(Longs.max(0, nextStep - now, turnEnd - now));
  }

  synchronized boolean tryBegin() {
    boolean due = dueIn() == 0;
    turnEnd = due ? ticker.read() + TURN.toNanos() : turnEnd;
    return due;
  }

  /**
   * Notes a step that began at this time and has just ended. Steps that ran together each add their
   * pause.
   */
  synchronized void worked(long start) {
    turnEnd = ticker.read();
    nextStep =
        (nextStep - start > 0 ? nextStep : start)
            + Math.min(turnEnd - start, LONGEST_WORK.toNanos()) * 100 / percent;
  }
}
