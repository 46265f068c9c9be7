package io.hbaseconnect.e2e.benchmark;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.e2e.fixture.HBaseProxy;
import io.hbaseconnect.sandbox.server.Flink;
import io.hbaseconnect.sandbox.server.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/** The sink beside Flink, bare loops and its own plain put. */
final class SinkRaces {
  /** The JIT compiler takes much of a core during the worker's and Flink's first rounds. */
  private static final int WARM_UPS = 5;

  private SinkRaces() {}

  static void put(Bench bench) {
    Load load = new Load(bench, Load.Sort.DISTINCT, bench.rows);
    Flink flink = bench.sandbox.addFlink();
    flink.start();
    Map<String, DoubleSupplier> contenders = new LinkedHashMap<>();
    Sample worker = new Sample(new ArrayList<>());
    Sample rival = new Sample(new ArrayList<>());
    contenders.put(
        "put", costing(bench, bench.sandbox.worker(), worker, () -> ours(bench, load, Map.of())));
    contenders.put(
        "Flink",
        costing(
            bench,
            flink,
            rival,
            () ->
                run(bench, load, table -> flink.execute(FlinkJobs.put(bench, load.topic, table)))
                    .requireRight()));
    contenders.put(
        "bare",
        () -> run(bench, load, table -> BareLoops.put(bench, load.topic, table)).requireRight());
    Map<String, Sample> rates = Sample.race(WARM_UPS, bench.rounds, contenders);
    flink.kill();
    bench.report.ratio(
        "Put, distinct keys", rates.get("put"), "Flink SQL", rates.get("Flink"), 1.3);
    bench.report.ratio("Put, distinct keys", rates.get("put"), "bare loop", rates.get("bare"), 0.9);
    Stream.of(worker, rival).forEach(costs -> costs.values().subList(0, WARM_UPS).clear());
    bench.report.row(
        "Processor time for a put",
        worker.print("%.1f") + " µs",
        "Flink SQL: " + rival.print("%.1f") + " µs",
        worker.over(rival).print("%.2f"),
        "at most 0.5",
        worker.over(rival).median() <= 0.5);
    bench.dropTopic(load.topic);
  }

  /** Notes the microseconds of a server's processor time for each row of each run. */
  private static DoubleSupplier costing(
      Bench bench, Server server, Sample costs, DoubleSupplier contender) {
    return () -> {
      long before = Bench.cpuMillis(server.pid());
      double rate = contender.getAsDouble();
      costs.values().add(1000.0 * (Bench.cpuMillis(server.pid()) - before) / bench.rows);
      return rate;
    };
  }

  static void shapes(Bench bench) {
    Load load = new Load(bench, Load.Sort.DISTINCT, bench.rows);
    Map<String, DoubleSupplier> contenders = new LinkedHashMap<>();
    contenders.put("put", () -> ours(bench, load, Map.of()));
    contenders.put("packed", () -> ours(bench, load, Map.of("mapping.columns", "* d:all json")));
    contenders.put("same columns", () -> replace(bench, load, "c"));
    contenders.put("other columns", () -> replace(bench, load, "old"));
    Map<String, Sample> rates = Sample.race(bench.rounds, contenders);
    bench.report.ratio(
        "Delete-then-put, no cell to delete",
        rates.get("same columns"),
        "our put",
        rates.get("put"),
        0.7);
    bench.report.ratio(
        "Delete-then-put, 3 cells to delete",
        rates.get("other columns"),
        "our put",
        rates.get("put"),
        0.7);
    bench.report.ratio(
        "Ten fields in one cell", rates.get("packed"), "ten cells", rates.get("put"), 2.5);
    bench.dropTopic(load.topic);
  }

  static void updates(Bench bench) {
    Load load = new Load(bench, Load.Sort.UPDATES, 2 * bench.rows);
    Sample wrong = new Sample(new ArrayList<>());
    DoubleSupplier bare =
        () -> {
          Load.Outcome outcome = run(bench, load, table -> BareLoops.put(bench, load.topic, table));
          wrong.values().add((double) outcome.wrong());
          return outcome.rate();
        };
    Map<String, Sample> rates =
        Sample.race(
            bench.rounds, ImmutableMap.of("ours", () -> ours(bench, load, Map.of()), "bare", bare));
    bench.report.ratio(
        "Zipf updates, 5% tombstones", rates.get("ours"), "bare loop", rates.get("bare"), 2);
    bench.report.row(
        "Rows that those leave wrong", "0", "bare loop: " + wrong.print("%,.0f"), "", "0", true);
    bench.dropTopic(load.topic);
  }

  static void increments(Bench bench) {
    Load load = new Load(bench, Load.Sort.INCREMENTS, 2 * bench.rows);
    Map<String, Sample> rates =
        Sample.race(
            bench.rounds,
            ImmutableMap.of(
                "ours",
                () -> ours(bench, load, Map.of("write.mode", "increment")),
                "bare",
                () ->
                    run(bench, load, table -> BareLoops.increment(bench, load.topic, table))
                        .requireRight()));
    bench.report.ratio(
        "Zipf increments, exactly once", rates.get("ours"), "plain batches", rates.get("bare"), 3);
    bench.dropTopic(load.topic);
  }

  /** The proxy is in the way in both cases, so only the delay differs. */
  static void delay(Bench bench) {
    Load load = new Load(bench, Load.Sort.DISTINCT, bench.rows);
    try (HBaseProxy proxy = new HBaseProxy(bench.sandbox.hbase().rpcPorts())) {
      String hosts = proxy.flag(bench.sandbox.logs());
      Function<Duration, DoubleSupplier> through =
          delay ->
              () -> {
                long before = proxy.use(delay);
                double rate = ours(bench, load, Map.of());
                Bench.require(
                    proxy.use(Duration.ZERO) - before > 100L * bench.rows,
                    "the worker has gone around the proxy");
                return rate;
              };
      bench.withWorker(
          options -> options.withFlags(List.of(hosts)),
          () -> {
            Map<String, Sample> rates =
                Sample.race(
                    bench.rounds,
                    ImmutableMap.of(
                        "10 ms",
                        through.apply(Duration.ofMillis(10)),
                        "none",
                        through.apply(Duration.ZERO)));
            bench.report.ratio(
                "Put, 10 ms from HBase", rates.get("10 ms"), "no delay", rates.get("none"), 0.8);
          });
    }
    bench.dropTopic(load.topic);
  }

  /** Every row is there already, flushed, with three columns that start with the prefix. */
  private static double replace(Bench bench, Load load, String prefix) {
    Consumer<String> contender =
        table -> {
          SourceRaces.fill(bench, table, bench.rows, 3, prefix);
          bench.administer(admin -> admin.flush(TableName.valueOf(table)));
          bench.sink(load.topic, table, Map.of("write.mode", "delete-then-put"));
        };
    return run(bench, load, contender).requireRight();
  }

  private static double ours(Bench bench, Load load, Map<String, String> settings) {
    return run(bench, load, table -> bench.sink(load.topic, table, settings)).requireRight();
  }

  private static Load.Outcome run(Bench bench, Load load, Consumer<String> contender) {
    String table = bench.newTable();
    bench.logged("the next", () -> contender.accept(table));
    Load.Outcome outcome = load.inspect(table);
    bench.drop(table);
    return outcome;
  }
}
