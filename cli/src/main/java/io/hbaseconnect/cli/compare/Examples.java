package io.hbaseconnect.cli.compare;

import io.hbaseconnect.common.codec.Json;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The first examples of each kind of difference, as far as they fit into a few megabytes. */
final class Examples {
  private static final long MAX_BYTES = 4 << 20;

  private final int maxOfEachKind;
  private final Map<Verdict, Integer> kept = new EnumMap<>(Verdict.class);
  private final Map<ByteBuffer, Example> byKey = new LinkedHashMap<>();
  private long bytes;

  Examples(int maxOfEachKind) {
    this.maxOfEachKind = maxOfEachKind;
  }

  /** The example is made only if it is kept. */
  void offer(byte[] key, Verdict verdict, Supplier<Example> example) {
    if (!isFull() && kept.getOrDefault(verdict, 0) < maxOfEachKind) {
      kept.merge(verdict, 1, Integer::sum);
      Example made = example.get();
      byKey.put(ByteBuffer.wrap(key), made);
      bytes += key.length + Json.bytes(made.json()).length;
    }
  }

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  Optional<Example> of(byte[] key) {
    return Optional.ofNullable(byKey.get(ByteBuffer.wrap(key)));
  }

  Collection<Example> all() {
    return byKey.values();
  }
}
