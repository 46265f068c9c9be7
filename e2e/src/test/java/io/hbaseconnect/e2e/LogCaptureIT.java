package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.HeldScans;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * The source as a replication peer. Sweeps are a day apart unless a test needs them, so that they
 * hide nothing.
 */
@EndToEnd
@Order(EndToEnd.EARLY)
@ResourceLock(Peers.LOCK)
class LogCaptureIT {
  private static final byte[] FAMILY = {'d'};
  private static final byte[] VALUE = {'v'};

  @TempDir Path folder;

  private Scenario scenario;
  private Table table;
  private Peers peers;
  private Config<Source> config;

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    table =
        scenario
            .table()
            .create(List.of(Peers.shipped(Table.family("d", 3))), "m")
            .put("{a: {'d:v@1': 'first', 'd:v@2': 'second'}, z: {'d:v@1': 'last'}}");
    peers = new Peers(table);
    config =
        scenario
            .source()
            .withLogCapture()
            .with("reconcile.interval.ms", 86_400_000)
            .with("tasks.max", 2)
            .with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  @AfterEach
  void removePeers() {
    scenario.deleteConnectors();
    peers.close();
  }

  @Test
  void eachChangeArrivesOnceByTheLogAndPollingTakesOverWithoutASnapshot() {
    Source source = deployed(config, 2);

    table
        .put("{b: {'d:v': 'new'}, back: {'d:v@5': 'old'}, unread: {'d:other': 'x'}}")
        .write(List.of(new Delete(Bytes.toBytes("a")).addColumn(FAMILY, VALUE, 2)))
        .delete("z");
    String all = "a: {v: 'first'}, b: {v: 'new'}, back: {v: 'old'}, z: null";
    source.awaitLatest("{" + all + "}");
    awaitCycles(source);
    // Until the log answers for whole windows, a scan can come first for what it sees.
    assertThat(scenario.output().messages().stream().skip(2))
        .map(message -> message.key() + " " + origin(message))
        .hasSize(4)
        .contains("a log", "back log");

    table.put("{c: {'d:v': 'by either'}}");
    config.with("capture", "poll").deploy().awaitLatest("{" + all + ", c: {v: 'by either'}}");
    source.await().until(() -> peers.ids().isEmpty());
    assertThat(scenario.output().messages())
        .map(LogCaptureIT::origin)
        .filteredOn("snapshot"::equals)
        .hasSize(2);
  }

  @Test
  @Tag("long")
  void pollingNamesakeInAnotherClusterLeavesThePeerAndServesItsOwnRequests() throws Exception {
    Source source = deployed(config, 2);
    Topic other = scenario.topic(scenario.name() + "-other");
    Config<Source> namesake =
        config.with("capture", "poll").with("topic.name.format", other.name());
    namesake.on(scenario.startStandaloneWorker(namesake)).awaitMessages(other, 2);
    CommandLine commandLine = new CommandLine(folder, "");
    awaitCycles(source);

    commandLine.succeed("resend", commandLine.file(namesake), "--key", "a");

    assertThat(other.messages()).map(LogCaptureIT::origin).contains("resend");
    assertThat(peers.ids()).hasSize(1);
  }

  @Test
  void changeDoesNotWaitForASlowScanWhoseRowsStillArrive() throws IOException {
    HeldScans scans = HeldScans.of(table, folder);
    Source source = deployed(config.with("tasks.max", 1), 2);
    scans.hold(source);

    table.put("{b: {'d:v': 'logged'}}");

    assertThat(origin(source.awaitMessages(3).get(2))).isEqualTo("log");
    assertThat(scans.count()).as("the first scan is still held").isOne();

    Put unlogged = new Put(Bytes.toBytes("c")).addColumn(FAMILY, VALUE, Bytes.toBytes("polled"));
    table.write(List.of(unlogged.setDurability(Durability.SKIP_WAL)));
    scans.release();

    assertThat(origin(source.awaitMessages(4).get(3))).isEqualTo("poll");
    awaitCycles(source);
    assertThat(scenario.output().messages().stream().skip(2))
        .map(Message::key)
        .containsExactly("b", "c");
  }

  @Test
  void missingScopeForeignPeerAndUselessHostAreRefusedWithTheirRemedies() {
    Table local = scenario.table(scenario.name() + "_local").create("d");
    table.administer(
        (admin, name) ->
            admin.addReplicationPeer(
                "theirs",
                ReplicationPeerConfig.newBuilder()
                    .setClusterKey(scenario.hbase().zookeeperAddress() + ":/elsewhere")
                    .build(),
                false));

    Map<String, String> errors =
        config
            .with("tables", local.name())
            .with("capture.log.peer", "theirs")
            .with("capture.log.host", "0.0.0.0")
            .errors();

    assertThat(errors.get("capture"))
        .contains("alter '" + local.name() + "', {NAME => 'd', REPLICATION_SCOPE => 1}");
    assertThat(errors.get("capture.log.peer")).contains("is not this connector's");
    assertThat(errors.get("capture.log.host")).contains("cannot call 0.0.0.0");
  }

