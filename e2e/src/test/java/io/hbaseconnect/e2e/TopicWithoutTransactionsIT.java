package io.hbaseconnect.e2e;

import io.hbaseconnect.e2e.fixture.Source;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The same on Connect's default worker, which also tolerates a record that the broker refuses. */
@Tag("long")
class TopicWithoutTransactionsIT extends TopicIT {
  @BeforeEach
  void turnExactlyOnceOff() {
    scenario.worker().stop();
    scenario.worker().configureExactlyOnce(false);
    scenario.worker().start();
  }

  @Test
  void recordThatTheBrokerRefusesArrivesOnceTheLimitIsRaised() {
    scenario.output().limitBatches(1000);
    Source source = config.with("errors.tolerance", "all").deploy();
    source.awaitMessages(2);
    String large = "large".repeat(400);
    table.put("{a: {'d:v': '%s'}}".formatted(large));
    source.await().until(() -> source.metric("owed-keys") > 0);

    scenario.output().limitBatches(100_000);

    source.awaitLatest("{a: {v: '%s'}, b: {v: '2'}}".formatted(large));
    source.await().until(() -> source.metric("owed-keys") == 0);
  }
}
