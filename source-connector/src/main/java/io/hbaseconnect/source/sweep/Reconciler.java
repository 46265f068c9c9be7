package io.hbaseconnect.source.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.JournalRecovery;
import io.hbaseconnect.source.state.Registration;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateSlice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one split's topic equal to its table, whatever polls miss. It gives every key range a
 * record of what was sent, and sweeps the two against each other. One thread drives it, between
 * poll cycles.
 */
public final class Reconciler {
  /** Further rows wait for the sweep's own turn. */
  private static final int MAX_URGENT = 1000;

  private final SweepContext context;
  private final KeyRange split;
  private final ReadSettings settings;
  private final SentState state;
  private final Journal journal;
  private final JournalRecovery recovery;
  private final SplitProgress progress;
  private volatile @Nullable SweepScheduler scheduler;
  private final Set<StateRange> urgent = new LinkedHashSet<>();
  private boolean opened;
  private boolean recovered;

  /** For the keys that had no id when the task started; 0 until there are any. */
  private long ownId;

  /**
   * How far the rows of a range without an id have been recorded, and the last of them until it is
   * sent.
   */
  private StateKey recordedUpTo;

  private @Nullable StateKey lastRecorded;

  public Reconciler(
      SweepContext context,
      KeyRange split,
      ReadSettings settings,
      Journal journal,
      JournalRecovery recovery,
      SplitProgress progress) {
    this.context = context;
    this.split = split;
    this.settings = settings;
    this.journal = journal;
    this.recovery = recovery;
    this.progress = progress;
    state = recovery.state();
    recordedUpTo = StateKey.of(split.start());
  }

  /** To be called before each turn, and so before anything is read. */
  public void prepare() {
    if (!opened) {
      requireRegistered();
      for (RangeWatermarks.Piece piece : progress.known().pieces(split)) {
        if (piece.watermark().needsSnapshot() && !piece.watermark().hasState()) {
          recovery.inherit(ownId(), StateRange.of(piece.range()));
          adopt(piece.range());
        }
      }
      opened = true;
    }
    journal.confirm();
    recovered = recovered || recover();
  }

  /** The milliseconds until the next step. To be asked only while no snapshot is under way. */
  public long dueIn() {
    return !recovered
        ? settings.pollIntervalMillis() + 1
        : Math.max(
            context.pacer().dueIn(),
            unrecorded().isPresent() || lastRecorded != null || !urgent.isEmpty()
                ? 0
                : scheduler().dueIn());
  }

  public void step(SweptTable table) {
    Optional<KeyRange> unrecorded = unrecorded();
    if (unrecorded.isPresent()) {
      record(table, unrecorded.get());
    } else if (lastRecorded != null) {
      // Connect stores an offset only with a record, and a restart must find the id.
      table.send(ownId(), List.of(lastRecorded), Set.of());
      lastRecorded = null;
    } else if (urgent.isEmpty()) {
      sweep(table);
    } else {
      sweepUrgent(table);
      if (scheduler().dueIn() == 0) {
        sweep(table);
      }
    }
  }

  /** Has a row compared out of its turn. */
  public void sweepSoon(RowKey row) {
    if (urgent.size() < MAX_URGENT) {
      urgent.add(StateRange.of(KeyRange.of(row)));
    }
  }

  /** Whether all that earlier tasks have left in the journal is in the state. */
  public boolean isRecovered() {
    return recovered;
  }

  /** Whether every key has a record of what was sent, which is whole. */
  public boolean isReady() {
    return recovered && unrecorded().isEmpty();
  }

  /** No key was swept longer ago than this; 0 until the snapshot has ended. Any thread may ask. */
  public long sweepAgeMillis() {
    SweepScheduler known = scheduler;
    return known == null ? 0 : known.ageMillis();
  }

  private void sweep(SweptTable table) {
    SweepScheduler sweeps = scheduler();
    if (!sweeps.isUnderWay()) {
      requireRegistered();
      recovered = recover();
      if (!recovered) {
        return;
      }
    }
    Optional<SweptRange> part = firstPart(sweeps.rest(), table.bounds());
    sweeps.reached(part.isEmpty() ? null : compare(table, part.get(), sweeps.start()));
    storePosition(sweeps);
  }

  private void sweepUrgent(SweptTable table) {
    StateRange rest = urgent.iterator().next();
    StateKey reached =
        firstPart(rest, table.bounds())
            .map(part -> compare(table, part, Long.MAX_VALUE))
            .orElse(null);
    urgent.remove(rest);
    if (reached != null && rest.contains(reached)) {
      urgent.add(rest.from(reached));
    }
  }

