package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.Table.family;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.client.ConnectClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
class SourceReadingIT {
  private static final List<Long> NUMBERS =
      List.of(Long.MIN_VALUE, -300L, -5L, -1L, 0L, 4L, 300L, Long.MAX_VALUE);

  @Test
  void manyRowsArriveWhenTransactionsEndByTimeOrATransformDropsSome(Scenario scenario) {
    assertManyRowsArriveBesideDroppedOnes(scenario);
  }

  @Test
  @Tag("long")
  void manyRowsArriveWithoutExactlyOnceWhenATransformDropsSome(Scenario scenario) {
    scenario.worker().configureExactlyOnce(false);
    scenario.worker().crash();

    assertManyRowsArriveBesideDroppedOnes(scenario);
  }

  /** The worker answers for these records late, or without having sent them. */
  private static void assertManyRowsArriveBesideDroppedOnes(Scenario scenario) {
    List<Put> rows =
        LongStream.range(0, 20_000).mapToObj(n -> put("row " + n, Bytes.toBytes(n))).toList();
    scenario.table().create("d").write(rows);
    Table dropped = scenario.table(scenario.name() + "_dropped").create("d").write(rows);

    for (String boundary : List.of("interval", "poll")) {
      Topic topic = scenario.createTopic(scenario.name() + "_" + boundary, 1);
      Source source =
          scenario
              .source()
              .with("name", topic.name())
              .with("tables", dropped.name() + "," + scenario.name())
              .with("topic.name.format", topic.name())
              .with("table.override." + dropped.name() + ".topic.name.format", "dropped")
              .with("mode", "once")
              .with("mapping.columns", "kafka.key :key string, n d:n long")
              .with("transaction.boundary", boundary)
              .with("transforms", "drop")
              .with("transforms.drop.type", "org.apache.kafka.connect.transforms.Filter")
              .with("transforms.drop.predicate", "other")
              .with("predicates", "other")
              .with(
                  "predicates.other.type",
                  "org.apache.kafka.connect.transforms.predicates.TopicNameMatches")
              .with("predicates.other.pattern", "dropped")
              .deploy();

      assertThat(source.awaitMessages(topic, rows.size()))
          .map(Message::key)
          .hasSameSizeAs(rows)
          .doesNotHaveDuplicates();
    }
  }

  /** Batches of about 300 rows end inside a row, and each region has another reason to narrow. */
  @Test
  void firstPassGivesWholeRowsWhereverABatchEndsOrOtherColumnsBegin(Scenario scenario) {
    List<Put> rows = new ArrayList<>();
    ObjectNode expected = JsonNodeFactory.instance.objectNode();
    for (String region : List.of("mapped", "other", "wide")) {
      for (int n = 1000; n < 3000; n++) {
        Put row = new Put(Bytes.toBytes(region + n), 1);
        if (region.equals("other") && n >= 2000) {
          row.addColumn(SourceLoad.FAMILY, Bytes.toBytes("unmapped"), new byte[1]);
        }
        for (String column :
            row.isEmpty() || n % 2 == 1 ? List.of("a", "b", "c") : List.<String>of()) {
          String value = (column + n).repeat(region.equals("wide") && n == 2000 ? 30_000 : 1);
          row.addColumn(SourceLoad.FAMILY, Bytes.toBytes(column), Bytes.toBytes(value));
          expected.withObjectProperty(region + n).put(column, value);
        }
        rows.add(row);
      }
    }
    scenario.table().create(List.of(Table.family("d", 1)), "o", "w").write(rows);

    scenario
        .source()
        .with("mapping.columns", "kafka.key :key string, a d:a string, b d:b string, c d:c string")
        .with("hbase.client.scanner.max.result.size", 100_000)
        .deploy()
        .awaitMessages(expected.size());

    assertThat(scenario.output().messages()).map(Message::key).hasSize(expected.size()).isSorted();
    assertThat((Object) scenario.output().latest()).isEqualTo(expected);
  }

  @Test
  void firstPassFetchesFewRowsThatHaveNoMappedCell(Scenario scenario) {
    List<Put> rows =
        LongStream.range(0, 20_000).mapToObj(n -> put("row " + n, Bytes.toBytes(n))).toList();
    Table table = scenario.table().create("d").write(rows).put("{z: {'d:v@1': 'last'}}");

    scenario
        .source()
        .with("mode", "once")
        .with("mapping.columns", "kafka.key :key string, v d:v string")
        .with("hbase.client.scanner.max.result.size", 10_000)
        .deploy()
        .awaitLatest("{z: {v: 'last'}}");

    assertThat(table.rowsServed()).isBetween(1L, 1000L);
  }

