package io.hbaseconnect.source.table;

/** The region servers' time, of which only bounds are known. Thread-safe. */
public interface ServerClock {
  /** A time that every server's clock has reached. */
  long millis();

  /** A time that no server's clock has passed. */
  long latestMillis();
}
