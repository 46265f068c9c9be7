package io.hbaseconnect.sandbox.client;

import io.hbaseconnect.sandbox.SandboxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows a topic from its start. It sees no record of an open or aborted transaction. */
public final class TopicReader implements AutoCloseable {
  private static final Duration STALL_LIMIT = Duration.ofMinutes(1);

  private final Consumer<byte[], byte[]> consumer;

  TopicReader(String address, List<TopicPartition> partitions) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            address,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20);
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(partitions);
  }

  /** The records between the last call and the topic's present end. */
  public List<ConsumerRecord<byte[], byte[]>> readNew() {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    long lastProgress = System.nanoTime();
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      var batch = consumer.poll(Duration.ofMillis(50));
      batch.forEach(records::add);
      if (!batch.isEmpty()) {
        lastProgress = System.nanoTime();
      } else if (System.nanoTime() - lastProgress > STALL_LIMIT.toNanos()) {
        throw new SandboxException("The broker does not deliver " + ends.keySet());
      }
    }
    return records;
  }

  /** Passes over the records that are there now. */
  public void skipToEnd() {
    consumer.endOffsets(consumer.assignment()).forEach(consumer::seek);
  }

  @Override
  public void close() {
    consumer.close();
  }
}
