package io.hbaseconnect.source.sent;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.hbaseconnect.source.config.Converters;
import io.hbaseconnect.source.config.Route;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.state.Inheritance;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.JournalRecovery;
import io.hbaseconnect.source.state.Registration;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.SweepPosition;
import io.hbaseconnect.source.state.TopicNotes;
import io.hbaseconnect.source.state.Worker;
import io.hbaseconnect.source.table.StoredRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One split's part of the state: which id records each of its keys, with the journal in front.
 * Thread-safe.
 */
public final class SplitState {
  private final KeyRange split;
  private final SplitProgress progress;
  private final SentState state;
  private final Route route;
  private final Converters converters;
  private final TopicNotes notes;
  private final Journal journal;
  private final JournalRecovery recovery;
  private final Inheritance inheritance;

  /** The ids that the offsets named when the task started. */
  private final Set<Long> named;

  /**
   * For the keys that had no id for the present route when the task started; 0 if there were none.
   */
  private final long ownId;

  /** Of batches that an offset covers, while it is not known whether that proves them sent. */
  private volatile List<StateEntry> presumed = List.of();

  private volatile boolean hasInherited;

  /**
   * Gives a new id to the keys that await their snapshot, and to those whose records now take
   * another route. Then it takes up what earlier tasks have left in the journal.
   *
   * @param committed the journal positions in the stored offsets
   */
  public SplitState(
      KeyRange split,
      TableConfig config,
      SplitProgress progress,
      SentState state,
      List<JournalPosition> committed,
      Worker worker,
      Supplier<RowDecoder> decoder,
      Ticker ticker) {
    this.split = split;
    this.progress = progress;
    this.state = state;
    route = config.route();
    converters = config.converters();
    notes = new TopicNotes(state, route);
    journal = new Journal(state, notes, ticker, worker);
    recovery = new JournalRecovery(state, committed, worker);
    inheritance =
        new Inheritance(state, notes, state.clock(), config.reading().sweepIntervalMillis());
    named = progress.known().states(KeyRange.ALL);
    registrations();
    TopicNotes.KeyForm keys = key -> keyDigest(decoder.get(), key);
    Set<Long> rerouted = ids().stream().filter(id -> !notes.resume(id, keys)).collect(toSet());
    List<KeyRange> anew =
        progress.known().pieces(split).stream()
            .filter(
                piece ->
                    piece.watermark().hasState()
                        ? rerouted.contains(piece.watermark().state())
                        : piece.watermark().needsSnapshot())
            .map(RangeWatermarks.Piece::range)
            .toList();
    ownId =
        anew.isEmpty() && unrecorded().isEmpty() ? 0 : register(anew, !rerouted.isEmpty(), keys);
    anew.forEach(this::adopt);
    recoverJournals();
  }

  public Journal journal() {
    return journal;
  }

  public TopicNotes notes() {
    return notes;
  }

  /** The ids of the split's keys. */
  public Set<Long> ids() {
    return progress.known().states(split);
  }

  /** Whether all that earlier tasks have left in the journal is in the state. */
  public boolean isWhole() {
    return presumed.isEmpty() || (recovery.canDecide() && recoverJournals());
  }

  /** Whether every key has its entries, so that a row without one was never sent. */
  public boolean isComparable() {
    return presumed.isEmpty() && unrecorded().isEmpty();
  }

  /**
   * For the start of a sweep: takes in what other tasks and ids have left. Returns {@link
   * #isWhole}.
   */
  public boolean review(RowDecoder decoder) {
    List<Registration> all = registrations();
    Set<Long> own = ids();
    boolean settled = true;
    for (Registration heir : all) {
      settled &= !own.contains(heir.id()) || inheritance.settle(heir, all, named);
    }
    hasInherited = settled;
    notes.review(decoder);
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

  /** With the notes, and under each id, which shows others that it is in use. */
  public void store(int task, SweepPosition position) {
    state.store(ids(), task, position, notes.cells());
  }

  /**
   * Until then the entries of tombstones must stay, or their keys would be inherited and withdrawn
   * again.
   */
  boolean mayRepack() {
    return hasInherited;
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
                                StateRange.of(bound.intersect(piece.range())).intersect(within),
                                piece.watermark().hasState() ? piece.watermark().state() : ownId,
                                piece.watermark().done())))
        .filter(part -> !part.range.isEmpty())
        .findFirst();
  }

  /** Keys with their id, and the time before which polls have sent their changes. */
  record Part(StateRange range, long id, long done) {}

  void sends(RowDecoder decoder, StateKey key) {
    notes.sends(decoder, key, sample -> keyDigest(decoder, sample));
  }

  Consumer<Ack> add(StoredRow row, long digest, boolean dense, int failures) {
    StateKey key = row.key();
    return key == null
        ? ack -> {}
        : journal.add(
            idAt(row.row()),
            dense,
            new StateEntry(key, digest, -1, StateEntry.NO_OFFSET, 0, failures),
            row.readAt());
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
        .forEach(
            (id, own) -> {
              long staleBefore = notes.staleBefore(id);
              state
                  .find(id, own, others)
                  .forEach((key, entry) -> found.put(key, entry.unlessStale(staleBefore)));
            });
    return found;
  }

  private long register(List<KeyRange> anew, boolean refills, TopicNotes.KeyForm keys) {
    Registration own = state.register(StateRange.of(split));
    notes.begin(own.id(), refills);
    List<Long> earlier = anew.isEmpty() ? List.of() : inheritance.begin(own);
    earlier.forEach(id -> notes.requireSameKeys(id, keys));
    return own.id();
  }

  private long keyDigest(RowDecoder decoder, StateKey key) {
    return RowDigest.of(
        decoder.describeKey(key.row().bytes(), key.column())
            + route.keyTransforms()
            + converters.decimalDanger("key", decoder.keySchema()).isPresent());
  }

  private synchronized boolean recoverJournals() {
    presumed =
        Sets.union(ids(), progress.ownStates()).stream()
            .flatMap(id -> recovery.recover(id, StateRange.of(split)).stream())
            .toList();
    return presumed.isEmpty();
  }

  private List<Registration> registrations() {
    List<Registration> all = state.registrations();
    if (!Lists.transform(all, Registration::id).containsAll(ids())) {
      throw new DamagedState("has lost the state that this connector's offsets name");
    }
    return all;
  }
}
