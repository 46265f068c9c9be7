package io.hbaseconnect.e2e.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.sandbox.server.Flink;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/**
 * The first load of a topic, by files and by Flink's puts. All cells of a file have one timestamp,
 * so a run is timed by the clock, from its start to its last commit.
 */
final class Backfills {
  private Backfills() {}

  static void measure(Bench bench) {
    int rows = 3 * bench.rows;
    Load load = new Load(bench, Load.Sort.DISTINCT, rows);
    Flink flink = bench.sandbox.addFlink();
    flink.start();
    Map<String, DoubleSupplier> contenders =
        ImmutableMap.of(
            "files",
                () ->
                    rows
                        / seconds(
                            bench, load, table -> bench.sink(load.topic, table, loading(bench))),
            "Flink",
                () ->
                    rows
                        / seconds(
                            bench,
                            load,
                            table -> flink.execute(FlinkJobs.put(bench, load.topic, table))));
    report(bench, "Backfill, with compactions", Sample.race(0, 1, contenders), 1);
    bench.administer(admin -> admin.compactionSwitch(false, List.of()));
    report(bench, "Backfill", Sample.race(bench.rounds, contenders), 2.4);
    bench.administer(admin -> admin.compactionSwitch(true, List.of()));
    flink.kill();
    bench.dropTopic(load.topic);
  }

  /** A worker that exits if its heap runs out. */
  static void memory(Bench bench) {
    bench.withWorker(
        options -> options.withHeap("512m"),
        () -> {
          seconds(bench, bench.rows * 3 / 2);
          double usual = seconds(bench, bench.rows * 3 / 2);
          double large = seconds(bench, bench.rows * 15);
          bench.report.row(
              String.format(Locale.ROOT, "Backfill, %,d rows in a 512 MB heap", bench.rows * 15),
              String.format(Locale.ROOT, "%.1f s", large),
              String.format(Locale.ROOT, "a tenth: %.1f s", usual),
              String.format(Locale.ROOT, "%.1f", large / usual),
              "about 10 or less",
              large / usual < 12);
        });
  }

  private static double seconds(Bench bench, int rows) {
    Load load = new Load(bench, Load.Sort.DISTINCT, rows);
    double seconds = seconds(bench, load, table -> bench.sink(load.topic, table, loading(bench)));
    bench.dropTopic(load.topic);
    return seconds;
  }

  private static double seconds(Bench bench, Load load, Consumer<String> contender) {
    String table = bench.newTable();
    Stopwatch watch = Stopwatch.createStarted();
    bench.logged("the next", () -> contender.accept(table));
    double seconds = watch.elapsed().toMillis() / 1e3;
    load.inspect(table).requireRight();
    bench.drop(table);
    return seconds;
  }

  private static Map<String, String> loading(Bench bench) {
    return Map.of(
        "bulk.load.enabled",
        "true",
        "bulk.load.staging.dir",
        bench.sandbox.hbase().staging().toUri().toString());
  }

  private static void report(Bench bench, String work, Map<String, Sample> rates, double target) {
    bench.report.ratio(work, rates.get("files"), "Flink SQL", rates.get("Flink"), target);
  }
}
