package io.hbaseconnect.e2e;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.awaitility.Awaitility.await;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Workload;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.client.Scan;

/** A guarded sink of all modes and an unguarded one of puts and tombstones, fed until closed. */
final class SinkLoad implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private final Scenario scenario;
  private final List<Lane> lanes;
  private final AtomicBoolean going = new AtomicBoolean(true);
  private final FutureTask<Void> sender = new FutureTask<>(this::send, null);

  /** The table has the topic's name. */
  private record Lane(Workload work, Topic topic, Sink sink) {}

  /** Returns once both sinks have created their tables. */
  SinkLoad(Scenario scenario, long seed, UnaryOperator<Config<Sink>> change) {
    this.scenario = scenario;
    lanes =
        List.of(
            lane("_mixed", Workload.mixed(seed), mixedSink(scenario), change),
            lane(
                "_plain",
                new Workload(seed, "put", "put", "tombstone"),
                mixedSink(scenario).without("write.mode.expression"),
                change));
    new Thread(sender, "sink-load").start();
  }

  /** The sink for {@link Workload#mixed}. */
  static Config<Sink> mixedSink(Scenario scenario) {
    return scenario
        .sink()
        .with("tasks.max", 2)
        .with("write.mode.expression", "op")
        .with("mapping.columns", Workload.MAPPING);
  }

  /** The guarded one first. */
  List<Sink> sinks() {
    return lanes.stream().map(Lane::sink).toList();
  }

  List<Table> tables() {
    return lanes.stream().map(lane -> scenario.table(lane.topic.name())).toList();
  }

  /** The guarded sink's. */
  Topic topic() {
    return lanes.get(0).topic;
  }

  /** Returns once each sink has written more, so that the next disturbance meets it at work. */
  void awaitWrites() {
    long now = System.currentTimeMillis();
    for (Table table : tables()) {
      await()
          .atMost(LIMIT)
          .until(
              () ->
                  !scenario
                      .hbaseClient()
                      .scan(table.name(), new Scan().setTimeRange(now, Long.MAX_VALUE).setLimit(1))
                      .isEmpty());
    }
  }

  /** Stops sending, and compares each table with its model. */
  void assertApplied() {
    close();
    for (Lane lane : lanes) {
      lane.sink.awaitCommitted(LIMIT);
      lane.work.assertEquals(scenario.table(lane.topic.name()));
    }
  }

  @Override
  public void close() {
    going.set(false);
    attempt("send records", sender::get);
  }

  private Lane lane(
      String suffix, Workload work, Config<Sink> config, UnaryOperator<Config<Sink>> change) {
    Topic topic = scenario.createTopic(scenario.name() + suffix, 4).send(work.next(100));
    Config<Sink> named = config.with("name", topic.name()).with("topics", topic.name());
    return new Lane(work, topic, change.apply(named).deploy().awaitCommitted());
  }

  private void send() {
    while (going.get()) {
      lanes.forEach(lane -> lane.topic.send(lane.work.next(10)));
      LockSupport.parkNanos(MILLISECONDS.toNanos(50));
    }
  }
}
