package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.HeldWrites;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.SpaceViolationPolicy;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Late writes, rebalances and refusals that must neither lose a record nor stall the sink. */
@EndToEnd
class SinkDeliveryIT {
  @Test
  @Tag("long")
  void autoflushCommitsNothingUnwrittenAcrossARebalance(Scenario scenario) {
    scenario.topic().send("k", "{a: 1}");
    Sink sink =
        scenario
            .sink()
            .with("autoflush", true)
            .with("transforms", "route")
            .with("transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter")
            .with("transforms.route.regex", ".*")
            .with("transforms.route.replacement", "routed")
            .with("table.name.format", scenario.name())
            .deploy()
            .awaitCommitted();
    scenario.table().administer(Admin::disableTable);
    scenario.topic().send("k", "{a: 2}");
    sink.await().until(() -> metric(scenario, "buffered-bytes") > 0);
    Map<String, Object> member =
        Map.of(
            "bootstrap.servers",
            scenario.sandbox().kafka().address(),
            "group.id",
            "connect-" + sink.name(),
            "enable.auto.commit",
            false);

    try (var visitor =
        new KafkaConsumer<>(member, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      visitor.subscribe(List.of(scenario.output().name()));
      sink.await()
          .until(
              () ->
                  visitor.poll(Duration.ofMillis(100)).isEmpty()
                      && !visitor.assignment().isEmpty());
      scenario.table().administer(Admin::enableTable);
      sink.awaitCommitted();
    }

    scenario.table().assertRows("{k: {'d:a': '2'}}");
    assertThat(scenario.workerLog()).doesNotContain("RetriableException");
  }

  @Test
  void recordWinsOverAnEarlierPutHoweverSlowlyTheClockIsRead(
      Scenario scenario, @TempDir Path folder) throws IOException {
    Table table = scenario.table().create("d");
    HeldWrites.of(table, folder).slowClockReadings();
    scenario.topic().send("first", "{a: 1}");
    Sink sink = scenario.sink().deploy().awaitCommitted();

    table.put("{k: {'d:a': 'other'}, j: {'d:a': 'other'}}");
    scenario.topic().send("k", "{a: 'record'}").sendTombstone("j");
    sink.awaitCommitted();

    table.assertRows("{first: {'d:a': '1'}, k: {'d:a': 'record'}}");
  }

  @Test
  void callThatArrivesLateOverwritesAndDeletesNothingLater(Scenario scenario, @TempDir Path folder)
      throws IOException {
    Table table = scenario.table().create("d");
    HeldWrites writes = HeldWrites.of(table, folder);
    scenario.topic().send("first", "{a: 1}");
    Sink sink = scenario.sink().deploy().awaitCommitted();
    List<Message> late =
        List.of(Message.json("k", "{a: 'old', landed: 1}"), Message.json("l", "{a: null}"));

    writes.holdNext(sink, () -> scenario.topic().send(late));
    table.put("{k: {'d:a': 'new'}, l: {'d:a': 'new'}}");
    writes.release();
    sink.awaitCommitted();

    table.assertRows(
        "{first: {'d:a': '1'}, l: {'d:a': 'new'}, k: {'d:a': 'new', 'd:landed': '1'}}");
    assertThat(scenario.hbaseClient().scan(table.name(), new Scan().setRaw(true)))
        .as("the reading of the clock leaves no cell")
        .allMatch(cell -> List.of("first", "k", "l").contains(cell.row()));
  }

  @Test
  @Alone
  void taskThatWakesAfterItsSessionWritesNothingStale(Scenario scenario) {
    scenario.topic().send("k", "{a: 'first'}");
    Config<Sink> config = scenario.sink();
    Sink sink = config.deploy().awaitCommitted();
    scenario.table().administer(Admin::disableTable);
    scenario.topic().send("k", "{a: 'old'}").sendTombstone("j");
    sink.await().until(() -> metric(scenario, "buffered-bytes") > 0);

    scenario.worker().freeze();
    try {
      scenario.table().administer(Admin::enableTable);
      scenario.topic().send("k", "{a: 'new'}").send("j", "{a: 'new'}");
      config.on(scenario.startSecondWorker()).awaitCommitted();
    } finally {
      scenario.worker().wake();
    }

    sink.await()
        .during(Duration.ofSeconds(15))
        .untilAsserted(() -> scenario.table().assertRows("{j: {'d:a': 'new'}, k: {'d:a': 'new'}}"));
  }

  @Test
  @Alone
  void taskThatWakesTakesBackARowThatWasDeletedAndCompactedAway(
      Scenario scenario, @TempDir Path folder) throws IOException {
    Table table = scenario.table().create("d");
    HeldWrites writes = HeldWrites.of(table, folder);
    scenario.topic().send("first", "{a: 1}");
    Config<Sink> config = scenario.sink();
    Sink sink = config.deploy().awaitCommitted();
    List<Message> late = List.of(Message.json("gone", "{a: 1, b: 2}"), Message.json("k", "{a: 1}"));
    writes.holdNext(sink, () -> scenario.topic().send(late));

    scenario.worker().freeze();
    try {
      scenario.topic().sendTombstone("gone");
      config.on(scenario.startSecondWorker()).awaitCommitted();
      table.administer(Admin::flush).administer(Admin::majorCompact);
      Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> rawCells(scenario) == 2);
      writes.release();
      Awaitility.await().until(() -> table.rows().containsKey("gone"));
      table.administer(Admin::flush);
    } finally {
      scenario.worker().wake();
    }

    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> table.assertRows("{first: {'d:a': '1'}, k: {'d:a': '1'}}"));
  }

  @Test
  void recordThatIsTooLargeForTheDeadLetterTopicIsNotCommitted(Scenario scenario) {
    scenario.topic().send("a", "{n: 1}").send("b", "{n: '" + "x".repeat(100_000) + "'}");

    Sink sink =
        scenario
            .sink()
            .with("hbase.client.keyvalue.maxsize", 10_000)
            .with("producer.override.max.request.size", 50_000)
            .withDeadLetters()
            .deploy();

    assertThat(sink.awaitFailure()).contains("at offset 1", "producer.override.max.request.size");
    sink.stop();
    assertThat(sink.committed(scenario.topic()).get(0)).isLessThanOrEqualTo(1);
  }

  @Test
  void rowDeleteSparesTheMarkersOfASinkThatCameLater(Scenario scenario) {
    scenario.topic().send("k", "{a: 1}");
    Sink puts = scenario.sink().deploy().awaitCommitted();
    Topic hits = scenario.topic(scenario.name() + "-hits").send("k", "{hits: 1}");
    Sink counter =
        scenario
            .sink()
            .with("name", scenario.name() + "-counter")
            .with("topics", hits.name())
            .with("table.name.format", scenario.name())
            .with("write.mode", "increment")
            .with("replay.guard.family", "marks")
            .deploy()
            .awaitCommitted();

    scenario.topic().sendTombstone("k");
    puts.awaitCommitted();
    counter.replay();
    counter.awaitCommitted();

    assertThat(scenario.table().newestCells())
        .singleElement()
        .matches(cell -> cell.column().startsWith("marks:"));
  }

  @Test
  void truncateIsWaitedOut(Scenario scenario) {
    scenario.topic().send("old", "{a: 1}");
    Sink sink = scenario.sink().deploy().awaitCommitted();
    scenario.table().administer(Admin::disableTable);
    scenario.topic().send("new", "{a: 2}");
    sink.await().until(() -> metric(scenario, "retrying-ms") > 0);

    // A truncate does the same, too quickly to be sure of meeting a retry.
    var descriptor = scenario.table().descriptor();
    scenario.table().administer(Admin::deleteTable);
    sink.await().until(() -> metric(scenario, "retrying-ms") > 3000);
    scenario.table().administer((admin, table) -> admin.createTable(descriptor));
    sink.awaitCommitted();

    scenario.table().assertRows("{new: {'d:a': '2'}}");
  }

  @Test
  @Tag("long")
  void quotaThatIsSmallerThanABatchOnlySlowsTheSink(Scenario scenario) {
    scenario.hbase().stop();
    scenario
        .hbase()
        .configure(
            options ->
                options
                    .with("hbase.quota.enabled", "true")
                    .with("hbase.quota.refresh.period", "500"));
    scenario.hbase().start();
    Table table = scenario.table().create("d");
    table.administer(
        (admin, name) ->
            admin.setQuota(
                QuotaSettingsFactory.throttleTable(
                    name, ThrottleType.WRITE_CAPACITY_UNIT, 20, TimeUnit.SECONDS)));
    scenario.topic().send("first", "{a: 1}");
    Sink sink = scenario.sink().deploy().awaitCommitted();
    sink.await().pollDelay(Duration.ofSeconds(2)).until(() -> table.rows().size() == 1);

    scenario
        .topic()
        .send(IntStream.range(0, 1500).mapToObj(i -> Message.json("k" + i, "{a: 1}")).toList());
    sink.awaitCommitted();

    assertThat(table.rows()).hasSize(1501);
  }

  @Test
  @Tag("long")
  void tableOverItsSpaceQuotaTakesDeletes(Scenario scenario) {
    scenario.hbase().stop();
    scenario
        .hbase()
        .configure(
            options ->
                options
                    .with("hbase.quota.enabled", "true")
                    .with("hbase.regionserver.quotas.fs.utilization.chore.delay", "500")
                    .with("hbase.regionserver.quotas.fs.utilization.chore.period", "500")
                    .with("hbase.regionserver.quotas.region.size.reporting.chore.delay", "500")
                    .with("hbase.regionserver.quotas.region.size.reporting.chore.period", "500")
                    .with("hbase.regionserver.quotas.policy.refresher.chore.delay", "500")
                    .with("hbase.regionserver.quotas.policy.refresher.chore.period", "500")
                    .with("hbase.master.quotas.observer.chore.delay", "500")
                    .with("hbase.master.quotas.observer.chore.period", "500"));
    scenario.hbase().start();
    Table table = scenario.table().create("d");
    scenario.topic().send("j", "{a: 1, b: 2}").send("k", "{a: 1}");
    Sink sink = scenario.sink().deploy().awaitCommitted();
    table.administer(Admin::flush);
    table.administer(
        (admin, name) ->
            admin.setQuota(
                QuotaSettingsFactory.limitTableSpace(name, 1, SpaceViolationPolicy.NO_INSERTS)));
    sink.await().until(() -> table.ask(SinkDeliveryIT::isOverQuota));

    scenario.topic().sendTombstone("k");
    sink.awaitCommitted();
    sink.stop();
    scenario.topic().send("j", "{a: null}");
    sink.resume();
    sink.awaitCommitted();

    table.assertRows("{j: {'d:b': '2'}}");
    scenario.topic().send("j", "{a: 3}");
    assertThat(sink.awaitFailure()).contains("SpaceLimitingException");
  }

  private static int rawCells(Scenario scenario) {
    return scenario.hbaseClient().scan(scenario.table().name(), new Scan().setRaw(true)).size();
  }

  private static boolean isOverQuota(Admin admin, TableName table) throws IOException {
    var quota =
        admin
            .getRegionServerSpaceQuotaSnapshots(admin.getRegionServers().iterator().next())
            .get(table);
    return quota != null && quota.getQuotaStatus().isInViolation();
  }

  private static long metric(Scenario scenario, String name) {
    String beans = "io.hbaseconnect:type=sink,connector=" + scenario.name() + "*,*";
    return scenario.worker().beans().read(beans).values().stream()
        .mapToLong(bean -> (Long) bean.get(name))
        .sum();
  }
}
