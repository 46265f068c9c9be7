package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.Table.family;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

@EndToEnd
class SourceIT {
  @Test
  void firstPassSharesRegionsAmongTasksAndGivesEachRowOnce(Scenario scenario) {
    scenario
        .table()
        .create(List.of(family("d", 1)), "g", "n", "t")
        .put("{a: {'d:v@1': '1'}, g: {'d:v@1': '2'}, o: {'d:v@1': '3'}, z: {'d:v@1': '4'}}");

    Source source = source(scenario).with("tasks.max", 3).deploy();

    source.awaitLatest(
        "{a: {id: 'a', v: '1'}, g: {id: 'g', v: '2'}, o: {id: 'o', v: '3'}, z: {id: 'z', v: '4'}}");
    source.await().untilAsserted(() -> assertThat(source.awaitRunning().tasks()).hasSize(3));
    assertThat(scenario.output().messages()).hasSize(4);
  }

  /**
   * The memstore is so large that its scans list their milliseconds in a filter. No sweep helps.
   */
  @Test
  void changesAmongManyUnflushedRowsArriveLongBeforeTheWatermark(Scenario scenario) {
    Table table =
        scenario
            .table()
            .create("d")
            .put("{gone: {'d:v@1': 'x'}, part: {'d:v@1': 'x', 'd:w@1': 'y'}}");
    table.write(
        IntStream.range(0, 3000)
            .mapToObj(
                i ->
                    new Put(Bytes.toBytes("r" + i))
                        .addColumn(Bytes.toBytes("d"), Bytes.toBytes("other"), 1, new byte[2000]))
            .toList());
    Source source =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string, w d:w string")
            .with("scan.delay.ms", 20_000)
            .with("reconcile.interval.ms", 86_400_000)
            .deploy();
    source.awaitMessages(2);
    long written = System.currentTimeMillis();

    table.put("{fresh: {'d:v': 'z'}}").delete("gone").delete("part", "d:w");

    source.awaitLatest("{fresh: {v: 'z', w: null}, gone: null, part: {v: 'x', w: null}}");
    assertThat(source.metric("lag-ms"))
        .as("the watermark's age")
        .isGreaterThan(System.currentTimeMillis() - written);
    assertThat(scenario.output().messages()).hasSize(5);
  }

  @Test
  void laterPassesGiveOnlyChangedRowsAsTheyStand(Scenario scenario) {
    Table table =
        scenario
            .table()
            .create("d")
            .put(
                "{same: {'d:v@1': 'x'}, changed: {'d:v@1': 'x', 'd:n@1': '\\x00\\x00\\x00\\x07'}}");
    Source source =
        scenario
            .source()
            .with("mapping.columns", "id :key string, v d:v string, n d:n int")
            .deploy();
    source.awaitMessages(2);

    table.put("{changed: {'d:v': 'y'}, added: {'d:v': 'z'}}");

    source.awaitLatest(
        """
        {same: {id: 'same', v: 'x', n: null},
         changed: {id: 'changed', v: 'y', n: 7},
         added: {id: 'added', v: 'z', n: null}}
        """);
    assertThat(scenario.output().messages()).extracting(Message::key).containsOnlyOnce("same");
  }

  @Test
  void rowIsATombstoneOnceItHasNoMappedCell(Scenario scenario) {
    Table table =
        scenario
            .table()
            .create("d")
            .put(
                "{row: {'d:v': 'x'}, cell: {'d:v': 'x', 'd:unmapped': 'x'}, kept: {'d:v': 'x',"
                    + " 'd:unmapped': 'x'}}");
    Source source = source(scenario).deploy();
    source.awaitMessages(3);

    table.delete("kept", "d:unmapped").delete("row").delete("cell", "d:v");

    source.awaitLatest("{row: null, cell: null, kept: {id: 'kept', v: 'x'}}");
  }

  @Test
  void resumedSourceGoesOnWhereItStopped(Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': '1'}, b: {'d:v@1': '2'}}");
    Source source = source(scenario).deploy();
    source.awaitMessages(2);

    source.stop();
    table.delete("b").put("{c: {'d:v': '3'}}");
    source.resume();

    source.awaitLatest("{a: {id: 'a', v: '1'}, b: null, c: {id: 'c', v: '3'}}");
    assertThat(scenario.output().messages()).extracting(Message::key).containsOnlyOnce("a");
  }

  @Test
  void resetOffsetsReadTheTableAgain(Scenario scenario) {
    scenario.table().create("d").put("{a: {'d:v@1': '1'}}");
    Source source = source(scenario).deploy();
    source.awaitMessages(1);

    source.replay();

    assertThat(source.awaitMessages(2)).extracting(Message::key).containsExactly("a", "a");
  }

  @Test
  void headersNameTheTableAndTheNewestCellsTime(Scenario scenario) {
    scenario.table().create("d").put("{a: {'d:v@1234': '1'}}");

    List<Message> messages = source(scenario).deploy().awaitMessages(1);

    assertThat(messages.get(0).headers())
        .containsEntry("hbase.table", scenario.name())
        .containsEntry("hbase.timestamp", "1234");
  }

  @Test
  void catalogGivesBackTheTypesThatTheSinkSaw(Scenario scenario) {
    scenario
        .topic()
        .send("a", "{id: 'a', whole: 1, wide: 2, mixed: 3, flag: false, nested: {x: 1}}")
        .send("b", "{id: 'b', wide: 2.5, mixed: 'three'}");
    scenario.sink().with("mapping.columns", "id :key").deploy().awaitCommitted();

    scenario
        .source()
        .deploy()
        .awaitLatest(
            """
            {a: {id: 'a', whole: 1, wide: 2.0, mixed: '3', flag: false, nested: '{"x":1}'},
             b: {id: 'b', whole: null, wide: 2.5, mixed: 'three', flag: null, nested: null}}
            """);
  }

  private static Config<Source> source(Scenario scenario) {
    return scenario.source().with("mapping.columns", "id :key string, v d:v string");
  }
}
