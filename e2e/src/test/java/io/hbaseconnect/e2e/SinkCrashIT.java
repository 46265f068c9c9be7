package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Workload;
import io.hbaseconnect.sandbox.server.Worker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever fails, the table ends as if each record had been applied once and in order. */
@EndToEnd
class SinkCrashIT {
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @CsvSource({"1, 1, false", "2, 3, false", "3, 1, true"})
  void anyMixOfModesAndAReplayLeaveWhatTheModelLeaves(
      long seed, int versions, boolean autoflush, Scenario scenario) {
    Workload work = Workload.mixed(SEED * 100 + seed);
    Topic topic = scenario.createTopic(scenario.name(), 3).send(work.next(1000));
    Sink sink =
        SinkLoad.mixedSink(scenario)
            .with("auto.create.family.VERSIONS", versions)
            .with("autoflush", autoflush)
            .with("hbase.client.write.buffer", 5000 * seed)
            .deploy();
    new Random(seed).ints(30, 1, 40).forEach(count -> topic.send(work.next(count)));
    sink.awaitCommitted();
    work.assertEquals(scenario.table());

    sink.replay();
    topic.send(work.next(500));

    sink.awaitCommitted();
    work.assertEquals(scenario.table());
  }

  @Test
  @Alone
  void killedWorkerAndRebalancesLoseAndDoubleNothing(Scenario scenario) {
    try (SinkLoad load = new SinkLoad(scenario, SEED, config -> config)) {
      load.awaitWrites();
      scenario.worker().crash();
      load.awaitWrites();
      Worker second = scenario.startSecondWorker();
      load.sinks()
          .get(0)
          .await()
          .until(
              () ->
                  second.beans().read("io.hbaseconnect:type=sink,*").values().stream()
                      .anyMatch(bean -> (Long) bean.get("applied") > 0));
      second.kill();
      load.awaitWrites();
      load.assertApplied();
    }
  }

  @Test
  @Tag("long")
  void restartedHBaseIsWaitedForInBoundedMemoryAndNoRecordIsBlamed(Scenario scenario) {
    UnaryOperator<Config<Sink>> small =
        config ->
            config
                .withDeadLetters()
                .with("hbase.client.write.buffer", 50_000)
                .with("hbase.client.operation.timeout", 3000);
    try (SinkLoad load = new SinkLoad(scenario, SEED, small)) {
      Sink sink = load.sinks().get(0);
      load.awaitWrites();
      scenario.hbase().kill();
      load.topic()
          .send(
              Collections.nCopies(
                  2000,
                  Message.json(
                      "idle", "{op: 'delete-row', padding: '" + "x".repeat(10_000) + "'}")));
      sink.await().until(() -> metric(scenario, "retrying-ms").anyMatch(millis -> millis > 0));
      sink.await()
          .until(() -> metric(scenario, "buffered-bytes").anyMatch(bytes -> bytes >= 4 << 20));
      assertThat(metric(scenario, "buffered-bytes")).allMatch(bytes -> bytes < 5 << 20);
      scenario.hbase().start();
      load.awaitWrites();
      load.assertApplied();
      assertThat(sink.deadLetters()).isEmpty();
    }
  }

  @Test
  void partitionThatWasPausedDuringARebalanceIsReadAgain(Scenario scenario) {
    scenario.topic().send("first", "{a: 1}");
    Sink sink =
        scenario
            .sink()
            .with("hbase.client.write.buffer", 50_000)
            .with("hbase.client.operation.timeout", 2000)
            .deploy()
            .awaitCommitted();
    scenario.table().administer(Admin::disableTable);
    scenario
        .topic()
        .send(Collections.nCopies(1000, Message.json("k", "{a: '" + "x".repeat(10_000) + "'}")));
    sink.await()
        .until(() -> metric(scenario, "buffered-bytes").anyMatch(bytes -> bytes >= 4 << 20));
    sink.await().until(() -> metric(scenario, "retrying-ms").anyMatch(millis -> millis > 0));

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
  }

  @Test
  void outagePastItsLimitFailsTheTaskAndCommitsNothing(Scenario scenario) {
    scenario.topic().send("k", "{a: 1}");
    Sink sink =
        scenario
            .sink()
            .withDeadLetters()
            .with("autoflush", true)
            .with("retry.timeout.ms", 1000)
            .with("hbase.client.operation.timeout", 4000)
            .deploy()
            .awaitCommitted();

    scenario.table().administer(Admin::disableTable);
    scenario.topic().send("k", "{a: 2}");

    assertThat(sink.awaitFailure()).contains("retry.timeout.ms");
    assertThat(sink.committed(scenario.topic())).isEqualTo(Map.of(0, 1L));
  }

  private static Stream<Long> metric(Scenario scenario, String name) {
    String beans = "io.hbaseconnect:type=sink,connector=" + scenario.name() + "*,*";
    return scenario.worker().beans().read(beans).values().stream()
        .map(bean -> (Long) bean.get(name));
  }
}
