package io.hbaseconnect.source.sweep;

import com.google.common.base.Ticker;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateSlice;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One short piece of a sweep: a merge join of a slice of the state with the same keys of the table.
 */
final class SweepStep implements SweptTable.Visitor {
  /** A step runs between two poll cycles, so it ends after this time, or at its limits. */
  private static final Duration LONGEST = Duration.ofMillis(250);

  private final SweptTable table;
  private final boolean sparesUnchanged;
  private final Deque<StateEntry> entries;
  private final Ticker ticker;
  private final List<StateEntry> unsent = new ArrayList<>();
  private final List<StateKey> differing = new ArrayList<>();
  private final Set<StateKey> sent = new HashSet<>();
  private final int maxKeys;
  private final int maxDifferences;
  private long start;
  private int visited;

  private SweepStep(
      SweptTable table,
      List<StateEntry> entries,
      boolean sparesUnchanged,
      Ticker ticker,
      int maxKeys,
      int maxDifferences) {
    this.sparesUnchanged = sparesUnchanged;
    this.table = table;
    this.entries = new ArrayDeque<>(entries);
    this.ticker = ticker;
    this.maxKeys = maxKeys;
    this.maxDifferences = maxDifferences;
  }

  /**
   * What a step has found.
   *
   * @param range as far as it has come
   * @param differing the keys whose rows are not as they were sent, in order
   * @param sent those of them that the topic may hold
   * @param unsent an entry for each of the others, which any later one outdates
   */
  record Findings(
      StateRange range, List<StateKey> differing, Set<StateKey> sent, List<StateEntry> unsent) {}

  static Findings compare(SweptTable table, StateSlice slice, Ticker ticker, StateLimits limits) {
    return new SweepStep(
            table, slice.entries(), true, ticker, limits.stepKeys(), limits.stepDifferences())
        .run(slice.range());
  }

  /** Takes every key as differing, whether or not its row is as it was sent. */
  static Findings everything(
      SweptTable table, StateSlice slice, Ticker ticker, StateLimits limits) {
    return new SweepStep(
            table, slice.entries(), false, ticker, limits.stepKeys(), limits.stepDifferences())
        .run(slice.range());
  }

  /** Lists the rows as they stand. */
  static Findings list(SweptTable table, StateRange range, Ticker ticker, StateLimits limits) {
    return new SweepStep(table, List.of(), true, ticker, limits.stepKeys(), limits.stepKeys())
        .run(range);
  }

  @Override
  public boolean visit(StateKey key, long digest) {
    if (visited == 0) {
      start = ticker.read();
    } else if (visited == maxKeys
        || differing.size() >= maxDifferences
        || ticker.read() - start > LONGEST.toNanos()) {
      return false;
    }
    visited++;
    missingBefore(key);
    if (!entries.isEmpty() && entries.getFirst().key().equals(key)) {
      if (!table.agree(entries.removeFirst().digest(), digest) || !sparesUnchanged) {
        differing.add(key);
        sent.add(key);
      }
    } else if (digest != RowDigest.ABSENT) {
      differing.add(key);
      unsent.add(new StateEntry(key, digest, StateEntry.NO_OFFSET, 0));
    }
    return true;
  }

  private Findings run(StateRange range) {
    StateRange done = range.before(table.scan(range, this));
    missingBefore(done.stop());
    return new Findings(done, differing, sent, unsent);
  }

  private void missingBefore(@Nullable StateKey key) {
    while (!entries.isEmpty() && entries.getFirst().key().isBefore(key)) {
      StateKey missing = entries.removeFirst().key();
      differing.add(missing);
      sent.add(missing);
    }
  }
}
