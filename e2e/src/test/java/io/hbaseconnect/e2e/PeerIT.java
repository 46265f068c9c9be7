package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.google.common.collect.Iterables;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.server.Worker;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.zookeeper.ZooKeeper;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The replication peer lives only while it does the cluster no harm. */
@EndToEnd
@ResourceLock(Peers.LOCK)
class PeerIT {
  private static final String POLLS = "brings no log, so the source polls";

  @TempDir Path folder;

  private Scenario scenario;
  private Table table;
  private Peers peers;
  private Config<Source> config;
  private int probes;

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    table =
        scenario
            .table()
            .create(List.of(Peers.shipped(Table.family("d", 1))), "m")
            .put("{a: {'d:v': 'first'}, z: {'d:v': 'last'}}");
    peers = new Peers(table);
    config =
        scenario
            .source()
            .withLogCapture()
            .with("reconcile.interval.ms", 86_400_000)
            .with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  @AfterEach
  void removePeers() {
    scenario.deleteConnectors();
    peers.close();
  }

  @Test
  void peerLivesWhileItsConnectorRuns() throws Exception {
    Source source = config.deploy();
    awaitLog(source);
    source.await().until(() -> source.metric("log-active") == 1);
    String id = Iterables.getOnlyElement(peers.ids());
    assertThat(logged("The peer " + id + " has been added")).isOne();
    assertThat(hasNodes(id)).isTrue();

    scenario.worker().rest().pause(config.name());
    awaitNoPeer();
    source.resume();
    awaitLog(source);

    source.stop();
    awaitNoPeer();
    table.put("{b: {'d:v': 'meanwhile'}}");
    source.resume();
    source.await().until(() -> scenario.output().latest().has("b"));
    awaitLog(source);

    source.delete();
    awaitNoPeer();
    Wait.until("the nodes to go", Duration.ofSeconds(30), () -> !hasNodes(id));
    assertThat(logged(POLLS)).isZero();
  }

  @Test
  @Tag("long")
  void instanceThatStopsAfterItsSuccessorHasStartedLeavesThePeer() {
    Source old = config.deploy();
    awaitLog(old);
    Topic other = scenario.topic(scenario.name() + "-other");
    Config<Source> next = config.with("topic.name.format", other.name());
    Worker worker = scenario.startStandaloneWorker(next);
    awaitLog(next.on(worker), other);

    old.stop();

    awaitLog(next.on(worker), other);
    assertThat(logged("has been removed")).isZero();
    assertThat(worker.log().text()).doesNotContain("has been added");

    worker.stop();
    awaitNoPeer();
  }

  @Test
  @Tag("long")
  void instanceThatOutlivesItsSuccessorAddsThePeerAgain() {
    Source old = config.deploy();
    awaitLog(old);
    Topic other = scenario.topic(scenario.name() + "-other");
    Config<Source> next = config.with("topic.name.format", other.name());
    Worker worker = scenario.startStandaloneWorker(next);
    awaitLog(next.on(worker), other);

    worker.stop();

    assertThat(worker.log().text()).contains("has been removed");
    awaitLog(old);
  }

  @Test
  @Tag("long")
  void peerThatShipsNothingIsRemovedAndTriedAgain() throws Exception {
    Source source;
    try (ServerSocket taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      source =
          config
              .with("capture.log.ports", taken.getLocalPort())
              .with("capture.log.timeout.ms", 10_000)
              .deploy();
      source.await().until(() -> logged("has been added") == 2);
      source.await().until(() -> peers.ids().isEmpty());
      awaitPolling(source, "has delivered nothing");
    }

    awaitLog(source);
    source.await().until(() -> source.metric("log-active") == 1);
    assertThat(logged(POLLS)).isOne();
  }

  @Test
  @Tag("long")
  void serversThatCallOverTlsLeaveASourceThatPolls() throws Exception {
    Path keys = folder.resolve("keys.p12");
    Path trust = folder.resolve("trust.pem");
    keytool(
        keys,
        "-genkeypair",
        "-keyalg",
        "RSA",
        "-dname",
        "CN=localhost",
        "-ext",
        "san=dns:localhost,ip:127.0.0.1");
    keytool(keys, "-exportcert", "-rfc", "-file", trust.toString());
    restartHBase(
        Map.of(
            "hbase.server.netty.tls.enabled", "true",
            "hbase.client.netty.tls.enabled", "true",
            "hbase.rpc.tls.keystore.location", keys.toString(),
            "hbase.rpc.tls.keystore.password", "secret",
            "hbase.rpc.tls.truststore.location", trust.toString()));

    Source source = config.with("capture.log.timeout.ms", 10_000).deploy();
    table.put("{b: {'d:v': 'cannot be delivered'}}");

    awaitPolling(source, "without TLS");
    assertThat(scenario.workerLog()).contains("calls over TLS");
  }

