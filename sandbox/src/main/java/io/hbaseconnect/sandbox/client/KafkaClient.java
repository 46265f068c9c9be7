package io.hbaseconnect.sandbox.client;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static io.hbaseconnect.sandbox.SandboxException.perform;
import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Creates, writes and reads the topics of one cluster. */
public final class KafkaClient implements AutoCloseable {
  private final String address;
  private final Admin admin;
  private final Producer<byte[], byte[]> producer;

  public KafkaClient(String address) {
    this.address = address;
    Map<String, Object> settings = Map.of("bootstrap.servers", address);
    admin = Admin.create(settings);
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public Admin admin() {
    return admin;
  }

  public void createTopic(String topic, int partitions) {
    createTopic(topic, partitions, Map.of());
  }

  public void createTopic(String topic, int partitions, Map<String, String> settings) {
    var request = List.of(new NewTopic(topic, partitions, (short) 1).configs(settings));
    perform("create the topic " + topic, () -> admin.createTopics(request).all().get());
    // This waits until the partitions have a leader. A producer that starts sooner has its first
    // batch refused and its second taken, after which it can never send the first.
    ends(topic);
  }

  /** Returns once the broker has all the records. */
  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    var answers = records.stream().map(producer::send).toList();
    producer.flush();
    answers.forEach(answer -> perform("send a record", answer::get));
  }

  /** A reader at the topic's start. */
  public TopicReader read(String topic) {
    return new TopicReader(address, partitions(topic));
  }

  /** Partition to the offset that its next record will get. */
  public Map<Integer, Long> ends(String topic) {
    var query = partitions(topic).stream().collect(toMap(p -> p, p -> OffsetSpec.latest()));
    Map<Integer, Long> ends = new TreeMap<>();
    attempt("find the end of " + topic, () -> admin.listOffsets(query).all().get())
        .forEach((partition, end) -> ends.put(partition.partition(), end.offset()));
    return ends;
  }

  /** Partition to the offset that a sink has committed, which is 0 until it commits one. */
  public Map<Integer, Long> committed(String sink, String topic) {
    var offsets =
        attempt(
            "read the offsets of " + sink,
            () ->
                admin
                    .listConsumerGroupOffsets("connect-" + sink)
                    .partitionsToOffsetAndMetadata()
                    .get());
    Map<Integer, Long> committed = new TreeMap<>();
    for (TopicPartition partition : partitions(topic)) {
      var offset = offsets.get(partition);
      committed.put(partition.partition(), offset == null ? 0 : offset.offset());
    }
    return committed;
  }

  private List<TopicPartition> partitions(String topic) {
    return producer.partitionsFor(topic).stream()
        .map(partition -> new TopicPartition(topic, partition.partition()))
        .toList();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
