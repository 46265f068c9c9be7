package io.hbaseconnect.source.task;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.metrics.TaskErrorMetrics;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.state.Delivery;
import io.hbaseconnect.source.state.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Follows the worker's calls to a task, and passes its answers on to the records. Connect calls it
 * from several threads.
 */
public final class ConnectWorker implements Worker {
  private final DeliveryProbe probe = new DeliveryProbe();
  private final boolean tolerant;
  private final TaskErrorMetrics errorMetrics;
  private final AtomicLong unknownFailures = new AtomicLong();

  /**
   * What has been polled since the last commit, unless the worker is known to lack transactions.
   */
  private final List<List<SourceRecord>> uncommitted = new ArrayList<>();

  private volatile boolean committed;

  public ConnectWorker(Map<String, String> settings, int task) {
    tolerant = settings.getOrDefault("errors.tolerance", "").strip().equalsIgnoreCase("all");
    errorMetrics = new TaskErrorMetrics(settings.getOrDefault("name", ""), task);
  }

  @Override
  public Delivery delivery() {
    return probe.delivery();
  }

  /**
   * On a worker without JMX the number always rises, so that each dropped record counts as failed.
   */
  @Override
  public OptionalLong failures() {
    return tolerant
        ? OptionalLong.of(errorMetrics.recordFailures().orElseGet(unknownFailures::decrementAndGet))
        : OptionalLong.empty();
  }

  /**
   * Hears of a poll, and returns whether it is the first. A worker that has dropped all the records
   * of a transaction commits without answering for them.
   */
  public boolean polled() {
    if (committed && delivery() == Delivery.TRANSACTIONAL) {
      Iterables.concat(uncommitted).forEach(record -> answer(record, Ack.DROPPED));
    }
    if (committed || delivery() == Delivery.PLAIN) {
      uncommitted.clear();
      committed = false;
    }
    return probe.polled();
  }

  /** Hears what a poll has given. */
  public void took(List<SourceRecord> records) {
    if (!records.isEmpty()) {
      uncommitted.add(records);
    }
  }

  public void answered(SourceRecord record, @Nullable RecordMetadata metadata) {
    probe.answered();
    answer(
        record,
        metadata == null
            ? Ack.DROPPED
            : new Ack(
                new TopicPartition(metadata.topic(), metadata.partition()),
                metadata.offset(),
                false));
  }

  public void committed() {
    probe.committed();
    committed = true;
  }

  private static void answer(SourceRecord record, Ack ack) {
    if (record.sourceOffset() instanceof RecordOffset offset) {
      offset.answered(ack);
    }
  }
}
