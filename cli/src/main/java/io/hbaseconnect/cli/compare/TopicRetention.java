package io.hbaseconnect.cli.compare;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.hbaseconnect.cli.command.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether Kafka keeps what a source has sent. The source's state says that the topic has a
 * row, so no sweep replaces a record that Kafka has deleted.
 *
 * @param settings the topic's, with the broker's defaults
 */
public record TopicRetention(String topic, Map<String, String> settings) {
  /** Which records a topic must keep. */
  public enum Need {
    /** A key stands for one row or cell. */
    LAST_OF_EACH_KEY,
    /** The versions of a cell share a key, so compaction drops all but one. */
    EVERY_VERSION,
    /**
     * Tables or cells may share a key. If they do not, compaction is right, so it is not blamed.
     */
    SHARED_KEYS
  }

  /** What the topic loses, with the command that mends it on the Kafka at this address. */
  public Optional<String> danger(Need need, String address) {
    List<String> policy =
        Splitter.on(',').trimResults().splitToList(settings.getOrDefault("cleanup.policy", ""));
    List<String> limits = policy.contains("delete") ? limits() : List.of();
    String loss;
    if (!limits.isEmpty()) {
      loss =
          "Kafka deletes the records of topic "
              + topic
              + " "
              + String.join(" or ", limits)
              + ", so it loses the rows that have not changed since.";
    } else if (need == Need.EVERY_VERSION && policy.contains("compact")) {
      loss = "The topic " + topic + " is compacted, so it loses a cell's older versions.";
    } else {
      return Optional.empty();
    }
    String remedy =
        switch (need) {
          case LAST_OF_EACH_KEY -> "cleanup.policy=compact";
          case EVERY_VERSION, SHARED_KEYS ->
              "cleanup.policy=delete,retention.ms=-1,retention.bytes=-1";
        };
    return Optional.of(
        loss
            + " To keep them, run: kafka-configs.sh --bootstrap-server "
            + address
            + " --alter --entity-type topics --entity-name "
            + topic
            + " --add-config "
            + remedy);
  }

  private List<String> limits() {
    List<String> limits = new ArrayList<>();
    limit("retention.ms").ifPresent(millis -> limits.add("after " + Words.span(millis)));
    limit("retention.bytes")
        .ifPresent(bytes -> limits.add("beyond " + Words.count(bytes, "byte") + " a partition"));
    return limits;
  }

  /** The greatest number is another common way to say "for ever". */
  private Optional<Long> limit(String key) {
    return Optional.ofNullable(Longs.tryParse(settings.getOrDefault(key, "")))
        .filter(limit -> limit >= 0 && limit < Long.MAX_VALUE);
  }
}
