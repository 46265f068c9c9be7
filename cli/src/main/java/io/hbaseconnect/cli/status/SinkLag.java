package io.hbaseconnect.cli.status;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.worker.SinkGroup;
import io.hbaseconnect.cli.worker.TopicReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** How far a sink's committed offsets are behind each of its topics. */
final class SinkLag {
  private SinkLag() {}

  static List<StatusLine> of(WorkerConfig worker, Map<String, String> sink)
      throws InterruptedException {
    try (TopicReader topics = TopicReader.ofSink(worker, sink);
        SinkGroup group = new SinkGroup(worker, sink)) {
      Map<TopicPartition, Long> ends = topics.ends();
      Map<TopicPartition, Long> committed = group.committed();
      Map<String, Lag> lags = new TreeMap<>();
      ends.forEach(
          (partition, end) ->
              lags.merge(
                  partition.topic(),
                  topics
                      .first(partition, committed.getOrDefault(partition, 0L))
                      .filter(record -> record.offset() < end)
                      .map(record -> new Lag(end - record.offset(), record.timestamp()))
                      .orElse(Lag.NONE),
                  Lag::and));
      return lags.isEmpty()
          ? List.of(
              new StatusLine("None of its topics exists.", Map.of("topics", 0), Outcome.UNDECIDED))
          : lags.entrySet().stream().map(topic -> topic.getValue().line(topic.getKey())).toList();
    }
  }

  /** The records that are not committed, and the timestamp of the oldest. */
  private record Lag(long records, long oldest) {
    static final Lag NONE = new Lag(0, Long.MAX_VALUE);

    Lag and(Lag other) {
      return new Lag(records + other.records, Math.min(oldest, other.oldest));
    }

    StatusLine line(String topic) {
      long age = records == 0 ? 0 : Math.max(0, System.currentTimeMillis() - oldest);
      return new StatusLine(
          "Topic "
              + topic
              + ": "
              + (records == 0
                  ? "caught up."
                  : "behind by "
                      + Words.count(records, "record")
                      + " as of the last commit. The oldest is dated "
                      + Words.span(age)
                      + " ago."),
          ImmutableMap.of(
              "topic", topic, "lagRecords", records, "lagMs", age, "caughtUp", records == 0),
          records == 0 ? Outcome.SUCCESS : Outcome.UNDECIDED);
    }
  }
}
