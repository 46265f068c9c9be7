package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;

/** Log capture beside polling, on a table whose rows are all in its memstores. */
final class LogCapture {
  private static final Duration WATCH = Duration.ofSeconds(40);

  private static final int COLUMNS = 3;

  private LogCapture() {}

  static void measure(Bench bench) {
    int rows = bench.rows / 2;
    bench.withHBase(
        options -> options.with(senderPauses(10, 1)),
        () -> {
          race(
              bench,
              rows,
              "tuned servers",
              "p99 under 1 s and 15% of a core",
              log -> log.p99() < 1000 && log.load() <= 0.15);
          race(bench, 10 * rows, "tuned servers", "p99 under 1 s", log -> log.p99() < 1000);
        });
    bench.withHBase(
        options -> options.with(senderPauses(1000, 300)),
        () -> race(bench, rows, "default servers", "none", log -> true));
  }

  private static Map<String, String> senderPauses(int millis, int multiplier) {
    return Map.of(
        "replication.source.sleepforretries",
        Integer.toString(millis),
        "replication.source.maxretriesmultiplier",
        Integer.toString(multiplier));
  }

  private static void race(
      Bench bench,
      int rows,
      String servers,
      String target,
      Predicate<Trickle.Figures> meetsTarget) {
    String table = bench.newTable(Peers.shipped(ColumnFamilyDescriptorBuilder.of(Bench.FAMILY)));
    SourceRaces.fill(bench, table, rows, COLUMNS, "c");
    SandboxException.perform("wait", () -> Thread.sleep(10_000));
    Trickle trickle = new Trickle(bench, table);
    double idle = trickle.write(WATCH.dividedBy(2));
    String topic = bench.newTopic();
    SourceRaces.follow(bench, table, topic, Peers.LOG);
    bench.await(topic, () -> bench.size(topic) >= rows);
    // The first sweep begins a minute after the snapshot.
    trickle.write(Duration.ofMinutes(1));
    Trickle.Figures log = trickle.watch(topic, Duration.ofMinutes(2)).less(idle);
    SourceRaces.follow(bench, table, topic, Map.of());
    trickle.write(WATCH.dividedBy(4));
    Trickle.Figures poll = trickle.watch(topic, WATCH).less(idle);
    bench.report.row(
        String.format(Locale.ROOT, "Log capture, %,d unflushed rows, %s", rows, servers),
        print(log),
        "polling: " + print(poll),
        String.format(Locale.ROOT, "%.2f", log.p99() / poll.p99()),
        target,
        meetsTarget.test(log));
    bench.sandbox.worker().rest().delete(topic);
    bench.drop(table);
  }

  /** The source's rate is taken from the first write to the record of the last row. */
  static void keepUp(Bench bench) {
    int rows = 2 * bench.rows;
    Map<String, Sample> rates =
        Sample.race(
            bench.rounds,
            ImmutableMap.of(
                "log",
                () -> rate(bench, rows, Peers.LOG),
                "poll",
                () -> rate(bench, rows, Map.of())));
    bench.report.ratio(
        "Log capture, under a writer at full speed",
        rates.get("log"),
        "polling",
        rates.get("poll"),
        1);
  }

  private static double rate(Bench bench, int rows, Map<String, String> capture) {
    String table = bench.newTable(Peers.shipped(ColumnFamilyDescriptorBuilder.of(Bench.FAMILY)));
    String topic = bench.newTopic();
    double rate;
    SourceRaces.follow(bench, table, topic, capture);
    new Trickle(bench, table).write(WATCH.dividedBy(4));
    Set<String> keys = new HashSet<>();
    try (TopicReader records = bench.kafka.read(topic)) {
      Stopwatch watch = Stopwatch.createStarted();
      SourceRaces.fill(bench, table, rows, COLUMNS, "c");

      bench.await(
          topic,
          () -> {
            records.readNew().forEach(record -> keys.add(new String(record.key(), UTF_8)));
            return keys.size() >= rows;
          });
      rate = 1000.0 * rows / watch.elapsed().toMillis();
    }
    SourceRaces.follow(bench, table, topic, Map.of());
    bench.await(topic, () -> new Peers(new Table(bench.hbase, table)).ids().isEmpty());
    bench.sandbox.worker().rest().delete(topic);
    bench.drop(table);
    return rate;
  }

  private static String print(Trickle.Figures figures) {
    return String.format(
        Locale.ROOT, "%s, %.0f%% of a core", figures.delays(), 100 * figures.load());
  }
}
