package io.hbaseconnect.source.task;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.ManualTicker;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogEdit;
import io.hbaseconnect.source.feed.resend.ResendQueue;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** A table, its log, its topic, the offsets and the state table, with one clock. */
final class ModelWorld {
  static final int DELAY_MILLIS = 1000;

  private static final Map<List<String>, SourceConfig> CONFIGS = new HashMap<>();

  final Random random;
  final MemoryStore store;
  final StateLimits limits;
  final List<String> settings =
      new ArrayList<>(
          List.of(
              "mapping.columns=id :key string, v d:v string",
              "catalog.table=",
              "reconcile.interval.ms=1000",
              "poll.interval.ms=100",
              "scan.delay.ms=" + DELAY_MILLIS));
  final ManualTicker ticker = new ManualTicker();
  final InstantSource clock = () -> Instant.ofEpochMilli(1_000_000).plusNanos(ticker.read());
  final NavigableMap<RowKey, String> table = new TreeMap<>();
  final Map<RowKey, Long> timestamps = new HashMap<>();

  /** The cells and delete markers that a raw scan shows. */
  final NavigableMap<RowKey, List<Change>> traces = new TreeMap<>();

  final List<LogEdit> log = new ArrayList<>();
  final Multiset<RowKey> deletes = HashMultiset.create();

  int partitions = 1;

  /**
   * The worker fails on a record for which this holds, and tolerates that. Null if it tolerates
   * nothing.
   */
  Predicate<SourceRecord> fails;

  /** A transform drops a record for which this holds. */
  Predicate<SourceRecord> filters = record -> false;

  long failures;
  final Multiset<Object> offers = HashMultiset.create();
  private final Map<String, List<SourceRecord>> topics = new HashMap<>();
  private final Multiset<TopicPartition> ends = HashMultiset.create();

  final List<RowKey> keys;
  final List<Region> regions;
  final Multiset<Region> writes = HashMultiset.create();

  /** The one that the config names. */
  List<SourceRecord> topic = topic("t");

  /** A worker without transactions also reads the offsets of aborted ones. */
  final Map<Map<String, String>, Map<String, Object>> written = new HashMap<>();

  final Map<Map<String, String>, Map<String, Object>> committed = new HashMap<>();

  /** A worker with transactions then shows them only some time after a task has started. */
  boolean commitsAtIntervals;

  /** How many scans of a window there have been. */
  int windowScans;

  private final Map<RowKey, SlowWrite> invisible = new TreeMap<>();

  private record SlowWrite(long visibleAt, Runnable apply) {}

  /** Three worlds in four have limits so small that a few keys reach them. */
  ModelWorld(long seed) {
    this(seed, seed % 4 == 0 ? StateLimits.DEFAULT : tinyLimits(new Random(~seed)));
  }

  ModelWorld(long seed, StateLimits limits) {
    this.limits = limits;
    random = new Random(seed);
    store = new MemoryStore(random);
    keys =
        IntStream.range(0, 10 + random.nextInt(90))
            .mapToObj(i -> RowKey.parse("k%03d".formatted(i)))
            .collect(toCollection(ArrayList::new));
    // No pack covers the keys before the first row, or after the last.
    keys
        .subList(random.nextInt(keys.size() / 2), keys.size() - random.nextInt(keys.size() / 4))
        .stream()
        .filter(key -> random.nextInt(4) > 0)
        .forEach(key -> table.put(key, "0"));
    NavigableSet<RowKey> starts = new TreeSet<>(List.of(RowKey.FIRST, anyKey(), anyKey()));
    regions =
        starts.stream()
            .map(
                start ->
                    new Region(
                        start.toString(),
                        "server" + random.nextInt(2),
                        new KeyRange(start, starts.higher(start))))
            .toList();
  }

  private static StateLimits tinyLimits(Random random) {
    return new StateLimits(
        random.nextInt(1, 9),
        random.nextInt(1, 9),
        random.nextInt(1, 4),
        random.nextInt(1, 6),
        random.nextInt(1, 30),
        random.nextInt(1, 9));
  }

  ModelWorld with(String... more) {
    settings.addAll(List.of(more));
    return this;
  }

  List<SourceRecord> topic(String name) {
    return topics.computeIfAbsent(name, same -> new ArrayList<>());
  }

  void sendTo(String name) {
    with("topic.name.format=" + name);
    topic = topic(name);
  }

