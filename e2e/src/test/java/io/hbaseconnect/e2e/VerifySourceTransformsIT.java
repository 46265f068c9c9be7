package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.TransformSettings.KAFKAS;
import static io.hbaseconnect.e2e.fixture.TransformSettings.TOMBSTONES;
import static io.hbaseconnect.e2e.fixture.TransformSettings.ofValues;
import static io.hbaseconnect.e2e.fixture.TransformSettings.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify} holds a topic against what the source's transforms and converters make. */
@EndToEnd
class VerifySourceTransformsIT {
  @TempDir static Path folder;

  private static CommandLine commandLine;

  private Scenario scenario;
  private Table table;
  private Verifier verifier;
  private Config<Source> plain;

  @BeforeAll
  static void unpack() throws Exception {
    commandLine = new CommandLine(folder, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    verifier = new Verifier(commandLine, scenario);
    table =
        scenario
            .table()
            .create("d")
            .put("{a: {'d:v': '1', 'd:card': '41'}, b: {'d:v': '2'}, c: {'d:v': '3'}}");
    plain = scenario.source().with("mapping.columns", mapping("v d:v string, card d:card string"));
  }

  @Test
  void routedTopicIsJudgedAndRepairedBehindConnectsTransformsAndOurLookup() throws Exception {
    Table names =
        scenario.table(scenario.name() + "_names").create("d").put("{'1': {'d:n': 'one'}}");
    Topic routed = scenario.topic(scenario.name() + "-routed");
    Map<String, String> lookup = new HashMap<>(scenario.sandbox().hbaseService().clientSettings());
    lookup.putAll(
        Map.of("table.name", names.name(), "row.key.expression", "w", "target.field", "found"));
    lookup.put("mapping.columns", "k :key string, n d:n string");
    Config<Source> config =
        plain
            .with(
                "mapping.columns",
                mapping("v d:v string, card d:card string, kafka.timestamp :timestamp"))
            .with(TOMBSTONES)
            .with("transforms", "mask,rename,stamp,look,route")
            .with(ofValues("mask", "MaskField$Value", Map.of("fields", "card", "replacement", "x")))
            .with(ofValues("rename", "ReplaceField$Value", Map.of("renames", "v:w")))
            .with(
                ofValues(
                    "stamp",
                    "InsertField$Value",
                    Map.of("timestamp.field", "at", "static.field", "s", "static.value", "1")))
            .with(transform("look", "io.hbaseconnect.source.lookup.HBaseLookup", lookup))
            .with(
                transform(
                    "route",
                    KAFKAS + "RegexRouter",
                    Map.of("regex", ".*", "replacement", routed.name())));
    Source source = config.deploy();
    assertThat(source.awaitMessages(routed, 3).get(0).valueAsJson().toString())
        .contains("\"card\":\"x\"", "\"n\":\"one\"");
    // The source sends no record for a cell that is only written again.
    table.put("{b: {'d:v': '2'}}");
    source.awaitSweep();
    routed.sendTombstone("a").send("c", "{w: '33'}").send("x", "{w: '9'}");

    Verifier.Result repaired = verifier.verify(config, "--repair");

    assertThat(repaired.counts()).as(repaired.out()).containsExactly(0, 1, 1, 1, 1);
    assertThat(repaired.json().get("notes").toString()).contains("the position: at.");
    assertThat(repaired.out()).doesNotContain("\"41\"");
    assertThat(routed.latest().get("x").isNull()).isTrue();
  }

  @Test
  void deleteThatAFilterDropsIsNotJudgedAndAChangeStillIs() throws Exception {
    Config<Source> config =
        plain
            .with(TOMBSTONES)
            .with("transforms", "drop")
            .with(transform("drop", KAFKAS + "Filter", Map.of("predicate", "gone")));
    Source source = config.deploy();
    source.awaitMessages(3);
    assertThat(verifier.verify(config).counts()).containsExactly(0, 3, 0, 0, 0);

    table.delete("a");
    source.awaitSweep();
    scenario.output().send("b", "{v: 'other'}");

    Verifier.Result result = verifier.verify(config);
    assertThat(result.counts()).containsExactly(3, 1, 0, 0, 1);
    assertThat(result.json().at("/unjudged/unwanted").asInt()).isOne();
  }

  @Test
  @Tag("long")
  void flattenedEnvelopeWithRewrittenDeletesAndAnExtractedKeyIsJudged() throws Exception {
    scenario.worker().stop();
    scenario.sandbox().addPlugin(scenario.worker(), "mariadb");
    scenario.worker().start();
    Config<Source> config =
        plain
            .with("mapping.columns", "id :key string, v d:v string")
            .with("output.format", "debezium")
            .withJsonKeys(false)
            .with("transforms", "flat,key")
            .with(
                transform(
                    "flat",
                    "io.debezium.transforms.ExtractNewRecordState",
                    Map.of(
                        "delete.tombstone.handling.mode", "rewrite",
                        "add.fields", "op,table,ts_ms,source.ts_ms")))
            .with(transform("key", KAFKAS + "ExtractField$Key", Map.of("field", "id")));
    Source source = config.deploy();
    source.awaitMessages(3);
    table.delete("a").put("{b: {'d:v': 'new'}}");
    source.awaitMessages(5);

    Verifier.Result equal = verifier.verify(config);
    assertThat(equal.counts()).as(equal.out()).containsExactly(0, 2, 0, 0, 0);
    assertThat(equal.out()).contains("the position: __op, __source_ts_ms, __ts_ms.");

    scenario.output().send("\"a\"", "{id: 'a', v: '1'}").send("\"c\"", "{id: 'c', v: 'other'}");
    Verifier.Result repaired = verifier.verify(config, "--repair");
    assertThat(repaired.counts()).as(repaired.out()).containsExactly(0, 1, 0, 1, 1);
  }

  @Test
  @Tag("long")
  void topicThatIsChosenByTheTimeIsNotCompared() throws Exception {
    Config<Source> config =
        plain
            .with("mapping.columns", mapping("v d:v string, kafka.timestamp :timestamp"))
            .with("transforms", "daily")
            .with(transform("daily", KAFKAS + "TimestampRouter", Map.of()));

    Verifier.Result result = verifier.verify(config);

    assertThat(result.counts()).containsExactly(4, 0, 0, 0, 0);
    assertThat(result.out()).contains("so the table was not compared");
  }

  @Test
  @Tag("long")
  void valueThatIsOneTextWithTheTimeIsNotCompared() throws Exception {
    Config<Source> config =
        plain
            .with("mapping.columns", mapping("v d:v string, kafka.timestamp :timestamp"))
            .with("value.converter", "org.apache.kafka.connect.storage.StringConverter")
            .with("transforms", "stamp")
            .with(
                transform("stamp", KAFKAS + "InsertField$Value", Map.of("timestamp.field", "at")));

    Verifier.Result result = verifier.verify(config);

    assertThat(result.counts()).containsExactly(4, 0, 0, 0, 0);
    assertThat(result.out()).contains("are one text");
  }

  @Test
  void tablesThatShareATopicWithoutTheirHeaderAreNotRepaired() throws Exception {
    Table other = scenario.table(scenario.name() + "_other").create("d").put("{z: {'d:v': '9'}}");
    Config<Source> config =
        plain
            .with("tables", table.name() + "," + other.name())
            .with("topic.name.format", scenario.output().name())
            .with("transforms", "bare")
            .with(transform("bare", KAFKAS + "DropHeaders", Map.of("headers", "hbase.table")));
    config.deploy().awaitMessages(4);

    Verifier.Result result = verifier.verify(config, "--table", other.name(), "--repair");

    assertThat(result.counts()).as(result.out()).containsExactly(4, 0, 0, 0, 0);
    assertThat(scenario.output().latest()).hasSize(4).noneMatch(value -> value.isNull());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("long")
  void numbersThatConnectsJsonReadsAlikeDiffer(boolean schemas) throws Exception {
    table.put("{a: {'d:n': '1234567890123456.01'}, b: {'d:f': '0.0'}, c: {'d:f': 'Infinity'}}");
    Config<Source> config =
        plain
            .with("mapping.columns", mapping("n d:n decimal(18,2) text, f d:f double text"))
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .with("value.converter.schemas.enable", schemas)
            .with("value.converter.decimal.format", "numeric");
    Source source = config.deploy();
    source.awaitMessages(3);
    source.stop();

    table.put("{a: {'d:n': '1234567890123456.11'}, b: {'d:f': 'NaN'}}");

    Verifier.Result result = verifier.verify(config);
    assertThat(result.counts()).as(result.out()).containsExactly(3, 1, 0, 0, 2);
    assertThat(result.out()).contains("1234567890123456.01", "1234567890123456.11", "NaN");
  }

  private static String mapping(String values) {
    return "kafka.key :key string, " + values;
  }
}
