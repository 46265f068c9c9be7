package io.hbaseconnect.source.feed.sweep;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.sent.StateComparison;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.SweepPosition;
import io.hbaseconnect.source.table.Change;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sweeps one split a step at a time, and names the keys that differ from their entries. Before its
 * first sweep it records the keys that were read without a state.
 */
public final class SweepFeed implements Feed {
  /** How soon it looks again while it waits for the snapshot, the journal or its turn. */
  private static final long LOOK_MILLIS = 200;

  /** How soon it looks again whether the topic has been recreated. That costs no call. */
  private static final long IDLE_LOOK_MILLIS = 2000;

  private final FeedContext context;
  private final SplitState state;
  private final StateComparison comparison;
  private final SweepPacer pacer;
  private final InstantSource clock;
  private final int task;
  private volatile @Nullable SweepScheduler scheduler;

  /** The position moves here once the sender is past the keys of the last step. */
  private @Nullable Step unsent;

  /** The owed keys that this sweep has met; negative if it began before the task. */
  private long owed = -1;

  /** The last step has. Its retries have their own pauses, and need no turn. */
  private boolean hasFailed;

  private StateKey recordedUpTo;
  private Optional<StateKey> lastRecorded = Optional.empty();

  private record Step(Work.Mark mark, @Nullable StateKey reached) {}

  public SweepFeed(
      FeedContext context,
      StateComparison comparison,
      SweepPacer pacer,
      InstantSource clock,
      int task) {
    this.context = context;
    state = comparison.split();
    this.comparison = comparison;
    this.pacer = pacer;
    this.clock = clock;
    this.task = task;
    recordedUpTo = StateKey.of(context.split().start());
  }

  @Override
  public long step() {
    if (!state.isWhole() || context.needsSnapshot()) {
      return LOOK_MILLIS;
    } else if (unsent != null) {
      if (!unsent.mark.isReached()) {
        return WAIT_MILLIS;
      }
      Step sent = unsent;
      unsent = null;
      reached(sent.reached);
    }
    Optional<KeyRange> unrecorded = state.unrecorded();
    long pause = unrecorded.isPresent() || refills(scheduler()) ? 0 : scheduler().dueIn();
    if (pause > 0) {
      return Math.min(pause, IDLE_LOOK_MILLIS);
    } else if (!hasFailed && !pacer.tryBegin()) {
      return Longs.constrainToRange(pacer.dueIn(), 1, LOOK_MILLIS);
    }
    long start = context.ticker().read();
    hasFailed = true;
    try {
      unrecorded.ifPresentOrElse(this::record, () -> sweep(scheduler()));
      hasFailed = false;
    } finally {
      pacer.worked(hasFailed ? context.ticker().read() : start);
    }
    return 0;
  }

  /** No key was swept longer ago than this; 0 until the snapshot has ended. Any thread may ask. */
  public long ageMillis() {
    SweepScheduler known = scheduler;
    return known == null ? 0 : known.ageMillis();
  }

  /** Whether the topic may lack any row, until a whole sweep has sent them. Any thread may ask. */
  public boolean refills() {
    SweepScheduler known = scheduler;
    return known == null ? state.notes().staleBefore() > 0 : refills(known);
  }

  private boolean refills(SweepScheduler sweeps) {
    return sweeps.lastStart() < state.notes().staleBefore();
  }

  private void sweep(SweepScheduler sweeps) {
    if (!sweeps.isUnderWay()) {
      if (!state.review(context.table().reader().decoder())) {
        return;
      }
      owed = 0;
    }
    StateComparison.Findings found =
        comparison.differences(context.table().reader(), sweeps.rest(), sweeps.start());
    owed += owed < 0 ? 0 : found.owed();
    if (found.differing().isEmpty() && found.recent().isEmpty()) {
      reached(found.reached());
      return;
    }
    context.table().requireRights();
    unsent =
        new Step(
            context
                .queue()
                .addAndMark(
                    List.of(
                        new Work.Keys(Origin.POLL, found.recent()),
                        new Work.Keys(Origin.SWEEP, found.differing()))),
            found.reached());
  }

  private void record(KeyRange range) {
    StateComparison.Findings found =
        comparison.record(context.table().reader(), StateRange.of(range).from(recordedUpTo));
    StateKey reached = found.reached();
    state.adopt(
        new KeyRange(range.start(), reached == null ? null : reached.row()).intersect(range));
    recordedUpTo = requireNonNullElse(reached, recordedUpTo);
    if (!found.differing().isEmpty() && context.settings().followFrom().isEmpty()) {
      lastRecorded = Optional.of(found.differing().get(found.differing().size() - 1).key());
    }
    if (state.unrecorded().isEmpty()) {
      // Connect stores an offset only with a record, and a restart must find the id.
      context
          .queue()
          .add(
              List.of(
                  new Work.Keys(
                      Origin.SWEEP, lastRecorded.map(Change::undated).stream().toList())));
    }
  }

  private void reached(@Nullable StateKey key) {
    scheduler().reached(key);
    if (!scheduler().isUnderWay() && owed >= 0) {
      state.notes().swept(owed);
    }
    store(scheduler());
  }

  private SweepScheduler scheduler() {
    SweepScheduler known = scheduler;
    if (known == null) {
      known =
          new SweepScheduler(
              StateRange.of(context.split()),
              context.settings().sweepIntervalMillis(),
              clock,
              state.position(task).or(this::beforeRefill));
      store(known);
      scheduler = known;
    }
    return known;
  }

  private Optional<SweepPosition> beforeRefill() {
    long time = state.notes().staleBefore() - 1;
    return time < 0 ? Optional.empty() : Optional.of(new SweepPosition(time, 0, time, null));
  }

  private void store(SweepScheduler sweeps) {
    sweeps.toStore().ifPresent(position -> state.store(task, position));
  }
}
