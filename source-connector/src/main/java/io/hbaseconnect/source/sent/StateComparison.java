package io.hbaseconnect.source.sent;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateSlice;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.ServerClock;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.table.TimeWindow;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares the first keys of a range with their entries in the state, as far as one short step
 * gets. Thread-safe.
 */
public record StateComparison(
    SplitState split,
    RecordDigests digests,
    ServerClock clock,
    Ticker ticker,
    long sweepIntervalMillis) {
  /** Windows soon reach a cell that is dated no further ahead than this. */
  private static final long SOON_MILLIS = 15_000;

  /**
   * What a step has found. The lists are in key order.
   *
   * @param reached how far it has come; null is the table's end
   * @param recent the rows that differ and have a change in a window that is yet to be read
   * @param differing the other keys that differ
   * @param owed how many of the keys that it has passed are owed
   */
  public record Findings(
      @Nullable StateKey reached, List<Change> recent, List<Change> differing, long owed) {
    private static Findings of(@Nullable StateKey reached, List<StateKey> keys) {
      return new Findings(reached, List.of(), keys.stream().map(Change::undated).toList(), 0);
    }

    /** What is left of the range that was compared. */
    public Optional<StateRange> rest(StateRange range) {
      return Optional.ofNullable(reached).filter(range::contains).map(range::from);
    }
  }

  /**
   * Finds the keys that differ, and packs the entries that it has read.
   *
   * @param sweepStart it may pass over keys that were only written and sent since
   */
  public Findings differences(TableReader table, StateRange range, long sweepStart) {
    return split
        .firstPart(range, table.bounds())
        .map(part -> differences(table, part, sweepStart))
        .orElse(Findings.of(range.stop(), List.of()));
  }

  /** Takes every key that the table or the state has as differing. */
  public Findings everything(TableReader table, StateRange range) {
    Optional<SplitState.Part> part = split.firstPart(range, table.bounds());
    if (part.isEmpty()) {
      return Findings.of(range.stop(), List.of());
    }
    StateSlice slice = split.stored().read(part.get().id(), part.get().range());
    MergeJoin joined = join(table, slice.range(), slice.entries(), MergeJoin.Finds.ALL);
    return Findings.of(joined.reached(), joined.differing());
  }

  /**
   * Takes keys that were read without a state to have been sent as they stand, and returns them.
   * Polls still send what has changed since their watermark, so the topic may hold those rows too.
   */
  public Findings record(TableReader table, StateRange range) {
    SplitState.Part part = split.firstPart(range, table.bounds()).orElse(null);
    if (part == null) {
      return Findings.of(range.stop(), List.of());
    }
    MergeJoin joined = join(table, part.range(), List.of(), MergeJoin.Finds.UNSENT);
    Map<StateKey, StateEntry> entries = new TreeMap<>();
    StateRange listed = part.range().before(joined.reached());
    if (!table.decoder().isSubTable() && !listed.isEmpty() && !unread(part).isEmpty()) {
      try (Cursor<Change> changes =
          table.changes(listed.rows(), unread(part), OptionalLong.empty())) {
        for (Change change = changes.next(); change != null; change = changes.next()) {
          entries.put(change.key(), StateEntry.pending(change.key(), 0));
        }
      }
    }
    joined.unsent().forEach(entry -> entries.put(entry.key(), entry));
    split.stored().addPacked(part.id(), List.copyOf(entries.values()));
    return Findings.of(joined.reached(), joined.differing());
  }

  private Findings differences(TableReader table, SplitState.Part part, long sweepStart) {
    SentState state = split.stored();
    // The sender goes on meanwhile. What it seals from here on outranks what this step writes.
    long sequence = state.tick();
    Set<StateKey> underWay = split.journal().underWay(part.range()::contains).keySet();
    StateSlice slice = state.read(part.id(), part.range());
    // Rising keys can come faster than a sweep reads, and would keep it from ever ending. So it
    // passes over keys of which both the state and the table hold only what is newer than itself.
    if (!slice.range().equals(part.range()) && slice.isAllSinglesSince(sweepStart)) {
      StateRange fresh = part.range().before(state.firstOlder(part.id(), part.range(), sweepStart));
      StateKey older =
          table.firstOutside(fresh, new TimeWindow(sweepStart, clock.millis() + SOON_MILLIS));
      if (requireNonNull(slice.range().stop()).isBefore(older)) {
        return Findings.of(older, List.of());
      }
    }
    List<StateEntry> entries = slice.entries();
    MergeJoin joined =
        join(
            table,
            slice.range(),
            judged(entries, part.id(), sequence),
            MergeJoin.Finds.DIFFERENCES);
    Set<StateKey> keys = new LinkedHashSet<>(joined.differing());
    keys.removeAll(underWay);
    List<Change> recent =
        keys.isEmpty() || unread(part).isEmpty()
            ? List.of()
            : table.changes(List.copyOf(keys), unread(part));
    recent.forEach(change -> keys.remove(change.key()));
    if (split.mayRepack()) {
      // As pending they lose the facts that contradict one another.
      state.repack(part.id(), slice.before(joined.reached()), keys, sequence);
    }
    // A sub-table's versions must come in order, and so with their windows.
    return new Findings(
        joined.reached(),
        table.decoder().isSubTable() ? List.of() : recent,
        keys.stream().map(Change::undated).toList(),
        entries.stream()
            .filter(entry -> entry.isOwed() && entry.key().isBefore(joined.reached()))
            .count());
  }

  /**
   * An entry is as good as pending if it is of an earlier topic, or its record is to be offered
   * again.
   */
  private List<StateEntry> judged(List<StateEntry> entries, long id, long now) {
    long staleBefore = split.notes().staleBefore(id);
    return entries.stream()
        .map(
            entry ->
                entry.isDue(now, sweepIntervalMillis)
                    ? entry.asPending(now)
                    : entry.unlessStale(staleBefore))
        .filter(entry -> entry.digest() != RowDigest.ABSENT)
        .toList();
  }

  private TimeWindow unread(SplitState.Part part) {
    return new TimeWindow(part.done(), clock.millis() + SOON_MILLIS);
  }

  private MergeJoin join(
      TableReader table, StateRange range, List<StateEntry> entries, MergeJoin.Finds finds) {
    return MergeJoin.of(table, range, entries, finds, digests, split.stored().limits(), ticker);
  }
}
