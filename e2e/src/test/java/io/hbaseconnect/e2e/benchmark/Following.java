package io.hbaseconnect.e2e.benchmark;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** What it costs to follow tables with the default settings, and how soon a change arrives. */
final class Following {
  private static final Duration WATCH = Duration.ofSeconds(40);
  private static final int IDLE_TABLES = 100;

  private Following() {}

  /** One task follows unflushed rows, as one thread makes the full scan. */
  static void busy(Bench bench) {
    int rows = bench.rows / 2;
    String table = bench.newTable(Peers.shipped(ColumnFamilyDescriptorBuilder.of(Bench.FAMILY)));
    SourceRaces.fill(bench, table, rows, Load.FIELDS, "c");
    Trickle trickle = new Trickle(bench, table);
    double idle = trickle.write(WATCH.dividedBy(4));
    String topic = bench.newTopic();
    SourceRaces.follow(bench, table, topic, Map.of("tasks.max", "1"));
    bench.await(topic, () -> bench.size(topic) >= rows);
    trickle.write(WATCH.dividedBy(2));
    Trickle.Figures figures = trickle.watch(topic, WATCH).less(idle);
    bench.report.row(
        String.format(Locale.ROOT, "From put to record, %,d unflushed rows", rows),
        String.format(
            Locale.ROOT,
            "%s, %.0f%% of a core, %d records",
            figures.delays(),
            100 * figures.load(),
            bench.size(topic) - rows),
        3 * WATCH.toSeconds() + " writes",
        "",
        "a median under 1 s and p99 under 2 s",
        figures.median() < 1000 && figures.p99() < 2000);
    Map<String, Sample> times =
        Sample.race(
            bench.rounds,
            ImmutableMap.of(
                "cycle",
                    () -> {
                      trickle.write(Duration.ofSeconds(3));
                      return SourceRaces.metric(bench, topic, "pass-ms", 0);
                    },
                "scan", () -> Sweeps.scanMillis(bench, table, rows)));
    Sample ratio = times.get("cycle").over(times.get("scan"));
    bench.report.row(
        "A poll cycle over those rows",
        times.get("cycle").print("%,.0f") + " ms",
        "full scan: " + times.get("scan").print("%,.0f") + " ms",
        ratio.print("%.2f"),
        "at most 0.5",
        ratio.median() <= 0.5);
    SourceRaces.follow(bench, table, topic, Peers.LOG);
    trickle.write(WATCH.dividedBy(2));
    Trickle.Figures log = trickle.watch(topic, WATCH).less(idle);
    bench.report.row(
        "Log capture of those rows",
        String.format(Locale.ROOT, "%s, %.0f%% of a core", log.delays(), 100 * log.load()),
        "polling, as above",
        String.format(Locale.ROOT, "%.2f", log.p99() / figures.p99()),
        "p99 under 1 s",
        log.p99() < 1000);
    SourceRaces.follow(bench, table, topic, Map.of());
    bench.await(topic, () -> new Peers(new Table(bench.hbase, table)).ids().isEmpty());
    bench.sandbox.worker().rest().delete(topic);
    bench.drop(table);
  }

  /** The minute that is counted has a sweep of each table. */
  static void idle(Bench bench) {
    List<TableName> tables =
        Stream.iterate(0, i -> i + 1)
            .limit(IDLE_TABLES)
            .map(i -> TableName.valueOf("idle" + i))
            .toList();
    tables.parallelStream()
        .forEach(
            table -> {
              bench.administer(
                  admin ->
                      admin.createTable(
                          TableDescriptorBuilder.newBuilder(table)
                              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Bench.FAMILY))
                              .build()));
              SourceRaces.fill(bench, table.getNameAsString(), 10, 3, "c");
            });
    String topic = bench.newTopic();
    String source =
        bench.deploy(
            Scenario.SOURCE,
            Map.of(
                "tables.regex",
                "idle\\d+",
                "topic.name.format",
                topic,
                "mapping.columns",
                SourceRaces.MAPPING));
    bench.await(source, () -> bench.size(topic) >= 10L * IDLE_TABLES);
    SandboxException.perform("wait", () -> Thread.sleep(40_000));
    long before = requests(bench);
    SandboxException.perform("wait", () -> Thread.sleep(60_000));
    long perMinute = requests(bench) - before;
    bench.report.row(
        IDLE_TABLES + " idle tables",
        String.format(Locale.ROOT, "%,d requests a minute", perMinute),
        "",
        "",
        "at most 3,000",
        perMinute <= 3000);
    bench.sandbox.worker().rest().delete(source);
    tables.parallelStream().forEach(table -> bench.drop(table.getNameAsString()));
  }

  private static long requests(Bench bench) {
    AtomicLong sum = new AtomicLong();
    bench.administer(
        admin ->
            sum.set(
                admin.getClusterMetrics().getLiveServerMetrics().values().stream()
                    .mapToLong(ServerMetrics::getRequestCount)
                    .sum()));
    return sum.get();
  }
}
