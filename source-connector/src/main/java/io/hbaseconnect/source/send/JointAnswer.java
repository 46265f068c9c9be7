package io.hbaseconnect.source.send;

import java.util.function.LongConsumer;

/**
 * Answers for a delete event and its tombstone once Connect has answered for both, with the later
 * offset. A transform may drop the tombstone, whose answer then comes before Kafka has the event.
 */
final class JointAnswer implements LongConsumer {
  private final LongConsumer receipt;
  private int awaited = 2;
  private long latest = Long.MIN_VALUE;

  JointAnswer(LongConsumer receipt) {
    this.receipt = receipt;
  }

  @Override
  public synchronized void accept(long kafkaOffset) {
    latest = Math.max(latest, kafkaOffset);
    if (--awaited == 0) {
      receipt.accept(latest);
    }
  }
}
