package io.hbaseconnect.source.sweep;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.ResendQueue;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves an operator's requests for one split, a step at a time between poll cycles. The rows go
 * the way of all others, so a key's records stay in order.
 */
public final class Resender {
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
  private static final long DELIVERY_CHECK_MILLIS = 100;

  private final SweepContext context;
  private final KeyRange split;
  private final ResendQueue queue;
  private final SentState state;
  private final Journal journal;
  private final SplitProgress progress;

  private long nextLook;
  private ResendQueue.@Nullable Queued serving;
  private List<StateKey> keys = List.of();
  private final Deque<StateRange> ranges = new ArrayDeque<>();
  private @Nullable BooleanSupplier delivered;

  public Resender(
      SweepContext context,
      KeyRange split,
      ResendQueue queue,
      SentState state,
      Journal journal,
      SplitProgress progress) {
    this.context = context;
    this.split = split;
    this.queue = queue;
    this.state = state;
    this.journal = journal;
    this.progress = progress;
    nextLook = context.ticker().read();
  }

  /** The milliseconds until the next step. */
  public long dueIn() {
    if (serving == null) {
      return Math.max(0, NANOSECONDS.toMillis(nextLook - context.ticker().read()));
    }
    return delivered == null || delivered.getAsBoolean() ? 0 : DELIVERY_CHECK_MILLIS;
  }

  /** The records of the step before must have been handed on. */
  public void step(Supplier<SweptTable> table) {
    if (serving == null) {
      look();
    } else if (!keys.isEmpty()) {
      sendKeys(table.get());
    } else if (!ranges.isEmpty()) {
      sendRange(table.get());
    } else if (delivered == null) {
      delivered = journal.whenDelivered();
    } else if (delivered.getAsBoolean()) {
      queue.served(serving, StateRange.of(split));
      serving = null;
      delivered = null;
    }
  }

  private void look() {
    serving = queue.next(StateRange.of(split), context.clock().millis()).orElse(null);
    if (serving == null) {
      nextLook = context.ticker().read() + LOOK_INTERVAL.toNanos();
    } else {
      keys = serving.request().keys();
      ranges.addAll(serving.request().ranges());
    }
  }

  private void sendKeys(SweptTable table) {
    for (SweptRange part : SweptRange.all(progress, split, table.bounds())) {
      List<StateKey> own = keys.stream().filter(part.range()::contains).toList();
      table.send(part.watermark().state(), own, Set.copyOf(own));
    }
    keys = List.of();
  }

  private void sendRange(SweptTable table) {
    StateRange rest = ranges.getFirst();
    Optional<SweptRange> part =
        SweptRange.first(SweptRange.all(progress, split, table.bounds()), rest);
    StateKey reached = null;
    if (part.isPresent()) {
      long id = part.get().watermark().state();
      SweepStep.Findings found =
          SweepStep.everything(
              table, state.read(id, part.get().range()), context.ticker(), state.limits());
      table.send(id, found.differing(), found.sent());
      reached = found.range().stop();
    }
    ranges.removeFirst();
    if (reached != null) {
      ranges.addFirst(rest.from(reached));
    }
  }
}
