package io.hbaseconnect.source.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;

/** A store in memory with HBase's rules for timestamps, whose writes can fail halfway. */
public final class MemoryStore implements StateStore {
  private final NavigableMap<byte[], NavigableMap<byte[], StateCell>> rows =
      new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Map<String, Long> deletedUpTo = new HashMap<>();
  private final Random random;
  private BooleanSupplier fails = () -> false;

  /** A call has failed, and its caller is gone. */
  public static final class Crash extends RuntimeException {}

  public MemoryStore(Random random) {
    this.random = random;
  }

  public void failWhen(BooleanSupplier condition) {
    fails = condition;
  }

  public List<StateCell> cells() {
    return rows.values().stream().flatMap(row -> row.values().stream()).toList();
  }

  @Override
  public List<List<StateCell>> first(byte[] start, byte[] stop, int count) {
    return take(between(start, stop), count);
  }

  @Override
  public List<StateCell> within(List<Span> spans) {
    return spans.stream()
        .flatMap(span -> between(span.start(), span.stop()).values().stream())
        .flatMap(row -> row.values().stream())
        .toList();
  }

  @Override
  public List<List<StateCell>> last(byte[] start, byte[] stop, int count) {
    return take(between(start, stop).descendingMap(), count);
  }

  @Override
  public Optional<StateCell> firstBefore(byte[] start, byte[] stop, long timestamp) {
    return first(start, stop, Integer.MAX_VALUE).stream()
        .flatMap(List::stream)
        .filter(cell -> cell.timestamp() < timestamp)
        .findFirst();
  }

  @Override
  public void put(List<StateCell> cells) {
    apply(
        cells,
        cell -> {
          if (cell.timestamp() > deletedUpTo.getOrDefault(address(cell), -1L)) {
            rows.computeIfAbsent(cell.row(), row -> new TreeMap<>(Bytes.BYTES_COMPARATOR))
                .merge(
                    cell.qualifier(),
                    cell,
                    (old, fresh) -> old.timestamp() > fresh.timestamp() ? old : fresh);
          }
        });
  }

  @Override
  public void delete(List<StateCell> cells) {
    apply(
        cells,
        cell -> {
          deletedUpTo.merge(address(cell), cell.timestamp(), Math::max);
          rows.computeIfPresent(
              cell.row(),
              (key, row) -> {
                row.computeIfPresent(
                    cell.qualifier(),
                    (name, old) -> old.timestamp() > cell.timestamp() ? old : null);
                return row.isEmpty() ? null : row;
              });
        });
  }

  private void apply(List<StateCell> cells, Consumer<StateCell> write) {
    boolean crashes = fails.getAsBoolean();
    cells.stream().filter(cell -> !crashes || random.nextBoolean()).forEach(write);
    if (crashes) {
      throw new Crash();
    }
  }

  private NavigableMap<byte[], NavigableMap<byte[], StateCell>> between(byte[] start, byte[] stop) {
    return Bytes.compareTo(start, stop) < 0
        ? rows.subMap(start, true, stop, false)
        : new TreeMap<>(Bytes.BYTES_COMPARATOR);
  }

  private List<List<StateCell>> take(
      Map<byte[], NavigableMap<byte[], StateCell>> found, int count) {
    if (fails.getAsBoolean()) {
      throw new Crash();
    }
    return found.values().stream().limit(count).map(row -> List.copyOf(row.values())).toList();
  }

  private static String address(StateCell cell) {
    return Bytes.toHex(cell.row()) + " " + Bytes.toHex(cell.qualifier());
  }
}
