package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Two writes a second to a table that a source follows. Each writes its own time into a row. */
record Trickle(Bench bench, String table) {
  private static final Duration BETWEEN_WRITES = Duration.ofMillis(500);
  private static final String STAMP = "at ";

  /** The delays from put to record are in milliseconds, and the load is HBase's, in cores. */
  record Figures(double median, double p99, double load) {
    Figures less(double idleLoad) {
      return new Figures(median, p99, load - idleLoad);
    }

    String delays() {
      return String.format(Locale.ROOT, "median %,.0f ms, p99 %,.0f ms", median, p99);
    }
  }

  /** Returns HBase's load meanwhile. */
  double write(Duration time) {
    long before = Bench.cpuMillis(bench.sandbox.hbase().pid());
    Stopwatch watch = Stopwatch.createStarted();
    for (int i = 0; i < time.dividedBy(BETWEEN_WRITES); i++) {
      new Table(bench.hbase, table)
          .put("{'" + Load.key(i) + "': {'d:c0': '" + STAMP + System.currentTimeMillis() + "'}}");
      SandboxException.perform("wait", () -> Thread.sleep(BETWEEN_WRITES.toMillis()));
    }
    return (double) (Bench.cpuMillis(bench.sandbox.hbase().pid()) - before)
        / watch.elapsed().toMillis();
  }

  /** Writes, and waits for every record. The source has the name of its topic. */
  Figures watch(String topic, Duration time) {
    try (TopicReader records = bench.kafka.read(topic)) {
      records.skipToEnd();
      long start = System.currentTimeMillis();
      double load = write(time);
      Map<Long, Long> delays = new HashMap<>();
      bench.await(
          topic,
          () -> {
            for (var record : records.readNew()) {
              String value = Json.parse(new String(record.value(), UTF_8)).path("c0").asText();
              long written =
                  value.startsWith(STAMP) ? Long.parseLong(value.substring(STAMP.length())) : 0;
              if (written >= start) {
                delays.putIfAbsent(written, record.timestamp() - written);
              }
            }
            return delays.size() == time.dividedBy(BETWEEN_WRITES);
          });
      Map<Integer, Double> at = Quantiles.percentiles().indexes(50, 99).compute(delays.values());
      return new Figures(at.get(50), at.get(99), load);
    }
  }
}
