package io.hbaseconnect.source.sent;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.JournalRecovery;
import io.hbaseconnect.source.state.Registration;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.SweepPosition;
import io.hbaseconnect.source.table.StoredRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * One split's part of the state: which id records each of its keys, with the journal in front.
 * Thread-safe.
 */
public final class SplitState {
  private final KeyRange split;
  private final SplitProgress progress;
  private final Journal journal;
  private final JournalRecovery recovery;
  private final SentState state;

  /** For the keys that had no id when the task started; 0 if there were none. */
  private final long ownId;

  /** Of batches that an offset covers, while it is not known whether that proves them sent. */
  private volatile List<StateEntry> presumed = List.of();

  private SplitState(
      KeyRange split, SplitProgress progress, Journal journal, JournalRecovery recovery) {
    this.split = split;
    this.progress = progress;
    this.journal = journal;
    this.recovery = recovery;
    state = recovery.state();
    requireRegistered();
    ownId = unrecorded().isPresent() ? state.register(StateRange.of(split)) : 0;
  }

  /**
   * Gives an id to the keys that await their snapshot, and takes up what earlier tasks have left.
   */
  public static SplitState open(
      KeyRange split, SplitProgress progress, Journal journal, JournalRecovery recovery) {
    SplitState opened = new SplitState(split, progress, journal, recovery);
    for (RangeWatermarks.Piece piece : progress.known().pieces(split)) {
      if (piece.watermark().needsSnapshot() && !piece.watermark().hasState()) {
        recovery.inherit(opened.ownId, StateRange.of(piece.range()));
        opened.adopt(piece.range());
      }
    }
    opened.recoverJournals();
    return opened;
  }

  public Journal journal() {
    return journal;
  }

  /** Whether all that earlier tasks have left in the journal is in the state. */
  public boolean isWhole() {
    return presumed.isEmpty() || (recovery.canDecide() && recoverJournals());
  }

  /** Looks again for what others have left, as a frozen task does. Returns {@link #isWhole}. */
  public boolean recover() {
    requireRegistered();
    return recoverJournals();
  }

  /** The first keys that were read without a state, and have no entries yet. */
  public Optional<KeyRange> unrecorded() {
    return progress.known().pieces(split).stream()
        .filter(piece -> !piece.watermark().hasState())
        .map(RangeWatermarks.Piece::range)
        .findFirst();
  }

  /** Has the offsets say that these keys have their entries. */
  public void adopt(KeyRange range) {
    progress.adopt(range, ownId);
  }

  public Optional<SweepPosition> position(int task) {
    return state.position(idAt(split.start()), task);
  }

  public void store(int task, SweepPosition position) {
    state.store(idAt(split.start()), task, position);
  }

  SentState stored() {
    return state;
  }

  long idAt(RowKey row) {
    long id = progress.stateAt(row);
    return id == 0 ? ownId : id;
  }

  /** The first keys of a range that the config chooses, as far as they have one watermark. */
  Optional<Part> firstPart(StateRange within, List<KeyRange> bounds) {
    return progress.known().pieces(split).stream()
        .flatMap(
            piece ->
                bounds.stream()
                    .map(
                        bound ->
                            new Part(
                                StateRange.of(bound.intersect(piece.range()))
                                    .from(within.start())
                                    .before(within.stop()),
                                piece.watermark().hasState() ? piece.watermark().state() : ownId,
                                piece.watermark().done())))
        .filter(part -> !part.range.isEmpty())
        .findFirst();
  }

  /** Keys with their id, and the time before which polls have sent their changes. */
  record Part(StateRange range, long id, long done) {}

  LongConsumer add(StoredRow row, long digest, boolean dense) {
    StateKey key = row.key();
    return key == null
        ? offset -> {}
        : journal.add(idAt(row.row()), dense, key, digest, row.readAt())::answered;
  }

  /**
   * The entries that count for these keys, which are in order. Only the sender may ask, as it moves
   * entries out of the journal.
   */
  Map<StateKey, StateEntry> find(List<StateKey> keys) {
    if (keys.isEmpty()) {
      return Map.of();
    }
    Map<StateKey, StateEntry> found = journal.underWay(Set.copyOf(keys)::contains);
    List<StateEntry> others = presumed;
    keys.stream()
        .filter(key -> !found.containsKey(key))
        .collect(Collectors.groupingBy(key -> idAt(key.row())))
        .forEach((id, own) -> found.putAll(state.find(id, own, others)));
    return found;
  }

  private synchronized boolean recoverJournals() {
    presumed =
        Sets.union(ids(), progress.ownStates()).stream()
            .flatMap(id -> recovery.recover(id, StateRange.of(split)).stream())
            .toList();
    return presumed.isEmpty();
  }

  private void requireRegistered() {
    if (!Lists.transform(state.registrations(), Registration::id).containsAll(ids())) {
      throw new DamagedState("has lost the state that this connector's offsets name");
    }
  }

  private Set<Long> ids() {
    return progress.known().states(split);
  }
}
