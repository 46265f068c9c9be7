package io.hbaseconnect.sink.buffer;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.RowChange;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The changes that wait for one table, by row. A row that has been taken gives nothing more until
 * it is released, so each row has at most one write under way.
 *
 * <p>All rows that are due together are sorted into one run, and batches are cut from that. The
 * closer a batch's keys lie, the less HBase searches its memstore.
 */
public final class WriteBuffer {
  private static final int BATCH_ROWS = BatchLimit.MAX_ROWS;

  /** Suspects and rows whose timestamps advance need calls of their own. */
  private static final int SINGLE_CALLS = 100;

  private static final int LINGERS_WHEN_BEHIND = 10;
  private static final Comparator<RowQueue> BY_ROW =
      (a, b) -> Arrays.compareUnsigned(a.key().array(), b.key().array());

  private final long batchBytes;
  private final long lingerNanos;
  private final Ticker ticker;
  private final Map<ByteBuffer, RowQueue> rows = new HashMap<>();
  private final Deque<RowQueue> ready = new ArrayDeque<>();
  private final Deque<RowQueue> run = new ArrayDeque<>();
  private final Deque<RowQueue> suspects = new ArrayDeque<>();
  private long gatheredBytes;
  private int gatheredRecords;
  private int gatheredRows;
  private long oldestArrival;

  public WriteBuffer(long batchBytes, Duration linger, Ticker ticker) {
    this.ticker = ticker;
    this.batchBytes = batchBytes;
    lingerNanos = linger.toNanos();
  }

  /** Whether no row waits or is taken. */
  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public boolean hasSuspects() {
    return !suspects.isEmpty();
  }

  public void add(BufferedChange buffered) {
    int known = rows.size();
    RowQueue queue = rows.computeIfAbsent(ByteBuffer.wrap(buffered.change().row()), RowQueue::new);
    queue.add(buffered);
    gatheredRecords++;
    if (rows.size() > known) {
      gatheredRows++;
      gatheredBytes += buffered.size();
      offer(queue);
    }
  }

  /**
   * The nanoseconds until a batch should leave: 0 if it should now, or the maximum if none waits.
   */
  public long dueIn(FlushMode mode) {
    if (ready.isEmpty() && run.isEmpty() && suspects.isEmpty()) {
      return Long.MAX_VALUE;
    }
    boolean coalescing = mode == FlushMode.CATCH_UP && isCoalescing();
    if (mode == FlushMode.IMMEDIATE
        || !run.isEmpty()
        || hasSuspects()
        || (!coalescing && (gatheredBytes >= batchBytes || ready.size() >= BATCH_ROWS))) {
      return 0;
    }
    return Math.max(
        0,
        lingerNanos * (mode == FlushMode.CATCH_UP ? LINGERS_WHEN_BEHIND : 1)
            - (ticker.read() - oldestArrival));
  }

  /** Takes the suspects if there are any, else the next rows of the run. They are in key order. */
  public List<TakenRow> take(Predicate<Column> versioned, int limit) {
    Deque<RowQueue> from = hasSuspects() ? suspects : run;
    if (from.isEmpty()) {
      beginRun();
    }
    int room = BATCH_ROWS;
    long bytes = 0;
    List<TakenRow> taken = new ArrayList<>();
    while (!from.isEmpty() && room > 0 && taken.size() < limit && bytes < batchBytes) {
      RowQueue queue = from.removeFirst();
      boolean suspect = queue.isSuspect();
      boolean thorough = queue.beginsThoroughly();
      ChangeGroup group = queue.take(versioned);
      taken.add(new TakenRow(queue, group, thorough));
      BufferedChange last = group.last();
      bytes +=
          group.members().size() == 1
              ? last.size()
              : group.changes().stream().mapToLong(RowChange::size).sum();
      boolean single =
          suspect
              || last.policy().advances(last.change())
              || (thorough
                  && last.change().hasTimestamp()
                  && last.policy().guard().ordersEqualTimes(last.change()));
      room -= single ? BATCH_ROWS / SINGLE_CALLS : 1;
    }
    taken.sort(Comparator.comparing(TakenRow::queue, BY_ROW));
    return taken;
  }

  /** Whether a full batch waits. */
  public boolean hasBacklog() {
    return ready.size() + run.size() >= BATCH_ROWS;
  }

  /** Whether so many rows wait, and more records would mostly add new rows. */
  public boolean isStocked(int runRows) {
    return ready.size() + run.size() >= runRows && !isCoalescing();
  }

  /** Lets a row that was taken have its next write. */
  public void release(TakenRow row) {
    release(row.queue());
  }

  private void release(RowQueue queue) {
    if (queue.isEmpty()) {
      rows.remove(queue.key());
    } else {
      offer(queue);
    }
  }

  /** Removes and returns the waiting changes of partitions that the task no longer owns. */
  public List<BufferedChange> removeRevoked() {
    List<BufferedChange> removed = new ArrayList<>();
    rows.values().forEach(queue -> removed.addAll(queue.removeRevoked()));
    List<RowQueue> offered =
        ImmutableList.<RowQueue>builder().addAll(suspects).addAll(run).addAll(ready).build();
    suspects.clear();
    run.clear();
    ready.clear();
    offered.forEach(this::release);
    return removed;
  }

  /** The newest rows go on gathering if they are left over, and not worth a call of their own. */
  private void beginRun() {
    int leftOver = ready.size() % BATCH_ROWS;
    boolean leaves = ready.size() > BATCH_ROWS && leftOver < BATCH_ROWS / 2;
    RowQueue[] due = new RowQueue[ready.size() - (leaves ? leftOver : 0)];
    Arrays.setAll(due, i -> ready.removeFirst());
    Arrays.sort(due, BY_ROW);
    Collections.addAll(run, due);
    gatheredBytes = 0;
    gatheredRecords = 0;
    gatheredRows = 0;
    if (!ready.isEmpty()) {
      oldestArrival = ready.getFirst().oldestArrival();
    }
  }

  /** While every fifth record or more joins a row that waits, each further one may save a write. */
  private boolean isCoalescing() {
    return gatheredRecords > 0 && 4L * gatheredRecords >= 5L * gatheredRows;
  }

  private void offer(RowQueue queue) {
    if (queue.isSuspect()) {
      suspects.addLast(queue);
      return;
    } else if (ready.isEmpty() || queue.oldestArrival() - oldestArrival < 0) {
      oldestArrival = queue.oldestArrival();
    }
    ready.addLast(queue);
  }
}
