package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A partition's order decides, whatever its times, truncates, restarts and replays. */
@EndToEnd
class ChangeOrderIT {
  private static Message debezium(Object key, String operation, long time, String row) {
    return Message.json(
        key.toString(),
        "{op: '%s', after: %s, source: {connector: 'mysql', table: 'parts', ts_ms: %d}}"
            .formatted(operation, row, time));
  }

  private static Config<Sink> mirror(Scenario scenario) {
    return scenario.sink().with("input.format", "debezium").with("on.truncate", "apply");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "replay.guard=auto",
        "replay.guard=always",
        "mapping.columns=kafka.value.source.ts_ms :timestamp"
      })
  void tableEqualsAMapThatTookTheSameChanges(String setting, Scenario scenario) {
    Table table = scenario.table().create("d").put("{'0': {'d:other': 'kept'}}");
    Map<String, Map<String, String>> model = new TreeMap<>();
    List<Message> changes = new ArrayList<>();
    Random random = new Random(1);
    for (int i = 0; i < 600; i++) {
      String key = Integer.toString(1 + random.nextInt(i < 300 ? 40 : 20));
      long time = 1000L + random.nextInt(5);
      if (i % 250 == 249) {
        changes.add(debezium(key, "t", time, "null"));
        model.clear();
      } else if (random.nextInt(4) == 0) {
        changes.add(debezium(key, "d", time, "null"));
        model.remove(key);
      } else {
        boolean full = random.nextBoolean();
        changes.add(debezium(key, "u", time, "{a: %d, b: %s}".formatted(i, full ? i : "null")));
        model.put(key, full ? Map.of("d:a", "" + i, "d:b", "" + i) : Map.of("d:a", "" + i));
      }
    }
    scenario.topic().send(debezium(0, "c", 1000, "{a: 0}")).send(changes);

    scenario.topic().send(debezium("new", "c", 999, "{a: 0, b: null}"));
    model.putAll(Map.of("0", Map.of("d:other", "kept"), "new", Map.of("d:a", "0")));

    int equals = setting.indexOf('=');
    Sink sink =
        mirror(scenario)
            .with(setting.substring(0, equals), setting.substring(equals + 1))
            .deploy()
            .awaitCommitted();
    assertThat(table.rows()).isEqualTo(model);

    sink.replay();
    sink.awaitCommitted();
    assertThat(table.rows()).isEqualTo(model);
  }

  @Test
  void replayFromBeforeARowsGuardMarkerChangesNothing(Scenario scenario) {
    Config<Sink> config =
        mirror(scenario).with("mapping.columns", "kafka.value.source.ts_ms :timestamp");
    scenario.topic().send(debezium("k", "c", 1000, "{a: 1}"));
    Sink sink = config.deploy().awaitCommitted();
    scenario
        .table()
        .write(List.of(new Delete(new byte[] {'k'}).addFamily(Bytes.toBytes("_guard"))));
    scenario.topic().send(debezium("k", "u", 2000, "{a: 2}"));

    sink.awaitCommitted().replay();

    sink.awaitCommitted();
    scenario.table().assertRows("{k: {'d:a': '2'}}");
  }

  @Test
  @Tag("long")
  void truncateOfManyRowsSurvivesACrashInItsMiddle(Scenario scenario) {
    int rows = 150_000;
    scenario
        .topic()
        .send(IntStream.range(0, rows).mapToObj(i -> debezium(i, "c", 1, "{a: 1}")).toList());
    Sink sink = mirror(scenario).deploy().awaitCommitted();

    scenario.topic().send(debezium(0, "t", 1, "null")).send(debezium(7, "c", 1, "{a: 2}"));
    sink.await().until(() -> sink.metric("applied") > rows);
    scenario.worker().kill();
    assertThat(scenario.table().rows().size()).isBetween(2, rows - 1);
    scenario.worker().start();

    sink.awaitCommitted();
    scenario.table().assertRows("{'7': {'d:a': '2'}}");
  }

  @Test
  void truncateOverSeveralPartitionsFailsUntilItIsSkipped(Scenario scenario) {
    scenario
        .createTopic(scenario.name(), 2)
        .send(
            List.of(
                debezium("a", "c", 1, "{v: 1}").inPartition(0),
                debezium("b", "c", 1, "{v: 1}").inPartition(1)));
    Sink sink = mirror(scenario).deploy().awaitCommitted();

    scenario.topic().send(debezium("", "t", 1, "null").inPartition(0));
    assertThat(sink.awaitFailure())
        .contains("parts was truncated", "Other partitions", "on.truncate=skip");

    sink.delete();
    mirror(scenario).with("on.truncate", "skip").deploy().awaitCommitted();
    scenario.table().assertRows("{a: {'d:v': '1'}, b: {'d:v': '1'}}");
  }

  @Test
  void keysShiftAcrossARestartAtEachRecord(Scenario scenario) {
    String operation =
        "{table: 'T', primary_keys: ['ID'], op_ts: '%s', op_type: '%s', before: {ID: %d, V: %d},"
            + " after: {ID: %d, V: %4$d}}";
    for (int id = 1; id <= 3; id++) {
      scenario.topic().send(null, operation.formatted("first", "I", id, id, id));
    }
    Sink sink =
        scenario
            .sink()
            .with("input.format", "goldengate")
            .with("mapping.columns", "ID :key")
            .deploy();

    for (int id = 1; id <= 3; id++) {
      scenario.topic().send(null, operation.formatted("second", "U", id, id, id + 1));
      sink.awaitCommitted().stop();
      sink.resume();
    }
    scenario.topic().send(null, operation.formatted("second", "U", 4, 3, 9));

    sink.awaitCommitted();
    scenario.table().assertRows("{'2': {'d:V': '1'}, '3': {'d:V': '2'}, '9': {'d:V': '3'}}");
  }
}
