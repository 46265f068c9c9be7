package io.hbaseconnect.source.feed;

import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.TimeWindow;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a feed asks of the sender. */
public sealed interface Work {
  /** About the heap that it takes. */
  default long weight() {
    return 200;
  }

  /**
   * Keys to fetch, in key order.
   *
   * @param window if these are all the changes of a chunk, whose watermark then moves with them
   */
  record Keys(Origin origin, List<Change> changes, @Nullable Window window) implements Work {
    public Keys(Origin origin, List<Change> changes) {
      this(origin, changes, null);
    }

    @Override
    public long weight() {
      return Work.super.weight() + changes.stream().mapToLong(Change::weight).sum();
    }
  }

  /** A chunk, and the times of the versions that a sub-table sends for it. */
  record Window(ScanChunk chunk, TimeWindow times) {}

  /** Rows to send as they stand. A snapshot wants all of them, so it names none. */
  record Snapshot(ScanChunk chunk) implements Work {}

  /** Tells a feed when the sender is past all that came before. Thread-safe. */
  final class Mark implements Work {
    private volatile @Nullable Reached reached;

    private record Reached(long at, BooleanSupplier delivered) {}

    /** The time is the ticker's. */
    public void reach(long at, BooleanSupplier delivered) {
      reached = new Reached(at, delivered);
    }

    /** Whether the records before it are ready for Connect, and the journal has their keys. */
    public boolean isReached() {
      return reached != null;
    }

    public OptionalLong reachedAt() {
      Reached known = reached;
      return known == null ? OptionalLong.empty() : OptionalLong.of(known.at);
    }

    /** Whether Kafka has those records. */
    public boolean isDelivered() {
      Reached known = reached;
      return known != null && known.delivered.getAsBoolean();
    }
  }
}
