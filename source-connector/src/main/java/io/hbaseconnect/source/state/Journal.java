package io.hbaseconnect.source.state;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the state true while records are under way. A batch's keys are written to the journal
 * before Connect gets its records. Once Connect has answered for all, they enter the state, and the
 * journal's cell is deleted. What a crash leaves there is for {@link JournalRecovery}.
 *
 * <p>Thread-safe.
 */
public final class Journal {
  /** A task whose rows are this old when Kafka has them may have been replaced meanwhile. */
  private static final Duration LATE = Duration.ofSeconds(4);

  /** Such a task is stopped well within this time. */
  private static final Duration DOUBT = Duration.ofMinutes(1);

  /**
   * Such a task's pending entries outrank all others, whatever the workers' clocks say, until a
   * sweep replaces them.
   */
  private static final long UNTIL_SWEPT = Long.MAX_VALUE;

  private final SentState state;
  private final Ticker ticker;
  private final Supplier<Delivery> delivery;
  private final Deque<Batch> sealed = new ArrayDeque<>();
  private final List<Batch> open = new ArrayList<>();
  private long doubtEnd;
  private long confirmedBatches;

  /** One record's place in its batch. */
  public static final class Receipt {
    private static final long UNANSWERED = -2;

    private final StateKey key;
    private final long digest;
    private volatile long offset = UNANSWERED;

    private Receipt(StateKey key, long digest) {
      this.key = key;
      this.digest = digest;
    }

    /** The offset is {@link StateEntry#NO_OFFSET} if nothing was written to Kafka. */
    public void answered(long kafkaOffset) {
      offset = kafkaOffset;
    }
  }

  private static final class Batch {
    final long id;
    final boolean dense;
    final long readAt;
    final List<Receipt> receipts = new ArrayList<>();
    long sequence;
    @Nullable StateCell cell;

    Batch(long id, boolean dense, long readAt) {
      this.id = id;
      this.dense = dense;
      this.readAt = readAt;
    }

    StateEntry entry(Receipt receipt) {
      return new StateEntry(receipt.key, receipt.digest, StateEntry.NO_OFFSET, sequence);
    }

    boolean isAnswered() {
      return Lists.reverse(receipts).stream()
          .allMatch(receipt -> receipt.offset != Receipt.UNANSWERED);
    }

    /**
     * The last entry for each key, in key order. An unanswered record may yet arrive after any
     * other.
     */
    List<StateEntry> entries(long now) {
      Map<StateKey, StateEntry> entries = new TreeMap<>();
      for (Receipt receipt : receipts) {
        long offset = receipt.offset;
        entries.put(
            receipt.key,
            offset == Receipt.UNANSWERED
                ? StateEntry.pending(receipt.key, now)
                : new StateEntry(receipt.key, receipt.digest, offset, sequence));
      }
      return List.copyOf(entries.values());
    }
  }

  public Journal(SentState state, Ticker ticker, Supplier<Delivery> delivery) {
    this.state = state;
    this.ticker = ticker;
    this.delivery = delivery;
    doubtEnd = ticker.read();
  }

  /**
   * Adds a record that has not left yet.
   *
   * @param dense whether it follows the last without a key in between, as in a snapshot
   * @param readAt when its row was read, by the ticker
   */
  public synchronized Receipt add(long id, boolean dense, StateKey key, long digest, long readAt) {
    Batch batch = Iterables.getLast(open, null);
    if (batch == null || batch.id != id || batch.dense != dense) {
      batch = new Batch(id, dense, readAt);
      open.add(batch);
    }
    Receipt receipt = new Receipt(key, digest);
    batch.receipts.add(receipt);
    return receipt;
  }

  /**
   * Writes the records so far, which may then leave. Returns what the offset of the last is to say.
   */
  public synchronized Optional<JournalPosition> seal() {
    JournalPosition position = null;
    for (; !open.isEmpty(); sealed.addLast(open.remove(0))) {
      Batch batch = open.get(0);
      // A write that has failed may yet have landed, and the next try must replace it.
      batch.sequence = batch.cell == null ? state.tick() : batch.sequence;
      position = new JournalPosition(state.writer(), batch.sequence);
      batch.cell =
          JournalCell.write(
              state,
              batch.id,
              position,
              batch.dense,
              batch.receipts.stream().map(batch::entry).toList());
      state.store().put(List.of(batch.cell));
    }
    return Optional.ofNullable(position);
  }

  /** Moves the batches that have been answered into the state. */
  public synchronized void confirm() {
    confirm(sealed.stream().takeWhile(Batch::isAnswered).toList());
  }

  /**
   * For a task that stops: moves all into the state, and what lacks an answer as pending. A
   * transaction's fate is left to the next task, which finds it in the offsets.
   */
  public synchronized void close() {
    if (delivery.get() == Delivery.TRANSACTIONAL) {
      confirm();
    } else {
      confirm(List.copyOf(sealed));
    }
  }

  /** Tells, from then on, whether Kafka has every batch that is sealed now. */
  public synchronized BooleanSupplier whenDelivered() {
    long awaited = confirmedBatches + sealed.size();
    return () -> hasConfirmed(awaited);
  }

  private synchronized boolean hasConfirmed(long batches) {
    return confirmedBatches >= batches;
  }

  /** The entries that the state is about to get for some keys. They outrank all that it has. */
  public synchronized Map<StateKey, StateEntry> underWay(Predicate<StateKey> wanted) {
    Map<StateKey, StateEntry> entries = new HashMap<>();
    for (Batch batch : Iterables.concat(sealed, open)) {
      for (Receipt receipt : batch.receipts) {
        if (wanted.test(receipt.key)) {
          entries.put(
              receipt.key,
              new StateEntry(receipt.key, receipt.digest, StateEntry.NO_OFFSET, Long.MAX_VALUE));
        }
      }
    }
    return entries;
  }

  private void confirm(List<Batch> batches) {
    if (batches.isEmpty()) {
      return;
    }
    boolean late = mayBeReplaced(batches.get(0));
    long now = late ? UNTIL_SWEPT : state.tick();
    List<StateCell> cells = new ArrayList<>();
    List<Registration> registrations = late ? state.registrations() : List.of();
    for (Batch batch : batches) {
      List<StateEntry> entries = batch.entries(now);
      cells.addAll(
          batch.dense ? state.packs(batch.id, entries) : state.singles(batch.id, entries, true));
      cells.addAll(forSuccessors(batch.id, entries, registrations, now));
    }
    state.store().put(cells);
    state.store().delete(batches.stream().map(batch -> requireNonNull(batch.cell)).toList());
    batches.forEach(batch -> sealed.removeFirst());
    confirmedBatches += batches.size();
  }

  /** Transactions keep a replaced task from sending. */
  private boolean mayBeReplaced(Batch batch) {
    long now = ticker.read();
    if (now - batch.readAt > LATE.toNanos()) {
      doubtEnd = now + DOUBT.toNanos();
    }
    return now - doubtEnd < 0 && delivery.get() != Delivery.TRANSACTIONAL;
  }

  /**
   * A task that took over before any offset named this id has registered its own, and would never
   * see these entries.
   */
  private List<StateCell> forSuccessors(
      long id, List<StateEntry> entries, List<Registration> registrations, long now) {

    return registrations.stream()
        .filter(other -> other.id() != id && other.created() > state.startedAt())
        .flatMap(
            other ->
                state
                    .singles(
                        other.id(),
                        entries.stream()
                            .map(StateEntry::key)
                            .filter(other.range()::contains)
                            .map(key -> StateEntry.pending(key, now))
                            .toList(),
                        false)
                    .stream())
        .toList();
  }
}
