package io.hbaseconnect.sink.bulk;

import com.google.common.base.Suppliers;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import java.util.function.Supplier;

/**
 * Tells which changes of a table need nothing from their row, and so can go into a file.
 *
 * <p>A put with a timestamp of its own must step aside from a delete of that time, which the row's
 * guard marker tells. So the rows with markers are noted, and left to puts. Any thread may note
 * one.
 */
final class LoadableChanges {
  /**
   * The servers may refuse a larger one, or one that is dated ahead, which must then be a bad
   * record.
   */
  private static final long MAX_BYTES = 256 << 10;

  /** Beyond so many, more and more rows are taken to have a marker. */
  private static final int MARKED_ROWS = 1_000_000;

  private final Supplier<BloomFilter<byte[]>> marked =
      Suppliers.memoize(() -> BloomFilter.create(Funnels.byteArrayFunnel(), MARKED_ROWS, 0.01));

  void noteMarker(byte[] row) {
    marked.get().put(row);
  }

  /** To be asked for each change in turn, as one that is written by a put can leave a marker. */
  boolean test(BufferedChange buffered) {
    RowChange change = buffered.change();
    ReplayGuard guard = buffered.policy().guard();
    if (guard.guards(change)) {
      noteMarker(change.row());
      return false;
    }
    return buffered.size() <= MAX_BYTES
        && !change.sweeps()
        && !change.exact()
        && change.ttl() == RowChange.FOREVER
        && (change.timestamp() == RowChange.CLOCK
            || (change.hasTimestamp()
                && change.timestamp() <= System.currentTimeMillis()
                && !change.deletes()
                && !(guard.ordersEqualTimes(change) && marked.get().mightContain(change.row()))));
  }
}
