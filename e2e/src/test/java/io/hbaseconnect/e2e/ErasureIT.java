package io.hbaseconnect.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/erasure.md, with the calls that HBase's shell and Kafka's scripts make. */
@EndToEnd
@Tag("long")
class ErasureIT {
  private Scenario scenario;

  @BeforeEach
  void keep(Scenario given) {
    scenario = given;
  }

  @Test
  void rowLeavesTheTableStepByStep() throws Exception {
    Table table = scenario.table();
    scenario.topic().send("ann", "{v: 'secret 1'}").send("ann", "{v: 'secret 2'}");
    Sink sink =
        scenario
            .sink()
            .with("replay.guard", "always")
            .with("auto.create.family.VERSIONS", 3)
            .deploy()
            .awaitCommitted();
    scenario.topic().sendTombstone("ann");
    sink.awaitCommitted();
    assertThat(isVisible("ann")).as("by its guard marker").isTrue();
    assertThat(table.descriptor().getColumnFamily("_guard".getBytes(UTF_8)).getTimeToLive())
        .isEqualTo(30 * 86_400);
    assertThat(stored(table)).contains("secret 1", "secret 2");

    table.delete("ann");
    assertThat(isVisible("ann")).isFalse();

    compactUntilItLacks(table, "secret", "_guard");
    assertThat(stored(table)).as("the delete marker").contains("ann");

    table.administer(
        (admin, name) ->
            admin.modifyColumnFamily(
                name,
                ColumnFamilyDescriptorBuilder.newBuilder(
                        admin.getDescriptor(name).getColumnFamily(new byte[] {'d'}))
                    .setConfiguration("hbase.hstore.time.to.purge.deletes", "0")
                    .build()));
    compactUntilItLacks(table, "ann");

    sink.replay();
    sink.awaitCommitted();
    assertThat(isVisible("ann")).as("by the guard marker of its replay").isTrue();
  }

  @Test
  void stateKeepsOnlyTheFirstKeyUntilItIsRemoved(@TempDir Path folder) throws Exception {
    Table state = scenario.table("connect_state_" + scenario.name());
    Table table =
        scenario
            .table()
            .create("d")
            .put("{ann: {'d:v': '1'}, bob: {'d:v': '2'}, cyd: {'d:v': '3'}}");
    Config<Source> config =
        scenario
            .source()
            .with("mapping.default.type", "string")
            .with("reconcile.table", state.name());
    Source source = config.deploy();
    source.awaitMessages(3);
    source.awaitSweep();
    assertThat(stored(state)).contains("ann", "bob");

    table.delete("ann").delete("bob");
    source.awaitMessages(5);
    source.awaitSweep().awaitSweep();
    compactUntilItLacks(state, "bob");
    assertThat(stored(state)).contains("ann", "cyd");

    source.stop();
    CommandLine commandLine = new CommandLine(folder, "");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                commandLine.run("state", "remove", commandLine.file(config), "--yes").code() == 0);
    source.replay();
    assertThat(source.awaitMessages(6).get(5).key()).isEqualTo("cyd");
    source.awaitSweep();
    compactUntilItLacks(state, "ann");
  }

  @Test
  void topicsGiveUpTheKey() throws Exception {
    Topic dead = scenario.topic(scenario.name() + "-dead").send("ann", "{}").send("bob", "{}");
    scenario
        .kafkaClient()
        .admin()
        .deleteRecords(Map.of(new TopicPartition(dead.name(), 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();
    assertThat(keys(dead)).containsExactly("bob");

    Topic topic = scenario.topic();
    topic.set("cleanup.policy", "compact");
    topic.send("ann", "{v: 'secret'}").sendTombstone("ann");
    topic.set("max.compaction.lag.ms", "1000");
    topic.set("delete.retention.ms", "1000");
    await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(() -> assertThat(keys(topic.send("bob", "{}"))).containsOnly("bob"));
  }

  private boolean isVisible(String row) {
    return scenario
        .table()
        .ask(
            (admin, name) -> {
              try (var table = admin.getConnection().getTable(name)) {
                return !table.get(new Get(row.getBytes(UTF_8))).isEmpty();
              }
            });
  }

  /** As text, all that a raw scan finds: deleted cells and delete markers too. */
  private String stored(Table table) {
    return scenario
        .hbaseClient()
        .scan(table.name(), new Scan().setRaw(true).readAllVersions())
        .stream()
        .map(cell -> cell.row() + " " + cell.column() + " " + cell.text())
        .toList()
        .toString();
  }

  private void compactUntilItLacks(Table table, String... texts) {
    table.administer(Admin::flush).administer(Admin::majorCompact);
    await().untilAsserted(() -> assertThat(stored(table)).doesNotContain(texts));
  }

  /** Read from the start, unlike {@link Topic#messages}, which remembers what it has seen. */
  private List<String> keys(Topic topic) {
    try (var reader = scenario.kafkaClient().read(topic.name())) {
      return reader.readNew().stream().map(record -> new String(record.key(), UTF_8)).toList();
    }
  }
}
