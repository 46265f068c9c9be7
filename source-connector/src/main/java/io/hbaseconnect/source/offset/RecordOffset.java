package io.hbaseconnect.source.offset;

import com.google.common.collect.ForwardingMap;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every record carries an offset, and a worker without exactly-once support looks at few, so one is
 * spelled out on demand. It also leads Connect's answer for the record back to its journal.
 */
public final class RecordOffset extends ForwardingMap<String, Object> {
  private final Supplier<Map<String, Object>> entries;
  private final AtomicReference<@Nullable Consumer<Ack>> onAnswer;
  private volatile @Nullable Map<String, Object> written;

  RecordOffset(Supplier<Map<String, Object>> entries, Consumer<Ack> onAnswer) {
    this.entries = entries;
    this.onAnswer = new AtomicReference<>(onAnswer);
  }

  /** Only the first answer counts. */
  public void answered(Ack ack) {
    Consumer<Ack> receipt = onAnswer.getAndSet(null);
    if (receipt != null) {
      receipt.accept(ack);
    }
  }

  @Override
  protected Map<String, Object> delegate() {
    Map<String, Object> offset = written;
    if (offset == null) {
      offset = Collections.unmodifiableMap(entries.get());
      written = offset;
    }
    return offset;
  }

  /**
   * A worker with transactions keeps its records in a map, and would answer only once for two that
   * are equal.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
