package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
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
