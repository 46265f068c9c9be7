package io.hbaseconnect.source.offset;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Connect's answer for a row's records.
 *
 * @param partition null unless Kafka has taken one
 * @param offset in that partition; negative if Kafka has not said
 * @param dropped whether a transform has dropped one, or Connect has tolerated a failure
 */
public record Ack(@Nullable TopicPartition partition, long offset, boolean dropped) {
  /** For a row that gave no record. */
  public static final Ack NO_RECORD = new Ack(null, -1, false);

  public static final Ack DROPPED = new Ack(null, -1, true);

  /** One answer that stands for this and another. */
  public Ack and(Ack other) {
    Ack later = other.partition != null && other.offset >= offset ? other : this;
    return new Ack(later.partition, later.offset, dropped || other.dropped);
  }
}
