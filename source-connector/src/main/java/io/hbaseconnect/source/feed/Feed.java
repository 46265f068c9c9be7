package io.hbaseconnect.source.feed;

/**
 * One way to find changed keys. It adds them to its split's {@link KeyQueue}, and knows nothing of
 * records or of other feeds. Each feed takes its steps on a thread of its own.
 */
public interface Feed {
  /** No step is due until something wakes the feed. */
  long NEVER = Long.MAX_VALUE;

  /** How soon a feed looks again while it waits for the sender. */
  long WAIT_MILLIS = 20;

  /**
   * Does what is due, and returns the milliseconds until more is. A step that has thrown an {@link
   * io.hbaseconnect.common.connection.HBaseFailure} is taken again.
   */
  long step();
}