  /** One connector reads several copies of a table, each through a filter of its own. */
  @Test
  void filtersInTheRegionServerKeepEveryMatchingRow(Scenario scenario) {
    Map<String, LongPredicate> filters =
        Map.of(
            "n >= -5, n < 4", n -> n >= -5 && n < 4,
            "n > 0, n != 300", n -> n > 0 && n != 300,
            "n <= -5", n -> n <= -5,
            "n < -5, n = 0, n >= 300", n -> n < -5 || n == 0 || n >= 300);
    List<Put> rows = new ArrayList<>();
    for (long n : NUMBERS) {
      rows.add(put("long " + n, Bytes.toBytes(n)));
      if (n == (int) n) {
        rows.add(put("int " + n, Bytes.toBytes((int) n)));
      }
    }
    Config<Source> config =
        scenario
            .source()
            .without("tables", "topic.name.format")
            .with("tables.regex", scenario.name() + "_\\d")
            .with("mode", "once")
            .with("mapping.columns", "kafka.key :key string, n d:n long");
    Map<Topic, List<String>> expected = new HashMap<>();
    for (Map.Entry<String, LongPredicate> filter : filters.entrySet()) {
      String table = scenario.name() + "_" + expected.size();
      scenario.table(table).create("d").write(rows);
      config =
          config
              .with("table.override." + table + ".filter.conditions", filter.getKey())
              .with(
                  "table.override." + table + ".filter.match",
                  filter.getKey().contains("n = 0") ? "any" : "all");
      expected.put(
          scenario.topic(table),
          rows.stream()
              .map(row -> Bytes.toString(row.getRow()))
              .filter(
                  key ->
                      filter.getValue().test(Long.parseLong(key.substring(key.indexOf(' ') + 1))))
              .sorted()
              .toList());
    }

    Source source = config.deploy();

    expected.forEach(
        (topic, keys) ->
            assertThat(source.awaitMessages(topic, keys.size()))
                .extracting(Message::key)
                .isEqualTo(keys));
  }

  @Test
  void subTableGivesDeletesBeforeCellsAndVersionsOldestFirst(Scenario scenario) {
    Table table =
        scenario
            .table()
            .create(List.of(family("d", 3), family("e", 3)))
            .put("{r: {'d:a@1': 'a1', 'd:b@1': 'b1', 'e:c@1': 'c1'}}");
    Source source =
        scenario
            .source()
            .with("versions", "all")
            .with("mapping.columns", "r :key string, f :family, q :qualifier, v :value string")
            .withJsonKeys(false)
            .deploy();
    source.awaitMessages(3);
    source.stop();

    table
        .delete("r", "d:b")
        .write(List.of(new Delete(Bytes.toBytes("r")).addFamily(Bytes.toBytes("e"))));
    table.put("{r: {'d:a': 'a2'}}").put("{r: {'d:a': 'a3', 'e:c': 'c2'}}");
    long written = System.currentTimeMillis();
    // The servers report their clocks every three seconds, and all the changes are to be in one
    // window.
    source.await().until(() -> System.currentTimeMillis() > written + 5000);
    source.resume();

    assertThat(source.awaitMessages(8))
        .extracting(
            message ->
                message.value() == null ? message.key() : message.valueAsJson().get("v").asText())
        .containsExactly(
            "a1",
            "b1",
            "c1",
            "{\"r\":\"r\",\"f\":\"d\",\"q\":\"b\"}",
            "{\"r\":\"r\",\"f\":\"e\",\"q\":null}",
            "a2",
            "a3",
            "c2");
  }

  @Test
  void timeRangeHoldsItsStartButNotItsEnd(Scenario scenario) {
    scenario
        .table()
        .create("d")
        .put("{a: {'d:v@9': '1'}, b: {'d:v@10': '2'}, c: {'d:v@20': '3'}, d: {'d:v@19': '4'}}");

    text(scenario)
        .with("time.range.start", 10)
        .with("time.range.end", 20)
        .deploy()
        .awaitLatest("{b: {v: '2'}, d: {v: '4'}}");
  }

  @Test
  @Alone
  void newTableIsPickedUpAndADisabledOneWaitedFor(Scenario scenario) {
    Source source =
        text(scenario)
            .without("tables")
            .with("tables.regex", scenario.name())
            .with("tables.check.interval.ms", 200)
            .deploy();
    source.await().until(() -> scenario.workerLog().contains("No table matches tables.regex yet."));
    Table table = scenario.table().create("d").put("{a: {'d:v': '1'}}");
    source.awaitLatest("{a: {v: '1'}}");

    table.administer(Admin::disableTable);
    source.await().until(() -> source.metric("retrying-ms") > 0);
    table.administer(Admin::enableTable).put("{b: {'d:v': '2'}}");

    source.awaitLatest("{a: {v: '1'}, b: {v: '2'}}");
    assertThat(source.metric("rows")).isGreaterThanOrEqualTo(2);
    assertThat(scenario.workerLog()).doesNotContain("Failed to locate region in 'connect_catalog'");
    assertThat(source.metric("snapshot-regions-remaining")).isZero();
  }

