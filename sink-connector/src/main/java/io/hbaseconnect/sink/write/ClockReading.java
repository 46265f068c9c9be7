package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** A region server's time at some moment between two times of the task's ticker. */
record ClockReading(long serverMillis, long asked, long answered) {
  /** A time that the server's clock has reached by now. */
  long millisAt(long now) {
    return serverMillis + NANOSECONDS.toMillis(now - answered);
  }
}
