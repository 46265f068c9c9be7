package io.hbaseconnect.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Test;

/** Where the sink writes, and when. */
@EndToEnd
class SinkTablesIT {
  @Test
  void missingTableIsCreatedWithFourRegions(Scenario scenario) {
    scenario.topic().send("k", "{a: 'x'}");

    scenario.sink().deploy().awaitCommitted();

    scenario.table().assertRows("{k: {'d:a': 'x'}}");
    assertThat(scenario.table().regionCount()).isEqualTo(4);
  }

  @Test
  void missingNamespaceIsCreated(Scenario scenario) {
    scenario.topic().send("k", "{a: 'x'}");

    scenario.sink().with("table.name.format", "${topic}_space:copy").deploy().awaitCommitted();

    scenario.table(scenario.name() + "_space:copy").assertRows("{k: {'d:a': 'x'}}");
  }

  @Test
  void missingFamilyIsAdded(Scenario scenario) {
    Table table = scenario.table().create("old").put("{k: {'old:a': 'kept'}}");
    scenario.topic().send("k", "{a: 'x'}");

    scenario.sink().with("column.family", "new").deploy().awaitCommitted();

    table.assertRows("{k: {'old:a': 'kept', 'new:a': 'x'}}");
  }

  @Test
  void eachTopicGoesToItsOwnTable(Scenario scenario) {
    String first = scenario.topic().send("k", "{a: '1'}").name();
    String second = scenario.topic(first + "_more").send("k", "{a: '2'}").name();

    scenario.sink().with("topics", first + "," + second).deploy().awaitCommitted();

    scenario.table(first).assertRows("{k: {'d:a': '1'}}");
    scenario.table(second).assertRows("{k: {'d:a': '2'}}");
  }

  @Test
  void overridesAndAttributesShapeEachTopicsTable(Scenario scenario) {
    String first = scenario.topic().send("k", "{a: '1'}").send("k", "{a: '2'}").name();
    String second =
        scenario.topic(first + ".log").send("k", "{a: '1'}").send("k", "{a: '2'}").name();

    scenario
        .sink()
        .with("topics", first + "," + second)
        .with("auto.create.family.versions", 3)
        .with("durability", "SYNC_WAL")
        .with("topic.override." + second + ".write.mode", "append")
        .with("topic.override." + second + ".auto.create.split.keys", "m, \\x01,")
        .deploy()
        .awaitCommitted();

    assertThat(scenario.table(first).cells())
        .filteredOn(cell -> cell.column().equals("d:a"))
        .extracting(cell -> cell.text())
        .containsExactly("2", "1");
    assertThat(scenario.table(second).rows().get("k")).containsEntry("d:a", "12");
    assertThat(scenario.table(second).regionCount()).isEqualTo(3);
    assertThat(
            scenario
                .table(second)
                .descriptor()
                .getColumnFamily("_guard".getBytes(UTF_8))
                .getTimeToLive())
        .isEqualTo(30 * 86_400);
  }

  @Test
  void dataCannotNameAMissingTableOrASeventeenthFamily(Scenario scenario) {
    scenario.table().create(IntStream.range(0, 16).mapToObj(i -> "f" + i).toArray(String[]::new));
    String here = "{t: '" + scenario.name() + "', v: 1, f: ";
    scenario
        .topic()
        .send("good", here + "'f3'}")
        .send("family", here + "'new'}")
        .send("table", "{t: 'no_such_table', f: 'f3'}")
        .send("name", "{t: 'no such', f: 'f3'}");

    Sink sink =
        scenario
            .sink()
            .with("table.name.expression", "t")
            .with("column.family.expression", "f")
            .with("mapping.fields", "v")
            .with("auto.create.tables", false)
            .withDeadLetters()
            .deploy();

    assertThat(sink.deadLetters())
        .extracting(Message::key)
        .containsExactly("family", "table", "name");
    scenario.table().assertRows("{good: {'f3:v': '1'}}");
  }

  @Test
  void whatMayNotBeCreatedIsRefusedWithItsCommand(Scenario scenario) {
    assertThat(scenario.sink().with("auto.create.tables", false).errors().get("auto.create.tables"))
        .contains("create '" + scenario.name());
    scenario.table().create("d");
    assertThat(
            scenario
                .sink()
                .with("auto.create.column.families", false)
                .with("write.mode", "append")
                .errors()
                .get("auto.create.column.families"))
        .contains("alter '" + scenario.name(), "_guard");
  }

  @Test
  void recreatedTableForgetsWhatWasLearned(Scenario scenario) {
    scenario.topic().send("k", "{a: 1}");
    scenario.sink().with("mapping.columns", "a d:a byte").deploy().awaitCommitted().delete();
    Config<Sink> asText =
        scenario
            .sink()
            .with("name", scenario.name() + "-text")
            .with("mapping.columns", "a d:a string");
    assertThat(asText.errors()).containsOnlyKeys("mapping.columns");

    scenario.table().administer(Admin::disableTable).administer(Admin::deleteTable);

    asText.deploy().awaitCommitted();
    scenario.table().assertRows("{k: {'d:a': '1'}}");
  }

  @Test
  void siteFileCanNameTheCluster(Scenario scenario) {
    scenario.topic().send("k", "{a: 'x'}");

    scenario
        .sink()
        .at(Map.of())
        .with("hbase.config.files", scenario.hbase().siteFile())
        .deploy()
        .awaitCommitted();

    scenario.table().assertRows("{k: {'d:a': 'x'}}");
  }

  @Test
  void autoflushDoesNotLinger(Scenario scenario) {
    scenario.topic().send("k", "{a: 'x'}");

    scenario.sink().with("autoflush", true).with("linger.ms", 3_600_000).deploy().awaitCommitted();

    scenario.table().assertRows("{k: {'d:a': 'x'}}");
  }

  @Test
  @Alone
  void offsetIsNotCommittedBeforeHBaseHasTheRecord(Scenario scenario) {
    scenario.topic().send("before", "{a: '1'}");
    Sink sink = scenario.sink().deploy().awaitCommitted();

    scenario.hbase().kill();
    scenario.topic().send("during", "{a: '2'}");
    sink.await()
        .during(Duration.ofSeconds(3))
        .until(() -> sink.committed(scenario.topic()).equals(Map.of(0, 1L)));
    scenario.hbase().start();
    sink.awaitCommitted();

    scenario.table().assertRows("{before: {'d:a': '1'}, during: {'d:a': '2'}}");
  }
}
