package io.hbaseconnect.cli.verify;

import com.google.common.collect.Maps;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.compare.Verdict;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A sink's bad records. One that the sink must have refused too, and has committed past, has left
 * nothing in the table. Any other leaves the result undecided.
 */
final class SinkRefusals {
  private final Findings findings;
  private final BadRecords badRecords;
  private final boolean skippedBySink;
  private final Map<TopicPartition, Tally> certain = new HashMap<>();
  private boolean doubtful;

  private record Tally(long count, long lastOffset) {}

  /** A sink that skips no bad records cannot have gone past one that it has refused. */
  SinkRefusals(Findings findings, boolean skippedBySink) {
    this.findings = findings;
    this.skippedBySink = skippedBySink;
    badRecords = new BadRecords(findings);
  }

  void add(ConsumerRecord<?, ?> record, SinkTranslation.Refusal refusal) {
    if (skippedBySink && refusal.certain()) {
      badRecords.explain(record, refusal.cause());
      certain.merge(
          new TopicPartition(record.topic(), record.partition()),
          new Tally(1, record.offset()),
          (before, next) -> new Tally(before.count + 1, next.lastOffset));
    } else {
      doubtful = true;
      badRecords.add(record, refusal.cause());
    }
  }

  /** Whether the sink may have written a record that cannot be translated here. */
  boolean mayHaveBeenWritten() {
    return doubtful;
  }

  /** For each partition, the offset that the sink commits once it is past its bad records. */
  Map<TopicPartition, Long> awaited() {
    return Map.copyOf(Maps.transformValues(certain, tally -> tally.lastOffset + 1));
  }

  void conclude(Map<TopicPartition, Long> committed) {
    certain.forEach(
        (partition, tally) ->
            findings.add(
                committed.getOrDefault(partition, 0L) > tally.lastOffset
                    ? Verdict.REFUSED
                    : Verdict.BAD_RECORD,
                tally.count));
  }
}
