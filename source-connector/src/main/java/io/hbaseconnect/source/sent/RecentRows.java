package io.hbaseconnect.source.sent;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.hbaseconnect.source.state.StateKey;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The rows that a task has sent last, for all its splits together. Thread-safe. */
public final class RecentRows {
  private static final int ENTRY_BYTES = 170;

  private final Cache<Address, Sent> rows;

  private record Address(OfSplit split, StateKey key) {}

  /**
   * A key's last record.
   *
   * @param newest the greatest timestamp of its cells
   * @param readBefore by the servers' clocks
   */
  record Sent(long digest, long newest, long readBefore) {}

  public RecentRows(long budgetBytes) {
    rows =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(budgetBytes)
            .<Address, Sent>weigher((address, sent) -> ENTRY_BYTES + address.key.length())
            .removalListener(
                removal -> {
                  if (removal.wasEvicted()) {
                    Sent sent = requireNonNull(removal.getValue());
                    requireNonNull(removal.getKey())
                        .split
                        .lacksUpTo(Math.min(sent.newest, sent.readBefore));
                  }
                })
            .build();
  }

  /** Earlier tasks may have sent any write up to this time. */
  OfSplit ofSplit(long startMillis) {
    OfSplit split = new OfSplit();
    split.lacksUpTo(startMillis);
    return split;
  }

  /** One split's part. */
  final class OfSplit {
    private final AtomicLong lacksUpTo = new AtomicLong();

    @Nullable Sent get(StateKey key) {
      return rows.getIfPresent(new Address(this, key));
    }

    void put(StateKey key, Sent sent) {
      rows.put(new Address(this, key), sent);
    }

    void remove(StateKey key) {
      rows.invalidate(new Address(this, key));
    }

    /** Notes that writes up to this time may have been sent, and yet not be here. */
    void lacksUpTo(long millis) {
      lacksUpTo.accumulateAndGet(millis, Math::max);
    }

    /**
     * A write of this time or later that has been sent is here, unless the watermark has passed it.
     */
    long completeFrom() {
      return lacksUpTo.get() + 1;
    }
  }
}
