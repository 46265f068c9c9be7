package io.hbaseconnect.source.send;

import io.hbaseconnect.source.offset.Ack;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers for a delete event and its tombstone once Connect has answered for both. A transform may
 * drop the tombstone, whose answer then comes before Kafka has the event.
 */
final class JointAnswer implements Consumer<Ack> {
  private final Consumer<Ack> receipt;
  private @Nullable Ack first;

  JointAnswer(Consumer<Ack> receipt) {
    this.receipt = receipt;
  }

  @Override
  public synchronized void accept(Ack ack) {
    if (first == null) {
      first = ack;
    } else {
      receipt.accept(first.and(ack));
    }
  }
}
