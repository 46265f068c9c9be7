package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.client.TopicReader;
import io.hbaseconnect.sandbox.server.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
class SourceCrashIT {
  @Test
  @Alone
  void topicMirrorsTheTableThroughAKillASplitAMergeAndACompaction(Scenario scenario) {
    try (SourceLoad load = new SourceLoad(scenario)) {
      Table table = scenario.table();
      Source source = SourceLoad.source(scenario, 5).deploy();
      load.awaitTraffic(source);

      table.administer((admin, name) -> admin.split(name, Bytes.toBytes("2")));
      source.await().until(() -> source.awaitRunning().tasks().size() == 5);
      load.awaitTraffic(source);

      scenario.worker().kill();
      table
          .administer(SourceCrashIT::mergeLastRegions)
          .administer(Admin::flush)
          .administer(Admin::majorCompact);
      scenario.worker().start();
      load.awaitTraffic(source);

      load.awaitTraffic(SourceLoad.source(scenario, 2).deploy());
      assertThat(table.regionCount()).isEqualTo(4);
      load.assertMirrored(source);
    }
  }

  /**
   * The broker takes the transaction's offset and refuses its record, which leaves what a kill
   * during a commit does. The long linger keeps the record back until the offset goes with it.
   */
  @ParameterizedTest
  @ValueSource(strings = {"poll", "interval"})
  @Tag("long")
  void abortedTransactionIsSentAgainOnceExactlyOnceIsTurnedOff(String boundary, Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': 'small'}}");
    Config<Source> config =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("transaction.boundary", boundary);
    scenario.output().limitBatches(1000);
    Source source = config.with("producer.override.linger.ms", 20_000).deploy();
    source.awaitMessages(1);
    long written = System.currentTimeMillis();
    table.put("{z: {'d:v': '%s'}}".formatted("large".repeat(400)));
    assertThat(source.awaitFailure()).contains("RecordTooLargeException");

    source.stop();
    scenario.output().limitBatches(100_000);
    scenario.worker().configureExactlyOnce(false);
    scenario.worker().configure(options -> options.with("isolation.level", "read_uncommitted"));
    scenario.worker().crash();
    assertThat(source.offsets().at("/0/offset/journal.sequence").asLong())
        .as("the batch that the aborted offset claims")
        .isGreaterThanOrEqualTo(written);
    config.deploy().resume();

    assertThat(source.awaitMessages(2)).map(Message::key).containsExactly("a", "z");
  }

