package io.hbaseconnect.e2e;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** Seeded puts and deletes on a table of four regions, from a thread of their own until closed. */
final class SourceLoad implements AutoCloseable {
  static final byte[] FAMILY = Bytes.toBytes("d");
  private static final int ROWS = 5000;

  private final Scenario scenario;
  private final AtomicBoolean going = new AtomicBoolean(true);
  private final AtomicInteger changes = new AtomicInteger();
  private final FutureTask<Void> writer = new FutureTask<>(this::write, null);

  SourceLoad(Scenario scenario) {
    this.scenario = scenario;
    create(scenario.table()).write(rows(ROWS, 0));
    new Thread(writer, "source-load").start();
  }

  /** The family keeps its delete markers for an hour. */
  static Table create(Table table) {
    return table.create(
        List.of(
            ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                .setConfiguration("hbase.hstore.time.to.purge.deletes", "3600000")
                .build()),
        "4",
        "8",
        "c");
  }

  /** Rows that are too old to be in any window. */
  static List<Put> rows(int count, int first) {
    return IntStream.range(first, first + count)
        .mapToObj(
            row ->
                new Put(key(row), 1).addColumn(FAMILY, Bytes.toBytes("a"), Bytes.toBytes("first")))
        .toList();
  }

  static Config<Source> source(Scenario scenario, int tasks) {
    return scenario
        .source()
        .with("tasks.max", tasks)
        .with("scan.delay.ms", 3000)
        .with("tables.check.interval.ms", 500)
        .with("mapping.columns", "kafka.key :key string, a d:a string, b d:b string");
  }

  /** Returns once the source has sent more, so that the next disturbance meets it at work. */
  void awaitTraffic(Source source) {
    int written = changes.get();
    int sent = scenario.output().messages().size();
    source
        .await()
        .until(
            () ->
                writer.isDone()
                    || (changes.get() > written + 100
                        && scenario.output().messages().size() > sent));
  }

  /** Stops writing, and waits until the topic's last records equal the table. */
  void assertMirrored(Source source) {
    close();
    Map<String, Map<String, String>> table = scenario.table().rows();
    source
        .await()
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(
            () -> {
              MapDifference<String, Map<String, String>> difference =
                  Maps.difference(table, compacted());
              assertThat(difference.areEqual())
                  .as("table against topic: %.1000s", difference)
                  .isTrue();
            });
  }

  @Override
  public void close() {
    going.set(false);
    attempt("write to the table", writer::get);
  }

  private Map<String, Map<String, String>> compacted() {
    Map<String, Map<String, String>> rows = new HashMap<>();
    for (var row : scenario.output().latest().properties()) {
      for (var field : row.getValue().properties()) {
        if (!field.getValue().isNull()) {
          rows.computeIfAbsent(row.getKey(), key -> new HashMap<>())
              .put("d:" + field.getKey(), field.getValue().asText());
        }
      }
    }
    return rows;
  }

  private void write() {
    Random random = new Random(1);
    while (going.get()) {
      byte[] row = key(random.nextInt(ROWS * 5 / 4));
      byte[] column = Bytes.toBytes(random.nextBoolean() ? "a" : "b");
      scenario
          .table()
          .write(
              List.of(
                  switch (random.nextInt(5)) {
                    case 0 -> new Delete(row);
                    case 1 -> new Delete(row).addColumns(FAMILY, column);
                    default ->
                        new Put(row).addColumn(FAMILY, column, Bytes.toBytes("v" + changes.get()));
                  }));
      changes.incrementAndGet();
    }
  }

  private static byte[] key(int row) {
    return Bytes.toBytes(HexFormat.of().toHexDigits(row * 0x9E3779B1));
  }
}
