package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.client.ByteText;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of a source's record of what it has sent. */
@EndToEnd
class StateTableIT {
  private static final String BOTH = "{a: {v: '1'}, z: {v: '2'}}";

  private Scenario scenario;
  private Table table;
  private Table state;
  private Config<Source> config;

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    table = scenario.table().create("d").put("{a: {'d:v@1': '1'}, z: {'d:v@1': '2'}}");
    state = scenario.table(scenario.name() + "_state");
    config =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("reconcile.table", state.name());
  }

  @Test
  void resetSendsEveryRowAgainAndWithdrawsWhatHasGone() {
    Source source = config.deploy().awaitLatest(BOTH);
    source.stop();
    deleteUnseen("z");

    source.replay();

    source.awaitLatest("{a: {v: '1'}, z: null}").awaitSweep();
    assertThat(scenario.output().messages()).map(Message::key).containsExactly("a", "z", "a", "z");
  }

  @Test
  @Tag("long")
  void connectorsOfOneNameInTwoClustersEachGetEveryChange() {
    Source first = config.deploy().awaitLatest(BOTH);
    Topic other = scenario.topic(scenario.name() + "-other");
    Config<Source> twin = config.with("topic.name.format", other.name());
    Source second = twin.on(scenario.startStandaloneWorker(twin)).awaitLatest(other, BOTH);

    deleteUnseen("z");

    first.awaitLatest("{a: {v: '1'}, z: null}").awaitSweep();
    second.awaitLatest(other, "{a: {v: '1'}, z: null}");
    assertThat(List.of(scenario.output(), other))
        .allSatisfy(topic -> assertThat(topic.messages()).hasSize(3));
  }

  @Test
  void releasedOffsetsGetAStateWithoutASnapshot() {
    table.put("{b: {'d:v@1': 'quiet'}}");
    Source source = config.with("reconcile", false).deploy();
    source.awaitMessages(3);
    source.stop();
    assertThat(state.exists()).isFalse();
    scenario
        .worker()
        .rest()
        .alterOffsets(
            source.name(),
            Json.parse(
                "[{partition: {slot: '%s/0'}, offset: {version: 1, '0.from': '', '0.done': %d}}]"
                    .formatted(table.name(), System.currentTimeMillis() - 2000)));
    table.put("{a: {'d:v': 'while down'}}");

    config.deploy().resume();
    source.awaitSweep();
    source.stop();
    deleteUnseen("b");
    source.resume();

    source.awaitLatest("{a: {v: 'while down'}, b: null, z: {v: '2'}}").awaitSweep();
    assertThat(scenario.output().messages().stream().skip(3))
        .map(Message::key)
        .containsExactlyInAnyOrder("a", "z", "b");
  }

  @Test
  void disabledStateTableIsWaitedFor() {
    Source source = config.deploy().awaitLatest(BOTH);
    state.administer(Admin::disableTable);
    table.put("{b: {'d:v': '3'}}");
    source.await().until(() -> source.metric("retrying-ms") > 2500);
    assertThat(scenario.output().messages()).hasSize(2);

    state.administer(Admin::enableTable);

    source.awaitLatest("{a: {v: '1'}, b: {v: '3'}, z: {v: '2'}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dropped", "truncated", "garbled"})
  void damagedStateFailsTheTaskWithItsRemedy(String damage) {
    Source source = config.deploy().awaitLatest(BOTH).awaitSweep();
    source.stop();
    switch (damage) {
      case "dropped" -> state.administer(Admin::disableTable).administer(Admin::deleteTable);
      case "truncated" ->
          state
              .administer(Admin::disableTable)
              .administer((admin, name) -> admin.truncateTable(name, false));
      default ->
          state.write(
              state.cells().stream()
                  .map(
                      cell ->
                          new Put(ByteText.parse(cell.row()))
                              .addColumn(
                                  new byte[] {'s'}, new byte[] {'x'}, Bytes.toBytes("not ours")))
                  .toList());
    }

    source.resume();

    assertThat(source.awaitFailure())
        .contains("The state table (reconcile.table)", "reset its offsets");
    assertThat(scenario.output().messages()).hasSize(2);
  }

  @Test
  @Tag("long")
  void commandLineListsAndRemovesWhatADeletedConnectorLeaves(@TempDir Path folder)
      throws Exception {
    CommandLine commandLine = new CommandLine(folder, "");
    Source source = config.deploy().awaitLatest(BOTH).awaitSweep();
    source.stop();
    String id = source.offsets().at("/0/offset/0.state").asText();
    source.delete();
    String file = commandLine.file(config);

    assertThat(commandLine.succeed("state", "list", file))
        .containsPattern("\n" + String.join(" +", source.name(), table.name(), id))
        .hasLineCount(2);
    assertThat(commandLine.run("state", "remove", file).err()).contains("--yes");
    assertThat(state.cells()).isNotEmpty();
    assertThat(commandLine.succeed("state", "remove", file, "--yes", "--json")).contains(id);
    assertThat(state.cells()).isEmpty();
  }

  @Test
  @Tag("long")
  void copiedStateLosesAndRepeatsNothingAndBringsNoOthersRows(@TempDir Path folder)
      throws Exception {
    CommandLine commandLine = new CommandLine(folder, "-XX:TieredStopAtLevel=1");
    Topic other = scenario.topic(scenario.name() + "-other");
    config
        .with("name", config.name() + "2")
        .with("topic.name.format", other.name())
        .deploy()
        .awaitLatest(other, BOTH);
    Source source = config.deploy().awaitLatest(BOTH).awaitSweep();
    Table own = scenario.table(scenario.name() + "_own");
    String[] copy = {"state", "copy", commandLine.file(config), "--to", own.name()};
    assertThat(commandLine.run(copy).err()).contains("The connector runs");
    source.stop();
    deleteUnseen("z");

    source.await().until(() -> commandLine.run(copy).code() == 0);
    config.with("reconcile.table", own.name()).deploy().resume();

    source.awaitLatest("{a: {v: '1'}, z: null}").awaitSweep();
    assertThat(scenario.output().messages()).map(Message::key).containsExactly("a", "z", "z");
    assertThat(own.cells()).noneMatch(cell -> cell.row().startsWith(config.name() + "2"));
    assertThat(commandLine.run(copy).err()).contains("already holds a state");
  }

  @Test
  void patternNeverMatchesTheStateTable() {
    Source source =
        config
            .without("tables")
            .with("tables.regex", scenario.name() + ".*")
            .with("tables.check.interval.ms", 200)
            .deploy();

    source.awaitLatest(BOTH).awaitSweep();

    assertThat(scenario.workerLog()).doesNotContain("are [" + table.name() + ", ");
    assertThat(config.with("tables", state.name()).errors()).containsOnlyKeys("reconcile.table");
  }

  /** The delete marker is too old for any window. */
  private void deleteUnseen(String row) {
    table.write(List.of(new Delete(Bytes.toBytes(row), 5)));
  }
}
