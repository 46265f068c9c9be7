package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.HeldScans;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.BulkLoad;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of change that no time window shows reaches the topic, and nothing else does. */
@EndToEnd
class SweepIT {
  private static final byte[] FAMILY = {'d'};
  private static final byte[] VALUE = {'v'};
  private static final String MAPPING = "kafka.key :key string, v d:v string";

  private Scenario scenario;
  private Table table;
  private Config<Source> config;

  @BeforeEach
  void createTable(Scenario given) {
    scenario = given;
    table =
        scenario
            .table()
            .create(List.of(Table.family("d", 3)), "m")
            .put("{a: {'d:v@1': 'first', 'd:v@2': 'second'}, z: {'d:v@1': 'last'}}");
    config = scenario.source().with("mapping.columns", MAPPING);
  }

  @Test
  void cellsDatedBackOrAheadADeletedVersionAndAPurgedDeleteArrive() {
    Source source =
        config.with("tasks.max", 2).deploy().awaitLatest("{a: {v: 'second'}, z: {v: 'last'}}");

    table
        .put(
            "{back: {'d:v@5': 'old'}, ahead: {'d:v@%d': 'micros'}}"
                .formatted(System.currentTimeMillis() * 1000))
        .write(
            List.of(
                new Delete(Bytes.toBytes("a")).addColumn(FAMILY, VALUE, 2),
                new Delete(Bytes.toBytes("z"), 5)))
        .administer(Admin::flush)
        .administer(Admin::majorCompact);

    source.awaitLatest("{a: {v: 'first'}, z: null, back: {v: 'old'}, ahead: {v: 'micros'}}");
    assertThat(settled(source))
        .map(message -> message.headers().get("hbase.origin"))
        .containsExactly("snapshot", "snapshot", "sweep", "sweep", "sweep", "sweep");
    assertThat(source.metric("sweep-repairs")).isEqualTo(4);
  }

  @Test
  void ordinaryChangesAreSentOnceByAPoll() {
    Source source =
        config
            .with("reconcile.interval.ms", 0)
            .with("reconcile.load.percent", 50)
            .deploy()
            .awaitLatest("{a: {v: 'second'}, z: {v: 'last'}}");

    table.put("{b: {'d:v': 'new'}}").delete("z");

    source.awaitLatest("{a: {v: 'second'}, b: {v: 'new'}, z: null}");
    assertThat(settled(source))
        .map(message -> message.headers().get("hbase.origin"))
        .containsExactly("snapshot", "snapshot", "poll", "poll");
  }

  @Test
  @Tag("long")
  void rowsBehindKeysThatRiseFasterThanASweepReadsArrive() {
    Source source =
        config.with("reconcile.interval.ms", 3000).with("reconcile.load.percent", 5).deploy();
    source.awaitMessages(2);
    table.put(
        "{s: {'d:v@5': 'back'}, t: {'d:v@%d': 'ahead'}}"
            .formatted(System.currentTimeMillis() * 1000));

    AtomicInteger next = new AtomicInteger(10_000_000);
    source
        .await()
        .until(
            () -> {
              table.write(
                  Stream.generate(() -> Bytes.toBytes("r" + next.getAndIncrement()))
                      .limit(1000)
                      .map(row -> new Put(row).addColumn(FAMILY, VALUE, VALUE))
                      .toList());
              return source.metric("sweep-repairs") == 2;
            });

    source
        .await()
        .untilAsserted(
            () ->
                assertThat(scenario.output().messages())
                    .filteredOn(message -> "sweep".equals(message.headers().get("hbase.origin")))
                    .map(Message::key)
                    .containsExactly("s", "t"));
  }

  @Test
  void expiredRowIsWithdrawn() {
    Source source = config.deploy();
    source.awaitMessages(2);

    table.write(
        List.of(new Put(Bytes.toBytes("brief")).addColumn(FAMILY, VALUE, VALUE).setTTL(5000)));

    source
        .awaitLatest("{a: {v: 'second'}, z: {v: 'last'}, brief: {v: 'v'}}")
        .awaitLatest("{a: {v: 'second'}, z: {v: 'last'}, brief: null}");
  }

  @Test
  void truncateWithdrawsEveryRowAndARestoredSnapshotBringsThemBack() {
    Source source = config.deploy();
    source.awaitMessages(2);
    table.administer((admin, name) -> admin.snapshot(scenario.name(), name));

    table
        .administer(Admin::disableTable)
        .administer((admin, name) -> admin.truncateTable(name, true))
        .put("{b: {'d:v': 'since'}}");
    source.awaitLatest("{a: null, z: null, b: {v: 'since'}}");

    table
        .administer(Admin::disableTable)
        .administer((admin, name) -> admin.restoreSnapshot(scenario.name(), false))
        .administer(Admin::enableTable);
    source.awaitLatest("{a: {v: 'second'}, z: {v: 'last'}, b: null}");
  }

  @Test
  void bulkLoadedRowsArrive() {
    Source source = config.deploy();
    source.awaitMessages(2);
    Table staged =
        scenario
            .table(scenario.name() + "_staged")
            .create("d")
            .put("{a: {'d:v@3': 'loaded'}, b: {'d:v@3': 'too'}}")
            .administer(Admin::flush);

    BulkLoad.copy(scenario.hbase(), staged.name(), "d", table.name());

    source.awaitLatest("{a: {v: 'loaded'}, b: {v: 'too'}, z: {v: 'last'}}");
  }

