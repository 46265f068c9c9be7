package io.hbaseconnect.e2e;

import static io.hbaseconnect.sandbox.SandboxException.perform;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.Worker;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker without transactions freezes with a record in its producer, is replaced, and wakes. */
@EndToEnd
@Alone
class FrozenSourceIT {
  /**
   * Before the first commit, no offset tells the successor which state the frozen task writes to.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void staleRecordIsFollowedByTheRowAsItStands(boolean afterACommit, Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:v@1': 'first'}}");
    Worker frozen = scenario.worker();
    frozen.configureExactlyOnce(false);
    frozen.crash();
    Config<Source> config =
        scenario
            .source()
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .with("producer.override.linger.ms", 3000);
    Source source = config.deploy();
    if (afterACommit) {
      source.await().until(() -> !source.offsets().isEmpty());
      table.put("{a: {'d:v': 'second'}}");
    }
    source.await().until(() -> source.metric("rows") == (afterACommit ? 2 : 1));
    // The record is counted a moment before the producer has it.
    perform("wait", () -> Thread.sleep(700));
    frozen.freeze();
    table.put("{a: {'d:v': 'last'}}");
    Source successor = config.on(scenario.startSecondWorker()).awaitLatest("{a: {v: 'last'}}");

    frozen.wake();

    successor
        .await()
        .untilAsserted(
            () ->
                assertThat(scenario.output().messages())
                    .map(message -> message.valueAsJson().get("v").asText())
                    .containsSubsequence("last", afterACommit ? "second" : "first")
                    .endsWith("last"));
  }
}
