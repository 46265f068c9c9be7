package io.hbaseconnect.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Verifier;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.ServerOptions;
import io.hbaseconnect.sandbox.server.Worker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A worker runs an earlier release, stops, and starts with today's archive and the stored configs.
 * These name their converters, as the configs that came with both releases do.
 */
@EndToEnd
@Alone
class UpgradeIT {
  /** All but the last byte of a small counter. */
  private static final String ZEROS = "\\x00".repeat(7);

  private static final Map<String, String> JSON_VALUES =
      Map.of(
          "value.converter", "org.apache.kafka.connect.json.JsonConverter",
          "value.converter.schemas.enable", "false",
          "value.converter.decimal.format", "numeric");

  private static CommandLine commandLine;

  private Scenario scenario;
  private Worker worker;
  private ServerOptions today;
  private Stored stored;
  private Topic topic;
  private Table table;

  @BeforeAll
  static void buildReleases(@TempDir Path folder) throws Exception {
    for (Release release : Release.values()) {
      release.buildIfMissing();
    }
    commandLine = new CommandLine(folder, "");
  }

  @BeforeEach
  void takeScenario(Scenario given) {
    scenario = given;
    worker = scenario.worker();
    today = worker.options();
    stored = new Stored(scenario);
    topic = scenario.topic();
    table = scenario.table();
  }

  @ParameterizedTest
  @CsvSource({"V0_1_0, 1", "V0_2_0, 2"})
  void sinkKeepsItsBytesAndRowKeys(Release release, int catalogVersion) throws Exception {
    Orders orders = new Orders(release);
    start(release);
    topic.send(Orders.records(1, 2));
    Sink sink = ordersSink(Orders.MAPPING).deploy().awaitCommitted();
    table.assertRows(orders.rows(1, 2));
    assertThat(stored.catalogVersions()).containsExactly(catalogVersion);

    Config<Sink> upgraded = ordersSink(orders.upgradedMapping());
    sink.stop();
    upgraded.deploy();
    checkAndStop(upgraded);
    topic.send(Orders.records(3, 4)).sendTombstone(Orders.key(2));
    startToday();
    sink.resume();

    sink.awaitCommitted();
    table.assertRows(orders.rows(1, 3, 4));
    assertVerified(upgraded, 3);
  }

  @ParameterizedTest
  @EnumSource
  void mirrorWithoutSchemasKeepsItsRowsAlsoWithTheExactConverter(Release release) throws Exception {
    Config<Sink> config = sink().with("input.format", "debezium");
    String cells = "'d:price': '1.5', 'd:far': '1.0E10', 'd:ok': 'true', 'd:size': '{\"cm\":2.5}'";
    String rows =
        "{'{\"id\":%1$d}': {'d:id': '%1$d', %3$s}, '{\"id\":%2$d}': {'d:id': '%2$d', %3$s}}";
    start(release);
    topic.send(List.of(inserted(1), inserted(2)));
    Sink sink = config.deploy().awaitCommitted();
    table.assertRows(rows.formatted(1, 2, cells));

    checkAndStop(config);
    topic
        .send(inserted(3))
        .send("{\"id\":2}", "{op: 'd', source: {}, before: {id: 2}, after: null}");
    startToday();

    sink.awaitCommitted();
    table.assertRows(rows.formatted(1, 3, cells));

    Config<Sink> exact = config.with("value.converter", "io.hbaseconnect.sink.ExactJsonConverter");
    exact.deploy();
    replay(sink);
    table.assertRows(rows.formatted(1, 3, cells));
    assertVerified(exact, 2);
  }

  @ParameterizedTest
  @CsvSource({"V0_1_0, 1", "V0_2_0, 2"})
  void replayRepeatsNoIncrementOrAppend(Release release, int markerVersion) throws Exception {
    Config<Sink> config =
        sink()
            .with("mapping.columns", "hits d:hits long, log d:log string")
            .with("write.mode.expression", "mode");
    start(release);
    for (String key : List.of("busy", "idle", "gone")) {
      topic.send(key, "{mode: 'increment', hits: 3}").send(key, "{mode: 'append', log: 'a'}");
    }
    Sink sink = config.deploy().awaitCommitted();
    assertThat(stored.markerVersions()).containsOnly(markerVersion);

    checkAndStop(config);
    topic
        .send("busy", "{mode: 'increment', hits: 4}")
        .send("busy", "{mode: 'append', log: 'b'}")
        .sendTombstone("gone");
    startToday();

    String rows =
        "{busy: {'d:hits': '%1$s\\x07', 'd:log': 'ab'}, idle: {'d:hits': '%1$s\\x03', 'd:log': 'a'}}"
            .formatted(ZEROS);
    sink.awaitCommitted();
    table.assertRows(rows);
    replay(sink);
    table.assertRows(rows);
  }

