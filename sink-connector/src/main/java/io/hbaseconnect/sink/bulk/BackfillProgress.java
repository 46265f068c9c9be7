package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.common.metrics.Pace;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says now and then how far a task's loads have come, as its committed offsets stand still. */
final class BackfillProgress {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private @Nullable Pace pace;
  private long toldAt;

  /**
   * A line for the log, if one is due.
   *
   * @param gathered the changes that wait for a load
   * @param lag the records that the task has yet to read
   */
  Optional<String> report(long now, long gathered, long lag) {
    if (gathered == 0) {
      pace = null;
      return Optional.empty();
    }
    toldAt = pace == null ? now : toldAt;
    double left = (double) lag;
    // The lag of a partition shows only once the consumer has fetched from it.
    pace = pace == null || left > pace.leftThen() ? new Pace(now, left) : pace;
    if (now - toldAt < INTERVAL.toNanos()) {
      return Optional.empty();
    }
    toldAt = now;
    return Optional.of(
        "The task has gathered "
            + gathered
            + " changes for bulk loads"
            + (lag == 0
                ? ", and is writing their files."
                : ". It has read "
                    + (long) (100 * (1 - left / pace.leftThen()))
                    + "% of its backlog, and "
                    + lag
                    + " records remain. "
                    + Pace.sentence(pace.millisLeft(now, left))));
  }
}
