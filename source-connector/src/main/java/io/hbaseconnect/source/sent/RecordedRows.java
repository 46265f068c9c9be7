package io.hbaseconnect.source.sent;

import static java.util.stream.Collectors.toSet;

import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.ServerClock;
import io.hbaseconnect.source.table.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drops the repeats of a source with a state. It asks the cache, then the journal, and then the
 * state table, unless the time of a change proves it to be news.
 *
 * <p>Dropping a row writes nothing to the state. So if a row is ever dropped wrongly, as after a
 * frozen task has overtaken the cache, the next sweep finds it.
 */
public final class RecordedRows implements SentRows {
  private final SplitState state;
  private final RecentRows.OfSplit recent;
  private final RecordDigests digests;
  private final SplitProgress progress;
  private final ServerClock clock;
  private boolean holdsSnapshot;

  private enum Verdict {
    NEWS,
    REPEAT,
    UNKNOWN
  }

  public RecordedRows(
      SplitState state,
      RecentRows cache,
      RecordDigests digests,
      SplitProgress progress,
      ServerClock clock) {
    this.state = state;
    this.digests = digests;
    this.progress = progress;
    this.clock = clock;
    recent = cache.ofSplit(clock.latestMillis());
  }

  @Override
  public List<Fetched> lacking(List<Fetched> rows, RowDecoder decoder) {
    RangeWatermarks watermarks = progress.known();
    long[] live = rows.stream().mapToLong(fetched -> digests.of(decoder, fetched.row())).toArray();
    List<Verdict> verdicts = new ArrayList<>();
    List<StateKey> unknown = new ArrayList<>();
    for (int i = 0; i < live.length; i++) {
      verdicts.add(byCache(rows.get(i), live[i], watermarks));
      if (verdicts.get(i) == Verdict.UNKNOWN) {
        unknown.add(rows.get(i).change().key());
      }
    }
    Map<StateKey, StateEntry> entries = state.find(unknown);
    List<Fetched> lacking = new ArrayList<>();
    for (int i = 0; i < live.length; i++) {
      Fetched fetched = rows.get(i);
      StateEntry entry = entries.get(fetched.change().key());
      if (verdicts.get(i) == Verdict.UNKNOWN
          && isSent(entry, live[i], fetched.change(), watermarks.at(fetched.row().row()))) {
        remember(fetched.row(), live[i], fetched.hint().settled());
        if (live[i] == RowDigest.ABSENT && !fetched.row().isMissing()) {
          lacking.add(
              new Fetched(fetched.change(), fetched.row().withoutTombstone(), fetched.hint()));
        }
      } else if (verdicts.get(i) != Verdict.REPEAT) {
        lacking.add(
            entry == null
                ? fetched
                : new Fetched(
                    fetched.change(),
                    fetched.row(),
                    new Hint(fetched.hint().settled(), entry.failures())));
      }
    }
    return lacking;
  }

  @Override
  public Cursor<StoredRow> hidingKeys(Cursor<StoredRow> versions, RowDecoder decoder) {
    return decoder.isFiltered()
        ? new FilteredVersions(
            versions, row -> !row.isMissing() && decoder.matches(row.raw()), this::neverSent)
        : versions;
  }

  @Override
  public Consumer<Ack> addSnapshot(StoredRow row, long digest) {
    holdsSnapshot = true;
    return state.add(row, digest, true, 0);
  }

  @Override
  public void sends(RowDecoder decoder, StateKey key) {
    state.sends(decoder, key);
  }

  @Override
  public Consumer<Ack> add(StoredRow row, long digest, Hint hint) {
    remember(row, digest, hint.settled());
    return state.add(row, digest, false, hint.failures());
  }

  @Override
  public Optional<JournalPosition> seal() {
    if (holdsSnapshot) {
      recent.lacksUpTo(clock.latestMillis());
      holdsSnapshot = false;
    }
    state.journal().confirm();
    return state.journal().seal();
  }

  @Override
  public BooleanSupplier whenDelivered() {
    return state.journal().whenDelivered();
  }

  private Set<StateKey> neverSent(List<StateKey> keys) {
    Map<StateKey, StateEntry> entries = state.find(keys);
    return keys.stream()
        .filter(
            key ->
                entries.containsKey(key)
                    ? entries.get(key).isGone()
                    : progress.stateAt(key.row()) != 0)
        .collect(toSet());
  }

  private Verdict byCache(Fetched fetched, long live, RangeWatermarks watermarks) {
    Change change = fetched.change();
    long newest = fetched.row().raw().newest();
    if (!change.isDated()) {
      // A comparison has found the state to differ, and the cache knows no better.
      return Verdict.UNKNOWN;
    } else if (fetched.row().isMissing() && !change.deletes()) {
      // The put is not visible yet. Or a delete has followed, which is named with its own time.
      return Verdict.REPEAT;
    }
    RecentRows.Sent last = recent.get(change.key());
    if (last != null) {
      // A write of the same values is a change too.
      return digests.agree(last.digest(), live)
              && (live == RowDigest.ABSENT || newest <= last.newest())
          ? Verdict.REPEAT
          : Verdict.NEWS;
    }
    boolean showsUnsentWrite =
        live != RowDigest.ABSENT
            && newest >= change.newest()
            && change.newest()
                >= Math.max(recent.completeFrom(), watermarks.at(fetched.row().row()).done());
    return showsUnsentWrite ? Verdict.NEWS : Verdict.UNKNOWN;
  }

  /**
   * A row that was only taken to have been sent has the sequence 0. Of keys that were read without
   * a state, the topic may hold any. A record that is owed is offered again by sweeps alone.
   */
  private boolean isSent(
      @Nullable StateEntry entry, long live, Change change, Watermark watermark) {
    return entry == null
        ? live == RowDigest.ABSENT && watermark.hasState()
        : entry.sequence() > 0
            && (change.isDated() || !entry.isOwed())
            && digests.agree(entry.digest(), live);
  }

  private void remember(StoredRow row, long digest, boolean settled) {
    StateKey key = row.key();
    if (key != null && settled) {
      recent.remove(key);
    } else if (key != null) {
      recent.put(key, new RecentRows.Sent(digest, row.raw().newest(), clock.latestMillis()));
    }
  }
}
