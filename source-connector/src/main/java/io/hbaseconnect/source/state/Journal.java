package io.hbaseconnect.source.state;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
  private final TopicNotes notes;
  private final Worker worker;
  private final Deque<Batch> sealed = new ArrayDeque<>();
  private final List<Batch> open = new ArrayList<>();
  private long doubtEnd;
  private long confirmedBatches;

  /** One record's place in its batch. */
  private static final class Receipt implements Consumer<Ack> {
    /** With the failures before this record. */
    final StateEntry offered;

    volatile @Nullable Ack ack;

    Receipt(StateEntry offered) {
      this.offered = offered;
    }

    @Override
    public void accept(Ack answer) {
      ack = answer;
    }

    StateEntry unanswered(long sequence) {
      return new StateEntry(offered.key(), offered.digest(), sequence);
    }

    /** A record without an answer may yet arrive, after any other. */
    StateEntry answered(long sequence, boolean dropsAreFailures, long now) {
      Ack known = ack;
      if (known == null) {
        return StateEntry.pending(offered.key(), now);
      } else if (known.dropped() && dropsAreFailures) {
        StateEntry owed =
            new StateEntry(
                offered.key(),
                offered.digest(),
                -1,
                StateEntry.NO_OFFSET,
                sequence,
                offered.failures() + 1);
        // It replaces the entry of this task's record before, which may have been the last to
        // arrive.
        return now == UNTIL_SWEPT ? owed.asPending(now) : owed;
      }
      return known.partition() == null || known.offset() < 0
          ? unanswered(sequence)
          : new StateEntry(
              offered.key(),
              offered.digest(),
              known.partition().partition(),
              known.offset(),
              sequence,
              0);
    }
  }

  private static final class Batch {
    final long id;
    final boolean dense;
    final long readAt;
    final List<Receipt> receipts = new ArrayList<>();
    long sequence;
    @Nullable StateCell cell;

    /** The worker's failures before it had these records. */
    OptionalLong failures = OptionalLong.empty();

    boolean heard;

    Batch(long id, boolean dense, long readAt) {
      this.id = id;
      this.dense = dense;
      this.readAt = readAt;
    }

    boolean isAnswered() {
      return Lists.reverse(receipts).stream().allMatch(receipt -> receipt.ack != null);
    }

    /** The last entry for each key, in key order. */
    List<StateEntry> entries(boolean dropsAreFailures, long now) {
      Map<StateKey, StateEntry> entries = new TreeMap<>();
      receipts.forEach(
          receipt ->
              entries.put(
                  receipt.offered.key(), receipt.answered(sequence, dropsAreFailures, now)));
      return List.copyOf(entries.values());
    }
  }

  public Journal(SentState state, TopicNotes notes, Ticker ticker, Worker worker) {
    this.state = state;
    this.ticker = ticker;
    this.notes = notes;
    this.worker = worker;
    doubtEnd = ticker.read();
  }

  /**
   * Adds a record that has not left yet. The result takes Connect's answer.
   *
   * @param dense whether it follows the last without a key in between, as in a snapshot
   * @param readAt when its row was read, by the ticker
   */
  public synchronized Consumer<Ack> add(long id, boolean dense, StateEntry offered, long readAt) {
    Batch batch = Iterables.getLast(open, null);
    if (batch == null || batch.id != id || batch.dense != dense) {
      batch = new Batch(id, dense, readAt);
      open.add(batch);
    }
    Receipt receipt = new Receipt(offered);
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
              batch.receipts.stream().map(receipt -> receipt.unanswered(batch.sequence)).toList());
      batch.failures = worker.failures();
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
    if (worker.delivery() == Delivery.TRANSACTIONAL) {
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
        if (wanted.test(receipt.offered.key())) {
          entries.put(receipt.offered.key(), receipt.unanswered(Long.MAX_VALUE));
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
      // A dropped record was filtered out if nothing has failed while its batch was under way.
      boolean failed = !worker.failures().equals(batch.failures);
      List<StateEntry> entries = batch.entries(failed, now);
      if (!batch.heard) {
        batch.heard = true;
        notes.heard(
            batch.id,
            batch.sequence,
            batch.receipts.stream().map(receipt -> receipt.ack).filter(Objects::nonNull).toList(),
            entries.stream().filter(entry -> entry.failures() == 1).count());
      }
      cells.addAll(
          batch.dense ? state.packs(batch.id, entries) : state.singles(batch.id, entries, true));
      cells.addAll(forSuccessors(batch.id, entries, registrations, now));
    }
    cells.addAll(notes.cells());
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
    return now - doubtEnd < 0 && worker.delivery() != Delivery.TRANSACTIONAL;
  }

  /**
   * A task that took over before any offset named this id has registered its own, and would never
   * see these entries.
   */
  private List<StateCell> forSuccessors(
      long id, List<StateEntry> entries, List<Registration> registrations, long now) {

    return registrations.stream()
        .filter(
            other ->
                other.id() != id
                    && other.created() > state.startedAt()
                    && notes.sharesTopic(other.id()).orElse(true))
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
