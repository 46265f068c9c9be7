package io.hbaseconnect.source.feed.resend;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.util.Bytes;

/** Looks for the requests of all of a task's tables in one scan. Thread-safe. */
public final class ResendInbox {
  static final Duration INTERVAL = Duration.ofSeconds(2);

  private final StateStore store;
  private final List<StateRows> tables;
  private final Ticker ticker;
  private final AtomicLong nextLook;
  private volatile List<byte[]> requests = List.of();

  public ResendInbox(StateStore store, List<StateRows> tables, Ticker ticker) {
    this.store = store;
    this.tables = tables;
    this.ticker = ticker;
    nextLook = new AtomicLong(ticker.read());
  }

  /** One caller looks, and the others go by the last look. */
  boolean hasRequests(StateRows table) {
    long now = ticker.read();
    long due = nextLook.get();
    if (now - due >= 0 && nextLook.compareAndSet(due, now + INTERVAL.toNanos() / 2)) {
      requests =
          store.within(Lists.transform(tables, ResendQueue::span)).stream()
              .map(StateStore.StateCell::row)
              .toList();
    }
    return requests.stream()
        .anyMatch(row -> Bytes.startsWith(row, ResendQueue.span(table).start()));
  }
}
