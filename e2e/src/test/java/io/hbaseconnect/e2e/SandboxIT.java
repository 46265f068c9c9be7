package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.Worker;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the other tests rely on, shown without the product. */
@EndToEnd
class SandboxIT {
  @Test
  void messagesAreReadAsTheyWereSent(Scenario scenario) {
    Message message = Message.text("\\x00k", "Zoë").withHeader("h", "v").inPartition(1).at(7);

    scenario.createTopic(scenario.name(), 2).send(message);

    assertThat(scenario.topic().messages()).containsExactly(message);
  }

  @Test
  @Tag("long")
  void hbaseKeepsUnflushedCellsThroughAKill(Scenario scenario) {
    String rows = "{a: {'d:x@1': 'Zoë', 'd:x@2': '\\x00\\xff'}, z: {'d:y@3': ''}}";
    Table table = scenario.table().create(List.of(Table.family("d", 2)), "m").put(rows);

    scenario.hbase().crash();

    table.assertVersions(rows);
    assertThat(table.regionCount()).isEqualTo(2);
  }

  @Test
  @Tag("long")
  void hbaseKeepsCellsThroughAStop(Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:x': '1'}}");

    scenario.hbase().stop();
    scenario.hbase().start();

    table.assertRows("{a: {'d:x': '1'}}");
  }

  @Test
  @Tag("long")
  void workerThatDiesOnStartIsReportedWithItsLog(Scenario scenario) {
    try (Worker worker = scenario.sandbox().addWorker()) {
      worker.configure(options -> options.with("offset.flush.interval.ms", "soon"));

      assertThatThrownBy(worker::start)
          .hasMessageContainingAll(
              "exited with status", "Invalid value soon", worker.log().file().toString());
    }
  }

  @Test
  @Tag("long")
  void secondWorkerJoinsTheCluster(Scenario scenario) {
    Worker second = scenario.startSecondWorker();

    assertThat(second.beans().read("kafka.connect:type=connect-worker-rebalance-metrics").values())
        .singleElement()
        .extracting(attributes -> attributes.get("leader-name"))
        .isEqualTo(scenario.worker().rest().address() + "/");
  }

  @Test
  @Tag("long")
  void killedWorkerComesBackWithOtherOptions(Scenario scenario) {
    Worker worker = scenario.worker();
    worker.configureExactlyOnce(false);
    worker.configure(options -> options.withHeap("256m"));

    worker.crash();

    assertThat(scenario.workerLog()).contains("exactly.once.source.support = disabled", "-Xmx256m");
    assertThat(worker.rest().connectors()).isEmpty();
  }

  @Test
  @Tag("long")
  void standaloneWorkerStartsAndIsStoppedByConnectsHookAlone(Scenario scenario) {
    Worker worker = scenario.startStandaloneWorker();
    assertThat(worker.rest().connectors()).isEmpty();

    worker.stop();

    assertThat(worker.log().text())
        .containsPattern("\\[connect-shutdown-hook\\] INFO org.eclipse.jetty.* - Stopped http_")
        .contains("Kafka Connect stopped")
        .doesNotContain("[JettyShutdownThread]");
  }
}
