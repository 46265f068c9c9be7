package io.hbaseconnect.source.send;

import io.hbaseconnect.source.feed.Origin;
import java.util.concurrent.atomic.AtomicLong;

/** The numbers of one task and table. Its reader writes them, and any thread may read them. */
public final class SourceMetrics {
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong tombstones = new AtomicLong();
  private final AtomicLong repairs = new AtomicLong();

  private final AtomicLong refusals = new AtomicLong();
  private final AtomicLong largestRecord = new AtomicLong();

  /** Counts a row that {@link RowValidator} keeps back, and returns its number. */
  long refused() {
    return refusals.incrementAndGet();
  }

  public long refusals() {
    return refusals.get();
  }

  void weighed(long recordBytes) {
    if (recordBytes > largestRecord.get()) {
      largestRecord.set(recordBytes);
    }
  }

  public long largestRecord() {
    return largestRecord.get();
  }

  void sent(boolean tombstone, Origin origin) {
    (tombstone ? tombstones : rows).incrementAndGet();
    if (origin == Origin.SWEEP) {
      repairs.incrementAndGet();
    }
  }

  public long repairs() {
    return repairs.get();
  }

  public long rows() {
    return rows.get();
  }

  public long tombstones() {
    return tombstones.get();
  }
}