  @Test
  void unmappedColumnIsNamedOnceByASnapshotOrAPoll(Scenario scenario) {
    Table old = scenario.table().create("d").put("{a: {'d:v@1': '1', 'd:old@1': 'x'}}");
    Table live = scenario.table(scenario.name() + "_live").create("d").put("{b: {'d:v@1': '2'}}");
    Source source =
        text(scenario)
            .with("tables", old.name() + "," + live.name())
            .with("reconcile", false)
            .deploy()
            .awaitLatest("{a: {v: '1'}, b: {v: '2'}}");
    assertThat(scenario.workerLog()).contains(old.name() + " has the column d:old,");

    old.put("{a: {'d:v': '3', 'd:new': 'x'}}");
    live.put("{b: {'d:v': '4', 'd:new': 'x'}}");

    source.awaitLatest("{a: {v: '3'}, b: {v: '4'}}");
    assertThat(scenario.workerLog())
        .containsOnlyOnce(old.name() + " has the column")
        .containsOnlyOnce(live.name() + " has the column d:new,");
  }

  @Test
  @Alone
  void connectorThatFailsClosesItsConnection(Scenario scenario) {
    String closed = "Connection has been closed by";
    Source source =
        text(scenario)
            .without("tables", "topic.name.format")
            .with("tables.regex", scenario.name() + ".x")
            .with("tables.check.interval.ms", 200)
            .deploy();
    source.await().until(() -> scenario.workerLog().contains("No table matches tables.regex yet."));
    source.stop();
    scenario.table(scenario.name() + ".x").create("d");
    scenario.table(scenario.name() + "_x").create("d");
    int before = scenario.workerLog().length();

    source.resume();

    assertThat(source.awaitFailure()).contains("would collide");
    assertThat(scenario.workerLog().substring(before)).contains(closed);
  }

  /** A task reads four tables at a time. */
  @Test
  @Tag("long")
  void longPassesGiveAFifthTableItsTurn(Scenario scenario) {
    List<String> large =
        Stream.of("_a", "_b", "_c", "_d").map(suffix -> scenario.name() + suffix).toList();
    large.forEach(
        name -> SourceLoad.create(scenario.table(name)).write(SourceLoad.rows(24_000, 0)));
    scenario.table(scenario.name() + "_e").create("d").put("{small: {'d:a@1': '1'}}");

    List<String> tables =
        SourceLoad.source(scenario, 1)
            .without("tables")
            .with("tables.regex", scenario.name() + "_.")
            .with("mode", "once")
            .deploy()
            .awaitMessages(4 * 24_000 + 1)
            .stream()
            .map(message -> message.headers().get("hbase.table"))
            .toList();

    assertThat(tables.size()).isEqualTo(4 * 24_000 + 1);
    assertThat(large)
        .map(tables::lastIndexOf)
        .allMatch(last -> last > tables.indexOf(scenario.name() + "_e"));
  }

  @Test
  void tableThatIsFoundLaterIsHeldAgainstTheCatalog(Scenario scenario) {
    Source source =
        scenario
            .source()
            .without("tables")
            .with("tables.regex", scenario.name())
            .with("tables.check.interval.ms", 200)
            .with("mapping.columns", "kafka.key :key string, n d:n long")
            .deploy();

    scenario.topic().send("a", "{n: 12345678}");
    scenario.sink().deploy().awaitCommitted();

    assertThat(source.awaitFailure()).contains("would misread d:n");
    assertThat(scenario.output().messages()).isEmpty();
  }

  @Test
  void lookbackFindsACellWithAnOldTimestamp(Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': '1'}}");
    Topic beats = scenario.topic(scenario.name() + "-beats");
    Source source =
        text(scenario)
            .with("scan.lookback.ms", 6000)
            .with("heartbeat.topic", beats.name())
            .with("heartbeat.interval.ms", 0)
            .deploy();

    long done = source.awaitMessages(beats, 1).get(0).valueAsJson().get("done").asLong();
    table.put("{late: {'d:v@" + (done - 1) + "': '2'}}");

    source.awaitLatest("{a: {v: '1'}, late: {v: '2'}}");
  }

  @Test
  void alteredOffsetDecidesWhereReadingGoesOn(Scenario scenario) {
    scenario.table().create("d").put("{old: {'d:v@10': '1'}, young: {'d:v@30': '2'}}");
    Source source = text(scenario).deploy();
    source.awaitMessages(2);
    source.stop();
    String change =
        "[{partition: {slot: '"
            + scenario.name()
            + "/0'}, offset: {version: %d, '0.from': '', '0.done': 20}}]";
    ConnectClient rest = scenario.worker().rest();

    assertThatThrownBy(() -> rest.alterOffsets(source.name(), Json.parse(change.formatted(4))))
        .hasMessageContaining("has version 4");
    rest.alterOffsets(source.name(), Json.parse(change.formatted(1)));
    source.resume();

    assertThat(source.awaitMessages(3))
        .extracting(Message::key)
        .containsExactly("old", "young", "young");
  }

  private static Config<Source> text(Scenario scenario) {
    return scenario.source().with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  private static Put put(String key, byte[] value) {
    return new Put(Bytes.toBytes(key)).addColumn(Bytes.toBytes("d"), Bytes.toBytes("n"), value);
  }
}