  /** Returns how far it has come. */
  private @Nullable StateKey compare(SweptTable table, SweptRange part, long sweepStart) {
    long id = part.watermark().state();
    long start = context.ticker().read();
    Set<StateKey> underWay = journal.underWay();
    StateSlice slice = state.read(id, part.range());
    // Rising keys can come faster than a sweep reads, and would keep it from ever ending. So it
    // passes over keys of which both the state and the table hold only what is newer than itself.
    if (!slice.range().equals(part.range()) && slice.isAllSinglesSince(sweepStart)) {
      StateRange fresh = part.range().before(state.firstOlder(id, part.range(), sweepStart));
      StateKey older = table.firstOlder(fresh, sweepStart);
      if (requireNonNull(slice.range().stop()).isBefore(older)) {
        context.pacer().worked(start);
        return older;
      }
    }
    SweepStep.Findings found = SweepStep.compare(table, slice, context.ticker(), state.limits());
    List<StateKey> repairs = new ArrayList<>(found.differing());
    repairs.removeIf(underWay::contains);
    repairs.removeIf(table.changedSince(repairs, part.watermark().done())::contains);
    // As pending they lose their Kafka offsets, which a recreated topic would not reach again.
    state.repack(
        id,
        Objects.equals(found.range(), slice.range()) ? slice : slice.before(found.range().stop()),
        Set.copyOf(repairs));
    context.pacer().worked(start);
    table.send(id, repairs, found.sent());
    return found.range().stop();
  }

  /**
   * Keys that were read without a state, as by an earlier release, are taken to have been sent as
   * they stand. Polls still send what has changed since their watermark.
   */
  private void record(SweptTable table, KeyRange range) {
    long start = context.ticker().read();
    StateRange rest = StateRange.of(range).from(recordedUpTo);
    Optional<SweptRange> part = firstPart(rest, table.bounds());
    StateKey reached = rest.stop();
    if (part.isPresent()) {
      SweepStep.Findings found =
          SweepStep.list(table, part.get().range(), context.ticker(), state.limits());
      state.addPacked(ownId(), found.unsent());
      reached = found.range().stop();
      lastRecorded =
          settings.followFrom().isPresent()
              ? null
              : Iterables.getLast(found.differing(), lastRecorded);
    }
    adopt(new KeyRange(range.start(), reached == null ? null : reached.row()).intersect(range));
    recordedUpTo = requireNonNullElse(reached, recordedUpTo);
    context.pacer().worked(start);
  }

  private Optional<SweptRange> firstPart(StateRange rest, List<KeyRange> bounds) {
    return SweptRange.first(SweptRange.all(progress, split, bounds), rest);
  }

  private Optional<KeyRange> unrecorded() {
    return progress.known().pieces(split).stream()
        .filter(piece -> !piece.watermark().hasState())
        .map(RangeWatermarks.Piece::range)
        .findFirst();
  }

  private void adopt(KeyRange range) {
    for (RangeWatermarks.Piece piece : progress.known().pieces(range)) {
      progress.advance(RangeWatermarks.of(piece.range(), piece.watermark().withState(ownId())));
    }
  }

  private long ownId() {
    if (ownId == 0) {
      ownId = state.register(StateRange.of(split));
    }
    return ownId;
  }

  private boolean recover() {
    return ids().stream().allMatch(id -> recovery.recover(id, StateRange.of(split)));
  }

  private void requireRegistered() {
    if (!Lists.transform(state.registrations(), Registration::id).containsAll(ids())) {
      throw new DamagedState("has lost the state that this connector's offsets name");
    }
  }

  private List<Long> ids() {
    return progress.known().pieces(split).stream()
        .map(RangeWatermarks.Piece::watermark)
        .filter(Watermark::hasState)
        .map(Watermark::state)
        .distinct()
        .toList();
  }

  private SweepScheduler scheduler() {
    SweepScheduler known = scheduler;
    if (known == null) {
      known =
          new SweepScheduler(
              StateRange.of(split),
              settings.sweepIntervalMillis(),
              context.clock(),
              state.position(ids().get(0), context.task()));
      storePosition(known);
      scheduler = known;
    }
    return known;
  }

  private void storePosition(SweepScheduler sweeps) {
    sweeps.toStore().ifPresent(position -> state.store(ids().get(0), context.task(), position));
  }
}
