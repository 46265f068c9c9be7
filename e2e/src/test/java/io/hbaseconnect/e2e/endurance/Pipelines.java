package io.hbaseconnect.e2e.endurance;

import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.TransformSettings;
import io.hbaseconnect.e2e.fixture.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Three sinks and two sources, with their models.
 *
 * <pre>
 * mixed: every write mode, guarded   → table ┐
 * bulk:  bursts, by bulk loads       → table ┴→ polling, which tolerates errors → two topics
 * plain: puts and deletes, unguarded → table ─→ log                             → one topic
 * </pre>
 */
final class Pipelines implements AutoCloseable {
  private final Scenario scenario;
  private final Lane mixed;
  private final Lane bulk;
  private final Lane plain;
  private final List<Output> outputs;
  private final Config<Source> polling;
  private final Config<Source> log;
  private final Operator operator;
  private long lastJudged;

  Pipelines(Scenario scenario, Random random) {
    this.scenario = scenario;
    mixed =
        lane(
            "mixed",
            Workload.mixed(random.nextLong()),
            random,
            Map.of("write.mode.expression", "op"));
    bulk =
        lane(
            "bulk",
            new Workload(random.nextLong(), "put", "put", "put", "tombstone"),
            random,
            Map.of(
                "bulk.load.enabled", "true",
                "bulk.load.staging.dir",
                    scenario.cluster().nameNode().fileSystem() + Gauges.STAGING,
                "bulk.load.min.lag.records", "50"));
    plain =
        lane(
            "plain",
            new Workload(random.nextLong(), "put", "put", "put", "tombstone"),
            random,
            Map.of("behavior.on.null.values", "delete-mapped"));
    outputs = lanes().stream().map(lane -> new Output(scenario, lane)).toList();
    polling =
        source("polling", mixed.table().name() + "," + bulk.table().name())
            .with("errors.tolerance", "all")
            .with("transforms", "rename,cast")
            .with(TransformSettings.ofValues("cast", "Cast$Value", Map.of("spec", "v:int32")));
    log =
        source("log", plain.table().name()).withLogCapture().with("capture.log.host", "127.0.0.1");
    operator =
        new Operator(
            scenario.worker().rest(),
            List.of(mixed.config(), bulk.config(), plain.config(), polling, log));
    operator.connectors().forEach(operator::deploy);
  }

  Operator operator() {
    return operator;
  }

  List<Lane> lanes() {
    return List.of(mixed, bulk, plain);
  }

  List<Output> outputs() {
    return outputs;
  }

  Config<Source> sourceOf(Lane lane) {
    return lane.equals(plain) ? log : polling;
  }

  /** Each writer has a thread of its own, so that an outage holds up only those that it hits. */
  void underTraffic(Runnable work) {
    try (Traffic traffic = new Traffic()) {
      traffic.repeat(Duration.ofMillis(100), () -> mixed.send(10));
      traffic.repeat(Duration.ofMillis(100), () -> plain.send(10));
      // A burst is loaded. The records between two bursts go as puts.
      AtomicInteger turns = new AtomicInteger();
      traffic.repeat(
          Duration.ofMillis(500), () -> bulk.send(turns.getAndIncrement() % 50 == 0 ? 4000 : 10));
      lanes().forEach(lane -> traffic.repeat(Duration.ofMillis(100), lane.secondWriter()::step));
      work.run();
    }
  }

  /** Returns once each connector has passed on something that is written from now on. */
  void awaitProgress() {
    List<Runnable> signs = new ArrayList<>();
    for (Output output : outputs) {
      Lane lane = output.lane();
      Map<Integer, Long> beyondEnds = Maps.transformValues(lane.ends(), end -> end + 1);
      int step = lane.secondWriter().steps();
      signs.add(() -> lane.assertCommitted(beyondEnds));
      signs.add(() -> output.assertHasChangeAfter(step));
    }
    signs.forEach(sign -> operator.await("progress", sign));
  }

  /** Holds every row and every topic against its model. The traffic must have ended. */
  void judge() {
    lanes().forEach(lane -> lane.secondWriter().cure(0));
    for (Lane lane : lanes()) {
      operator.await("the end of a topic", () -> lane.assertCommitted(lane.ends()));
      lane.differences().assertNone(lane.table().name());
      lane.assertDeadLetters();
    }
    for (Output output : outputs) {
      operator.await("a source", () -> output.differences().assertNone(output.topic().name()));
      output.assertOnceAndInOrder();
      // A topic can be right before a row that was rewritten with the same values has come again.
      output.expectRestBefore(lastJudged);
    }
    lastJudged = System.currentTimeMillis();
  }

  @Override
  public void close() {
    outputs.forEach(Output::close);
  }

  private Lane lane(String kind, Workload work, Random random, Map<String, String> settings) {
    return new Lane(scenario, kind, work, new Random(random.nextLong()), settings);
  }

  private Config<Source> source(String name, String tables) {
    return scenario
        .source(Map.of("name", name, "connector.class", Scenario.SOURCE, "tables", tables))
        .with("tasks.max", 2)
        .with("topic.name.format", "${table}-out")
        .with("mapping.columns", Output.MAPPING)
        .with("reconcile.interval.ms", 10_000)
        .with(TransformSettings.TOMBSTONES)
        .with("transforms", "rename")
        .with(
            TransformSettings.ofValues(
                "rename", "ReplaceField$Value", Map.of("renames", "second:v")));
  }
}
