package io.hbaseconnect.common.text;

import java.time.Duration;

/** Lengths of time as people read them. */
public final class Spans {
  private Spans() {}

  /** In the largest unit of which there are at least two. */
  public static String of(long millis) {
    Duration time = Duration.ofMillis(millis);
    return time.toDays() >= 2
        ? time.toDays() + " days"
        : time.toHours() >= 2
            ? time.toHours() + " hours"
            : time.toMinutes() >= 2 ? time.toMinutes() + " minutes" : time.toSeconds() + " s";
  }
}
