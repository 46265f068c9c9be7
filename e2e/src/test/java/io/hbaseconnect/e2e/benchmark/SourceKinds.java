package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;

/** Each kind of source, beside a bare scanner with a producer. */
final class SourceKinds {
  private static final byte[] C0 = {'c', '0'};
  private static final String BOUND = "val-2";

  /** So many keys live at a time in a table that is used as a queue. */
  private static final int QUEUED = 5000;

  private final Bench bench;
  private final Map<Integer, String> tables = new HashMap<>();

  SourceKinds(Bench bench) {
    this.bench = bench;
  }

  void measure() {
    snapshot("Snapshot", Map.of(), false, UnaryOperator.identity());
    snapshot(
        "Snapshot in Debezium's envelope",
        Map.of("output.format", "debezium"),
        false,
        BareLoops::enveloped);
    bench.atTwoSizes(
        "Snapshot, a filter that keeps an eighth",
        1,
        rows -> {
          Scan scan =
              new Scan()
                  .setFilter(
                      new SingleColumnValueFilter(
                          Bench.FAMILY, C0, CompareOperator.LESS, BOUND.getBytes(UTF_8)));
          long kept =
              IntStream.range(0, rows).filter(i -> Load.value(i, 0).compareTo(BOUND) < 0).count();
          return race(
              table(rows),
              kept,
              Map.of("filter.conditions", "c0 < '" + BOUND + "'"),
              new BareLoops.Copy(scan, false, UnaryOperator.identity()));
        });
    bench.atTwoSizes("Keys that come and go, beside their writer", 1, this::churn);
    bench.withWorker(
        options -> options.with("exactly.once.source.support", "enabled"),
        () -> snapshot("Snapshot, exactly once", Map.of(), true, UnaryOperator.identity()));
    Bench.inParallel(tables.values(), bench::drop);
  }

  private void snapshot(
      String name, Map<String, String> settings, boolean transactions, UnaryOperator<byte[]> form) {
    bench.atTwoSizes(
        name,
        1,
        rows ->
            race(table(rows), rows, settings, new BareLoops.Copy(new Scan(), transactions, form)));
  }

  private Report.Seconds race(
      String table, long records, Map<String, String> settings, BareLoops.Copy copy) {
    String topic = bench.newTopic();
    double ours =
        Bench.seconds(
            () -> {
              deploy(table, topic, settings);
              bench.await(topic, () -> bench.size(topic) >= records);
            });
    try (TopicReader reader = bench.kafka.read(topic)) {
      Set<String> keys = new HashSet<>();
      bench.await(topic, reading(reader, keys, () -> keys.size() == records));
    }
    bench.sandbox.worker().rest().delete(topic);
    double bare = Bench.seconds(() -> BareLoops.scan(bench, table, topic, copy));
    bench.dropTopic(topic);
    return new Report.Seconds(ours, bare);
  }

  /** Our time is from the first write until the topic has just the keys that are left. */
  private Report.Seconds churn(int rows) {
    String table = bench.newTable();
    String topic = bench.newTopic();
    Set<String> keys = new HashSet<>();
    Set<String> left = new HashSet<>();
    try (TopicReader reader = bench.kafka.read(topic)) {
      deploy(table, topic, Map.of());
      bench.await(topic, () -> SourceRaces.metric(bench, topic, "pass-ms", -1) >= 0);
      double writer = Bench.seconds(() -> writeQueue(table, rows));
      double rest =
          Bench.seconds(
              () -> {
                // The writer's batches can overtake each other, so only the table tells.
                bench.scan(
                    table,
                    new Scan(),
                    row -> left.add('"' + new String(row.getRow(), UTF_8) + '"'));
                bench.await(topic, reading(reader, keys, () -> keys.equals(left)));
              });
      bench.sandbox.worker().rest().delete(topic);
      bench.drop(table);
      return new Report.Seconds(writer + rest, writer);
    }
  }

  private void writeQueue(String table, int rows) {
    SandboxException.perform(
        "write " + table,
        () -> {
          try (BufferedMutator mutator =
              bench.hbase.connection().getBufferedMutator(TableName.valueOf(table))) {
            for (int i = 0; i < rows; i++) {
              mutator.mutate(new Put(Load.key(i).getBytes(UTF_8)).addColumn(Bench.FAMILY, C0, C0));
              if (i >= QUEUED) {
                mutator.mutate(new Delete(Load.key(i - QUEUED).getBytes(UTF_8)));
              }
            }
          }
        });
  }

  /** Keeps the set equal to the topic's keys that have a value. */
  private static BooleanSupplier reading(
      TopicReader reader, Set<String> keys, BooleanSupplier done) {
    return () -> {
      reader
          .readNew()
          .forEach(
              record -> {
                String key = new String(record.key(), UTF_8);
                keys.remove(key);
                if (record.value() != null) {
                  keys.add(key);
                }
              });
      return done.getAsBoolean();
    };
  }

  private void deploy(String table, String topic, Map<String, String> settings) {
    SourceRaces.follow(
        bench,
        table,
        topic,
        ImmutableMap.<String, String>builder()
            .putAll(SourceRaces.shipped())
            .putAll(settings)
            .buildOrThrow());
  }

  private String table(int rows) {
    return tables.computeIfAbsent(rows, unused -> SourceRaces.flushedTable(bench, rows));
  }
}