  @Test
  void changedMappingFilterAndRangeSendOnlyWhatTheyChange() {
    table.put("{b: {'d:v@1': 'both', 'd:w@1': 'more'}}");
    Config<Source> narrow = config.with("row.stop", "m");
    Source source = narrow.deploy();
    source.awaitMessages(2);

    Config<Source> wider = narrow.with("mapping.columns", MAPPING + ", w d:w string");
    wider.deploy().awaitMessages(3);
    wider.without("row.stop").deploy().awaitMessages(4);
    wider.with("filter.conditions", "v = both").deploy().awaitMessages(5);

    assertThat(settled(source)).map(Message::key).containsExactly("a", "b", "b", "z", "a");
    source.awaitLatest("{a: null, b: {v: 'both', w: 'more'}, z: {v: 'last', w: null}}");
  }

  @Test
  void columnThatASinkAddsSendsNoRowAgain() {
    Table written = scenario.table(scenario.name() + "_written");
    scenario.topic().send("u1", "{id: 'u1', n: 1}");
    var sink =
        scenario
            .sink()
            .with("table.name.format", written.name())
            .with("mapping.columns", "id :key")
            .deploy()
            .awaitCommitted();
    Source source = scenario.source().with("tables", written.name()).deploy();
    source.awaitMessages(1);
    int before = settled(source).size();

    scenario.topic().send("u2", "{id: 'u2', n: 'widened', added: true}");
    sink.awaitCommitted();

    source.awaitMessages(before + 1);
    assertThat(settled(source).stream().skip(before)).map(Message::key).containsExactly("u2");
  }

  @Test
  void subTableIsSweptCellByCellThroughAWideRow() {
    Put wide = new Put(Bytes.toBytes("w\0"), 1);
    IntStream.range(0, 30_000)
        .forEach(cell -> wide.addColumn(FAMILY, Bytes.toBytes("q%05d".formatted(cell)), VALUE));
    table.write(List.of(wide));
    Source source =
        config
            .with("mapping.columns", "r :key string, q :qualifier string, v :value string")
            .withJsonKeys(false)
            .with("reconcile.load.percent", 100)
            .deploy();
    source.awaitMessages(30_002);

    table
        .put("{'w\\x00': {'d:q25000@2': 'dated back'}}")
        .write(
            List.of(
                new Delete(Bytes.toBytes("w\0")).addColumns(FAMILY, Bytes.toBytes("q12345"), 5),
                new Delete(Bytes.toBytes("z"), 5)));

    source.awaitMessages(30_005);
    assertThat(settled(source).stream().skip(30_002))
        .map(
            message ->
                message.valueAsJson().path("v").asText("none")
                    + " "
                    + message.key().replaceAll(".*:", ""))
        .containsExactlyInAnyOrder("none \"q12345\"}", "dated back \"q25000\"}", "none \"v\"}");
  }

  @Test
  void familyThatIsDroppedUnderAScanLeavesItsRowsWithoutFailingTheTask(@TempDir Path folder)
      throws IOException {
    table
        .administer((admin, name) -> admin.addColumnFamily(name, Table.family("e", 1)))
        .put("{b: {'e:w@1': 'dropped'}}");
    HeldScans scans = HeldScans.of(table, folder);
    Source source = config.with("mapping.columns", MAPPING + ", w e:w string").deploy();
    source.awaitMessages(3);
    scans.hold(source);

    table.administer((admin, name) -> admin.deleteColumnFamily(name, Bytes.toBytes("e")));
    scans.release();

    Message last = source.awaitMessages(4).get(3);
    assertThat(last.key()).isEqualTo("b");
    assertThat(last.value()).isNull();
  }

  @Test
  void subTableThatMovesToAnotherFamilyKeepsItsKeysAndLosesThoseOfADroppedOne() {
    table
        .administer((admin, name) -> admin.addColumnFamily(name, Table.family("c", 1)))
        .put("{a: {'c:v@1': 'moved'}}");
    Config<Source> cells =
        config
            .with("mapping.columns", "r :key string, q :qualifier string, v :value string")
            .withJsonKeys(false);
    Source source = cells.deploy();
    source.awaitMessages(2);
    source.stop();
    table.administer((admin, name) -> admin.deleteColumnFamily(name, FAMILY));

    cells.with("column.family", "c").deploy().resume();

    source.awaitMessages(4);
    assertThat(settled(source).stream().skip(2))
        .map(message -> message.valueAsJson().path("v").asText("none"))
        .containsExactly("moved", "none");
  }

  @Test
  void skippedRowIsCountedOnceAndSentWhenTheLimitIsRaised() {
    table.put("{big: {'d:v@1': '%s'}}".formatted("x".repeat(200)));
    Config<Source> skipping = config.with("on.oversized.record", "skip");
    Source source = skipping.with("record.max.bytes", 100).deploy();
    source.awaitMessages(2);
    assertThat(settled(source)).hasSize(2);
    assertThat(source.metric("decode-errors")).isEqualTo(1);

    assertThat(skipping.deploy().awaitMessages(3)).last().extracting(Message::key).isEqualTo("big");
  }

  @Test
  void snapshotKeepsToItsRateAndCountsItsRows() {
    table.write(SourceLoad.rows(10_000, 0));
    Source source =
        scenario
            .source()
            .with("mapping.default.type", "string")
            .with("snapshot.rows.per.second", 20)
            .deploy();

    source.awaitMessages(20);

    assertThat(source.metric("snapshot-rows")).isBetween(20L, 5000L);
    assertThat(source.metric("snapshot-regions-remaining")).isEqualTo(2);
  }

  /** The topic, once a whole sweep has begun and ended from now on. */
  private List<Message> settled(Source source) {
    source.awaitSweep();
    return scenario.output().messages();
  }
}
