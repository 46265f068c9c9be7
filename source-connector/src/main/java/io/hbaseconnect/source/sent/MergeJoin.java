package io.hbaseconnect.source.sent;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.table.TableReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a range, joined with the same keys of the table.
 *
 * @param reached how far it has come; null is the table's end
 * @param differing in key order
 * @param unsent for each of those that has no entry, one that any later entry outdates
 */
record MergeJoin(@Nullable StateKey reached, List<StateKey> differing, List<StateEntry> unsent) {
  /**
   * Steps take turns with those of other tables. So a join ends after this time, or at its limits.
   */
  private static final Duration LONGEST = Duration.ofMillis(250);

  /** Which keys count as differing. */
  enum Finds {
    DIFFERENCES,
    ALL,
    /** There are no entries, and the keys will not be fetched. */
    UNSENT
  }

  static MergeJoin of(
      TableReader table,
      StateRange range,
      List<StateEntry> sent,
      Finds finds,
      RecordDigests digests,
      StateLimits limits,
      Ticker ticker) {
    Deque<StateEntry> entries = new ArrayDeque<>(sent);
    List<StateKey> differing = new ArrayList<>();
    List<StateEntry> unsent = new ArrayList<>();
    int mostDiffering = finds == Finds.UNSENT ? limits.stepKeys() : limits.stepDifferences();
    StateKey stop;
    try (Cursor<StoredRow> rows = table.scan(range)) {
      StoredRow row = rows.next();
      long start = ticker.read();
      for (int visited = 0; row != null; visited++, row = rows.next()) {
        if (visited > 0
            && (visited == limits.stepKeys()
                || differing.size() >= mostDiffering
                || ticker.read() - start > LONGEST.toNanos())) {
          break;
        }
        StateKey key = requireNonNull(row.key());
        long live = digests.of(table.decoder(), row);
        takeBefore(key, entries, differing);
        if (!entries.isEmpty() && entries.getFirst().key().equals(key)) {
          if (!digests.agree(entries.removeFirst().digest(), live) || finds == Finds.ALL) {
            differing.add(key);
          }
        } else if (live != RowDigest.ABSENT) {
          differing.add(key);
          unsent.add(new StateEntry(key, live, 0));
        }
      }
      stop = range.before(row == null ? rows.stoppedAt() : row.key()).stop();
    }
    takeBefore(stop, entries, differing);
    return new MergeJoin(stop, differing, unsent);
  }

  /** The table lacks the keys of these entries. */
  private static void takeBefore(
      @Nullable StateKey key, Deque<StateEntry> entries, List<StateKey> differing) {
    while (!entries.isEmpty() && entries.getFirst().key().isBefore(key)) {
      differing.add(entries.removeFirst().key());
    }
  }
}
