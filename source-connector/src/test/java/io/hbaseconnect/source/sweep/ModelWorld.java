package io.hbaseconnect.source.sweep;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Maps;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.ManualTicker;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.ResendQueue;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRows;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** A table, its topic, the offsets and the state table, with one clock. */
final class ModelWorld {
  final Random random;
  final MemoryStore store;
  final StateLimits limits;
  final ManualTicker ticker = new ManualTicker();
  final InstantSource clock = () -> Instant.ofEpochMilli(1_000_000).plusNanos(ticker.read());
  final NavigableMap<RowKey, String> table = new TreeMap<>();

  /** When each row last had a change that a time window shows. */
  final Map<RowKey, Long> changed = new HashMap<>();

  /** Kafka's offset of the first record. It falls when a key moves to a younger partition. */
  long firstOffset = 1_000_000;

  final List<RowKey> keys;
  final List<SourceRecord> topic = new ArrayList<>();

  /** A worker without transactions also reads the offsets of aborted ones. */
  final Map<Map<String, String>, Map<String, Object>> written = new HashMap<>();

  final Map<Map<String, String>, Map<String, Object>> committed = new HashMap<>();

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

  /** Makes a key one that polls look at. */
  void add(RowKey key) {
    int at = Collections.binarySearch(keys, key);
    if (at < 0) {
      keys.add(-at - 1, key);
    }
  }

  RowKey anyKey() {
    return keys.get(random.nextInt(keys.size()));
  }

  /** Writes a row so that a time window shows it. */
  void put(RowKey key, String value) {
    table.put(key, value);
    changed.put(key, clock.millis());
  }

  void putDatedBack(RowKey key, String value) {
    table.put(key, value);
    changed.remove(key);
  }

  /** Writes or removes many neighbouring rows. */
  void load() {
    int kind = random.nextInt(3);
    int from = random.nextInt(keys.size());
    for (RowKey key : keys.subList(from, Math.min(keys.size(), from + 30))) {
      switch (kind) {
        case 0 -> put(key, "new");
        case 1 -> putDatedBack(key, "old");
        default -> table.remove(key);
      }
    }
  }

  /**
   * There are few values, so rows often change back. Half the changes leave no trace in a window.
   */
  void change() {
    RowKey key = anyKey();
    if (random.nextInt(3) == 0) {
      table.remove(key);
    } else {
      table.put(key, Integer.toString(random.nextInt(2)));
    }
    if (random.nextBoolean()) {
      changed.put(key, clock.millis());
    } else {
      changed.remove(key);
    }
  }

  /** Stores the offsets of all records, as a worker does in time. */
  void commitAll() {
    for (SourceRecord record : topic) {
      Map<String, String> partition =
          Map.copyOf(Maps.transformValues(record.sourcePartition(), String::valueOf));
      written.put(partition, Map.copyOf(record.sourceOffset()));
    }
    committed.putAll(written);
  }

  ResendQueue requests() {
    return new ResendQueue(store, new StateRows("c", "t"));
  }

  void pass(int millis) {
    ticker.advance(Duration.ofMillis(millis));
  }

  RawRow row(RowKey key) {
    String value = table.get(key);
    return value == null
        ? RawRow.missingRow(key.bytes(), 0)
        : Examples.row(key.toString(), "d:v=" + value);
  }

  /** The topic's last record for each key. */
  Map<RowKey, String> compacted() {
    Map<RowKey, String> rows = new TreeMap<>();
    for (SourceRecord record : topic) {
      rows.compute(
          RowKey.parse((String) record.key()),
          (key, old) -> record.value() == null ? null : ((Struct) record.value()).getString("v"));
    }
    return rows;
  }
}