  @Test
  void recordOfSeveralRowsCountsOnceUnderKeysInAnotherCharset() throws Exception {
    Config<Sink> config =
        sink()
            .with("input.format", "canal")
            .with("mapping.columns", "city :key string charset windows-1252, {1} d:visits")
            .with("write.mode", "increment");
    String visits =
        """
        {database: 'web', table: 'visits', type: 'INSERT', isDdl: false, pkNames: ['id'],
         data: [{id: '%d', city: 'Tromsø'}, {id: '%d', city: '%s'}]}
        """;
    start(Release.V0_2_0);
    topic.send(null, visits.formatted(1, 2, "Bodø"));
    Sink sink = config.deploy().awaitCommitted();
    assertThat(stored.catalogVersions()).containsExactly(3);
    assertThat(stored.markerVersions()).containsOnly(3);

    checkAndStop(config);
    topic.send(null, visits.formatted(3, 4, "Tromsø"));
    startToday();

    replay(sink.awaitCommitted());
    table.assertRows(
        "{'Troms\\xF8': {'d:visits': '%1$s\\x03'}, 'Bod\\xF8': {'d:visits': '%1$s\\x01'}}"
            .formatted(ZEROS));
  }

  /**
   * The changelog allows two kinds of repeats: one row where there was no state, and the last
   * transaction of an offset of version 2.
   */
  @ParameterizedTest
  @CsvSource({"V0_1_0, false, 1, 1", "V0_1_0, true, 2, 2", "V0_2_0, true, 3, 0"})
  void sourceSendsOnlyWhatChangedWhileItWasDown(
      Release release, boolean exactlyOnce, int offsetVersion, int repeats) throws Exception {
    Orders orders = new Orders(release);
    Config<Source> config = source().withJsonKeys(false);
    worker.configureExactlyOnce(exactlyOnce);
    today = worker.options();
    start(release);
    topic.send(Orders.records(1, 2, 3, 4, 5, 6, 7));
    ordersSink(orders.upgradedMapping()).deploy().awaitCommitted();
    Source source = config.deploy();
    source.awaitMessages(7);
    awaitCycles(source);
    // So the last transaction has one row, and not the snapshot.
    topic.send(Orders.records(8));
    source.awaitLatest(orders.sent(1, 2, 3, 4, 5, 6, 7, 8).toString());
    source.await().until(() -> stored.offsetVersions(source).equals(List.of(offsetVersion)));

    checkAndStop(config);
    int sentBefore = scenario.output().messages().size();
    table.put("{'%s': {'d:name': 'Bo'}}".formatted(Orders.rowKey(2))).delete(Orders.rowKey(3));
    topic.sendTombstone(Orders.key(4)).send(Orders.records(9));
    startToday();

    ObjectNode latest = orders.sent(1, 2, 5, 6, 7, 8, 9);
    latest.putNull(Orders.key(3)).putNull(Orders.key(4));
    latest.withObjectProperty(Orders.key(2)).put("name", "Bo");
    source.awaitLatest(latest.toString()).awaitSweep();
    assertThat(keysSentAfter(sentBefore))
        .containsOnlyOnce(Orders.key(2), Orders.key(3), Orders.key(4), Orders.key(9))
        .hasSizeLessThanOrEqualTo(4 + repeats);
    assertVerified(config, 7);
  }

  /** No poll sees changes that are dated back, so only the old state can tell of them. */
  @Test
  void stateRevealsChangesThatAreDatedBack() throws Exception {
    Config<Source> config = sourceOfTwoRegions();
    start(Release.V0_2_0);
    Source source = config.deploy();
    source.awaitMessages(4);
    source.awaitSweep();
    assertThat(stored.stateVersions()).containsOnly(1);

    checkAndStop(config);
    table.put("{b: {'d:v@2': 'new'}}").delete("z", "d:v@1");
    startToday();

    source.awaitLatest("{a: {v: 'old'}, b: {v: 'new'}, y: {v: 'old'}, z: null}").awaitSweep();
    assertThat(keysSentAfter(4)).containsExactlyInAnyOrder("b", "z");
    assertThat(stored.stateVersions()).contains(2);
    assertVerified(config, 3);
  }

  @Test
  void sourceTakesOverThePeerAndFollowsTheLog() throws Exception {
    Config<Source> config = sourceOfTwoRegions().withLogCapture();
    try (Peers peers = new Peers(table)) {
      start(Release.V0_2_0);
      Source source = config.deploy();
      source.awaitMessages(4);
      source.awaitSweep().await().until(() -> source.metric("log-edits") > 0);

      checkAndStop(config);
      String peer = Iterables.getOnlyElement(peers.ids());
      table.put("{b: {'d:v': 'new'}}").delete("z");
      startToday();

      String all = "a: {v: 'old'}, b: {v: 'new'}, y: {v: 'old'}, z: null";
      source.awaitLatest("{" + all + "}").awaitSweep();
      long edits = source.metric("log-edits");
      table.put("{c: {'d:v': 'later'}}");
      source.await().until(() -> source.metric("log-edits") > edits);
      source.awaitLatest("{" + all + ", c: {v: 'later'}}").awaitSweep();
      assertThat(keysSentAfter(4)).containsExactlyInAnyOrder("b", "z", "c");
      assertThat(peers.ids()).containsExactly(peer);
      assertVerified(config, 4);

      source.stop();
      source.await().until(() -> peers.ids().isEmpty());
    }
  }

