package io.hbaseconnect.sink.bulk;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * Decides how long a task does without loads after one has failed. Each further failure doubles the
 * time, as a load that is given up was gathered in vain. Times are by the task's ticker.
 */
final class LoadFailures {
  private static final Duration FIRST_REST = Duration.ofMinutes(5);
  private static final int MOST_DOUBLINGS = 6;

  private int inARow;
  private OptionalLong restEnd = OptionalLong.empty();

  /** Returns whether this is the first failure since a load has worked, and so is news. */
  boolean failed(long now) {
    if (isResting(now)) {
      return false;
    }
    restEnd = OptionalLong.of(now + (FIRST_REST.toNanos() << Math.min(inARow, MOST_DOUBLINGS)));
    return inARow++ == 0;
  }

  void loaded() {
    inARow = 0;
  }

  boolean isResting(long now) {
    return restEnd.isPresent() && now - restEnd.getAsLong() < 0;
  }
}
