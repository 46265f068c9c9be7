package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Verifier;
import io.hbaseconnect.sandbox.client.RestException;
import io.hbaseconnect.sandbox.server.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify}, {@code resend} and {@code status} beside running connectors. */
@EndToEnd
@Order(EndToEnd.EARLY)
class VerifyIT {
  @TempDir static Path folder;

  private static CommandLine commandLine;

  @BeforeAll
  static void unpack() throws Exception {
    commandLine = new CommandLine(folder, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  @Test
  void sourceIsRepairedAndResendsThroughItsRunningTasks(Scenario scenario) throws Exception {
    scenario
        .table()
        .create(List.of(Table.family("d", 1)), "c")
        .put("{a: {'d:v': '1'}, b: {'d:v': '2'}, c: {'d:v': '3'}, d: {'d:v': '4'}}");
    Config<Source> config =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v int text")
            .with("tasks.max", 2)
            .with("producer.override.compression.type", "zstd");
    config.deploy().awaitLatest("{a: {v: 1}, b: {v: 2}, c: {v: 3}, d: {v: 4}}").awaitSweep();
    scenario.output().sendTombstone("a").send("c", "{v: 33}").send("x", "{v: 9}");
    scenario.output().set("retention.bytes", "1000000000");
    Verifier verifier = new Verifier(commandLine, scenario);

    Verifier.Result repaired = verifier.verify(config, "--repair");

    assertThat(repaired.counts()).containsExactly(0, 2, 1, 1, 1);
    assertThat(repaired.json().get("notes").toString()).contains("cleanup.policy=compact");
    assertThat(repaired.json().get("examples").get(1).toString())
        .contains("\"key\":\"c\"", "{\"field\":\"v\",\"topic\":\"33\",\"table\":\"3\"}");
    assertThat((Object) scenario.output().latest())
        .isEqualTo(Json.parse("{a: {v: 1}, b: {v: 2}, c: {v: 3}, d: {v: 4}, x: null}"));

    int before = scenario.output().messages().size();
    commandLine.succeed("resend", commandLine.file(config), "--start", "b", "--stop", "d");
    assertThat(scenario.output().messages().stream().skip(before))
        .map(message -> message.key() + " " + message.headers().get("hbase.origin"))
        .containsExactlyInAnyOrder("b resend", "c resend");

    assertThat(verifier.status(config))
        .matches(status -> status.code() == 0 && status.json().get("caughtUp").asBoolean());
  }

  @Test
  void checkWarnsOfATopicThatLosesRowsUntilItIsCompacted(Scenario scenario) throws Exception {
    scenario.table().create("d");
    scenario.output().set("retention.ms", "604800000");
    String kafka = scenario.sandbox().kafka().address();
    String file = commandLine.file(scenario.source());

    CommandLine.Run run = commandLine.run("check", file, "--strict", "--bootstrap-server", kafka);

    assertThat(run.code()).as(run.err()).isOne();
    assertThat(run.out())
        .contains(
            "after 7 days", scenario.output().name() + " --add-config cleanup.policy=compact");
    scenario.output().set("cleanup.policy", "compact");
    commandLine.succeed("check", file, "--strict", "--bootstrap-server", kafka);
  }

  @Test
  void sinkIsRepairedOnlyWhenConfirmedAndOnlyWhereTheTopicSpeaks(Scenario scenario)
      throws Exception {
    scenario
        .topic()
        .send("a", "{v: 1}")
        .send("b", "{v: 2}")
        .send("c", "{v: 3, w: 3}")
        .send("d", "{v: 4}")
        .sendTombstone("d");
    Config<Sink> config = scenario.sink();
    config.deploy().awaitCommitted();
    scenario
        .table()
        .delete("b")
        .put("{c: {'d:v': '33', 'd:own': 'x'}, d: {'d:v': '4'}, foreign: {'d:v': '5'}}");
    Map<String, Map<String, String>> planted = scenario.table().rows();
    Verifier verifier = new Verifier(commandLine, scenario);

    Verifier.Result shown = verifier.verify(config, "--repair");
    assertThat(shown.counts()).containsExactly(3, 1, 1, 2, 1);
    assertThat(shown.out()).contains("{\"repair\":\"c\"", "\"cells\":{\"d:v\":\"3\"}", "Add --yes");
    assertThat(scenario.table().rows()).isEqualTo(planted);

    Verifier.Result written = verifier.verify(config, "--repair", "--yes");
    assertThat(written.json().get("repaired").asInt()).isEqualTo(3);
    assertThat(written.json().at("/repairedRows/examples").findValuesAsText("key"))
        .containsExactly("b", "c", "d");
    assertThat(written.json().at("/stillWrong/examples").findValuesAsText("key"))
        .containsExactly("foreign");
    scenario
        .table()
        .assertRows(
            "{a: {'d:v': '1'}, b: {'d:v': '2'}, c: {'d:own': 'x', 'd:v': '3', 'd:w': '3'}, foreign:"
                + " {'d:v': '5'}}");
  }

  @Test
  void statusGivesASinksFailureAndLag(Scenario scenario) throws Exception {
    scenario.topic().send("a", "{v: 'text'}").send("b", "{v: 2}");
    Config<Sink> config = scenario.sink().with("mapping.columns", "v d:v int");
    config.deploy().awaitFailure();

    CommandLine.Run run =
        commandLine.run(
            "status",
            config.name(),
            "--worker",
            scenario.worker().rest().address().toString(),
            "--bootstrap-server",
            scenario.sandbox().kafka().address());

    assertThat(run.code()).as(run.err()).isEqualTo(3);
    assertThat(run.out())
        .contains(
            "of which 1 failed.",
            "Task 0 has failed",
            "at offset 0: field \"v\"",
            "behind by 2 records")
        .doesNotContain("\tat ");
  }

  @Test
  void whatCannotBeJudgedIsNeverEqual(Scenario scenario) throws Exception {
    Verifier verifier = new Verifier(commandLine, scenario);
    scenario.topic().send("a", "{n: 1}").send("a", "{n: 2}").send(Message.text("b", "not JSON"));
    Config<Sink> counting = scenario.sink().with("write.mode", "increment").withDeadLetters();
    counting.deploy().awaitCommitted();

    Verifier.Result counted = verifier.verify(counting);
    assertThat(counted.counts()).containsExactly(4, 0, 0, 0, 0);
    assertThat((Object) counted.json().get("unjudged")).isEqualTo(Json.parse("{accumulated: 1}"));
    assertThat(counted.json().get("refused").asInt()).isOne();
    assertThat(
            (Object) verifier.verify(counting.without("errors.tolerance")).json().get("unjudged"))
        .isEqualTo(Json.parse("{accumulated: 1, 'bad-record': 1}"));

    scenario
        .kafkaClient()
        .admin()
        .deleteRecords(
            Map.of(new TopicPartition(scenario.name(), 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    Verifier.Result lost = verifier.verify(counting);
    assertThat(lost.counts()).containsExactly(4, 0, 0, 0, 0);
    assertThat(lost.out()).contains("has lost its start", "\"lost-start\":1");
  }

  @Test
  void badRecordSpoilsOnlyItsOwnTableAndOnlyUntilTheSinkHasSkippedIt(Scenario scenario)
      throws Exception {
    Table other = scenario.table(scenario.name() + "_other");
    scenario.topic().send("a", "{v: 1}");
    scenario.topic(other.name()).send("b", "{v: 2}");
    Config<Sink> config =
        scenario
            .sink()
            .with("topics", scenario.name() + "," + other.name())
            .with("mapping.columns", "v d:v int")
            .withDeadLetters();
    Sink sink = config.deploy().awaitCommitted();
    sink.stop();
    scenario.topic(other.name()).send("c", "{v: 'text'}").send(Message.text("d", "not JSON"));
    Verifier verifier = new Verifier(commandLine, scenario);

    assertThat(verifier.verify(config, "--table", scenario.name()).counts())
        .containsExactly(0, 1, 0, 0, 0);
    Verifier.Result waiting = verifier.verify(config, "--table", other.name());
    assertThat(waiting.counts()).containsExactly(4, 1, 0, 0, 0);
    assertThat(waiting.json().at("/unjudged/bad-record").asInt()).isEqualTo(2);

    sink.resume();
    sink.awaitCommitted();
    Verifier.Result skipped = verifier.verify(config);
    assertThat(skipped.counts()).containsExactly(0, 2, 0, 0, 0);
    assertThat(skipped.json().get("refused").asInt()).isEqualTo(2);
  }

  @Test
  void extraRowIsRemovedOnlyWhenConfirmedAndNoBadRecordCanHaveWrittenIt(Scenario scenario)
      throws Exception {
    scenario.topic().send("a", "{v: 1}").send(Message.text("b", "not JSON"));
    Config<Sink> config = scenario.sink().withDeadLetters();
    config.deploy().awaitCommitted();
    scenario.table().put("{stray: {'d:v': '2'}}");
    Verifier verifier = new Verifier(commandLine, scenario);
    Config<Sink> strict = config.without("errors.tolerance");

    assertThat(verifier.verify(config, "--repair", "--delete-extra").out())
        .contains("{\"repair\":\"stray\"", "\"cells\":{\"d:v\":null}", "Add --yes");
    assertThat(verifier.verify(strict, "--repair", "--delete-extra", "--yes").out())
        .contains("No extra row is deleted");
    assertThat(scenario.table().rows()).containsKey("stray");

    assertThat(
            verifier
                .verify(strict, "--repair", "--delete-extra", "--yes", "--allow-bad-records")
                .counts())
        .containsExactly(0, 1, 0, 1, 0);
    scenario.table().assertRows("{a: {'d:v': '1'}}");
  }

  /**
   * Without schemas JSON spells the key's bytes as text, and yet a stray key leads back to its row.
   */
  @Test
  @Tag("long")
  void subTableWithSaltedBinaryKeysInEnvelopesIsRepaired(Scenario scenario) throws Exception {
    String mapping = "id :key binary(2), n :key long, name :qualifier string, v :value string";
    scenario
        .topic()
        .send("1", "{id: 'AP8=', n: 1, name: 'a', v: 'x'}")
        .send("1", "{id: 'AP8=', n: 1, name: 'b', v: 'y'}")
        .send("2", "{id: 'AP8=', n: 2, name: 'a', v: 'z'}");
    Config<Sink> sink =
        scenario.sink().with("mapping.columns", mapping).with("row.key.salt.buckets", 4);
    sink.deploy().awaitCommitted();
    Config<Source> config = scenario.source().withJsonKeys(false).with("output.format", "debezium");
    List<Message> sent = config.deploy().awaitSweep().awaitMessages(3);
    scenario
        .output()
        .send(
            Message.text(
                sent.get(0).key().replaceFirst("\"n\":\\d", "\"n\":7"), sent.get(0).value()))
        .sendTombstone(sent.get(1).key());
    Verifier verifier = new Verifier(commandLine, scenario);

    assertThat(verifier.verify(sink).counts()).containsExactly(0, 2, 0, 0, 0);
    assertThat(verifier.verify(config, "--start", "\\x00\\xff, 3").counts())
        .containsExactly(3, 0, 0, 1, 0);
    assertThat(verifier.verify(config, "--repair").counts()).containsExactly(0, 2, 1, 1, 0);
    int before = scenario.output().messages().size();
    commandLine.succeed("resend", commandLine.file(config), "--key", "\\x00\\xff, 1");
    assertThat(scenario.output().messages()).hasSize(before + 2);
  }

  @Test
  void changeEventsWithMapsAndTimestampsAreJudgedAsTheSinkWritesThem(Scenario scenario)
      throws Exception {
    scenario
        .topic()
        .send(
            "1",
            "{op: 'c', before: null, after: {id: 1, at: 5, tags: {a: 'x', b: 'y'}}, source: {}}")
        .send("1", "{op: 'u', before: {id: 1}, after: {id: 1, at: 9, tags: {a: 'z'}}, source: {}}")
        .send(
            "1",
            "{op: 'u', before: {id: 1}, after: {id: 1, at: 7, tags: {a: 'late'}}, source: {}}");
    Config<Sink> config =
        scenario
            .sink()
            .with("input.format", "debezium")
            .with("mapping.columns", "id :key, at :timestamp, tags t:* string");
    config.deploy().awaitCommitted();
    Verifier verifier = new Verifier(commandLine, scenario);

    assertThat(verifier.verify(config).counts()).containsExactly(0, 1, 0, 0, 0);
    scenario.table().put("{'1': {'t:a@99': 'newer'}}");
    Verifier.Result kept = verifier.verify(config, "--repair", "--yes");
    assertThat(kept.counts()).containsExactly(3, 0, 0, 0, 1);
    assertThat(kept.out()).contains("\"kept\":[\"t:a\"]");
    assertThat(scenario.table().rows().get("1")).containsEntry("t:a", "newer");
  }

  @Test
  @Tag("long")
  void statusShowsASnapshotUnderWayAndAStoppedSource(Scenario scenario) throws Exception {
    SourceLoad.create(scenario.table()).write(SourceLoad.rows(2000, 0));
    Config<Source> config = SourceLoad.source(scenario, 1).with("snapshot.rows.per.second", 20);
    Source source = config.deploy();
    source.awaitMessages(100);
    Verifier verifier = new Verifier(commandLine, scenario);

    Verifier.Result reading = verifier.status(config);
    assertThat(reading.code()).isEqualTo(4);
    assertThat(reading.json().get("snapshotRows").asInt()).isBetween(1, 1999);
    assertThat(reading.json().get("snapshotRegionsRemaining").asInt()).isBetween(1, 4);

    source.stop();
    source.await().until(() -> !verifier.status(config).json().has("snapshotRows"));
    assertThat(verifier.status(config))
        .matches(status -> status.code() == 3 && !status.json().get("snapshotEnded").asBoolean());
    assertThat(commandLine.run("resend", commandLine.file(config), "--all").err())
        .contains("is reading table");
  }

  @Test
  void repairSparesForeignCellsAndRowsThatATruncateHasRemoved(Scenario scenario) throws Exception {
    String record =
        "{database: 'shop', table: 'parts', pkNames: ['id'], isDdl: %s, type: '%s', data: %s}";
    String rows = "[{id: '1', n: '1'}, {id: '2', n: '2'}]";
    Stream.of("INSERT", "DELETE", "INSERT")
        .forEach(type -> scenario.topic().send(null, record.formatted(false, type, rows)));
    Config<Sink> config = scenario.sink().with("input.format", "canal");
    Sink sink = config.deploy().awaitCommitted();
    scenario.table().put("{'1': {'d:foreign': 'x'}}");
    Verifier verifier = new Verifier(commandLine, scenario);
    assertThat(verifier.verify(config).counts()).containsExactly(0, 2, 0, 0, 0);

    sink.stop();
    scenario.topic().send(null, record.formatted(true, "TRUNCATE", null));
    scenario.table().delete("1").delete("2");

    assertThat(verifier.verify(config, "--repair", "--yes").out()).contains("\"overtaken\":2");
    assertThat(scenario.table().rows()).isEmpty();
  }

  @Test
  void changesOfADroppedTableAreLeftOutOnceTheSinkIsMovedPastThem(Scenario scenario)
      throws Exception {
    long now = System.currentTimeMillis();
    String source = "source: {db: 'shop', table: 'users', file: 'bin.000001', pos: %d}";
    IntFunction<Message> insert =
        position ->
            Message.json(
                    "k" + position, "{op: 'c', after: {n: 1}, " + source.formatted(position) + "}")
                .at(now);
    Topic users =
        scenario
            .createTopic(scenario.name() + ".shop.users", 1)
            .send(insert.apply(10))
            .send(insert.apply(30));
    scenario
        .topic()
        .send(
            Message.json(
                    null,
                    "{databaseName: 'shop', ddl: 'drop table users', " + source.formatted(20) + "}")
                .at(now));
    Config<Sink> statements = scenario.sink().with("input.format", "debezium");
    statements.deploy().awaitCommitted();
    Config<Sink> config = statements.with("topics", scenario.name() + "," + users.name());
    Sink sink = config.deploy();
    assertThat(sink.awaitFailure())
        .contains("was dropped after this change", "Move this partition's offset");

    sink.stop();
    JsonNode past =
        Json.parse(
            "[{partition: {kafka_topic: '%s', kafka_partition: 0}, offset: {kafka_offset: 1}}]"
                .formatted(users.name()));
    sink.await()
        .ignoreException(RestException.class)
        .untilAsserted(() -> scenario.worker().rest().alterOffsets(sink.name(), past));
    sink.resume();
    sink.awaitCommitted();

    scenario.table(users.name()).assertRows("{k30: {'d:n': '1'}}");
    assertThat(new Verifier(commandLine, scenario).verify(config).counts())
        .containsExactly(0, 1, 0, 0, 0);
  }

  @Test
  void topicThatHasKeptItsKeysIsNotTakenForWrong(Scenario scenario) throws Exception {
    scenario.table().create("d").put("{a: {'d:v@1': '1'}}");
    Config<Source> config = scenario.source().withJsonKeys(false);
    Source source = config.deploy();
    source.awaitMessages(1);
    commandLine.succeed(
        "mapping",
        "put",
        commandLine.file(config.with("mapping.columns", "id :key string, v d:v string")));
    scenario.table().put("{ab: {'d:v': '2'}}");
    source.awaitSweep();
    assertThat(new Verifier(commandLine, scenario).verify(config).counts())
        .containsExactly(4, 0, 0, 0, 0);
  }

  @Test
  @Tag("long")
  void statusLogsInToAWorker(Scenario scenario) throws Exception {
    Config<Sink> config = scenario.sink();
    config.deploy().awaitRunning();
    Worker worker = scenario.worker();
    HttpServer gate = gate(worker.rest().address());
    try {
      logIn(config, worker, "http://127.0.0.1:" + gate.getAddress().getPort());
    } finally {
      gate.stop(0);
    }
  }

  /** A proxy before the worker that takes one password and one token. */
  private static HttpServer gate(URI worker) throws IOException {
    Set<String> logins = Set.of("Basic YWRtaW46b3BlbiBzZXNhbWU=", "Bearer a-token");
    HttpServer gate =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gate.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (!logins.contains(
                String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")))) {
              exchange.sendResponseHeaders(401, -1);
              return;
            }
            try (InputStream answer =
                worker.resolve(exchange.getRequestURI()).toURL().openStream()) {
              exchange.sendResponseHeaders(200, 0);
              answer.transferTo(exchange.getResponseBody());
            }
          }
        });
    gate.start();
    return gate;
  }

  private static void logIn(Config<Sink> config, Worker worker, String url) throws Exception {

    assertThat(commandLine.run("status", config.name(), "--worker", url).err())
        .contains("asks for a login");
    commandLine.export("CONNECT_PASSWORD", "wrong");
    assertThat(commandLine.run("status", config.name(), "--worker", url, "--user", "admin").err())
        .contains("refused the login");
    commandLine.export("CONNECT_PASSWORD", "open sesame");
    assertThat(
            commandLine.succeed(
                "status",
                config.name(),
                "--worker",
                url,
                "--user",
                "admin",
                "--worker-config",
                worker.configFile().toString()))
        .contains("is running", "caught up");
    commandLine.export("CONNECT_TOKEN", "a-token");
    assertThat(commandLine.run("status", config.name(), "--worker", url).out())
        .contains("is running");
  }
}
