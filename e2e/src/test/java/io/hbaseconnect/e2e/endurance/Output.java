package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The topic that a source fills from a lane's table, as a consumer of committed records sees it.
 */
final class Output implements AutoCloseable {
  /**
   * The sources rename the second writer's field, so that they are right only behind a transform.
   */
  static final String MAPPING =
      "kafka.key :key string, a d:a string, b d:b string, log d:log string, n d:n long,"
          + " c e:c string, second d:v string";

  private final Lane lane;
  private final Topic topic;
  private final TopicReader reader;
  private final Map<String, Map<String, String>> rows = new HashMap<>();
  private final Map<String, Integer> newestValues = new HashMap<>();
  private final Multiset<String> origins = HashMultiset.create();
  private final List<String> violations = new ArrayList<>();
  private int newestValue;
  private long restingBefore;

  Output(Scenario scenario, Lane lane) {
    this.lane = lane;
    topic = scenario.createTopic(lane.table().name() + "-out", 2);
    reader = scenario.kafkaClient().read(topic.name());
  }

  Lane lane() {
    return lane;
  }

  Topic topic() {
    return topic;
  }

  /** From now on, a row that was last changed before this time may not be sent again. */
  void expectRestBefore(long epochMillis) {
    restingBefore = epochMillis;
  }

  void assertHasChangeAfter(int step) {
    read();
    assertThat(newestValue).as("the newest value in " + topic.name()).isGreaterThan(step);
  }

  /** Holds each key's last record against the model, not against the table. */
  Differences differences() {
    read();
    return Differences.between(lane.expectedRows(), rows);
  }

  void assertOnceAndInOrder() {
    assertThat(violations).as(topic.name()).isEmpty();
  }

  /** How many records each value of the header {@code hbase.origin} has brought. */
  Multiset<String> origins() {
    return origins;
  }

  @Override
  public void close() {
    reader.close();
  }

  private void read() {
    reader.readNew().forEach(record -> take(Message.of(record)));
  }

  private void take(Message message) {
    String key = message.key();
    origins.add(String.valueOf(message.headers().get("hbase.origin")));
    if (lane.lastChange(key) < restingBefore) {
      violations.add("sent again: " + message);
    }
    Map<String, String> row = new TreeMap<>();
    for (var field : message.valueAsJson().properties()) {
      if (!field.getValue().isNull()) {
        row.put(
            (field.getKey().equals("c") ? "e:" : "d:") + field.getKey(), field.getValue().asText());
      }
    }
    if (message.value() == null) {
      rows.remove(key);
    } else {
      rows.put(key, row);
    }
    String text = row.get(SecondWriter.COLUMN);
    if (text != null && !text.equals(SecondWriter.POISON)) {
      int value = Integer.parseInt(text);
      newestValue = Math.max(newestValue, value);
      if (newestValues.merge(key, value, Math::max) > value) {
        violations.add("out of order: " + message);
      }
    }
  }
}
