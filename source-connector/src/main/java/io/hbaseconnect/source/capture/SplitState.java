package io.hbaseconnect.source.capture;

import com.google.common.primitives.Longs;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.emit.Origin;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.JournalRecovery;
import io.hbaseconnect.source.state.ResendQueue;
import io.hbaseconnect.source.state.SentLookup;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import io.hbaseconnect.source.sweep.Reconciler;
import io.hbaseconnect.source.sweep.Resender;
import io.hbaseconnect.source.sweep.SweepContext;
import io.hbaseconnect.source.sweep.SweptTable;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One split's use of the state table. */
final class SplitState {
  /** How soon the journal is looked at again while it awaits answers. */
  private static final long CONFIRM_MILLIS = 100;

  private final StateTable table;
  private final StateRows rows;
  private final KeyRange range;
  private final int task;
  private final SplitProgress progress;
  private final SentState state;
  private final Journal journal;
  private final Reconciler reconciler;
  private final Resender resender;
  private volatile boolean mayBeMissing;

  private @Nullable HandedOn handedOn;
  private volatile long deliveredUpTo = -1;

  /** Every change before a time has been handed on. */
  private record HandedOn(long upTo, BooleanSupplier delivered) {}

  SplitState(
      ReaderContext context,
      TableSplit split,
      ReadSettings settings,
      StoredOffsets stored,
      SplitProgress progress) {
    this.progress = progress;
    range = split.range();
    task = context.task();
    table = new StateTable(context.client(), context.config().stateTable());
    rows = new StateRows(context.config().connectorName(), split.table().getNameAsString());
    mayBeMissing = !stored.namesState();
    state =
        new SentState(table, rows, StateLimits.DEFAULT, InstantSource.system(), new SecureRandom());
    journal = new Journal(state, context.ticker(), context.delivery());
    SweepContext sweeps =
        new SweepContext(task, context.pacer(), context.ticker(), InstantSource.system());
    reconciler =
        new Reconciler(
            sweeps,
            range,
            settings,
            journal,
            new JournalRecovery(state, stored.journalPositions(), context.delivery()),
            progress);
    resender = new Resender(sweeps, range, new ResendQueue(table, rows), state, journal, progress);
  }

  Journal journal() {
    return journal;
  }

  long sweepAgeMillis() {
    return reconciler.sweepAgeMillis();
  }

  /** Nothing while the state may lack what an earlier task has sent. */
  Optional<SentLookup> lookup() {
    return reconciler.isRecovered() ? Optional.of(new SentLookup(state)) : Optional.empty();
  }

  void sweepSoon(RowKey row) {
    reconciler.sweepSoon(row);
  }

  /** A state table that the offsets already name is never created anew. */
  void prepare() {
    if (mayBeMissing) {
      table.createIfMissing();
      mayBeMissing = false;
    }
    reconciler.prepare();
  }

  /** Between poll cycles, takes a step of a resend or of the sweep, if one is due. */
  void step(Function<Origin, SweptTable> swept) {
    if (resendDueIn() == 0) {
      resender.step(() -> swept.apply(Origin.RESEND));
    } else if (reconciler.dueIn() == 0) {
      reconciler.step(swept.apply(Origin.SWEEP));
    }
  }

  /** The milliseconds until the next step, or until Kafka's answers are looked for. */
  long dueIn() {
    return Longs.min(
        resendDueIn(), reconciler.dueIn(), journal.isIdle() ? Long.MAX_VALUE : CONFIRM_MILLIS);
  }

  /** To be called when all records so far have been handed on. */
  void endTurn() {
    if (handedOn == null) {
      handedOn = new HandedOn(progress.known().least(range).done(), journal.whenDelivered());
    }
    if (handedOn.delivered.getAsBoolean()) {
      deliveredUpTo = handedOn.upTo;
      handedOn = null;
    }
  }

  /** Any thread may call. */
  void report(Map<String, Long> metrics) {
    if (!mayBeMissing) {
      new TaskReport(StateRange.of(range), deliveredUpTo, metrics).write(table, rows, task);
    }
  }

  private long resendDueIn() {
    return reconciler.isReady() ? resender.dueIn() : Long.MAX_VALUE;
  }
}
