package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.TopicReader;
import io.hbaseconnect.sandbox.server.Flink;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The source's snapshot beside Flink and a bare scanner, and what its poll cycles cost. */
final class SourceRaces {
  static final String MAPPING =
      "kafka.key :key string"
          + IntStream.range(0, Load.FIELDS)
              .mapToObj(field -> ", c" + field + " d:c" + field + " string")
              .collect(joining());

  private static final int CHANGED_ROWS = 100;

  /** On two cores the JIT compiler works on a source's path for its first million rows or two. */
  private static final int WARM_UPS = 2;

  private SourceRaces() {}

  static void snapshot(Bench bench) {
    int rows = 3 * bench.rows;
    String table = flushedTable(bench, rows);
    Flink flink = bench.sandbox.addFlink();
    flink.start();
    Map<String, String> settings = Bench.with(shipped(), "mapping.columns", MAPPING);
    Map<String, String> connects = new HashMap<>(settings);
    for (String converter : List.of("key.converter", "value.converter")) {
      connects.put(converter, "org.apache.kafka.connect.json.JsonConverter");
      connects.put(converter + ".schemas.enable", "false");
    }
    Function<Map<String, String>, DoubleSupplier> ours =
        own -> () -> emitted(bench, rows, topic -> bench.source(table, topic, rows, own));
    BareLoops.Copy copy = new BareLoops.Copy(new Scan(), false, UnaryOperator.identity());
    Map<String, Sample> rates =
        Sample.race(
            WARM_UPS,
            bench.rounds,
            ImmutableMap.of(
                "ours",
                ours.apply(settings),
                "Connect's",
                ours.apply(connects),
                "Flink",
                () ->
                    emitted(
                        bench, rows, topic -> flink.execute(FlinkJobs.scan(bench, table, topic))),
                "bare",
                () -> emitted(bench, rows, topic -> BareLoops.scan(bench, table, topic, copy))));
    flink.kill();
    bench.report.ratio("Snapshot", rates.get("ours"), "Flink SQL", rates.get("Flink"), 1.6);
    bench.report.ratio("Snapshot", rates.get("ours"), "bare scanner", rates.get("bare"), 0.7);
    bench.report.ratio(
        "Snapshot", rates.get("ours"), "ours with JsonConverter", rates.get("Connect's"), 1);
    bench.drop(table);
  }

  /** The converters and the producer's settings of the shipped source. */
  static Map<String, String> shipped() {
    return Maps.filterKeys(
        ConfigFiles.readJson(Project.current().config("hbase-source.json")),
        key -> key.contains(".converter") || key.startsWith("producer."));
  }

  static String flushedTable(Bench bench, int rows) {
    String table = bench.newTable();
    fill(bench, table, rows, Load.FIELDS, "c");
    bench.administer(admin -> admin.flush(TableName.valueOf(table)));
    return table;
  }

  static void pollCycles(Bench bench) {
    passes(
        bench, "A poll cycle, no change in flushed rows", bench.newTable(), 5 * bench.rows, true);
    String busy = "A poll cycle, " + CHANGED_ROWS + " changes in unflushed rows";

    String compacting =
        bench.newTable(
            ColumnFamilyDescriptorBuilder.newBuilder(Bench.FAMILY)
                .setInMemoryCompaction(MemoryCompactionPolicy.BASIC)
                .build());
    passes(bench, busy + ", with in-memory compaction", compacting, bench.rows / 2, false);
  }

  /** Writes rows whose qualifiers are the prefix and a digit. */
  static void fill(Bench bench, String table, int rows, int columns, String prefix) {
    SandboxException.perform(
        "fill " + table,
        () -> {
          try (BufferedMutator mutator =
              bench.hbase.connection().getBufferedMutator(TableName.valueOf(table))) {
            for (int row = 0; row < rows; row++) {
              Put put = new Put(Load.key(row).getBytes(UTF_8));
              for (int field = 0; field < columns; field++) {
                put.addColumn(
                    Bench.FAMILY,
                    (prefix + field).getBytes(UTF_8),
                    Load.value(row, field).getBytes(UTF_8));
              }
              mutator.mutate(put);
            }
          }
        });
  }

