package io.hbaseconnect.source.feed.window;

import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.TimeWindow;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets scans read up to now, while the watermark trails by {@code scan.delay.ms}. A row is named
 * when a scan first sees a new cell of it, and once more when the watermark passes that cell: a
 * write with the same timestamp can become visible in between, and looks the same to a scan.
 *
 * <p>Each cycle finds the rows of the last seconds again. A split with more of them than the budget
 * holds is limited by its load and not by the delay, so it stops looking ahead until it is calmer.
 */
final class LookAhead {
  private final long spanMillis;
  private final long budgetBytes;
  private @Nullable Cycle last;

  /** Until the watermark is here, scans end with their windows. */
  private long offUntil;

  LookAhead(ReadSettings settings, long budgetBytes) {
    spanMillis = settings.delayMillis() + settings.pollIntervalMillis();
    this.budgetBytes = budgetBytes;
  }

  Cycle begin(TimeWindow window, long latestMillis) {
    if (last != null
        && !last.isOn()
        && last.dueBytes * spanMillis
            > budgetBytes * Math.max(1, last.window.end() - last.window.from())) {
      offUntil = latestMillis;
    }
    last = new Cycle(window, latestMillis, last == null ? Map.of() : last.seen);
    return last;
  }

  /** What one cycle has seen. */
  final class Cycle {
    private final TimeWindow window;
    private final long latestMillis;
    private final Map<StateKey, Long> seenBefore;
    private final Map<StateKey, Long> seen = new HashMap<>();
    private long seenBytes;
    private long dueBytes;

    private Cycle(TimeWindow window, long latestMillis, Map<StateKey, Long> seenBefore) {
      this.window = window;
      this.latestMillis = latestMillis;
      this.seenBefore = seenBefore;
    }

    boolean isOn() {
      return window.end() >= offUntil;
    }

    /** The cycle may last a while, and so reaches a little past its beginning. */
    TimeWindow extend(TimeWindow own) {
      return new TimeWindow(own.from(), Math.max(own.end(), latestMillis + 1000));
    }

    /** For a row that a scan has found, in a chunk with this end. */
    boolean isToBeNamed(Change change, long end) {
      if (change.newest() >= end) {
        seen.put(change.key(), change.newest());
        seenBytes += change.weight();
        offUntil = seenBytes > budgetBytes ? latestMillis : offUntil;
      }
      if (change.oldest() < end) {
        dueBytes += change.weight();
        return true;
      }
      return change.newest() > seenBefore.getOrDefault(change.key(), -1L);
    }
  }
}
