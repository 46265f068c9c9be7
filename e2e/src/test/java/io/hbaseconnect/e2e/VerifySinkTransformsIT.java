package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.TransformSettings.KAFKAS;
import static io.hbaseconnect.e2e.fixture.TransformSettings.TOMBSTONES;
import static io.hbaseconnect.e2e.fixture.TransformSettings.ofValues;
import static io.hbaseconnect.e2e.fixture.TransformSettings.transform;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.kafka.connect.transforms.Transformation;
import org.example.InsertClock;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify} holds a table against what the sink's converters and transforms make. */
@EndToEnd
class VerifySinkTransformsIT {
  @TempDir static Path folder;

  private static CommandLine commandLine;

  private Scenario scenario;
  private Verifier verifier;

  @BeforeAll
  static void unpack() throws Exception {
    commandLine = new CommandLine(folder, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  @BeforeEach
  void begin(Scenario given) {
    scenario = given;
    verifier = new Verifier(commandLine, scenario);
  }

  @Test
  void routedTableIsJudgedAndRepairedBehindConnectsTransformsAndOurLookup() throws Exception {
    Table names =
        scenario.table(scenario.name() + "_names").create("d").put("{'1': {'d:n': 'one'}}");
    Table routed = scenario.table(scenario.name() + "_routed");
    Map<String, String> lookup = new HashMap<>(scenario.sandbox().hbaseService().clientSettings());
    lookup.putAll(Map.of("table.name", names.name(), "row.key.expression", "w"));
    lookup.put("mapping.columns", "k :key string, n d:n string");
    Config<Sink> config =
        scenario
            .sink()
            .withDeadLetters()
            .with(TOMBSTONES)
            .with("predicates", "gone,test")
            .with("predicates.test.type", KAFKAS + "predicates.HasHeaderKey")
            .with("predicates.test.name", "test")
            .with("transforms", "drop,mask,rename,stamp,look,route")
            .with(transform("drop", KAFKAS + "Filter", Map.of("predicate", "test")))
            .with(ofValues("mask", "MaskField$Value", Map.of("fields", "card", "replacement", "x")))
            .with(ofValues("rename", "ReplaceField$Value", Map.of("renames", "v:w")))
            .with(
                ofValues(
                    "stamp",
                    "InsertField$Value",
                    Map.of("timestamp.field", "at", "offset.field", "offset")))
            .with(transform("look", "io.hbaseconnect.source.lookup.HBaseLookup", lookup))
            .with(
                transform(
                    "route",
                    KAFKAS + "RegexRouter",
                    Map.of("regex", ".*", "replacement", routed.name())));
    String value = "{v: '1', card: 'secret'}";
    for (String key : "kept,lost,mask,rename,offset,time,look,deleted".split(",", -1)) {
      scenario.topic().send(key, value);
    }
    scenario
        .topic()
        .sendTombstone("deleted")
        .send(Message.text("dead", "not JSON"))
        .send(Message.json("dropped", value).withHeader("test", "yes"));
    config.deploy().awaitCommitted();
    Map<String, Map<String, String>> written = routed.rows();
    assertThat(written.get("lost"))
        .containsAllEntriesOf(Map.of("d:card", "x", "d:w", "1", "d:n", "one", "d:offset", "1"));

    Verifier.Result equal = verifier.verify(config);
    assertThat(equal.counts()).as(equal.out()).containsExactly(0, 7, 0, 0, 0);
    assertThat(equal.json().get("refused").asInt()).isOne();

    routed
        .delete("lost")
        .put(
            "{mask: {'d:card': 'y'}, rename: {'d:w': '2'}, offset: {'d:offset': '9'}, time:"
                + " {'d:at': '1'}, look: {'d:n': 'two'}, dropped: {'d:w': '1'}}");
    Verifier.Result repaired = verifier.verify(config, "--repair", "--delete-extra", "--yes");

    assertThat(repaired.counts()).as(repaired.out()).containsExactly(0, 1, 1, 1, 5);
    assertThat(repaired.out()).doesNotContain("secret");
    assertThat(routed.rows()).isEqualTo(written);
  }

  @Test
  @Tag("long")
  void flattenedEnvelopesAreJudged() throws Exception {
    scenario.worker().stop();
    scenario.sandbox().addPlugin(scenario.worker(), "mariadb");
    scenario.worker().start();
    Table copy = scenario.table(scenario.name() + "_copy");
    Table table = scenario.table().create("d").put("{a: {'d:v': '1'}, b: {'d:v': '2'}}");
    Source source =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("output.format", "debezium")
            .withJsonKeys(false)
            .withValueSchemas()
            .deploy();
    source.awaitMessages(2);
    table.delete("a");
    source.awaitMessages(4);
    Config<Sink> config =
        scenario
            .sink()
            .with("topics", scenario.output().name())
            .with("table.name.format", copy.name())
            .withJsonKeys(false)
            .withValueSchemas()
            .with("transforms", "flat")
            .with(
                transform(
                    "flat",
                    "io.debezium.transforms.ExtractNewRecordState",
                    Map.of("add.fields", "op,ts_ms")));
    // The topic ends with a transaction's marker, past which no sink commits.
    config
        .deploy()
        .await()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(copy.rows()).containsOnlyKeys("b"));
    assertThat(copy.rows().get("b")).containsKeys("d:v", "d:__op", "d:__ts_ms");
    assertThat(verifier.verify(config).counts()).containsExactly(0, 1, 0, 0, 0);

    copy.put("{a: {'d:v': '1'}, b: {'d:__ts_ms': '1'}}");

    assertThat(verifier.verify(config).counts()).containsExactly(3, 0, 0, 1, 1);
  }

  @Test
  @Tag("long")
  void columnFromTheClockIsLeftOutAndAKeyFromItIsNotJudged(@TempDir Path plugins) throws Exception {
    installClock(plugins);
    Config<Sink> config =
        scenario
            .sink()
            .with("transforms", "clock")
            .with(transform("clock", InsertClock.class.getName(), Map.of()));
    scenario.topic().send("a", "{v: 1}").send("b", "{v: 2}");
    config.deploy().awaitCommitted();

    Verifier.Result equal = verifier.verify(config);
    assertThat(equal.counts()).as(equal.out()).containsExactly(0, 2, 0, 0, 0);
    assertThat(equal.out())
        .contains("The column d:seen of table " + scenario.name() + " is left out");

    scenario.table().put("{b: {'d:v': '3'}}");
    assertThat(verifier.verify(config).counts()).containsExactly(3, 1, 0, 0, 1);

    Table timed = scenario.table(scenario.name() + "_timed");
    Config<Sink> keyed =
        config
            .with("name", timed.name())
            .with("table.name.format", timed.name())
            .with("mapping.columns", "seen :key, v d:v");
    keyed.deploy().awaitCommitted();
    Map<String, Map<String, String>> written = timed.rows();
    Verifier.Result unjudged = verifier.verify(keyed, "--repair", "--delete-extra", "--yes");
    assertThat(unjudged.code()).as(unjudged.out()).isEqualTo(4);
    assertThat(unjudged.json().get("unjudged").has("clock-keys")).isTrue();
    assertThat(timed.rows()).isEqualTo(written);
  }

  @Test
  void numbersThatADoubleTakesForOneAreNeverEqual() throws Exception {
    scenario.topic().send(Message.text("a", "{\"n\": 1234567890123456.11}"));
    Config<Sink> rounding =
        scenario
            .sink()
            .with("mapping.columns", "n d:n decimal(18,2) text")
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .with("value.converter.schemas.enable", false);
    rounding.deploy().awaitCommitted();

    Verifier.Result rounded = verifier.verify(rounding);
    assertThat(rounded.code()).as(rounded.out()).isEqualTo(4);
    assertThat(rounded.out()).contains("at offset 0", "ExactJsonConverter");

    Config<Sink> exact =
        rounding.with("value.converter", "io.hbaseconnect.sink.ExactJsonConverter");
    scenario.table().put("{a: {'d:n': '1234567890123456.01'}}");
    Verifier.Result repaired = verifier.verify(exact, "--repair", "--yes");
    assertThat(repaired.counts()).as(repaired.out()).containsExactly(0, 0, 0, 0, 1);
    scenario.table().assertRows("{a: {'d:n': '1234567890123456.11'}}");
  }

  @Test
  @Tag("long")
  void infinityThatConnectsJsonTakesForZeroIsNeverEqual() throws Exception {
    scenario
        .topic()
        .send(Message.text("a", "{\"schema\": {\"type\": \"double\"}, \"payload\": \"Infinity\"}"));
    Config<Sink> config = scenario.sink().withValueSchemas();
    config.deploy().awaitCommitted();

    Verifier.Result result = verifier.verify(config);

    assertThat(result.code()).as(result.out()).isEqualTo(4);
    assertThat(result.out()).contains("at offset 0", "infinities");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "drop"})
  void rowStaysWhoseLookupNoLongerFindsItsKey(String onMissing) throws Exception {
    Table names =
        scenario.table(scenario.name() + "_names").create("d").put("{'1': {'d:n': 'one'}}");
    Map<String, String> lookup = new HashMap<>(scenario.sandbox().hbaseService().clientSettings());
    lookup.putAll(Map.of("table.name", names.name(), "row.key.expression", "v"));
    lookup.putAll(
        Map.of("mapping.columns", "k :key string, n d:n string", "on.missing", onMissing));
    Config<Sink> config =
        scenario
            .sink()
            .withDeadLetters()
            .with("mapping.columns", "n :key, v d:v")
            .with("transforms", "look")
            .with(transform("look", "io.hbaseconnect.source.lookup.HBaseLookup", lookup));
    scenario.topic().send("a", "{v: '1'}");
    config.deploy().awaitCommitted();
    names.delete("1");

    Verifier.Result result = verifier.verify(config, "--repair", "--delete-extra", "--yes");

    assertThat(result.out()).contains("No extra row is deleted");
    scenario.table().assertRows("{one: {'d:v': '1'}}");
  }

  private void installClock(Path plugins) throws Exception {
    String name = InsertClock.class.getName().replace('.', '/') + ".class";
    try (InputStream code = getClass().getClassLoader().getResourceAsStream(name);
        JarOutputStream jar =
            new JarOutputStream(Files.newOutputStream(plugins.resolve("clock.jar")))) {
      jar.putNextEntry(new JarEntry(name));
      code.transferTo(jar);
      jar.putNextEntry(new JarEntry("META-INF/services/" + Transformation.class.getName()));
      jar.write(InsertClock.class.getName().getBytes(UTF_8));
    }
    scenario.worker().stop();
    scenario.sandbox().addPlugins(scenario.worker(), plugins);
    scenario.worker().start();
  }
}
