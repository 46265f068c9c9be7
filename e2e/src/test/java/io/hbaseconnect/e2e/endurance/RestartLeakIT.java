package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.Beans;
import io.hbaseconnect.sandbox.server.Worker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What only many restarts show. */
@EndToEnd
@Alone
class RestartLeakIT {
  private static final int RESTARTS = 100;

  /** Pools of the worker's own come and go by this much. A leak grows with each restart. */
  private static final int SLACK = 20;

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void restartsLeakNoThreadConnectionOrMetric(Scenario scenario) {
    Table side = scenario.table(scenario.name() + "_side").create("d");
    scenario.topic().send("k", "{n: 0}");
    Sink sink =
        scenario
            .sink()
            .with("linger.ms", 0)
            .with("transforms", "l")
            .with("transforms.l.type", "io.hbaseconnect.source.lookup.HBaseLookup")
            .with("transforms.l.hbase.config.files", scenario.hbase().siteFile())
            .with("transforms.l.table.name", side.name())
            .with("transforms.l.mapping.columns", "v d:v")
            .deploy()
            .awaitCommitted();
    Source source =
        scenario.source().with("scan.delay.ms", 200).with("poll.interval.ms", 50).deploy();
    IntConsumer restartAndUse =
        round -> {
          List.of(sink.name(), source.name()).forEach(scenario.worker().rest()::restart);
          scenario.topic().send("k", "{n: " + round + "}");
          source.await().until(() -> scenario.output().latest().at("/k/n").asInt() == round);
        };
    source.awaitMessages(1);
    IntStream.rangeClosed(1, 5).forEach(restartAndUse);
    Map<String, Long> before = resources(scenario.worker());

    IntStream.rangeClosed(6, 5 + RESTARTS).forEach(restartAndUse);

    sink.await()
        .untilAsserted(
            () ->
                assertThat(resources(scenario.worker()))
                    .allSatisfy(
                        (name, count) ->
                            assertThat(count).as(name).isLessThan(before.get(name) + SLACK)));
    System.out.println("Before " + before + ", after " + resources(scenario.worker()));
    sink.delete();
    source.delete();
    await().until(() -> scenario.worker().beans().names(Gauges.PLUGIN_BEANS).isEmpty());
  }

  private static Map<String, Long> resources(Worker worker) {
    Beans beans = worker.beans();
    return Map.of(
        "threads", beans.threads(),
        "sockets and files", beans.openFiles(),
        "beans", (long) beans.names("*:*").size());
  }
}
