package io.hbaseconnect.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.client.KafkaClient;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The source's promise, with what Connect and Kafka put between a task and its topic. */
@EndToEnd
class TopicIT {
  private static final String KAFKAS = "org.apache.kafka.connect.transforms.";
  private static final String BOTH = "{a: {v: '1'}, b: {v: '2'}}";

  Scenario scenario;
  Table table;
  Config<Source> config;

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    table = scenario.table().create("d").put("{a: {'d:v@1': '1'}, b: {'d:v@1': '2'}}");
    config = scenario.source().with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  @Test
  void tombstoneThatATransformFailsOnIsOwedUntilTheTransformSparesIt(@TempDir Path folder)
      throws Exception {
    Config<Source> masking =
        config
            .with("errors.tolerance", "all")
            .with(
                Map.of(
                    "transforms",
                    "mask",
                    "transforms.mask.type",
                    KAFKAS + "MaskField$Value",
                    "transforms.mask.fields",
                    "v",
                    "transforms.mask.replacement",
                    "x"));
    Source source = masking.deploy().awaitLatest("{a: {v: 'x'}, b: {v: 'x'}}");

    table.delete("b");
    source.await().until(() -> source.metric("owed-keys") > 0);
    CommandLine commandLine = new CommandLine(folder, "");
    source
        .await()
        .untilAsserted(
            () -> assertThat(status(commandLine).out()).contains("behind", "The topic is owed"));

    masking
        .with(tombstones("mask"))
        .with("transforms.mask.negate", true)
        .deploy()
        .awaitLatest("{a: {v: 'x'}, b: null}");
    source.await().untilAsserted(() -> assertThat(status(commandLine).out()).contains("caught up"));
  }

  @Test
  void filteredRecordIsNotOwedAndHoldsNothingUp(@TempDir Path folder) throws Exception {
    Source source =
        config
            .with("errors.tolerance", "all")
            .with(Map.of("transforms", "drop", "transforms.drop.type", KAFKAS + "Filter"))
            .with(tombstones("drop"))
            .deploy()
            .awaitLatest(BOTH);

    table.delete("b");
    source.await().until(() -> source.metric("tombstones") > 0);
    source.awaitSweep();

    assertThat(source.metric("tombstones")).isOne();
    assertThat(source.metric("owed-keys")).isZero();
    // It returns only once the journal has let go of all earlier records.
    CommandLine commandLine = new CommandLine(folder, "");
    commandLine.succeed("resend", commandLine.file(config), "--key", "b");
  }

  @Test
  void routersNewTopicIsFilledAndItsOldOneLosesWhatWasDeletedMeanwhile() {
    Topic other = scenario.topic(scenario.name() + "-other");
    routedTo(scenario.output()).deploy().awaitLatest(BOTH).stop();
    table.delete("b");

    Source source = routedTo(other).deploy();
    source.resume();
    source.awaitLatest(other, "{a: {v: '1'}}").awaitSweep();
    assertThat(other.messages()).map(Message::key).containsOnly("a");

    routedTo(scenario.output()).deploy().awaitLatest("{a: {v: '1'}, b: null}");
  }

  @Test
  void recreatedTopicIsFilledWithItsNextRecord() throws Exception {
    Source source = config.deploy().awaitLatest(BOTH).awaitSweep();
    source.stop();
    scenario.recreate(scenario.output());
    source.resume();

    table.put("{c: {'d:v': '3'}}");

    source.awaitLatest("{a: {v: '1'}, b: {v: '2'}, c: {v: '3'}}");
  }

  /** With two partitions, the key d goes to the new one. */
  @Test
  void rowThatChangesBackAfterItsKeyHasMovedToANewPartitionIsSent() throws Exception {
    table.put("{d: {'d:v@1': 'old'}}");
    Source source = config.with("reconcile.interval.ms", 86_400_000).deploy();
    source.awaitMessages(3);
    source.stop();
    scenario
        .kafkaClient()
        .admin()
        .createPartitions(Map.of(scenario.output().name(), NewPartitions.increaseTo(2)))
        .all()
        .get();
    source.resume();
    table.put("{d: {'d:v': 'new'}}");
    source.await().until(() -> valuesInNewPartition().equals(List.of("new")));
    source.stop();
    table
        .administer(
            (admin, name) -> {
              admin.disableTable(name);
              admin.truncateTable(name, false);
            })
        .put("{d: {'d:v@1': 'old'}}");

    config.deploy().resume();

    source.await().until(() -> valuesInNewPartition().equals(List.of("new", "old")));
  }

