package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Workload;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Test;

@EndToEnd
class TimeToLiveIT {
  @Test
  void cellsExpireWhenTheirRecordSaysAndLeaveNoOlderValue(Scenario scenario) {
    Table table = scenario.table().create("d").put("{brief: {'d:v': 'older'}}");
    scenario
        .topic()
        .send("brief", "{v: 1, left: 1}")
        .send("long", "{v: 2, left: 600000}")
        .send("ever", "{v: 3}");

    Sink sink = scenario.sink().with("mapping.columns", "left :ttl").deploy().awaitCommitted();

    sink.await().untilAsserted(() -> table.assertRows("{ever: {'d:v': '3'}, long: {'d:v': '2'}}"));
    scenario.source().with("mode", "once").deploy().awaitLatest("{ever: {v: 3}, long: {v: 2}}");
  }

  @Test
  void cellsThatTheServerDatesLeaveNoOlderValueEither(Scenario scenario) {
    String five = "{'d:n': '\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x05'}";
    Table table = scenario.table().create("d");
    Stream.of("a", "b", "c", "d").forEach(row -> table.put("{" + row + ": " + five + "}"));
    table.administer(Admin::flush);
    scenario
        .topic()
        .send("a", "{op: 'put', n: 2, left: 1}")
        .send("b", "{op: 'increment', n: 2, left: 1}")
        .send("c", "{op: 'put', n: 2, left: 600000}")
        .send("d", "{op: 'increment', n: 2, left: 600000}");

    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "left :ttl, n d:n long")
            .with("write.mode.expression", "op")
            .deploy()
            .awaitCommitted();

    sink.await()
        .untilAsserted(
            () ->
                assertThat(Workload.stored(table))
                    .isEqualTo(Map.of("c", Map.of("d:n", "2"), "d", Map.of("d:n", "7"))));
  }

  @Test
  void guardMarkerOutlivesTheCells(Scenario scenario) {
    scenario.topic().send("k", "{v: 1, left: 1}");
    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "left :ttl")
            .with("replay.guard", "always")
            .deploy()
            .awaitCommitted();

    sink.replay();

    assertThat(sink.awaitCommitted().metric("guard-skipped")).isEqualTo(1);
    assertThat(scenario.table().rows()).isEmpty();
  }
}
