package io.hbaseconnect.source.emit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.SentLookup;
import io.hbaseconnect.source.state.StateKey;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a task has sent last. Under log capture a change is fetched twice, and can be found
 * by a scan as well. This keeps it to one record. A row that is forgotten too soon is only sent
 * again.
 */
public final class RecentRows {

  private static final int ENTRY_BYTES = 130;

  private final Cache<RowKey, Long> sent;

  private @Nullable SentLookup earlier;

  public RecentRows(long budgetBytes) {
    sent =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(budgetBytes)
            .<RowKey, Long>weigher((row, version) -> ENTRY_BYTES + row.bytes().length)
            .build();
  }

  /**
   * Offsets trail the log's records, so a task that starts must ask what has been sent before. Null
   * ends that.
   */
  public void askAlso(@Nullable SentLookup state) {
    earlier = state;
  }

  /**
   * Whether the last record of a row was of just these cells. A sub-table's cells are never fetched
   * twice.
   */
  boolean repeats(CheckedRow row, long stateId) {
    if (row.raw().family() != null) {
      return false;
    }
    RowKey key = new RowKey(row.raw().row());
    Long last = sent.getIfPresent(key);
    if (last != null) {
      return last == version(row);
    }
    boolean repeats =
        earlier != null && stateId != 0 && earlier.wasSent(stateId, StateKey.of(key), row.digest());
    if (repeats) {
      add(row);
    }
    return repeats;
  }

  void add(CheckedRow row) {
    if (row.raw().family() == null) {
      sent.put(new RowKey(row.raw().row()), version(row));
    }
  }

  /** A write of the same values is a change, as it is to a poll. */
  private static long version(CheckedRow row) {
    return RowDigest.with(row.digest(), row.raw().newest());
  }
}
