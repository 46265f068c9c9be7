package io.hbaseconnect.source.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.hbaseconnect.source.offset.Delivery;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the state true while records are under way. A batch's keys are written to the journal
 * before Connect gets its records. Once Connect has answered for all, they enter the state, and the
 * journal's cell is deleted. What a crash leaves there is for {@link JournalRecovery}.
 *
 * <p>One thread drives it, until another closes it. Any may answer.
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
  private @Nullable Batch open;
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
    final long sequence;
    final List<Receipt> receipts = new ArrayList<>();
    @Nullable StateCell cell;

    Batch(long id, boolean dense, long readAt, long sequence) {
      this.id = id;
      this.dense = dense;
      this.readAt = readAt;
      this.sequence = sequence;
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

  /** Whether the open batch can take such a record. */
  public synchronized boolean takes(long id, boolean dense) {
    return open == null || (open.id == id && open.dense == dense);
  }

  public synchronized boolean isFull() {
    return open != null && open.receipts.size() >= state.limits().batchEntries();
  }

  /**
   * Adds a record to the open batch, which {@link #takes} it.
   *
   * @param dense whether the batch has all the keys from its first to its last, as in a snapshot
   * @param readAt when its row was read, by the ticker
   */
  public synchronized Receipt add(long id, boolean dense, StateKey key, long digest, long readAt) {
    if (open == null) {
      open = new Batch(id, dense, readAt, state.tick());
    }
    Receipt receipt = new Receipt(key, digest);
    open.receipts.add(receipt);
    return receipt;
  }

  /**
   * Writes the open batch, whose records may then leave. Returns what the offset of its last record
   * is to say.
   */
  public synchronized Optional<JournalPosition> seal() {
    Batch batch = open;
    if (batch == null) {
      return Optional.empty();
    }
    JournalPosition position = new JournalPosition(state.writer(), batch.sequence);
    batch.cell =
        JournalCell.write(
            state,
            batch.id,
            position,
            batch.dense,
            batch.receipts.stream()
                .map(
                    receipt ->
                        new StateEntry(
                            receipt.key, receipt.digest, StateEntry.NO_OFFSET, batch.sequence))
                .toList());
    state.store().put(List.of(batch.cell));
    sealed.addLast(batch);
    open = null;
    return Optional.of(position);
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

  public synchronized boolean isIdle() {
    return sealed.isEmpty();
  }

  /** Tells, from then on, whether Kafka has every batch that is sealed now. */
  public synchronized BooleanSupplier whenDelivered() {
    long awaited = confirmedBatches + sealed.size();
    return () -> hasConfirmed(awaited);
  }

  private synchronized boolean hasConfirmed(long batches) {
    return confirmedBatches >= batches;
  }

  /** The keys for which the state is about to change. */
  public synchronized Set<StateKey> underWay() {
    return Stream.concat(sealed.stream(), Stream.ofNullable(open))
        .flatMap(batch -> batch.receipts.stream())
        .map(receipt -> receipt.key)
        .collect(toSet());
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
