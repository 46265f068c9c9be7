package io.hbaseconnect.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.cli.compare.TopicRetention.Need;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TopicRetentionTest {
  private static final long WEEK = 604_800_000;
  private static final String KEEP_ALL =
      "--add-config cleanup.policy=delete,retention.ms=-1,retention.bytes=-1";

  @Test
  void kafkasDefaultsLoseRows() {
    assertThat(danger(Need.LAST_OF_EACH_KEY, "delete", WEEK, -1))
        .isEqualTo(
            "Kafka deletes the records of topic orders after 7 days, so it loses the rows that have"
                + " not changed since. To keep them, run: kafka-configs.sh --bootstrap-server"
                + " kafka:9092 --alter --entity-type topics --entity-name orders --add-config"
                + " cleanup.policy=compact");
  }

  @Test
  void deleteBesideCompactLosesRowsByEitherLimit() {
    assertThat(danger(Need.LAST_OF_EACH_KEY, "compact, delete", -1, 1024))
        .contains("orders beyond 1,024 bytes a partition, so");
    assertThat(danger(Need.LAST_OF_EACH_KEY, "delete,compact", 0, 0))
        .contains("after 0 s or beyond 0 bytes");
  }

  @Test
  void limitsCountOnlyUnderDelete() {
    assertThat(danger(Need.LAST_OF_EACH_KEY, "compact", WEEK, 1024)).isEmpty();
    assertThat(danger(Need.LAST_OF_EACH_KEY, "", WEEK, 1024)).isEmpty();
  }

  @Test
  void deleteWithoutALimitKeepsAll() {
    for (Need need : Need.values()) {
      assertThat(danger(need, "delete", -1, -1)).isEmpty();
      assertThat(danger(need, "delete", Long.MAX_VALUE, -1)).isEmpty();
    }
  }

  @Test
  void versionsAreLostToCompactionToo() {
    assertThat(danger(Need.EVERY_VERSION, "delete", WEEK, -1)).endsWith(KEEP_ALL);
    assertThat(danger(Need.EVERY_VERSION, "compact", WEEK, -1))
        .contains("older versions")
        .endsWith(KEEP_ALL);
  }

  @Test
  void compactionIsNeitherAdvisedNorBlamedWhereKeysMayBeShared() {
    assertThat(danger(Need.SHARED_KEYS, "delete", WEEK, -1)).endsWith(KEEP_ALL);
    assertThat(danger(Need.SHARED_KEYS, "compact", WEEK, -1)).isEmpty();
  }

  @Test
  void settingsThatABrokerWithholdsRaiseNoAlarm() {
    assertThat(new TopicRetention("orders", Map.of()).danger(Need.LAST_OF_EACH_KEY, "")).isEmpty();
  }

  private static String danger(Need need, String policy, long millis, long bytes) {
    return new TopicRetention(
            "orders",
            Map.of(
                "cleanup.policy", policy,
                "retention.ms", Long.toString(millis),
                "retention.bytes", Long.toString(bytes)))
        .danger(need, "kafka:9092")
        .orElse("");
  }
}
