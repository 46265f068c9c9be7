package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.config.Transforms;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.RetriableException;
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
  private final boolean refusalsRepeat;
  private final boolean dropsRepeat;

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
    List<String> lookups =
        Transforms.aliases(context.settings()).stream()
            .filter(alias -> Transforms.type(context.settings(), alias).endsWith("HBaseLookup"))
            .toList();
    refusalsRepeat = trustsFailures || lookups.isEmpty();
    transformsRepeat = trustsFailures || (!chain.mayReadClock() && lookups.isEmpty());
    dropsRepeat =
        trustsFailures
            || lookups.stream()
                .map(alias -> context.settings().get("transforms." + alias + ".on.missing"))
                .noneMatch(choice -> String.valueOf(choice).strip().equalsIgnoreCase("drop"));
  }

  /** Whether each record is known to reach the task under its own topic's name. */
  boolean keepsTopics() {
    return keepsTopics;
  }

  /** Whether the mapping has refused what it refuses here. A lookup's table can have changed. */
  boolean refusalsRepeat() {
    return refusalsRepeat;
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
    } catch (RetriableException | org.apache.kafka.common.errors.RetriableException e) {
      throw new Mistake("A converter cannot work now. " + e.getMessage());
    } catch (RuntimeException e) {
      throw new Unreadable("a converter cannot read it. " + e.getMessage(), convertersRepeat);
    }
    try {
      SinkRecord transformed = chain.apply(converted);
      if (transformed == null && !dropsRepeat) {
        throw new Unreadable("it is dropped now, but its lookup may have found a row then.", false);
      }
      return transformed == null || chain.isEmpty() ? transformed : withOrigin(transformed, record);
    } catch (TransformChain.Failure e) {
      throw new Unreadable(e.withoutContents(), transformsRepeat);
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
