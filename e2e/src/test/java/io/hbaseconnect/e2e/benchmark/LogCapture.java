package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;

/** Log capture beside polling, under a writer at full speed. */
final class LogCapture {
  private static final int COLUMNS = 3;

  private LogCapture() {}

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
    new Trickle(bench, table).write(Duration.ofSeconds(5));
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
}