  /** Connect has copied the aborted offset to the worker's topic, and must not fall back on it. */
  @Test
  void abortedFirstTransactionIsSentAgainWithAnOffsetsTopicOfItsOwn(Scenario scenario) {
    scenario.table().create("d").put("{a: {'d:v@1': '%s'}}".formatted("large".repeat(400)));
    scenario.output().limitBatches(1000);
    Source source =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("offsets.storage.topic", scenario.name() + "-offsets")
            .with("producer.override.linger.ms", 20_000)
            .deploy();
    assertThat(source.awaitFailure()).contains("RecordTooLargeException");

    source.stop();
    scenario.output().limitBatches(100_000);
    try (TopicReader copies = scenario.kafkaClient().read("connect-hbase-offsets")) {
      Wait.until(
          "the copy",
          Duration.ofSeconds(30),
          () ->
              copies.readNew().stream()
                  .anyMatch(copy -> Bytes.toString(copy.key()).contains(source.name())));
    }
    source.resume();

    assertThat(source.awaitMessages(1)).map(Message::key).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"poll", "interval"})
  void lastTransactionIsNotSentAgainWhileExactlyOnceStaysOn(String boundary, Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': '1'}}");
    Source source =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("transaction.boundary", boundary)
            .deploy();
    source.awaitMessages(1);

    source.stop();
    assertThat(source.offsets().at("/0/offset/version").asInt()).isEqualTo(3);
    table.put("{z: {'d:v': '2'}}");
    source.resume();

    assertThat(source.awaitMessages(2)).map(Message::key).containsExactly("a", "z");
  }

  /** Version 1 has no certain part, so here only the shipped worker's isolation level helps. */
  @Test
  @Alone
  void abortedOffsetOfVersionOneSkipsNoRowOnceExactlyOnceIsTurnedOff(Scenario scenario) {
    scenario.table().create("d").put("{a: {'d:a@1': 'a'}, z: {'d:z@1': 'z'}}");
    scenario.worker().stop();
    try (Producer<String, String> task =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers", scenario.sandbox().kafka().address(),
                "transactional.id", scenario.name()),
            new StringSerializer(),
            new StringSerializer())) {
      task.initTransactions();
      beginWithOffset(task, scenario, "{version: 1, '0.from': '', '0.done': 2, '1.from': 'm'}");
      task.commitTransaction();
      beginWithOffset(task, scenario, "{version: 1, '0.from': '', '0.done': 2}");
      task.abortTransaction();
    }
    scenario.worker().configureExactlyOnce(false);
    scenario.worker().start();

    Source source =
        scenario
            .source()
            .with("mode", "once")
            .with("mapping.columns", "kafka.key :key string, z d:z string, a d:a string")
            .deploy();

    assertThat(source.awaitMessages(1)).map(Message::key).containsExactly("z");
  }

  /** An earlier release sent the snapshot as one transaction, which may have been aborted. */
  @Test
  void workerWithoutTransactionsRepeatsWhatVersionTwoLeavesInDoubt(Scenario scenario) {
    Table table = SourceLoad.create(scenario.table());
    Config<Source> config = SourceLoad.source(scenario, 1);
    Worker worker = scenario.startStandaloneWorker(config);
    Source source = config.on(worker);
    source.awaitRunning();
    source.stop();
    worker
        .rest()
        .alterOffsets(
            source.name(),
            Json.parse(
                "[{partition: {slot: '%s/0'}, offset: {version: 2, '0.from': '', '0.done': 7, 'c0.from': ''}}]"
                    .formatted(table.name())));
    table.put("{z: {'d:a@1': 'kept'}}");

    source.resume();

    assertThat(source.awaitMessages(1))
        .map(message -> message.headers().get("hbase.origin"))
        .containsExactly("snapshot");
  }

  /** An unreadable cell stops the task at a known place in the row. */
  @Test
  void wideRowIsResumedAtTheCellWhereItStopped(Scenario scenario) {
    int cells = 100_000;
    Put row = new Put(Bytes.toBytes("wide"), 1);
    for (int cell = 0; cell < cells; cell++) {
      row.addColumn(
          SourceLoad.FAMILY,
          Bytes.toBytes(cell),
          cell == 60_000 ? new byte[3] : Bytes.toBytes(cell));
    }
    scenario.table().create("d").write(List.of(row));
    Config<Source> config =
        scenario
            .source()
            .with("mapping.columns", "r :key string, q :qualifier int, v :value int")
            .withJsonKeys(false)
            .with("hbase.client.scanner.max.result.size", 100_000);

    assertThat(config.deploy().awaitFailure())
        .contains("row wide: column d:\\x00\\x00\\xEA\\x60 has 3 bytes");
    assertThat(scenario.output().messages()).hasSize(60_000);
    config.with("on.decode.error", "skip").deploy();
    Wait.until(
        "the rest of the row",
        Duration.ofSeconds(90),
        () -> scenario.output().messages().size() >= cells - 1);

    assertThat(
            scenario.output().messages().stream()
                .mapToInt(message -> message.valueAsJson().get("v").asInt())
                .toArray())
        .isEqualTo(IntStream.range(0, cells).filter(cell -> cell != 60_000).toArray());
  }

  @Test
  void strictDeletesFailATaskThatIsBehindItsMarkersAndHeartbeatsKeepAnIdleOneAhead(
      Scenario scenario) {
    SourceLoad.create(scenario.table());
    Config<Source> strict =
        SourceLoad.source(scenario, 1).with("deletes", "strict").with("reconcile", false);
    long start = System.currentTimeMillis();

    Source idle =
        strict
            .with("heartbeat.topic", scenario.topic().name())
            .with("heartbeat.interval.ms", 500)
            .deploy();
    Source behind =
        strict
            .with("name", scenario.name() + "-behind")
            .with("time.range.start", start - 3_700_000)
            .deploy();

    assertThat(behind.awaitFailure())
        .contains("keeps its delete markers for 3600000 ms, so deletes may be gone");
    idle.await().until(() -> idle.offsets().at("/0/offset/0.done").asLong() > start);
    assertThat(idle.metric("lag-ms")).isBetween(3000L, System.currentTimeMillis() - start);
    assertThat(scenario.output().messages()).isEmpty();
  }

  private static void beginWithOffset(
      Producer<String, String> task, Scenario scenario, String offset) {
    String key = "['%1$s-source', {slot: '%1$s/0'}]".formatted(scenario.name());
    ProducerRecord<String, String> record =
        new ProducerRecord<>(
            "connect-hbase-offsets", Json.parse(key).toString(), Json.parse(offset).toString());
    task.beginTransaction();
    SandboxException.attempt("store an offset", task.send(record)::get);
  }

  private static void mergeLastRegions(Admin admin, TableName table) throws IOException {
    List<RegionInfo> regions =
        admin.getRegions(table).stream().sorted(RegionInfo.COMPARATOR).toList();
    byte[][] last =
        regions.stream()
            .skip(regions.size() - 2)
            .map(RegionInfo::getRegionName)
            .toArray(byte[][]::new);
    SandboxException.attempt("merge regions", admin.mergeRegionsAsync(last, false)::get);
  }
}
