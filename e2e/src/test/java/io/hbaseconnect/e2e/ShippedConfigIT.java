package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of {@code config/}, changed only in what a user must set: addresses and names. */
@EndToEnd
class ShippedConfigIT {
  private static final Project PROJECT = Project.current();

  @Test
  void archiveOffersBothConnectorsWithTheirVersion(Scenario scenario) {
    assertThat(scenario.worker().rest().plugins())
        .containsEntry(Scenario.SINK, PROJECT.version())
        .containsEntry(Scenario.SOURCE, PROJECT.version());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hbase-sink",
        "hbase-source",
        "hbase-copy-sink",
        "hbase-copy-source",
        "hbase-sink-debezium"
      })
  void bothFormsOfAFileHoldTheSameSettings(String name) {
    assertThat(json(name)).isEqualTo(properties(name));
  }

  @Test
  void recordsMakeTheRoundTripInADistributedWorker(Scenario scenario) {
    Topic output = sendRecords(scenario);

    Sink sink = sink(scenario, json("hbase-sink")).deploy().awaitCommitted();
    Source source = source(scenario, json("hbase-source")).deploy();

    assertRoundTrip(scenario, sink, source, output);
  }

  @Test
  void recordsMakeTheRoundTripInAStandaloneWorker(Scenario scenario) {
    Topic output = sendRecords(scenario);
    Config<Sink> sink = sink(scenario, properties("hbase-sink"));
    Config<Source> source = source(scenario, properties("hbase-source"));

    // A source is refused while its table is missing, so the first start has the sink alone.
    Worker first = scenario.startStandaloneWorker(sink);
    sink.on(first).awaitCommitted();
    first.stop();
    Worker second = scenario.startStandaloneWorker(sink, source);

    assertRoundTrip(scenario, sink.on(second), source.on(second), output);
  }

  @Test
  void shippedSinkKeepsEveryDigitBehindConnectsTransforms(Scenario scenario) {
    scenario
        .topic()
        .send(
            Message.text(
                null,
                "{\"id\": 18446744073709551615, \"fx\": {\"rate\": 1234567.123456789012345}}"));

    sink(scenario, json("hbase-sink"))
        .with("transforms", "flat")
        .with("transforms.flat.type", "org.apache.kafka.connect.transforms.Flatten$Value")
        .deploy()
        .awaitCommitted();

    scenario
        .table()
        .assertRows("{'18446744073709551615': {'d:fx.rate': '1234567.123456789012345'}}");
  }

  @Test
  void shippedSourceKeepsKeysDecimalsAndNulls(Scenario scenario) {
    scenario.table().create("d").put("{'\\xFF|1.50': {'d:total': '2898.88'}}");
    Topic output = scenario.topic("hbase." + scenario.name());

    Message sent =
        source(scenario, json("hbase-source"))
            .with(
                "mapping.columns",
                "id :key binary, rate :key decimal(3,2) text, total d:total decimal(9,2) text, note"
                    + " d:note string")
            .deploy()
            .awaitMessages(output, 1)
            .get(0);

    assertThat(Json.parse(sent.key())).isEqualTo(Json.parse("{id: '/w==', rate: 1.50}"));
    assertThat(sent.valueAsJson())
        .isEqualTo(Json.parse("{id: '/w==', rate: 1.50, total: 2898.88, note: null}"));
  }

  @Test
  void shippedSourceCreatesACompactedTopic(Scenario scenario) {
    scenario.table().create("d").put("{a: {'d:v': '1'}}");
    ConfigResource topic =
        new ConfigResource(ConfigResource.Type.TOPIC, "hbase." + scenario.name());

    Source source = source(scenario, json("hbase-source")).deploy();

    source
        .await()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              var described = scenario.kafkaClient().admin().describeConfigs(List.of(topic));
              assertThat(described.all().get().get(topic).get("cleanup.policy").value())
                  .isEqualTo("compact");
            });
  }

  /** The operator makes the same REST call of a KafkaConnector resource. */
  @Test
  void recordsMakeTheRoundTripThroughTheStrimziResources(Scenario scenario) throws IOException {
    Map<String, Map<String, String>> connectors = new HashMap<>();
    for (JsonNode resource :
        new YAMLMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(PROJECT.config("strimzi.yaml").toFile())
            .readAll()) {
      Map<String, String> settings = new HashMap<>();
      resource.at("/spec/config").forEachEntry((key, value) -> settings.put(key, value.asText()));
      settings.put("connector.class", resource.at("/spec/class").asText());
      settings.put("tasks.max", resource.at("/spec/tasksMax").asText());
      connectors.put(resource.at("/metadata/name").asText(), settings);
    }
    Topic output = sendRecords(scenario);
    Sink sink = sink(scenario, connectors.get("hbase-sink")).deploy().awaitCommitted();
    Source source = source(scenario, connectors.get("hbase-source")).deploy();

    assertRoundTrip(scenario, sink, source, output);
  }

  /** The sandbox starts its workers from the two worker files. */
  @Test
  void everyFileIsNamedByATestOrTheSandbox() throws IOException {
    StringBuilder code = new StringBuilder();
    for (String folder : List.of("e2e/src/test/java", "sandbox/src/main/java")) {
      try (Stream<Path> paths = Files.walk(PROJECT.root().resolve(folder))) {
        for (Path source : paths.filter(Files::isRegularFile).toList()) {
          code.append(Files.readString(source));
        }
      }
    }
    try (Stream<Path> files = Files.list(PROJECT.config(""))) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .isNotEmpty()
          .allMatch(
              file ->
                  code.indexOf('"' + file + '"') >= 0
                      || code.indexOf('"' + file.replaceFirst("\\.\\w+$", "") + '"') >= 0);
    }
  }

  /** Returns the topic that they will come back in. */
  private static Topic sendRecords(Scenario scenario) {
    scenario
        .createTopic(scenario.name(), 2)
        .send("aae", "{id: 'aae', name: 'Arbëreshë', speakers: 100000, living: true}")
        .send("nob", "{id: 'nob', name: 'Bokmål'}");
    return scenario.topic("hbase." + scenario.name());
  }

  private static void assertRoundTrip(Scenario scenario, Sink sink, Source source, Topic output) {
    scenario
        .table()
        .assertRows(
            """
            {aae: {'d:name': 'Arbëreshë', 'd:speakers': '100000', 'd:living': 'true'},
             nob: {'d:name': 'Bokmål'}}
            """);
    source.awaitLatest(
        output,
        """
        {'"aae"': {id: 'aae', name: 'Arbëreshë', speakers: 100000, living: true},
         '"nob"': {id: 'nob', name: 'Bokmål', speakers: null, living: null}}
        """);

    scenario.topic().send("nob", "{id: 'nob', living: true}").sendTombstone("aae");
    sink.awaitCommitted();

    source.awaitLatest(
        output,
        """
        {'"aae"': null, '"nob"': {id: 'nob', name: 'Bokmål', speakers: null, living: true}}
        """);
  }

  private static Config<Sink> sink(Scenario scenario, Map<String, String> file) {
    return scenario
        .sink(file)
        .with("name", scenario.name() + "-sink")
        .with("topics", scenario.name());
  }

  private static Config<Source> source(Scenario scenario, Map<String, String> file) {
    return scenario
        .source(file)
        .with("name", scenario.name() + "-source")
        .with("tables", scenario.name());
  }

  private static Map<String, String> json(String name) {
    return ConfigFiles.readJson(PROJECT.config(name + ".json"));
  }

  private static Map<String, String> properties(String name) {
    return ConfigFiles.readProperties(PROJECT.config(name + ".properties"));
  }
}
