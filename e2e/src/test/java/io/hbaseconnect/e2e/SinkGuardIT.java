package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks, their outcomes, explicit timestamps, and what the replay guard does for them. */
@EndToEnd
class SinkGuardIT {
  @Test
  void outcomesAreSentAndAReplayChangesNeitherThemNorTheRow(Scenario scenario) {
    Topic outcomes = scenario.topic(scenario.name() + "-outcomes");
    scenario.topic().send("k", "{rev: -1}").send("k", "{rev: 5}").send("k", "{rev: 2}");
    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "rev d:rev byte")
            .with("check.column", "d:rev")
            .with("check.operator", "<")
            .with("check.value.expression", "rev")
            .with("outcome.topic", outcomes.name())
            .with("outcome.producer.bootstrap.servers", scenario.sandbox().kafka().address())
            .deploy()
            .awaitCommitted();
    assertThat(metrics(scenario)).containsEntry("applied", 2L).containsEntry("check-failed", 1L);

    sink.replay();
    sink.awaitCommitted();

    assertThat(metrics(scenario)).containsEntry("applied", 0L).containsEntry("guard-skipped", 3L);
    assertThat(data(scenario)).containsExactly("k d:rev=\\x05");
    assertThat(outcomes.messages())
        .extracting(
            message ->
                message.key()
                    + " "
                    + message.valueAsJson().get("offset")
                    + " "
                    + message.valueAsJson().get("success"))
        .containsExactly("k 0 true", "k 1 true", "k 2 false", "k 2 false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "never"})
  void onlyOneOfRacingTasksClaimsARow(String guard, Scenario scenario) {
    Topic topic = scenario.createTopic(scenario.name(), 2);
    Sink sink =
        scenario
            .sink()
            .with("tasks.max", 2)
            .with("check.column", "d:owner")
            .with("replay.guard", guard)
            .deploy();
    sink.awaitRunning();
    topic.send(
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    Message.json("k" + i / 2, "{owner: " + i % 2 + ", by" + i % 2 + ": 1}")
                        .inPartition(i % 2))
            .toList());

    sink.awaitCommitted();

    assertThat(data(scenario)).filteredOn(cell -> cell.contains("d:by")).hasSize(300);
  }

  @Test
  void recordCanNameTheColumnThatItChecks(Scenario scenario) {
    scenario.table().create("d").put("{k: {'d:taken': 'x'}}");
    scenario.topic().send("k", "{seat: 'taken', a: 1}").send("k", "{seat: 'free', b: 2}");

    scenario
        .sink()
        .with("mapping.columns", "a d:a, b d:b")
        .with("check.column.expression", "'d:' + seat")
        .deploy()
        .awaitCommitted();

    scenario.table().assertRows("{k: {'d:taken': 'x', 'd:b': '2'}}");
  }

  @Test
  void recreatedTopicIsAppliedOnce(Scenario scenario) throws Exception {
    scenario.topic().send(Collections.nCopies(100, Message.json("k", "{n: 1}")));
    Sink sink = scenario.sink().with("write.mode", "increment").deploy().awaitCommitted();
    sink.stop();
    recreateTopic(scenario).send(Collections.nCopies(30, Message.json("k", "{n: 1}")));

    for (int round = 0; round < 2; round++) {
      sink.replay();
      sink.awaitCommitted();
      assertThat(scenario.table().newestCells())
          .extracting(cell -> Bytes.toLong(cell.value()))
          .containsExactly(130L);
    }
  }

  @Test
  void replayOfRecordsWhoseTimesAreOutOfOrderAddsNothing(Scenario scenario) {
    long now = System.currentTimeMillis();
    scenario
        .topic()
        .send(
            LongStream.of(0, -7_200_000, 1_800_000, -9_000_000)
                .mapToObj(shift -> Message.json("k", "{a: 'x'}").at(now + shift))
                .toList());
    Sink sink = scenario.sink().with("write.mode", "append").deploy().awaitCommitted();

    sink.replay();
    sink.awaitCommitted();

    assertThat(data(scenario)).containsExactly("k d:a=xxxx");
  }

  @Test
  void checkOfAMobIsByItsValue(Scenario scenario) {
    scenario
        .table()
        .create(
            List.of(
                ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                    .setMobEnabled(true)
                    .setMobThreshold(0)
                    .build()))
        .put("{k: {'d:state': 'open'}, j: {'d:state': 'shut'}}")
        .administer(Admin::flush);
    scenario.topic().send("k", "{a: 1}").send("j", "{a: 1}");

    scenario
        .sink()
        .with("check.column", "d:state")
        .with("check.value.expression", "'open'")
        .deploy()
        .awaitCommitted();

    assertThat(data(scenario)).containsExactly("j d:state=shut", "k d:a=1", "k d:state=open");
  }

  @Test
  void recreatedTopicWithOldTimesFailsTheTaskUntilTheGuardHasANewId(Scenario scenario)
      throws Exception {
    scenario.topic().send(Message.json("k", "{a: 'old'}").at(2000));
    Config<Sink> config = scenario.sink().with("write.mode", "append");
    config.deploy().awaitCommitted().stop();
    recreateTopic(scenario).send(Message.json("k", "{a: '+new'}").at(1000));
    Sink sink = config.on(scenario.worker());
    sink.replay();

    assertThat(sink.awaitFailure()).contains("replay.guard.id");

    sink.delete();
    config
        .with("name", scenario.name() + "-again")
        .with("replay.guard.id", "second")
        .deploy()
        .awaitCommitted();
    assertThat(data(scenario)).containsExactly("k d:a=old+new");
  }

