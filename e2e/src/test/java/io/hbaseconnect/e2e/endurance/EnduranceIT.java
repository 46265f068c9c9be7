package io.hbaseconnect.e2e.endurance;

import static com.google.common.collect.Iterables.getLast;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.HBaseProxy;
import io.hbaseconnect.e2e.fixture.OnCluster;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Verifier;
import io.hbaseconnect.sandbox.server.HBaseCluster;
import io.hbaseconnect.sandbox.server.HBaseNode;
import io.hbaseconnect.sandbox.server.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * All {@link Pipelines} on two workers, through rounds of all {@link Faults}. After each round the
 * models judge every row and topic. {@code -Dminutes} and {@code -Dseed} change the run.
 */
@OnCluster
class EnduranceIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("minutes", 60));

  private final Stopwatch watch = Stopwatch.createUnstarted();

  @Test
  @Timeout(value = 12, unit = TimeUnit.HOURS)
  void allSurvivesEveryFault(Scenario scenario, @TempDir Path folder) throws Exception {
    Random random = new Random(SEED);
    HBaseCluster cluster = scenario.cluster();
    List<Integer> ports =
        Stream.concat(Stream.of(cluster.master()), cluster.regionServers().stream())
            .map(HBaseNode::port)
            .toList();
    try (HBaseProxy proxy = new HBaseProxy(ports)) {
      scenario.worker().stop();
      scenario.worker().configure(options -> options.withFlags(List.of(proxy.flag(folder))));
      scenario.worker().start();
      Worker second = scenario.startSecondWorker();
      try (Pipelines pipelines = new Pipelines(scenario, random)) {
        Faults faults = new Faults(scenario, second, proxy, pipelines, random);
        List<Gauges> gauges = Lists.newArrayList(measure(scenario, second, pipelines));
        List<Multiset<String>> ways = new ArrayList<>(List.of(ways(scenario, second, pipelines)));
        watch.start();
        do {
          pipelines.underTraffic(() -> runRound(pipelines, faults, random));
          pipelines.judge();
          gauges.add(measure(scenario, second, pipelines));
          ways.add(ways(scenario, second, pipelines));
          say("all equals the model; " + getLast(gauges) + "; " + getLast(ways));
        } while (watch.elapsed().compareTo(LENGTH) < 0);
        say("Connect has failed tasks by itself: " + pipelines.operator().restarts());
        new CrossCheck(new Verifier(new CommandLine(folder, ""), scenario), pipelines).run();
        say("verify agrees with the model");

        int rounds = gauges.size() - 1;
        // Pools and caches fill in the first round.
        getLast(gauges).assertNoGrowthSince(gauges.get(Math.min(1, rounds - 1)));
        // A pipeline that had fallen back to puts or to polling for good would be right too.
        assertThat(Multisets.difference(getLast(ways), ways.get(rounds / 2)).elementSet())
            .as("the ways of the second half")
            .contains("bulk loads", "log by log", "polling by poll", "polling by sweep");

        scenario.deleteConnectors();
        Operator.persist(
            "the end of the plugin's beans",
            () -> assertThat(scenario.worker().beans().names(Gauges.PLUGIN_BEANS)).isEmpty());
      }
    }
  }

  private void runRound(Pipelines pipelines, Faults faults, Random random) {
    pipelines.awaitProgress();
    for (Map.Entry<String, Runnable> fault : faults.shuffled()) {
      say(fault.getKey());
      fault.getValue().run();
      // Otherwise the next fault meets the pipelines while they recover.
      if (random.nextBoolean()) {
        pipelines.awaitProgress();
      }
    }
  }

  private static Gauges measure(Scenario scenario, Worker second, Pipelines pipelines) {
    Operator operator = pipelines.operator();
    second.stop();
    operator.connectors().forEach(operator::deploy);
    operator.awaitAllHere();
    pipelines.underTraffic(pipelines::awaitProgress);
    pipelines.judge();
    Gauges gauges = Gauges.read(scenario, pipelines);
    second.start();
    return gauges;
  }

  /** How many loads the sinks have made so far, and how the sources have come by their records. */
  private static Multiset<String> ways(Scenario scenario, Worker second, Pipelines pipelines) {
    Multiset<String> ways = TreeMultiset.create();
    for (Output output : pipelines.outputs()) {
      String source = pipelines.sourceOf(output.lane()).name();
      output.origins().forEachEntry((origin, count) -> ways.add(source + " by " + origin, count));
    }
    Stream.of(scenario.workerLog(), second.log().text())
        .flatMap(String::lines)
        .filter(line -> line.contains("are bulk-loaded"))
        .forEach(line -> ways.add("bulk loads"));
    return ways;
  }

  private void say(String event) {
    System.out.println(watch.elapsed().toSeconds() + " s: " + event);
  }
}
