package io.hbaseconnect.source.scan;

import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.progress.Progress;
import io.hbaseconnect.source.progress.Stretch;
import java.time.Duration;

/**
 * The times of the changes that a stretch looks for, {@code [from, end)}.
 *
 * @param first whether it reads the rows as they stand. It then looks only for delete markers, of
 *     rows that an earlier attempt may have sent without a certain offset
 */
record Window(boolean first, long from, long end) {
  private static final long RECENT = Duration.ofDays(7).toMillis();

  static Window of(Stretch stretch, Progress progress, ReadSettings settings, boolean looksBack) {
    long end = stretch.end();
    if (stretch.from().needsFirstPass()) {
      boolean followed = settings.follows() && end < settings.timeEnd();
      long from = Math.min(end - RECENT, progress.oldestSent(stretch.span()).orElse(end));
      return new Window(true, followed ? Math.max(settings.timeStart(), from) : end, end);
    }
    // A partly sent row may have been looking back, and must not stop between a delete and its
    // cell.
    long back = looksBack || stretch.from().partial() != null ? settings.lookbackMillis() : 0;
    return new Window(false, Math.max(settings.timeStart(), stretch.from().done() - back), end);
  }

  boolean isEmpty() {
    return from >= end;
  }
}
