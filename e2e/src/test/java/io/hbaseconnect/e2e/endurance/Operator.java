package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.sandbox.client.ConnectClient;
import io.hbaseconnect.sandbox.client.ConnectorStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * Looks after the connectors through a worker's REST API.
 *
 * <p>Connect itself fails a task whose transaction is fenced or times out. The operator restarts
 * such a task. A failure that the plugin has a part in fails the test.
 */
final class Operator {
  private static final Duration RECOVERY = Duration.ofMinutes(5);

  private final ConnectClient rest;
  private final List<Config<?>> connectors;
  private final List<String> restarts = new ArrayList<>();

  Operator(ConnectClient rest, List<Config<?>> connectors) {
    this.rest = rest;
    this.connectors = connectors;
  }

  /** Tries again until the servers are back. */
  static void persist(String what, Runnable step) {
    patiently(what).ignoreExceptions().untilAsserted(step::run);
  }

  List<Config<?>> connectors() {
    return connectors;
  }

  void deploy(Config<?> connector) {
    request(connector, (client, name) -> client.deploy(connector.settings()));
  }

  void request(Config<?> connector, BiConsumer<ConnectClient, String> call) {
    persist("a request for " + connector.name(), () -> call.accept(rest, connector.name()));
  }

  void await(String what, Runnable assertion) {
    patiently(what)
        .failFast(() -> connectors.forEach(connector -> restartIfFailed(connector.name())))
        .untilAsserted(assertion::run);
  }

  /** Returns once each connector runs the tasks of its first config, all on this worker. */
  void awaitAllHere() {
    for (Config<?> connector : connectors) {
      await(
          "the tasks of " + connector.name(),
          () ->
              assertThat(rest.status(connector.name()).orElseThrow().tasks())
                  .hasSize(Integer.parseInt(connector.settings().get("tasks.max")))
                  .allMatch(task -> task.state().equals("RUNNING"))
                  .allMatch(task -> task.worker().equals(rest.address().getAuthority())));
    }
  }

  /** The first line of each failure that was Connect's own. */
  List<String> restarts() {
    return restarts;
  }

  private void restartIfFailed(String name) {
    Optional<String> failure = rest.status(name).flatMap(ConnectorStatus::failure);
    if (failure.isPresent()) {
      assertThat(failure.get()).as(name + " has failed").doesNotContain("io.hbaseconnect.");
      restarts.add(name + ": " + failure.get().lines().findFirst().orElseThrow());
      persist("the restart of " + name, () -> rest.restartFailed(name));
    }
  }

  private static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .atMost(RECOVERY)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .pollInSameThread();
  }
}
