package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rows and cells that are too much for a pattern, for Kafka or for the heap. */
@EndToEnd
class SourceLargeRowsIT {
  @Test
  void patternOnALongCellIsDecidedOrNamesItsRow(Scenario scenario) {
    scenario
        .table()
        .create("d")
        .write(List.of(put("long-key", "v", 1, "ab".repeat(150_000))))
        .put("{z: {'d:v@1': 'an error'}}");
    Config<Source> config = text(scenario).with("filter.conditions", "v matches '.*error.*'");
    config.deploy().awaitLatest("{z: {v: 'an error'}}");

    config = config.with("filter.conditions", "v matches '(a|b)*|an error'");
    assertThat(config.with("name", scenario.name() + "-fails").deploy().awaitFailure())
        .contains(
            "row long-key", "filter.conditions has a pattern", "[ab]*", "on.decode.error=skip");
  }

  @Test
  void rowTooLargeForKafkaIsNamedAndCanBeSkippedOrLetThrough(Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': '1'}, z: {'d:v@1': '2'}}");
    table.write(List.of(put("large-key", "v", 1, "x".repeat(2_000_000))));
    Source failing = text(scenario).deploy();
    assertThat(failing.awaitFailure())
        .contains(table.name(), "row large-key", "record.max.bytes", "on.oversized.record=skip");

    Source skipping =
        text(scenario)
            .with("name", scenario.name() + "-skips")
            .with("on.oversized.record", "skip")
            .deploy()
            .awaitLatest("{a: {v: '1'}, z: {v: '2'}}");
    assertThat(skipping.metric("decode-errors")).isOne();
    assertThat(
            scenario
                .workerLog()
                .lines()
                .filter(line -> line.contains(scenario.name() + " is skipped")))
        .isNotEmpty()
        .noneMatch(line -> line.contains("large-key"));

    scenario.output().limitBatches(5_000_000);
    Source raised =
        text(scenario)
            .with("name", scenario.name() + "-raised")
            .with("producer.override.max.request.size", 5_000_000)
            .deploy();
    raised.await().until(() -> scenario.output().latest().has("large-key"));
  }

  @Test
  @Tag("long")
  void recordThatGrowsTooLargeInItsConverterLeavesTheRemedyInTheLog(Scenario scenario) {
    scenario.table().create("d").write(List.of(put("k", "v", 1, "x".repeat(900_000))));
    Source source =
        scenario.source().with("mapping.columns", "kafka.key :key string, v d:v binary").deploy();

    assertThat(source.awaitFailure()).contains("RecordTooLargeException");
    Wait.until(
        "the remedy",
        Duration.ofSeconds(30),
        () -> scenario.workerLog().contains("set record.max.bytes below that"));
  }

  @Test
  void filterOnAMobFamilyTestsTheValue(Scenario scenario) {
    scenario
        .table()
        .create(List.of(mob()))
        .put("{a: {'d:v@1': 'open', 'd:w@1': '1'}, b: {'d:v@1': 'done', 'd:w@1': '2'}}")
        .administer(Admin::flush);

    text(scenario)
        .with("mapping.columns", "kafka.key :key string, v d:v string, w d:w string")
        .with("filter.conditions", "v = 'open'")
        .deploy()
        .awaitLatest("{a: {v: 'open', w: '1'}}");
  }

  @Test
  void versionsThatOutweighTheHeapsShareStillComeOldestFirst(Scenario scenario) {
    Table table = scenario.table().create(List.of(Table.family("d", 100)));
    List<Long> times = LongStream.rangeClosed(1, 50).boxed().toList();
    times.forEach(time -> table.write(List.of(put("r", "v", time, "x".repeat(900_000)))));

    Source source =
        scenario
            .source()
            .with("mode", "once")
            .with("versions", "all")
            .with("mapping.columns", "kafka.key :key string, v :value string")
            .with("producer.override.compression.type", "lz4")
            .deploy();

    assertThat(source.awaitMessages(times.size()))
        .map(message -> Long.valueOf(message.headers().get("hbase.timestamp")))
        .isEqualTo(times);
  }

  /** Each table takes another way: whole families, a filter in the server, and MOB references. */
  @Test
  @Tag("long")
  void rowOf400MegabytesPassesAWorkerWithLessHeap(Scenario scenario) {
    Table plain = scenario.table().create("d");
    Table mob = scenario.table(scenario.name() + "_mob").create(List.of(mob()));
    for (Table table : List.of(plain, mob)) {
      for (int n = 0; n < 400; n++) {
        table.write(List.of(put("huge", "c" + n, 1, "x".repeat(1_000_000))));
      }
      table.put("{huge: {'d:v@1': 'in'}, z: {'d:v@1': 'in'}}").administer(Admin::flush);
    }
    scenario.worker().configure(options -> options.withHeap("300m"));
    scenario.worker().crash();
    Config<Source> config =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string, rest d:c* string")
            .with("on.oversized.record", "skip");

    config.deploy().awaitMessages(1);
    config
        .with("name", plain.name())
        .with("filter.conditions", "v = 'in'")
        .deploy()
        .awaitMessages(2);
    Source last = config.with("name", mob.name()).with("tables", mob.name()).deploy();

    assertThat(last.awaitMessages(3)).map(Message::key).containsExactly("z", "z", "z");
  }

  private static ColumnFamilyDescriptor mob() {
    return ColumnFamilyDescriptorBuilder.newBuilder(SourceLoad.FAMILY)
        .setMobEnabled(true)
        .setMobThreshold(1)
        .build();
  }

  private static Config<Source> text(Scenario scenario) {
    return scenario.source().with("mapping.columns", "kafka.key :key string, v d:v string");
  }

  private static Put put(String row, String qualifier, long timestamp, String value) {
    return new Put(Bytes.toBytes(row))
        .addColumn(SourceLoad.FAMILY, Bytes.toBytes(qualifier), timestamp, Bytes.toBytes(value));
  }
}