  void recreateTopic() {
    topic.clear();
    ends.clear();
  }

  /** What the worker and Kafka make of a record. */
  Ack produce(SourceRecord record) {
    offers.add(record.key());
    if (filters.test(record)) {
      return Ack.DROPPED;
    } else if (fails != null && fails.test(record)) {
      failures++;
      return Ack.DROPPED;
    }
    topic(record.topic()).add(record);
    TopicPartition partition =
        new TopicPartition(record.topic(), Math.floorMod(record.key().hashCode(), partitions));
    return new Ack(partition, ends.add(partition, 1), false);
  }

  RowKey anyKey() {
    return keys.get(random.nextInt(keys.size()));
  }

  /** Writes a row so that a time window shows it. A null value deletes it. */
  void put(RowKey key, String value) {
    write(key, value, clock.millis(), 0);
  }

  /** The same, but the log and the write count show it before a read does. */
  void putSlowly(RowKey key, String value) {
    write(key, value, clock.millis(), random.nextInt(DELAY_MILLIS * 3 / 4));
  }

  void putDatedBack(RowKey key, String value) {
    write(key, value, 7, 0);
  }

  /** Removes a row without any trace, as its expiry does. */
  void expire(RowKey key) {
    finish(key);
    table.remove(key);
    traces.remove(key);
  }

  /** Writes or removes many neighbouring rows. */
  void load() {
    int kind = random.nextInt(3);
    int from = random.nextInt(keys.size());
    for (RowKey key : keys.subList(from, Math.min(keys.size(), from + 30))) {
      switch (kind) {
        case 0 -> put(key, "new");
        case 1 -> putDatedBack(key, "old");
        default -> expire(key);
      }
    }
  }

  /**
   * There are few values, so rows often change back. Half the changes leave no trace in a window.
   */
  void change() {
    RowKey key = anyKey();
    String value = random.nextInt(3) == 0 ? null : Integer.toString(random.nextInt(2));
    if (random.nextBoolean()) {
      putSlowly(key, value);
    } else if (value == null) {
      expire(key);
    } else {
      putDatedBack(key, value);
    }
  }

  /** Stores the offsets of all records, as a worker does in time. */
  void commitAll() {
    for (SourceRecord record : topic) {
      written.put(
          Map.copyOf(Maps.transformValues(record.sourcePartition(), String::valueOf)),
          Map.copyOf(record.sourceOffset()));
    }
    committed.putAll(written);
  }

  ResendQueue requests() {
    return new ResendQueue(store, stateRows());
  }

  StateRows stateRows() {
    return StateRows.of(config(), Examples.TABLE);
  }

  SourceConfig config() {
    return CONFIGS.computeIfAbsent(
        List.copyOf(settings),
        given -> new SourceConfig(Examples.settings(given.toArray(String[]::new))));
  }

  void pass(int millis) {
    ticker.advance(Duration.ofMillis(millis));
    List.copyOf(invisible.keySet()).stream()
        .filter(key -> invisible.get(key).visibleAt <= clock.millis())
        .forEach(this::finish);
  }

  /** The topic's last record for each key. */
  Map<RowKey, String> compacted() {
    Map<RowKey, String> rows = new TreeMap<>();
    for (SourceRecord record : topic) {
      rows.compute(RowKey.parse((String) record.key()), (key, old) -> valueOf(record));
    }
    return rows;
  }

  static String valueOf(SourceRecord record) {
    return record.value() == null ? null : ((Struct) record.value()).getString("v");
  }

  private void write(RowKey key, String value, long timestamp, int slowMillis) {
    finish(key);
    writes.add(new Regions(regions).at(key).orElseThrow());
    log.add(new LogEdit(key, clock.millis(), timestamp, timestamp, value == null));
    deletes.add(key, value == null ? 1 : 0);
    invisible.put(
        key,
        new SlowWrite(
            clock.millis() + slowMillis,
            () -> {
              table.compute(key, (same, old) -> value);
              timestamps.put(key, timestamp);
              traces
                  .computeIfAbsent(key, same -> new ArrayList<>())
                  .add(new Change(StateKey.of(key), timestamp, timestamp, value == null));
            }));
    pass(0);
  }

  private void finish(RowKey key) {
    Optional.ofNullable(invisible.remove(key)).ifPresent(write -> write.apply.run());
  }
}
