package io.hbaseconnect.e2e;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.HBaseProxy;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.sandbox.server.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Validation and the command line wait for a slow HBase, and not for an absent one. */
@EndToEnd
class SlowHBaseIT {
  private static final String QUORUM = "hbase.zookeeper.quorum";
  private static final String PORT = "hbase.zookeeper.property.clientPort";

  @TempDir Path folder;

  /** A wait to the limit would end in another message. */
  @Test
  void closedPortIsRefusedWithItsCause(Scenario scenario) {
    Map<String, String> nobody = Map.of(QUORUM, Ports.LOOPBACK + ":" + Ports.free());

    assertThat(scenario.sink().at(nobody).errors().get(QUORUM))
        .contains("does not answer", "Connection refused");
  }

  @Test
  @Tag("long")
  void wrongZnodeIsRefusedWithItsCause(Scenario scenario) {
    var config = scenario.sink().at(scenario.hbase().zookeeperSettings());

    assertThat(config.with("zookeeper.znode.parent", "/other").errors().get(QUORUM))
        .contains("does not answer", "/other/");
  }

  @Test
  @Tag("long")
  void absentMasterBehindALiveZooKeeperIsRefusedWithItsCause(Scenario scenario) throws Exception {
    try (HBaseProxy noPorts = new HBaseProxy(List.of())) {
      CommandLine commandLine = new CommandLine(folder, noPorts.flag(folder));
      var config = scenario.sink().at(scenario.hbase().zookeeperSettings());

      CommandLine.Run run = commandLine.run("check", commandLine.file(config));

      assertThat(run.code()).isOne();
      assertThat(run.out() + run.err()).contains("does not answer", "Connection refused");
    }
  }

  /** The handshake and the addresses of the master and of meta take five round trips. */
  @Test
  @Tag("long")
  void validationWaitsForASlowZooKeeper(Scenario scenario) {
    assertThat(errorsBehindAProxy(scenario, Duration.ofSeconds(3))).isEmpty();
  }

  @Test
  @Tag("long")
  void silenceIsReportedBeforeConnectEndsTheRestCall(Scenario scenario) {
    assertThat(errorsBehindAProxy(scenario, Duration.ofHours(1)).get(QUORUM))
        .contains("takes connections, but has not answered within 60 s");
  }

  /** The first attempt outlasts the time-out of a call. */
  @Test
  @Tag("long")
  void commandLineWaitsForAMasterThatStalls(Scenario scenario) throws Exception {
    scenario.table().create("d").put("{a: {'d:name': 'Ann'}}");
    try (HBaseProxy proxy = new HBaseProxy(scenario.hbase().rpcPorts())) {
      CommandLine commandLine = new CommandLine(folder, proxy.flag(folder));
      String config = commandLine.file(scenario.source().with("mapping.default.type", "string"));
      proxy.use(Duration.ofSeconds(35));
      CompletableFuture<Void> recovery =
          CompletableFuture.runAsync(
              () -> proxy.use(Duration.ZERO), CompletableFuture.delayedExecutor(25, SECONDS));

      assertThat(commandLine.succeed("scan", config)).contains("Ann");
      assertThat(recovery).isCompleted();
    }
  }

  private static Map<String, String> errorsBehindAProxy(Scenario scenario, Duration delay) {
    String port = scenario.hbase().zookeeperSettings().get(PORT);
    try (HBaseProxy proxy = new HBaseProxy(List.of(Integer.parseInt(port)))) {
      proxy.use(delay);
      return scenario.sink().at(Map.of(QUORUM, HBaseProxy.ADDRESS, PORT, port)).errors();
    }
  }
}
