package io.hbaseconnect.e2e.endurance;

import io.hbaseconnect.e2e.fixture.Table;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Another program, which keeps one column of a sink's table with HBase's own client. Its values are
 * rising numbers, so a record that goes back in time shows.
 */
final class SecondWriter {
  static final String COLUMN = "d:v";

  /** A source that casts the column to a number fails on this. */
  static final String POISON = "poison";

  private static final int MOST_POISONED = 5;

  private final Table table;
  private final Random random;
  private final Supplier<String> keys;
  private final Consumer<String> onChange;
  private final Map<String, String> values = new HashMap<>();
  private final Queue<String> poisoned = new ArrayDeque<>();
  private final AtomicInteger steps = new AtomicInteger();

  SecondWriter(Table table, Random random, Supplier<String> keys, Consumer<String> onChange) {
    this.table = table;
    this.random = random;
    this.keys = keys;
    this.onChange = onChange;
  }

  /** Makes one change. It waits for as long as HBase is away. */
  void step() {
    String key = keys.get();
    String number = Integer.toString(steps.incrementAndGet());
    int choice = random.nextInt(100);
    if (choice < 20) {
      delete(key);
    } else if (choice < 30) {
      // No poll finds a cell that is dated back. The row is new, as an old delete would hide it.
      put(key + "-old-" + number, "@1", number);
    } else if (choice < 32) {
      put(key, "", POISON);
      poisoned.add(key);
      cure(MOST_POISONED);
    } else {
      put(key, "", number);
    }
  }

  /** Deletes the poisoned cells but for the newest, so that each row can be sent. */
  void cure(int spared) {
    while (poisoned.size() > spared) {
      delete(poisoned.remove());
    }
  }

  /** No value so far is greater. */
  int steps() {
    return steps.get();
  }

  /** The column's value in each row that has one. */
  Map<String, String> values() {
    return values;
  }

  private void put(String key, String timestamp, String value) {
    values.put(key, value);
    write(key, () -> table.put("{'%s': {'%s': '%s'}}".formatted(key, COLUMN + timestamp, value)));
  }

  private void delete(String key) {
    values.remove(key);
    write(key, () -> table.delete(key, COLUMN));
  }

  private void write(String key, Runnable write) {
    // A write can land long before its call returns.
    onChange.accept(key);
    Operator.persist("write to " + table.name(), write);
    onChange.accept(key);
  }
}
