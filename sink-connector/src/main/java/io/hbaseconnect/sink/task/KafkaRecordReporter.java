package io.hbaseconnect.sink.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.metrics.TaskErrorMetrics;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.write.RecordReporter;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends bad records to Connect's reporter, and outcomes to their topic. */
public final class KafkaRecordReporter implements RecordReporter, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(KafkaRecordReporter.class);

  private final @Nullable ErrantRecordReporter reporter;
  private final TaskErrorMetrics metrics;
  private final boolean tolerant;
  private final boolean keepsDeadLetters;
  private final @Nullable Producer<byte[], byte[]> producer;

  KafkaRecordReporter(SinkConfig config, int task, @Nullable ErrantRecordReporter reporter) {
    this.reporter = reporter;
    metrics = new TaskErrorMetrics(config.name(), task);
    tolerant = config.toleratesBadRecords();
    keepsDeadLetters = config.hasDeadLetterTopic();
    producer = config.sendsOutcomes() ? producer(config) : null;
  }

  /** Refuses a config whose outcome topics cannot be reached. */
  public static void check(SinkConfig config) {
    try (Producer<byte[], byte[]> producer = producer(config)) {
      config.outcomeTopics().forEach(producer::partitionsFor);
    } catch (KafkaException e) {
      throw new InvalidSetting(
          SinkKeys.OUTCOME_TOPIC,
          "It cannot be reached ("
              + Throwables.getRootCause(e).getClass().getSimpleName()
              + "). Check that it exists, and the "
              + SinkKeys.OUTCOME_PRODUCER
              + "* settings.");
    }
  }

  private static Producer<byte[], byte[]> producer(SinkConfig config) {
    Map<String, Object> settings = new HashMap<>(config.outcomeProducer());
    settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public boolean needsRecords() {
    return reporter != null || producer != null;
  }

  @Override
  public Future<?> reject(TrackedRecord tracked, String reason) {
    DataException error = new DataException(tracked.position() + ": " + reason);
    if (!tracked.refuse()) {
      // The record has its dead letter, and stays unacknowledged until that is safe.
      log.warn("Also skipping {}", error.getMessage());
      return CompletableFuture.completedFuture(tracked.position());
    } else if (reporter != null) {
      return report(reporter, tracked, error);
    } else if (!tolerant) {
      throw error;
    }
    log.warn("Skipping {}", error.getMessage());
    return CompletableFuture.completedFuture(tracked.position());
  }

  /**
   * The worker drops the future of a dead letter that its producer refuses at once, and returns one
   * that has succeeded. Only its count tells a very quick send from that. Without that proof the
   * letter is sent again: a real send is not so quick three times in a row.
   */
  private Future<?> report(
      ErrantRecordReporter reporter, TrackedRecord tracked, DataException error) {
    for (int attempt = 0; attempt < 3; attempt++) {
      long before = metrics.deadLetters();
      Future<?> sent = reporter.report(tracked.record(), error);
      if (!keepsDeadLetters || !sent.isDone() || metrics.deadLetters() > before) {
        return sent;
      }
    }
    throw new ConnectException(
        error.getMessage()
            + " The dead letter topic does not take this record; the worker's log has the cause."
            + " For a large one, raise producer.override.max.request.size and that topic's"
            + " max.message.bytes. Then restart the task.");
  }

  @Override
  public Future<?> outcome(SinkRecord record, String topic, TableName table, boolean success) {
    RecordPosition position = RecordPosition.of(record);
    Object key = new ConnectValue(record.key(), record.keySchema()).plain();
    Map<String, @Nullable Object> outcome = new LinkedHashMap<>();
    outcome.put("key", key);
    outcome.put("topic", position.topic());
    outcome.put("partition", position.partition());
    outcome.put("offset", position.offset());
    outcome.put("table", table.getNameAsString());
    outcome.put("success", success);
    byte[] keyBytes =
        key == null ? null : key instanceof byte[] bytes ? bytes : Texts.of(key).getBytes(UTF_8);
    return requireNonNull(producer)
        .send(new ProducerRecord<>(topic, keyBytes, Json.bytes(outcome)));
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ofSeconds(5));
    }
  }
}
