package io.hbaseconnect.common.metrics;

import io.hbaseconnect.common.text.Spans;
import java.time.Duration;

/**
 * How long some work has left, if it goes on as it has since one moment.
 *
 * @param since that moment, by a ticker
 * @param leftThen how much work was left then, in any unit
 */
public record Pace(long since, double leftThen) {
  /** What a gauge says in place of an estimate that it cannot make. */
  public static final long UNKNOWN = -1;

  /** The first moments of any work are unlike the rest. */
  private static final Duration SHORTEST = Duration.ofSeconds(2);

  /** {@link #UNKNOWN} at first, and while the work does not shrink. */
  public long millisLeft(long now, double left) {
    long nanos = now - since;
    return nanos < SHORTEST.toNanos() || left >= leftThen
        ? UNKNOWN
        : Math.round(nanos / 1e6 * left / (leftThen - left));
  }

  public static String sentence(long millisLeft) {
    return millisLeft < 0
        ? "The time left is not known yet."
        : "It has about " + Spans.of(millisLeft) + " left.";
  }
}