  @Test
  @Tag("long")
  void openLogsOfMultiwalAreNoBacklogAndARealOneRemovesThePeer() throws Exception {
    restartHBase(
        Map.of("hbase.wal.provider", "multiwal", "hbase.wal.regiongrouping.strategy", "identity"));
    scenario
        .table(scenario.name() + "_many")
        .create(List.of(Table.family("d", 1)), "1", "2", "3", "4", "5", "6", "7", "8", "9");
    Source source = config.with("capture.log.backlog.files", 3).deploy();
    awaitLog(source);
    assertThat(Iterables.getOnlyElement(peers.queues()).getSizeOfLogQueue()).isGreaterThan(11);
    source.await().untilAsserted(() -> assertThat(status().code()).isZero());
    assertThat(status().out()).contains("hold back 0 log files");

    String id = Iterables.getOnlyElement(peers.ids());
    table.administer((admin, name) -> admin.disableReplicationPeer(id));
    source
        .await()
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              rollLog();
              return peers.ids().isEmpty();
            });

    awaitPolling(source, "capture.log.backlog.files");
  }

  @Test
  @Tag("long")
  void changedSettingOfThePeerReachesItsSenders() {
    Source source = config.deploy();
    awaitLog(source);
    String id = Iterables.getOnlyElement(peers.ids());

    // The senders start with a wrong secret, which an update of the settings would not replace.
    table.administer(
        (admin, name) -> {
          ReplicationPeerConfig wrong =
              ReplicationPeerConfig.newBuilder(admin.getReplicationPeerConfig(id))
                  .putConfiguration("hbase.replication.cluster.id", "outdated")
                  .setTableCFsMap(Map.of(name, List.of("d")))
                  .build();
          admin.updateReplicationPeerConfig(id, wrong);
        });

    awaitLog(source);
    assertThat(logged(POLLS)).isZero();
  }

  @Test
  @Tag("long")
  void listsMarkWhatADeadWorkerHasLeftAndItCanBeRemoved() throws Exception {
    Worker worker = scenario.startStandaloneWorker(config);
    awaitLog(config.on(worker));
    CommandLine commandLine = new CommandLine(folder, "");
    String file = commandLine.file(config);
    String peer = "connect_\\w+ +" + config.name();
    String state = "(?m)^" + config.name() + " .* ";
    assertThat(commandLine.succeed("peer", "list", file))
        .matches("PEER +CONNECTOR +BACKLOG FILES +IN USE\n" + peer + " +0 +yes\n");
    assertThat(commandLine.succeed("state", "list", file))
        .containsPattern("^CONNECTOR +TABLE +ID +CREATED +IN USE\n")
        .containsPattern(state + "yes$");

    worker.kill();
    // A sender reads a few batches ahead.
    for (int roll = 0; roll < 6; roll++) {
      rollLog();
      Thread.sleep(500);
    }
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(commandLine.succeed("peer", "list", file))
                  .containsPattern(peer + " +[1-9] +no\n");
              assertThat(commandLine.succeed("state", "list", file)).containsPattern(state + "no$");
            });

    assertThat(commandLine.run("state", "remove", file, "--yes").err()).contains("peer remove");
    assertThat(commandLine.run("peer", "remove", file).code()).isOne();
    commandLine.succeed("peer", "remove", file, "--yes");
    assertThat(peers.ids()).isEmpty();
    assertThat(commandLine.run("peer", "remove", file, "--yes"))
        .matches(run -> run.code() == 0 && run.err().contains("has no peer"));
    commandLine.succeed("state", "remove", file, "--yes");
    awaitLog(config.deploy());
  }

  @Test
  @Tag("long")
  void peerGoesWhenHBaseReturnsAfterItsConnectorWasDeleted() {
    Source source = config.deploy();
    awaitLog(source);

    scenario.hbase().stop();
    source.delete();
    scenario.hbase().start();

    awaitNoPeer();
  }

  @Test
  @Tag("long")
  void peerGoesWhileTheStateTableIsDisabled() {
    Table state = scenario.table("connect_state_" + scenario.name());
    Source source =
        config
            .with("reconcile.table", state.name())
            .with("capture.log.timeout.ms", 10_000)
            .deploy();
    awaitLog(source);

    state.administer(Admin::disableTable);
    table.put("{b: {'d:v': 'cannot be queued'}}");

    source.await().atMost(Duration.ofMinutes(3)).until(() -> peers.ids().isEmpty());
    state.administer(Admin::enableTable);
    awaitLog(source);
    state.administer(Admin::disableTable);
    source.delete();
    awaitNoPeer();
    state.administer(Admin::enableTable);
  }

  @Test
  void connectorThatFailsTakesItsPeerAlong() {
    Source source =
        config
            .without("tables")
            .with("tables.regex", scenario.name() + ".*")
            .with("tables.check.interval.ms", 1000)
            .with("topic.name.format", scenario.name() + "-${table}")
            .deploy();
    source.await().until(() -> peers.ids().size() == 1);

    // Kafka does not tell these two topics apart.
    scenario.table(scenario.name() + ".a").create(List.of(Peers.shipped(Table.family("d", 1))));
    scenario.table(scenario.name() + "_a").create(List.of(Peers.shipped(Table.family("d", 1))));

    source.awaitFailure();
    awaitNoPeer();
  }

  @Test
  void hbase3IsRefused() {
    assumeThat(table.<String>ask((admin, name) -> admin.getClusterMetrics().getHBaseVersion()))
        .startsWith("3.");

    assertThat(config.with(scenario.hbase().zookeeperSettings()).errors().get("capture"))
        .contains("Use poll on this cluster");
  }

  private void awaitLog(Source source) {
    awaitLog(source, scenario.output());
  }

  /** Waits for a back-dated row, which only the log can bring. */
  private void awaitLog(Source source, Topic topic) {
    source.await().until(() -> topic.latest().has("z"));
    String key = "probe" + probes++;
    source
        .await()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              table.put("{" + key + ": {'d:v@1': '" + System.nanoTime() + "'}}");
              return topic.messages().stream()
                  .anyMatch(
                      message ->
                          key.equals(message.key())
                              && "log".equals(message.headers().get("hbase.origin")));
            });
  }

  private void awaitPolling(Source source, String cause) throws Exception {
    source.await().until(() -> logged(POLLS) > 0);
    awaitNoPeer();
    assertThat(scenario.workerLog()).contains(cause);
    table.put("{polled: {'d:v': 'new'}}");
    source.await().until(() -> scenario.output().latest().has("polled"));
    source.await().until(() -> source.metric("log-active") == 0);
    CommandLine.Run status = status();
    assertThat(status.out()).contains(POLLS, cause);
    assertThat(status.code()).isEqualTo(4);
  }

  private void awaitNoPeer() {
    Wait.until("the peer to go", Duration.ofSeconds(60), () -> peers.ids().isEmpty());
  }

  private CommandLine.Run status() throws Exception {
    return new CommandLine(Files.createTempDirectory(folder, "status"), "")
        .run("status", config.name(), "--worker", scenario.worker().rest().address().toString());
  }

  private long logged(String text) {
    return scenario.workerLog().lines().filter(line -> line.contains(text)).count();
  }

  private void rollLog() {
    table
        .put("{b: {'d:v': 'new'}}")
        .administer(
            (admin, name) ->
                admin.rollWALWriter(Iterables.getOnlyElement(admin.getRegionServers())));
  }

  private static void keytool(Path keys, String... arguments) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command =
        new ArrayList<>(List.of(keytool, "-keystore", keys.toString(), "-storepass", "secret"));
    command.addAll(List.of(arguments));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }

  private void restartHBase(Map<String, String> settings) {
    scenario.hbase().stop();
    scenario.hbase().configure(options -> options.with(settings));
    scenario.hbase().start();
  }

  @SuppressWarnings("try") // Closing the client can be interrupted, which fails the test.
  private boolean hasNodes(String id) {
    try (ZooKeeper zookeeper =
        new ZooKeeper(scenario.hbase().zookeeperAddress(), 10_000, e -> {})) {
      return zookeeper.exists("/hbase-connect/" + id, false) != null;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