  @Test
  void duplicatesAdvancePastVersionsThatAFlushHasDroppedAndPastDeletes(Scenario scenario) {
    Topic topic =
        scenario
            .topic()
            .send("k", "{at: 1000, a: 1}")
            .send("k", "{at: 1000, a: 2}")
            .send("k", "{at: 1000, b: 1}");
    topic
        .send("gone", "{at: 1000, a: 1}")
        .send("gone", "{at: 1000, a: 2}")
        .send(Message.tombstone("gone").withHeader("hbase.timestamp", "1000"))
        .send("gone", "{at: 1000, b: 3}");
    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "at :timestamp")
            .with("timestamp.duplicates", "advance")
            .deploy()
            .awaitCommitted();
    scenario.table().administer(Admin::flush);

    topic.send("k", "{at: 1000, a: 3}");

    sink.awaitCommitted();
    assertThat(scenario.table().newestCells())
        .extracting(
            cell -> cell.row() + " " + cell.column() + "@" + cell.timestamp() + "=" + cell.text())
        .containsExactly("gone d:b@1003=3", "k d:a@1002=3", "k d:b@1000=1");
  }

  @Test
  void replayedTombstoneWithoutATimeSparesLaterRecords(Scenario scenario) {
    scenario.topic().send("k", "{at: 1000, a: 1}").sendTombstone("k").send("k", "{at: 2000, b: 2}");
    Sink sink = scenario.sink().with("mapping.columns", "at :timestamp").deploy().awaitCommitted();

    sink.replay();

    sink.awaitCommitted();
    assertThat(data(scenario)).containsExactly("k d:b=2");
  }

  @Test
  void replayedReplacementWithATimeSparesLaterRecords(Scenario scenario) {
    scenario.topic().send("k", "{at: 1000, a: 1}").send("k", "{at: 1000, a: 1, b: 2}");
    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "at :timestamp")
            .with("write.mode", "delete-then-put")
            .deploy()
            .awaitCommitted();

    sink.replay();

    sink.awaitCommitted();
    assertThat(data(scenario)).containsExactly("k d:a=1", "k d:b=2");
  }

  @Test
  void manyTasksCanAddTheGuardsFamilyAtOnce(Scenario scenario) {
    scenario.table().create(List.of(Table.family("d", 1)), "2", "4", "6", "8");
    Topic topic = scenario.createTopic(scenario.name(), 4);
    Sink sink = scenario.sink().with("tasks.max", 4).with("write.mode", "append").deploy();
    sink.awaitRunning();

    topic.send(
        IntStream.range(0, 40)
            .mapToObj(i -> Message.json("" + i % 10, "{a: 'x'}").inPartition(i / 10))
            .toList());

    sink.awaitCommitted();
    assertThat(data(scenario)).hasSize(10).allMatch(cell -> cell.endsWith("=xxxx"));
  }

  @Test
  void refusedRecordIsFoundInsideAFoldedWrite(Scenario scenario) {
    scenario.table().create("d").put("{k: {'d:text': 'x'}}");
    scenario
        .topic()
        .send("k", "{n: 1}")
        .send("k", "{text: 1}")
        .send("k", "{n: 2}")
        .send("other", "{n: 4}")
        .send("other", "{}");

    Sink sink = scenario.sink().with("write.mode", "increment").withDeadLetters().deploy();

    assertThat(sink.deadLetters()).extracting(Message::value).containsExactly("{\"text\":1}");
    String zeros = "\\x00".repeat(7);
    assertThat(data(scenario))
        .containsExactly("k d:n=" + zeros + "\\x03", "k d:text=x", "other d:n=" + zeros + "\\x04");
    assertThat(metrics(scenario))
        .containsEntry("bad-records", 1L)
        .containsEntry("no-op", 1L)
        .containsEntry("buffered-bytes", 0L)
        .containsOnlyKeys(
            "applied",
            "bulk-loaded",
            "bulk-gathered",
            "folded",
            "bad-records",
            "no-op",
            "guard-skipped",
            "check-failed",
            "buffered-bytes",
            "write-latency-ms",
            "retrying-ms");
  }

  private static Topic recreateTopic(Scenario scenario) throws Exception {
    scenario.kafkaClient().admin().deleteTopics(List.of(scenario.name())).all().get();
    await().ignoreExceptions().untilAsserted(() -> scenario.createTopic(scenario.name(), 1));
    return scenario.topic();
  }

  private static Map<String, Object> metrics(Scenario scenario) {
    return Iterables.getOnlyElement(
        scenario
            .worker()
            .beans()
            .read("io.hbaseconnect:type=sink,table=" + scenario.name() + ",*")
            .values());
  }

  private static List<String> data(Scenario scenario) {
    return scenario.table().newestCells().stream()
        .map(cell -> cell.row() + " " + cell.column() + "=" + cell.text())
        .toList();
  }
}
