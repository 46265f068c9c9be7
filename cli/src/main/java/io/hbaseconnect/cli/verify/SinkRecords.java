package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.config.Transforms;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** A topic's records as the worker hands them to a sink's task, after converters and transforms. */
final class SinkRecords implements AutoCloseable {
  private final RecordConverters converters;
  private final TransformChain<SinkRecord> chain;
  private final ExactReader keys;
  private final ExactReader values;
  private final boolean keepsTopics;
  private final boolean convertersRepeat;
  private final boolean transformsRepeat;

  /** A converter or a transform fails on a record. */
  static final class Unreadable extends RuntimeException {
    /** Whether the record alone is the cause, so that the worker has failed on it too. */
    final boolean certain;

    Unreadable(@Nullable String reason, boolean certain) {
      super(reason, null, false, false);
      this.certain = certain;
    }
  }

  /** With {@code trustsFailures}, no failure is put down to a registry or another table. */
  SinkRecords(VerifyContext context, boolean trustsFailures) {
    converters = context.converters();
    keys = new ExactReader(converters.key());
    values = new ExactReader(converters.value());
    chain = new TransformChain<>(context.worker(), context.settings());
    keepsTopics = Transforms.keepTopics(context.settings());
    convertersRepeat =
        trustsFailures || (converters.key().isBundled() && converters.value().isBundled());
    transformsRepeat =
        trustsFailures
            || (!chain.mayReadClock()
                && Transforms.types(context.settings()).stream()
                    .noneMatch(type -> type.endsWith("HBaseLookup")));
  }

  /** Whether each record is known to reach the task under its own topic's name. */
  boolean keepsTopics() {
    return keepsTopics;
  }

  boolean mayReadClock() {
    return chain.mayReadClock();
  }

  /** Whether the task gets another number than the topic has. */
  boolean isRounded(ConsumerRecord<byte[], byte[]> record) {
    return values.converterRounds(record, record.value())
        || keys.converterRounds(record, record.key());
  }

  /** Null for a record that a transform drops. Throws {@link Unreadable}. */
  @Nullable SinkRecord of(ConsumerRecord<byte[], byte[]> record) {
    SinkRecord converted;
    try {
      converted = converters.toSinkRecord(record);
    } catch (RuntimeException e) {
      throw new Unreadable("a converter cannot read it. " + e.getMessage(), convertersRepeat);
    }
    try {
      SinkRecord transformed = chain.apply(converted);
      return transformed == null || chain.isEmpty() ? transformed : withOrigin(transformed, record);
    } catch (DataException e) {
      throw new Unreadable(e.getMessage(), transformsRepeat);
    }
  }

  @Override
  public void close() {
    chain.close();
  }

  /** The worker restores the original position, even if a transform has built a new record. */
  private static SinkRecord withOrigin(SinkRecord record, ConsumerRecord<?, ?> origin) {
    return new SinkRecord(
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value(),
        record.kafkaOffset(),
        record.timestamp(),
        record.timestampType(),
        record.headers(),
        origin.topic(),
        origin.partition(),
        origin.offset());
  }
}