  /** One task follows the table, as one thread makes the full scan. */
  private static void passes(Bench bench, String work, String table, int rows, boolean flushed) {
    fill(bench, table, rows, flushed ? 3 : Load.FIELDS, "c");
    if (flushed) {
      bench.administer(admin -> admin.flush(TableName.valueOf(table)));
    }
    String topic = bench.newTopic();
    Map<String, String> settings =
        Map.of(
            "tables",
            table,
            "topic.name.format",
            topic,
            "mapping.columns",
            MAPPING,
            "tasks.max",
            "1",
            "reconcile",
            "false",
            "scan.delay.ms",
            "500",
            "poll.interval.ms",
            "3000",
            "time.range.start",
            Long.toString(System.currentTimeMillis() + 1));
    String source = bench.deploy(Scenario.SOURCE, settings);
    DoubleSupplier pass =
        () -> {
          long expected = bench.size(topic) + (flushed ? 0 : CHANGED_ROWS);
          long start = System.currentTimeMillis();
          fill(bench, table, flushed ? 0 : CHANGED_ROWS, 1, "c");
          bench.await(
              source,
              () ->
                  bench.size(topic) >= expected
                      && metric(bench, source, "lag-ms", Long.MAX_VALUE)
                          < System.currentTimeMillis() - start);
          return metric(bench, source, "pass-ms", 0);
        };
    DoubleSupplier scan =
        () -> {
          LongAdder seen = new LongAdder();
          Stopwatch watch = Stopwatch.createStarted();
          bench.scan(table, new Scan(), row -> seen.increment());
          Bench.require(seen.sum() == rows, "the scan has missed rows");
          return watch.elapsed().toMillis();
        };
    Map<String, Sample> times =
        Sample.race(bench.rounds, ImmutableMap.of("pass", pass, "scan", scan));
    Sample ratio = times.get("pass").over(times.get("scan"));
    bench.report.row(
        String.format(Locale.ROOT, "%s (%,d)", work, rows),
        times.get("pass").print("%,.0f") + " ms",
        "full scan: " + times.get("scan").print("%,.0f") + " ms",
        ratio.print("%.3f"),
        flushed ? "under 0.02" : "",
        !flushed || ratio.median() < 0.02);
    bench.sandbox.worker().rest().delete(source);
    bench.drop(table);
  }

  static long metric(Bench bench, String connector, String name, long beforeItsStart) {
    return bench
        .sandbox
        .worker()
        .beans()
        .read("io.hbaseconnect:type=source,connector=" + connector + ",*")
        .values()
        .stream()
        .mapToLong(bean -> (Long) bean.get(name))
        .max()
        .orElse(beforeItsStart);
  }

  /** The rate over the last three quarters, by the times at which the producer took the records. */
  private static double emitted(Bench bench, int rows, Consumer<String> contender) {
    String topic = bench.newTopic();
    bench.logged("the next", () -> contender.accept(topic));
    BitSet seen = new BitSet();
    List<Long> times = new ArrayList<>();
    try (TopicReader reader = bench.kafka.read(topic)) {
      for (ConsumerRecord<byte[], byte[]> record : reader.readNew()) {
        int number = Load.number(Bytes.toString(record.key()).replace("\"", ""));
        seen.set(number, Bytes.toString(record.value()).equals(Load.json(number)));
        times.add(record.timestamp());
      }
    }
    Bench.require(
        seen.cardinality() == rows && times.size() == rows,
        seen.cardinality() + " of " + rows + " rows have arrived whole");
    bench.dropTopic(topic);
    Collections.sort(times);
    return 0.75 * rows * 1000 / (times.get(rows - 1) - times.get(rows / 4));
  }

  /** Deploys a source with the name of its topic, or changes its settings. */
  static void follow(Bench bench, String table, String topic, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(
        Map.of(
            "name",
            topic,
            "tables",
            table,
            "topic.name.format",
            topic,
            "mapping.columns",
            MAPPING));
    bench.deploy(Scenario.SOURCE, all);
  }
}
