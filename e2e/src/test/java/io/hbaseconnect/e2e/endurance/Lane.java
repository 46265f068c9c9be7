package io.hbaseconnect.e2e.endurance;

import static io.hbaseconnect.e2e.fixture.TransformSettings.KAFKAS;
import static io.hbaseconnect.e2e.fixture.TransformSettings.transform;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Workload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A topic, its sink, their table with its {@link SecondWriter}, and what that table must hold.
 *
 * <p>Each value is wrapped, and the topic has another name than the table, so that the sink is
 * right only behind its transforms. Among the records are some to filter, and bad ones for the
 * converter, for a transform and for the mapping.
 */
final class Lane {
  /** The header that numbers a bad record. */
  private static final String BAD = "bad";

  private final Scenario scenario;
  private final Table table;
  private final Topic topic;
  private final Config<Sink> config;
  private final Workload work;
  private final Random random;
  private final SecondWriter secondWriter;
  private final Set<String> sentKeys = new HashSet<>();
  private final Set<String> badRecords = new HashSet<>();
  private final Map<String, Long> lastChanges = new ConcurrentHashMap<>();

  Lane(Scenario scenario, String kind, Workload work, Random random, Map<String, String> settings) {
    this.scenario = scenario;
    this.work = work;
    this.random = random;
    table =
        scenario
            .table(scenario.name() + "_" + kind)
            .create(
                List.of(Peers.shipped(Table.family("d", 1)), Peers.shipped(Table.family("e", 1))),
                "4",
                "8",
                "c");
    topic = scenario.createTopic(table.name() + "-in", 4);
    config =
        scenario
            .sink(Map.of("name", kind, "connector.class", Scenario.SINK, "topics", topic.name()))
            .with("tasks.max", 2)
            .with("mapping.columns", Workload.MAPPING)
            // The worker's own, which a task cannot see.
            .with("consumer.override.session.timeout.ms", 6000)
            .with("predicates", "test")
            .with("predicates.test.type", KAFKAS + "predicates.HasHeaderKey")
            .with("predicates.test.name", "test")
            .with("transforms", "drop,unwrap,route")
            .with(transform("drop", KAFKAS + "Filter", Map.of("predicate", "test")))
            .with(transform("unwrap", KAFKAS + "ExtractField$Value", Map.of("field", "data")))
            .with(
                transform(
                    "route",
                    KAFKAS + "RegexRouter",
                    Map.of("regex", "(.*)-in", "replacement", "$1")))
            .withDeadLetters()
            .with(settings);
    // Where the sink deletes whole rows, the order between two writers would decide the result.
    String suffix = settings.containsValue("delete-mapped") ? "" : "-second";
    Random own = new Random(random.nextLong());
    secondWriter = new SecondWriter(table, own, () -> work.anyKey(own) + suffix, this::noteChange);
  }

  Table table() {
    return table;
  }

  Topic topic() {
    return topic;
  }

  Config<Sink> config() {
    return config;
  }

  SecondWriter secondWriter() {
    return secondWriter;
  }

  void send(int count) {
    List<Message> messages = new ArrayList<>();
    for (Message message : work.next(count)) {
      noteChange(message.key());
      sentKeys.add(message.key());
      messages.add(message.value() == null ? message : wrap(message.key(), message.value()));
      if (random.nextInt(200) == 0) {
        messages.add(spoiler(message.key()));
      }
    }
    topic.send(messages);
  }

  /** Sends a plain put, whatever the workload's modes are. */
  void sendPut(String key) {
    topic.send(wrap(key, work.put(key).value()));
  }

  /** Row to column to value, once the sink has caught up. */
  Map<String, Map<String, String>> expectedRows() {
    Map<String, Map<String, String>> rows = work.rows();
    secondWriter
        .values()
        .forEach(
            (key, value) ->
                rows.computeIfAbsent(key, unused -> new TreeMap<>())
                    .put(SecondWriter.COLUMN, value));
    return rows;
  }

  /** How many of the second writer's rows no record has named. */
  int foreignRows() {
    return Sets.difference(secondWriter.values().keySet(), sentKeys).size();
  }

  /** When a record or the second writer has last touched the row, in epoch milliseconds. */
  long lastChange(String key) {
    return lastChanges.getOrDefault(key, 0L);
  }

  Map<Integer, Long> ends() {
    return scenario.kafkaClient().ends(topic.name());
  }

  void assertCommitted(Map<Integer, Long> ends) {
    assertThat(scenario.kafkaClient().committed(config.name(), topic.name()))
        .as("the offsets of " + config.name())
        .allSatisfy(
            (partition, offset) -> assertThat(offset).isGreaterThanOrEqualTo(ends.get(partition)));
  }

  Differences differences() {
    return Differences.between(expectedRows(), Workload.stored(table));
  }

  /**
   * A dead letter can come twice, but none may be missing, and no good record may be among them.
   */
  void assertDeadLetters() {
    Set<String> dead = new HashSet<>();
    for (Message letter : scenario.topic(config.name() + "-dead").messages()) {
      dead.add(letter.headers().getOrDefault(BAD, letter.toString()));
    }
    assertThat(Sets.symmetricDifference(dead, badRecords)).as(config.name() + "-dead").isEmpty();
  }

  int badRecords() {
    return badRecords.size();
  }

  /** A record that must leave no trace in its row. */
  private Message spoiler(String key) {
    return switch (random.nextInt(4)) {
      case 0 -> wrap(key, "{\"op\": \"put\", \"a\": \"filtered\"}").withHeader("test", "yes");
      case 1 -> bad(Message.text(key, "not JSON"));
      case 2 -> bad(Message.text(key, "\"no object\""));
      default -> bad(wrap(key, "{\"op\": \"put\", \"a\": \"refused\", \"n\": \"many\"}"));
    };
  }

  private Message bad(Message message) {
    String number = Integer.toString(badRecords.size());
    badRecords.add(number);
    return message.withHeader(BAD, number);
  }

  private void noteChange(String key) {
    lastChanges.put(key, System.currentTimeMillis());
  }

  private static Message wrap(String key, String value) {
    return Message.text(key, "{\"data\": " + value + "}");
  }
}