  @Test
  void pipelineGoesThroughEveryReleaseInTurn() throws Exception {
    Config<Source> config = source();
    start(Release.V0_1_0);
    topic.send("all", "{hits: 1}").send("first", "{hits: 1}").send("gone", "{hits: 1}");
    Sink sink = sink().with("write.mode", "increment").deploy().awaitCommitted();
    Source source = config.deploy();
    source.awaitLatest("{all: {hits: 1}, first: {hits: 1}, gone: {hits: 1}}");

    worker.stop();
    topic.send("all", "{hits: 10}").send("second", "{hits: 10}");
    start(Release.V0_2_0);
    replay(sink.awaitCommitted());
    source
        .awaitLatest("{all: {hits: 11}, first: {hits: 1}, second: {hits: 10}, gone: {hits: 1}}")
        .awaitSweep();

    checkAndStop(config);
    int sentBefore = scenario.output().messages().size();
    topic.send("all", "{hits: 100}").sendTombstone("gone");
    startToday();
    replay(sink.awaitCommitted());
    source
        .awaitLatest("{all: {hits: 111}, first: {hits: 1}, second: {hits: 10}, gone: null}")
        .awaitSweep();

    assertThat(keysSentAfter(sentBefore)).containsExactlyInAnyOrder("all", "gone");
    assertThat(stored.markerVersions()).contains(1, 2);
    assertVerified(config, 3);
  }

  private Config<Sink> sink() {
    return scenario.sink().with(JSON_VALUES).with("catalog.table", stored.catalogTable());
  }

  private Config<Sink> ordersSink(String mapping) {
    return sink()
        .with("mapping.columns", mapping)
        .with("row.key.salt.buckets", 4)
        .withJsonKeys(false)
        .withValueSchemas();
  }

  /** 0.1.0 has no sweep, and passes over the settings for it. */
  private Config<Source> source() {
    return scenario
        .source()
        .with(JSON_VALUES)
        .with("catalog.table", stored.catalogTable())
        .with("reconcile.table", stored.stateTable());
  }

  /** Creates the table, with the rows a, b, y and z. */
  private Config<Source> sourceOfTwoRegions() {
    table
        .create(List.of(Peers.shipped(Table.family("d", 1))), "m")
        .put("{a: %1$s, b: %1$s, y: %1$s, z: %1$s}".formatted("{'d:v@1': 'old'}"));
    return source()
        .with("tasks.max", 2)
        .with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  private static Message inserted(int id) {
    return Message.text(
        "{\"id\":%d}".formatted(id),
        """
        {"op": "c", "source": {}, "before": null,
         "after": {"id": %d, "price": 1.50, "far": 1e10, "ok": true, "size": {"cm": 2.50}}}
        """
            .formatted(id));
  }

  /** The worker's default converter must be one that the release has. */
  private void start(Release release) {
    worker.stop();
    worker.configure(
        options -> options.with(JSON_VALUES).with("plugin.path", release.plugins().toString()));
    worker.start();
    assertThat(worker.rest().plugins()).containsEntry(Scenario.SINK, release.archiveVersion());
  }

  /** An upgrade begins with the new release's {@code check}. */
  private void checkAndStop(Config<?> config) throws Exception {
    commandLine.succeed("check", commandLine.file(config));
    worker.stop();
  }

  private void startToday() {
    worker.configure(options -> today);
    worker.start();
    assertThat(worker.rest().plugins()).containsEntry(Scenario.SINK, Project.current().version());
  }

  private static void replay(Sink sink) {
    sink.replay();
    sink.awaitCommitted();
  }

  /** Waits until the cycles have passed all that has been written. */
  private static void awaitCycles(Source source) {
    long start = System.currentTimeMillis();
    source.await().until(() -> System.currentTimeMillis() - source.metric("lag-ms") > start);
  }

  private List<String> keysSentAfter(int count) {
    return scenario.output().messages().stream().skip(count).map(Message::key).toList();
  }

  private void assertVerified(Config<?> config, int rows) throws Exception {
    Verifier.Result result = new Verifier(commandLine, scenario).verify(config);
    assertThat(result.counts()).as(result.out()).containsExactly(0, rows, 0, 0, 0);
  }
}
