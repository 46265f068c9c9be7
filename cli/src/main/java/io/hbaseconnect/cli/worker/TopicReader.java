package io.hbaseconnect.cli.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.WorkerConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads topics from their start, outside any consumer group. It creates and commits nothing. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration SILENCE = Duration.ofMinutes(1);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Predicate<String> topics;
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private final Map<TopicPartition, Long> afterLastRecord = new HashMap<>();

  private TopicReader(Map<String, Object> access, String isolation, Predicate<String> topics) {
    this.topics = topics;
    Map<String, Object> settings = new HashMap<>(access);
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation);
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 20_000);
    settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
    // A fetch's limit is on compressed bytes, and a poll unpacks all the records that it returns.
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 50);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Sees what a source has committed to these topics. */
  public static TopicReader ofSource(
      WorkerConfig worker, Map<String, String> source, Set<String> topics) {
    return new TopicReader(worker.kafkaAccess(source), "read_committed", topics::contains);
  }

  /** Sees what a sink's consumer does. */
  public static TopicReader ofSink(WorkerConfig worker, Map<String, String> sink) {
    String regex = sink.getOrDefault("topics.regex", "").strip();
    return new TopicReader(
        worker.kafkaAccess(sink),
        worker.consumer(sink, ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted"),
        regex.isEmpty() ? listed(sink)::contains : Pattern.compile(regex).asMatchPredicate());
  }

  /** The topics that a sink names, which are none under {@code topics.regex}. */
  public static Set<String> listed(Map<String, String> sink) {
    return Set.copyOf(
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(sink.getOrDefault("topics", "")));
  }

  /** Of the topics that exist now. */
  public List<TopicPartition> partitions() {
    try {
      return consumer.listTopics().values().stream()
          .flatMap(List::stream)
          .filter(partition -> topics.test(partition.topic()))
          .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
          .toList();
    } catch (TimeoutException e) {
      throw new Mistake(
          "Kafka does not answer. Check its address, and that --worker-config has the settings for"
              + " its login.");
    }
  }

  /**
   * Hands on the records that have come since the last call, at least up to each partition's
   * present end.
   */
  public void readToEnd(Consumer<ConsumerRecord<byte[], byte[]>> receiver, Progress progress) {
    List<TopicPartition> partitions = partitions();
    if (partitions.isEmpty()) {
      return;
    }
    Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
    consumer.assign(partitions);
    consumer.resume(partitions);
    consumer
        .beginningOffsets(partitions)
        .forEach(
            (partition, start) ->
                consumer.seek(partition, Math.max(start, positions.getOrDefault(partition, 0L))));
    Stopwatch silent = Stopwatch.createStarted();
    long left = distance(ends);
    try (Progress.Gauge gauge = progress.gauge("record", left)) {
      while (pauseFinished(ends, silent)) {
        long before = left;
        left = distance(ends);
        gauge.advance(before - left);
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        for (TopicPartition partition : records.partitions()) {
          records.records(partition).forEach(receiver);
          afterLastRecord.put(
              partition,
              requireNonNull(Iterables.getLast(records.records(partition))).offset() + 1);
        }
      }
    }
  }

  /** The offsets that a sink commits once it has written all that was read here. */
  public Map<TopicPartition, Long> afterLastRecords() {
    return Map.copyOf(afterLastRecord);
  }

  public Map<TopicPartition, Long> ends() {
    return consumer.endOffsets(partitions());
  }

  /** The topics from which Kafka has deleted the oldest records. */
  public Set<String> withoutStart() {
    return consumer.beginningOffsets(partitions()).entrySet().stream()
        .filter(start -> start.getValue() > 0)
        .map(start -> start.getKey().topic())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The first record from an offset on. A transaction's markers take offsets, but are none. */
  public Optional<ConsumerRecord<byte[], byte[]>> first(TopicPartition partition, long offset) {
    long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
    consumer.assign(List.of(partition));
    consumer.resume(List.of(partition));
    consumer.seek(partition, offset);
    Stopwatch silent = Stopwatch.createStarted();
    while (consumer.position(partition) < end) {
      requireProgress(silent);
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        return Optional.of(record);
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    consumer.close();
  }

  /** In offsets, of which a compacted topic has more than records. */
  private long distance(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> end.getValue() - consumer.position(end.getKey()))
        .sum();
  }

  /** Returns whether any partition is left. */
  private boolean pauseFinished(Map<TopicPartition, Long> ends, Stopwatch silent) {
    for (Iterator<Map.Entry<TopicPartition, Long>> open = ends.entrySet().iterator();
        open.hasNext(); ) {
      Map.Entry<TopicPartition, Long> end = open.next();
      Long position = consumer.position(end.getKey());
      if (!position.equals(positions.put(end.getKey(), position))) {
        silent.reset().start();
      }
      if (position >= end.getValue()) {
        consumer.pause(List.of(end.getKey()));
        open.remove();
      }
    }
    requireProgress(silent);
    return !ends.isEmpty();
  }

  private static void requireProgress(Stopwatch silent) {
    if (silent.elapsed().compareTo(SILENCE) > 0) {
      throw new Mistake(
          "Kafka has given no record for a minute. Check that each partition has a leader.");
    }
  }
}
