package io.hbaseconnect.e2e.benchmark;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;

/**
 * What a sweep over an unchanged table costs, and what it does to the delay of an ordinary change.
 */
final class Sweeps {
  private static final int COLUMNS = 3;
  private static final Duration WATCH = Duration.ofSeconds(40);

  private Sweeps() {}

  static void measure(Bench bench) {
    String table = bench.newTable();
    String topic = bench.newTopic();
    int rows = 5 * bench.rows;
    SourceRaces.fill(bench, table, rows, COLUMNS, "c");
    bench.administer(admin -> admin.flush(TableName.valueOf(table)));
    race(bench, table, topic, rows);

    Trickle trickle = new Trickle(bench, table);
    deploy(bench, table, topic, Map.of("reconcile.interval.ms", "0"));
    trickle.write(WATCH.dividedBy(4));
    Trickle.Figures sweeping = trickle.watch(topic, WATCH);
    // A sweep that is under way goes on to its end.
    deploy(
        bench,
        table,
        topic,
        Map.of("reconcile.interval.ms", "3600000", "reconcile.load.percent", "100"));
    trickle.write(WATCH.dividedBy(4));
    Trickle.Figures still = trickle.watch(topic, WATCH);
    double ratio = sweeping.p99() / still.p99();
    bench.report.row(
        "From put to record while a sweep runs",
        sweeping.delays(),
        "without one: " + still.delays(),
        String.format(Locale.ROOT, "%.2f", ratio),
        "at most 1.1",
        ratio <= 1.1);
    bench.sandbox.worker().rest().delete(topic);
    bench.drop(table);
  }

  /**
   * Without pauses, a sweep's time is its work. It lasts from its start to that of the next, less
   * the rest between them, in which the scan runs.
   */
  private static void race(Bench bench, String table, String topic, int rows) {
    long rest = 2 * scanMillis(bench, table, rows) + 2000;
    deploy(
        bench,
        table,
        topic,
        Map.of("reconcile.load.percent", "100", "reconcile.interval.ms", Long.toString(rest)));
    bench.await(topic, () -> bench.size(topic) >= rows);

    awaitSweep(bench, topic);
    long records = bench.size(topic);
    long start = awaitSweep(bench, topic);
    Sample sweeps = new Sample(new ArrayList<>());
    Sample scans = new Sample(new ArrayList<>());
    for (int round = 0; round < bench.rounds; round++) {
      scans.values().add((double) scanMillis(bench, table, rows));
      long next = awaitSweep(bench, topic);
      sweeps.values().add((double) (next - start - rest));

      start = next;
    }
    Bench.require(
        bench.size(topic) == records && SourceRaces.metric(bench, topic, "sweep-repairs", 0) == 0,
        "a sweep over an unchanged table has sent records");
    Sample ratio = sweeps.over(scans);
    bench.report.row(
        String.format(Locale.ROOT, "A sweep over unchanged rows (%,d)", rows),
        sweeps.print("%,.0f") + " ms",
        "full scan: " + scans.print("%,.0f") + " ms",
        ratio.print("%.2f"),
        "at most 1.5",
        ratio.median() <= 1.5);
  }

  static long scanMillis(Bench bench, String table, int rows) {
    LongAdder seen = new LongAdder();
    Stopwatch watch = Stopwatch.createStarted();
    bench.scan(table, new Scan(), row -> seen.increment());
    Bench.require(seen.sum() == rows, "the scan has missed rows");
    return watch.elapsed().toMillis();
  }

  private static void deploy(
      Bench bench, String table, String topic, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("tasks.max", "1");
    SourceRaces.follow(bench, table, topic, all);
  }

  /** Waits until a sweep ends, and returns when it began. */
  private static long awaitSweep(Bench bench, String source) {
    // The age is 0 while the task starts or takes its snapshot.
    bench.await(source, () -> SourceRaces.metric(bench, source, "sweep-age-ms", 0) > 0);
    long before = lastStart(bench, source);
    bench.await(source, () -> lastStart(bench, source) > before + 1000);
    return lastStart(bench, source);
  }

  private static long lastStart(Bench bench, String source) {
    long age = SourceRaces.metric(bench, source, "sweep-age-ms", 0);
    return System.currentTimeMillis() - age;
  }
}