  /** The shared client goes on seeing the topic's first partition alone. */
  private List<String> valuesInNewPartition() {
    try (KafkaClient kafka = new KafkaClient(scenario.sandbox().kafka().address());
        TopicReader reader = kafka.read(scenario.output().name())) {
      return reader.readNew().stream()
          .filter(record -> record.partition() == 1)
          .map(record -> Json.parse(new String(record.value(), UTF_8)).path("v").asText())
          .toList();
    }
  }

  @Test
  void rowOutsideTheFilterNeverShowsItsKey() {
    Source source =
        config.with("filter.conditions", "v = '1'").deploy().awaitLatest("{a: {v: '1'}}");

    table.put("{b: {'d:v': '3'}, hidden: {'d:v': '4'}, a: {'d:v': '5'}}").delete("b");

    source.awaitLatest("{a: null}").awaitSweep().awaitLatest("{a: null}");
  }

  @Test
  void cellOutsideASubTablesFilterNeverShowsItsKey() {
    Source source =
        config
            .withJsonKeys(false)
            .with("mapping.columns", "r :key string, q :qualifier string, v :value string")
            .with("filter.conditions", "v = '1'")
            .deploy();
    source.awaitMessages(1);

    table.put("{hidden: {'d:v': '4'}}").delete("b", "d:v").put("{a: {'d:v': '5'}}");

    source.awaitMessages(2);
    source.awaitSweep();
    assertThat(scenario.output().messages())
        .map(Message::key)
        .hasSize(2)
        .containsOnly("{\"r\":\"a\",\"q\":\"v\"}");
  }

  @Test
  void keysOfAnotherFormFailTheTaskUntilTheyHaveANewTopic() {
    config.deploy().awaitLatest(BOTH).awaitSweep();
    Config<Source> rekeyed = config.withJsonKeys(false);

    Source source = rekeyed.with("mapping.columns", "kafka.key :key binary, v d:v string").deploy();
    assertThat(source.awaitFailure())
        .contains("each row would be there twice", "topic.name.format");
    assertThat(scenario.output().messages()).hasSize(2);

    Topic other = scenario.topic(scenario.name() + "-other");
    source.stop();
    rekeyed.with("topic.name.format", other.name()).deploy().resume();
    assertThat(source.awaitMessages(other, 2)).map(Message::key).containsExactly("\"a\"", "\"b\"");
  }

  @Test
  void sinksFirstCatalogEntrySendsTheRowsInTheirNewForm() {
    Source source =
        config
            .without("mapping.columns")
            .with("mapping.default.type", "string")
            .deploy()
            .awaitLatest("{a: {d: {v: '1'}}, b: {d: {v: '2'}}}");

    scenario.topic().send("c", "{v: '3'}");
    scenario.sink().deploy().awaitCommitted();

    source
        .await()
        .untilAsserted(
            () ->
                assertThat(List.of("a", "b"))
                    .map(key -> scenario.output().latest().path(key).path("v").asText())
                    .containsExactly("1", "2"));
  }

  private Config<Source> routedTo(Topic topic) {
    return config.with(
        Map.of(
            "transforms",
            "route",
            "transforms.route.type",
            KAFKAS + "RegexRouter",
            "transforms.route.regex",
            ".*",
            "transforms.route.replacement",
            topic.name()));
  }

  private static Map<String, String> tombstones(String transform) {
    return Map.of(
        "predicates",
        "gone",
        "predicates.gone.type",
        KAFKAS + "predicates.RecordIsTombstone",
        "transforms." + transform + ".predicate",
        "gone");
  }

  private CommandLine.Run status(CommandLine commandLine) throws Exception {
    return commandLine.run(
        "status", config.name(), "--worker", scenario.worker().rest().address().toString());
  }
}
