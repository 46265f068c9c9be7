package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.sink.buffer.BatchLimit;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.table.FamilyProvisioner;
import io.hbaseconnect.sink.table.TableAbsence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;

/**
 * Sends one table's buffer as pipelined batches of mutations, and waits out that table's outages.
 */
public final class MutationSink implements TableSink {
  /** One is written while the other travels. A third only adds to the collector's work. */
  private static final int MAX_BATCHES = 2;

  /** With equal timestamps a delete beats a later put, so a row's writes must not share one. */
  private static final Duration COOLING = Duration.ofMillis(2);

  private final AsyncTable<?> table;
  private final FamilyProvisioner familyProvisioner;
  private final WriteBuffer buffer;
  private final RetryBackoff backoff;
  private final TableAbsence absence;
  private final TableMetrics metrics;
  private final WriteContext context;
  private final List<InFlightBatch> batches = new ArrayList<>();
  private final PendingAcknowledgements acknowledgements;
  private final ServerClocks clocks;
  private final FamilyDeletes familyDeletes;
  private final WriteTimes times = new WriteTimes();
  private final LateWrites late = new LateWrites();
  private final BatchLimit limit = new BatchLimit();

  public MutationSink(
      AsyncTable<?> table,
      ServerClocks clocks,
      FamilyProvisioner familyProvisioner,
      WriteBuffer buffer,
      RetryBackoff backoff,
      TableAbsence absence,
      TableMetrics metrics,
      WriteContext context) {
    this.table = table;
    this.clocks = clocks;
    this.familyProvisioner = familyProvisioner;
    this.buffer = buffer;
    this.backoff = backoff;
    this.absence = absence;
    this.metrics = metrics;
    this.context = context;
    familyDeletes = new FamilyDeletes(familyProvisioner.families(), table::getDescriptor);
    acknowledgements = new PendingAcknowledgements(context.ticker());
  }

  /** The latest timestamp that a finished batch has given, or 0. */
  public long latestTimestamp() {
    return times.latest();
  }

  @Override
  public void add(BufferedChange change) {
    buffer.add(change);
    weigh(change.weight());
  }

  @Override
  public boolean isIdle() {
    return buffer.isEmpty();
  }

  @Override
  public boolean isWriting() {
    return !batches.isEmpty() || !acknowledgements.isEmpty();
  }

  @Override
  public boolean isSaturated() {
    return batches.size() == MAX_BATCHES
        && !backoff.isLasting()
        && buffer.isStocked(limit.runRows());
  }

  @Override
  public void collect() {
    for (Iterator<InFlightBatch> all = batches.iterator(); all.hasNext(); ) {
      InFlightBatch batch = all.next();
      if (batch.advance()) {
        all.remove();
        finish(batch);
      }
    }
    // A late write can be taken back only while its records are unacknowledged.
    if (late.isEmpty() || context.lease().isValid(now())) {
      acknowledgements.run();
      late.prune();
    }
  }

  @Override
  public void dispatch(FlushMode mode) {
    while (hasRoom()
        && backoff.pauseNanos() == 0
        && buffer.dueIn(mode) == 0
        && context.lease().isValid(now())) {
      boolean singly = buffer.hasSuspects();
      InFlightBatch batch =
          new InFlightBatch(
              table,
              familyProvisioner.families(),
              buffer.take(familyProvisioner.families()::isVersioned, limit.rows()),
              singly,
              familyDeletes,
              clocks,
              times,
              context);
      batches.add(batch);
      batch.advance();
      if (buffer.hasBacklog()) {
        familyDeletes.renew(now());
      }
    }
  }

  /** The longer a call lasts, the rarer the look. */
  @Override
  public long nextLook() {
    long next = acknowledgements.isEmpty() ? Long.MAX_VALUE : COOLING.toNanos();
    for (InFlightBatch batch : batches) {
      next = Math.min(next, (now() - batch.start()) / 8);
    }
    return hasRoom()
        ? Math.min(next, Math.max(backoff.pauseNanos(), buffer.dueIn(FlushMode.LINGER)))
        : next;
  }

  @Override
  public void assigned() {
    times.assigned();
  }

  @Override
  public void dropRevoked() {
    buffer.removeRevoked().forEach(change -> weigh(-change.weight()));
  }

  @Override
  public boolean writesRevoked() {
    return batches.stream().anyMatch(batch -> batch.writesRevoked() && !batch.advance());
  }

  @Override
  public List<Delete> takeBack() {
    batches.forEach(batch -> batch.noteIfLate(late));
    return late.takeBack();
  }

  /** In an outage one batch at a time tries the table. */
  private boolean hasRoom() {
    return batches.size() < (backoff.isLasting() ? 1 : MAX_BATCHES);
  }

  private void finish(InFlightBatch batch) {
    batch.noteIfLate(late);
    BatchResult result = batch.finish(metrics);
    acknowledgements.after(
        result.reports(),
        COOLING,
        () -> {
          weigh(-result.acknowledge());
          batch.rows().forEach(buffer::release);
        });
    HBaseFailure failure = result.failure();
    if (failure != null) {
      if (failure.is(RpcThrottlingException.class)) {
        limit.throttled(batch.rows().size(), backoff.millis());
      }
      HBaseFailure cause =
          failure.is(NoSuchColumnFamilyException.class) ? recheck(failure, batch) : failure;
      if (failure.isDenied() && batch.replacesByFamilies()) {
        familyDeletes.deny();
        cause = failure.asPassing("delete the families of table " + table.getName());
      }
      backoff.failed(absence.sort(cause, now()), batch.start());
    } else {
      long millis = NANOSECONDS.toMillis(now() - batch.start());
      limit.passed(batch.rows().size(), millis);
      absence.ended();
      backoff.ended();
      metrics.writeLatencyMillis.set(millis);
    }
  }

  /**
   * A family that has just been added is in the table's descriptor before it is in every region.
   */
  private HBaseFailure recheck(HBaseFailure failure, InFlightBatch batch) {
    try {
      familyProvisioner.refresh();
      for (TakenRow row : batch.rows()) {
        row.group()
            .changes()
            .forEach(change -> familyProvisioner.requireStill(change, row.group().last().policy()));
      }
      return failure.asPassing("write to table " + table.getName());
    } catch (HBaseFailure e) {
      return e;
    }
  }

  private void weigh(long change) {
    metrics.bufferedBytes.addAndGet(change);
    context.weigher().accept(change);
  }

  private long now() {
    return context.ticker().read();
  }
}
