package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.Table.family;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped configs that copy a table, changed only in addresses, names and waits. */
@EndToEnd
class SourceCopyIT {
  private static final Project PROJECT = Project.current();
  private static final List<byte[]> FAMILIES = List.of(Bytes.toBytes("d"), Bytes.toBytes("e"));
  private static final List<byte[]> QUALIFIERS =
      List.of(Bytes.toBytes("a"), Bytes.toBytes("_0"), new byte[0], new byte[] {0, -1});

  @ParameterizedTest
  @ValueSource(strings = {"hbase-copy-source", "hbase-copy-sink"})
  void bothFormsOfAFileHoldTheSameSettings(String name) {
    assertThat(json(name))
        .isEqualTo(ConfigFiles.readProperties(PROJECT.config(name + ".properties")));
  }

  @Test
  void copyEqualsTheOriginalCellByCell(Scenario scenario) {
    List<ColumnFamilyDescriptor> families = List.of(family("d", 100), family("e", 100));
    Table original = scenario.table().create(families, "\\x80");
    Table copy = scenario.table(scenario.name() + "_copy").create(families);
    Random random = new Random(1);
    change(original, random);

    source(scenario, original);
    Sink sink = sink(scenario, original, copy);

    for (int round = 0; round < 3; round++) {
      List<String> expected = cells(original);
      assertThat(expected).hasSizeGreaterThan(50);
      sink.await().untilAsserted(() -> assertThat(cells(copy)).isEqualTo(expected));
      change(original, random);
    }
  }

  @Test
  @Tag("long")
  void copiesInBothDirectionsBecomeEqualAndFallQuiet(Scenario scenario) {
    List<ColumnFamilyDescriptor> families = List.of(family("d", 100), family("e", 100));
    Table east = scenario.table().create(families);
    Table west = scenario.table(scenario.name() + "_west").create(families);
    List<Source> sources = List.of(source(scenario, east), source(scenario, west));
    List<Sink> sinks = List.of(sink(scenario, east, west), sink(scenario, west, east));
    Random random = new Random(2);

    for (Table table : List.of(east, west, east, west)) {
      change(table, random);
    }

    sinks.get(0).await().untilAsserted(() -> assertThat(cells(west)).isEqualTo(cells(east)));
    sinks
        .get(1)
        .await()
        .until(
            () -> {
              int before = sent(scenario, east) + sent(scenario, west);
              sinks.forEach(Sink::awaitTransactionsCommitted);
              sources.forEach(Source::awaitSweep);
              return sent(scenario, east) + sent(scenario, west) == before;
            });
    assertThat(cells(west)).isEqualTo(cells(east)).hasSizeGreaterThan(50);
  }

  private static Source source(Scenario scenario, Table table) {
    scenario.createTopic("copy." + table.name(), 3);
    return scenario
        .source(json("hbase-copy-source"))
        .with("name", table.name() + "-source")
        .with("tables", table.name())
        .with("scan.delay.ms", 1000)
        .with("poll.interval.ms", 200)
        .with("reconcile.interval.ms", 500)
        .deploy();
  }

  private static Sink sink(Scenario scenario, Table original, Table copy) {
    return scenario
        .sink(json("hbase-copy-sink"))
        .with("name", copy.name() + "-sink")
        .with("topics", "copy." + original.name())
        .with("table.name.format", copy.name())
        .deploy();
  }

  private static int sent(Scenario scenario, Table table) {
    return scenario.topic("copy." + table.name()).messages().size();
  }

  private static void change(Table table, Random random) {
    for (int change = 0; change < 200; change++) {
      byte[] row = {(byte) (random.nextInt(16) * 17), '|'};
      byte[] family = FAMILIES.get(random.nextInt(FAMILIES.size()));
      byte[] qualifier = QUALIFIERS.get(random.nextInt(QUALIFIERS.size()));
      byte[] value = new byte[random.nextInt(4)];
      random.nextBytes(value);
      table.write(
          List.of(
              switch (random.nextInt(20)) {
                case 0 -> new Delete(row);
                case 1 -> new Delete(row).addFamily(family);
                case 2, 3, 4 -> new Delete(row).addColumns(family, qualifier);
                default -> new Put(row).addColumn(family, qualifier, value);
              }));
    }
  }

  private static List<String> cells(Table table) {
    return table.cells().stream()
        .map(cell -> cell.row() + " " + cell.column() + "@" + cell.timestamp() + "=" + cell.text())
        .toList();
  }

  private static Map<String, String> json(String name) {
    return ConfigFiles.readJson(PROJECT.config(name + ".json"));
  }
}