  @Test
  void busyRegionIsNotScannedAndAWriteThatSkipsTheLogIsSwept() {
    Source source = deployed(config.with("reconcile.interval.ms", 15_000).with("tasks.max", 1), 2);
    Stopwatch watch = Stopwatch.createStarted();
    int writes = 0;
    while (!scenario.output().latest().has("quiet")) {
      assertThat(watch.elapsed()).isLessThan(Duration.ofMinutes(1));
      table.put("{b: {'d:v': '" + writes++ + "'}}");
      if (watch.elapsed().toSeconds() >= 8) {
        table
            .write(
                List.of(
                    new Put(Bytes.toBytes("quiet"))
                        .addColumn(FAMILY, VALUE, Bytes.toBytes("" + writes))
                        .setDurability(Durability.SKIP_WAL)))
            .put("{r: {'d:v': 'beside'}}");
      } else {
        table.put("{r: {'d:v': 'beside'}}");
      }
    }

    assertThat(watch.elapsed())
        .as("a scan would have found it within two seconds")
        .isGreaterThan(Duration.ofSeconds(11));
    assertThat(source.metric("log-edits")).isGreaterThanOrEqualTo(writes);
  }

  @Test
  void largePutThatTheLogAnnouncesEarlyArrivesWhole() {
    Source source =
        deployed(config.with("mapping.columns", "kafka.key :key string, v d:v string"), 2);
    for (int round = 0; round < 10; round++) {
      Put wide = new Put(Bytes.toBytes("w")).addColumn(FAMILY, VALUE, Bytes.toBytes("r" + round));
      IntStream.range(0, 20_000)
          .forEach(cell -> wide.addColumn(FAMILY, Bytes.toBytes(cell), VALUE));
      table.write(List.of(wide));
      source.awaitLatest("{a: {v: 'second'}, z: {v: 'last'}, w: {v: 'r" + round + "'}}");
    }

    awaitCycles(source);
    assertThat(scenario.output().messages()).hasSize(12);
  }

  @Test
  void subTableGetsEachCellOnceAndABackDatedOne() {
    Source source =
        deployed(
            config
                .with("mapping.columns", "r :key string, q :qualifier string, v :value string")
                .withJsonKeys(false),
            2);
    List<String> written = new ArrayList<>();
    source
        .await()
        .until(
            () -> {
              written.add("v" + written.size());
              table.put(
                  "{b"
                      + written.size() % 3
                      + ": {'d:q"
                      + written.size()
                      + "': '"
                      + Iterables.getLast(written)
                      + "'}}");
              return scenario.output().messages().stream()
                      .filter(message -> origin(message).equals("log"))
                      .count()
                  > 5;
            });
    table.put("{c: {'d:old@1': 'back'}}");
    written.add("back");

    assertThat(source.awaitMessages(2 + written.size()).stream().skip(2))
        .map(message -> message.valueAsJson().get("v").asText())
        .containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void restartRepeatsNothingThatTheLogHasBrought() {
    Source source = deployed(config, 2);
    table.put("{b: {'d:v': 'new'}}").delete("z");
    source.awaitMessages(4);
    awaitCycles(source);

    source.stop();
    table.put("{c: {'d:v': 'meanwhile'}}");
    source.resume();

    source.awaitMessages(5);
    awaitCycles(source);
    assertThat(scenario.output().messages().stream().skip(2))
        .map(Message::key)
        .containsExactlyInAnyOrder("b", "z", "c");
  }

  @Test
  void filterWithdrawsARowUnderTheLogToo() {
    Source source = deployed(config.with("filter.conditions", "v != hidden"), 2);

    table.put("{a: {'d:v@9': 'hidden'}}");

    source.awaitLatest("{a: null, z: {v: 'last'}}");
  }

  /**
   * With this setting the sender looks at a log that it has found idle only a minute later, as by
   * default after a long quiet.
   */
  @Test
  @Tag("long")
  void changeDoesNotWaitForASenderThatSleeps() {
    scenario.hbase().stop();
    scenario
        .hbase()
        .configure(options -> options.with("replication.source.sleepforretries", "60000"));
    scenario.hbase().start();
    Source source = config.deploy();
    source.awaitMessages(2);
    awaitCycles(source);

    table.put("{b: {'d:v': 'new'}}");

    assertThat(origin(source.awaitMessages(3).get(2))).isEqualTo("poll");
  }

  /**
   * Returns once the snapshot is sent and the log flows, which begins with the table's first rows.
   */
  private Source deployed(Config<Source> chosen, int snapshot) {
    Source source = chosen.deploy();
    source.awaitMessages(snapshot);
    awaitCycles(source);
    source.await().until(() -> source.metric("log-edits") > 0);
    return source;
  }

  /** Waits until the cycles have passed all that has been written. */
  private void awaitCycles(Source source) {
    long start = System.currentTimeMillis();
    source.await().until(() -> System.currentTimeMillis() - source.metric("lag-ms") > start);
  }

  private static String origin(Message message) {
    return message.headers().get("hbase.origin");
  }
}
