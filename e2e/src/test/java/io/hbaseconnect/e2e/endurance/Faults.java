package io.hbaseconnect.e2e.endurance;

import static io.hbaseconnect.sandbox.SandboxException.perform;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.HBaseProxy;
import io.hbaseconnect.e2e.fixture.Placement;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.client.ConnectClient;
import io.hbaseconnect.sandbox.server.HBaseNode;
import io.hbaseconnect.sandbox.server.Log;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * What can go wrong. The seed picks their order, their victims and how long each lasts. Each ends
 * with all servers running.
 *
 * <p>The first worker is frozen but never killed, so that a leak adds up in it.
 */
final class Faults {
  private final Scenario scenario;
  private final Worker secondWorker;
  private final HBaseProxy proxy;
  private final Operator operator;
  private final List<Table> tables;
  private final List<HBaseNode> regionServers;
  private final Random random;

  Faults(
      Scenario scenario,
      Worker secondWorker,
      HBaseProxy proxy,
      Pipelines pipelines,
      Random random) {
    this.scenario = scenario;
    this.secondWorker = secondWorker;
    this.proxy = proxy;
    this.random = random;
    operator = pipelines.operator();
    tables =
        Stream.concat(
                pipelines.lanes().stream().map(Lane::table),
                Stream.of(scenario.table("connect_state")))
            .toList();
    regionServers = scenario.cluster().regionServers();
  }

  /** Each fault once, by its name. */
  List<Map.Entry<String, Runnable>> shuffled() {
    List<Map.Entry<String, Runnable>> faults =
        new ArrayList<>(
            ImmutableMap.<String, Runnable>builder()
                .put("a killed worker", () -> kill(secondWorker))
                .put("a frozen first worker", () -> freeze(scenario.worker()))
                .put("a frozen second worker", () -> freeze(secondWorker))
                .put("a killed region server", () -> kill(any(regionServers)))
                .put("a frozen region server", () -> freezeRegionServer(any(regionServers)))
                .put("a killed master", () -> kill(scenario.cluster().master()))
                .put("a killed broker", () -> kill(scenario.sandbox().kafka()))
                .put("moves", () -> tables.forEach(this::move))
                .put("splits", () -> tables.forEach(this::split))
                .put("merges", () -> tables.forEach(this::merge))
                .put("compactions", () -> tables.forEach(Faults::compact))
                .put("cut connections", this::cut)
                .put("a rebalance", this::rebalance)
                .put("a pause", () -> suspend(ConnectClient::pause))
                .put("a stop", () -> suspend(ConnectClient::stop))
                .put("config changes", this::reconfigure)
                .buildOrThrow()
                .entrySet());
    Collections.shuffle(faults, random);
    return faults;
  }

  private void kill(Server server) {
    server.kill();
    rest(10);
    server.start();
  }

  /** Sessions last six seconds, so some freezes end within one, and most do not. */
  private void freeze(Server server) {
    server.freeze();
    rest(20);
    server.wake();
  }

  /** One that has lost its session exits when it wakes. */
  private void freezeRegionServer(HBaseNode server) {
    Log log = server.log().fromNow();
    freeze(server);
    if (Wait.atMost(Duration.ofSeconds(5), () -> log.text().contains("ABORTING"))) {
      Wait.atMost(Duration.ofSeconds(10), () -> !server.isRunning());
      server.crash();
    }
  }

  private void move(Table table) {
    Operator.persist(
        "moves in " + table.name(),
        () -> Placement.swap(table, regionServers.get(0), regionServers.get(1)));
  }

  private void split(Table table) {
    Random keys = new Random(random.nextLong());
    reshape(
        table,
        1,
        (admin, name) ->
            admin.split(name, Bytes.toBytes(HexFormat.of().toHexDigits(keys.nextInt()))));
  }

  private void merge(Table table) {
    int choice = random.nextInt(1000);
    if (table.regionCount() > 1) {
      reshape(
          table,
          -1,
          (admin, name) -> {
            List<RegionInfo> regions = admin.getRegions(name).stream().sorted().toList();
            int first = choice % (regions.size() - 1);
            byte[][] pair = {
              regions.get(first).getEncodedNameAsBytes(),
              regions.get(first + 1).getEncodedNameAsBytes()
            };
            var merged = admin.mergeRegionsAsync(pair, false);
            perform("merge", merged::get);
          });
    }
  }

  /** A region that still shares files with its sibling can neither split nor merge. */
  private static void reshape(Table table, int direction, Table.AdminStep step) {
    int regions = table.regionCount();
    Operator.persist(
        "new regions in " + table.name(),
        () -> {
          if (table.regionCount() == regions) {
            try {
              table.administer(step);
            } catch (SandboxException refused) {
              compact(table);
              throw refused;
            }
          }
          // A request that seemed to fail can still succeed, beside the next.
          assertThat(Integer.signum(table.regionCount() - regions)).isEqualTo(direction);
        });
  }

  private static void compact(Table table) {
    Operator.persist(
        "a compaction of " + table.name(),
        () -> table.administer(Admin::flush).administer(Admin::majorCompact));
  }

  private void cut() {
    assertThat(proxy.cut()).isPositive();
    for (int i = 0; i < 4; i++) {
      rest(1);
      proxy.cut();
    }
  }

  private void rebalance() {
    secondWorker.stop();
    rest(5);
    secondWorker.start();
  }

  private void suspend(BiConsumer<ConnectClient, String> request) {
    List<Config<?>> chosen = someConnectors();
    chosen.forEach(connector -> operator.request(connector, request));
    rest(15);
    chosen.forEach(connector -> operator.request(connector, ConnectClient::resume));
  }

  private void reconfigure() {
    for (Config<?> connector : someConnectors()) {
      String wait = connector.settings().containsKey("topics") ? "linger.ms" : "poll.interval.ms";
      operator.deploy(
          connector.with("tasks.max", any(List.of(1, 3, 4))).with(wait, 100 + random.nextInt(900)));
    }
  }

  private List<Config<?>> someConnectors() {
    List<Config<?>> connectors = new ArrayList<>(operator.connectors());
    Collections.shuffle(connectors, random);
    return connectors.subList(0, 3);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void rest(int mostSeconds) {
    long millis = 1000L + random.nextInt(mostSeconds * 1000);
    perform("let a fault last", () -> Thread.sleep(millis));
  }
}
