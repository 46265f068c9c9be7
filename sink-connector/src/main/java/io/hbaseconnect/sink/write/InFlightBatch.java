package io.hbaseconnect.sink.write;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.table.TableFamilies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.jspecify.annotations.Nullable;

/** Owns a batch of rows from its reads, through its writes, to its result. It never blocks. */
final class InFlightBatch {
  /**
   * The client ends its calls sooner. This only keeps a call that it has lost from stalling a task.
   */
  private static final long PATIENCE = ConnectionSettings.CALL_LIMIT.plusSeconds(10).toNanos();

  private final AsyncTable<?> table;
  private final TableFamilies families;
  private final List<RowWrite> writes;
  private final boolean singly;
  private final @Nullable BatchTimestamps timestamps;
  private final WriteContext context;
  private final List<TakenRow> rows;
  private final long start;
  private final List<CompletableFuture<?>> calls = new ArrayList<>();
  private int answered;
  private long callStart;
  private boolean writing;
  private boolean stamped;
  private long stampedAt;

  /**
   * Sends the reads.
   *
   * @param singly whether each write gets a call of its own, so that an error is surely about it
   */
  InFlightBatch(
      AsyncTable<?> table,
      TableFamilies families,
      List<TakenRow> rows,
      boolean singly,
      FamilyDeletes familyDeletes,
      ServerClocks clocks,
      WriteTimes times,
      WriteContext context) {
    this.context = context;
    this.rows = rows;
    start = context.ticker().read();
    callStart = start;
    this.table = table;
    this.families = families;
    writes =
        rows.stream().map(row -> new RowWrite(row, families, familyDeletes.suffice(row))).toList();
    this.singly = singly;
    List<RowWrite> undated = writes.stream().filter(RowWrite::needsClock).toList();
    timestamps =
        clockColumn(undated)
            .map(column -> new BatchTimestamps(table.getName(), undated, column, clocks, times))
            .orElse(null);
    read();
  }

  List<TakenRow> rows() {
    return rows;
  }

  boolean replacesByFamilies() {
    return writes.stream().anyMatch(RowWrite::replacesByFamilies);
  }

  long start() {
    return start;
  }

  /** To be called once {@link #advance} has returned true. */
  BatchResult finish(TableMetrics metrics) {
    if (timestamps != null) {
      timestamps.finish();
    }
    BatchResult result =
        new BatchResult(writes, singly, table.getName(), metrics, context.reporter());
    if (result.failure() == null) {
      noteAnswer(context.ticker().read());
    }
    return result;
  }

  /** Tells the lease that HBase has answered this batch. */
  private void noteAnswer(long now) {
    if (stamped) {
      long waited =
          writes.stream()
              .mapToLong(write -> now - write.group.members().get(0).tracked().received())
              .max()
              .orElse(0);
      context.lease().answered(now - waited, now);
    }
  }

  /** Adds the writes if they have been under way for so long that a new owner can have come. */
  void noteIfLate(LateWrites late) {
    if (stamped && context.ticker().read() - stampedAt > PartitionLease.LONGEST_GAP.toNanos()) {
      writes.forEach(write -> late.add(write.group, write.timestamp));
    }
  }

  /** Whether a write of a partition that the task no longer owns may yet land. */
  boolean writesRevoked() {
    return writing && writes.stream().anyMatch(RowWrite::isRevoked);
  }

  /** Sends the writes once the reads are back, and tells whether the writes are. */
  boolean advance() {
    if (!writing
        && (((timestamps == null || timestamps.advance()) && isAnswered()) || isOverdue())) {
      write();
    }
    return writing && (isAnswered() || isOverdue());
  }

  private boolean isAnswered() {
    while (answered < calls.size() && calls.get(answered).isDone()) {
      answered++;
    }
    return answered == calls.size();
  }

  private boolean isOverdue() {
    return context.ticker().read() - callStart > PATIENCE;
  }

  /** If no column is known, the writes are row deletes, which the server then stamps. */
  private Optional<Column> clockColumn(List<RowWrite> undated) {
    for (RowWrite write : undated) {
      Optional<Column> column = write.group.last().change().anyColumn();
      if (column.isPresent()) {
        return column;
      }
    }
    return undated.stream()
        .findFirst()
        .flatMap(write -> families.anyColumn(write.group.last().policy()));
  }

  /** The lease is checked for the very moment of the timestamps, so no later owner's are older. */
  private void stamp() {
    long now = context.ticker().read();
    stamped = timestamps != null && timestamps.stamp(context.lease(), now);
    stampedAt = now;
    noteAnswer(now);
    if (!context.lease().isValid(now)) {
      writes.forEach(write -> write.abandon(new RowWrite.Again(false)));
      stamped = false;
    }
  }

  private void read() {
    List<Get> gets = new ArrayList<>();
    List<Consumer<CompletableFuture<Result>>> receivers = new ArrayList<>();
    for (RowWrite write : writes) {
      RowReads reads = write.reads;
      if (reads.conditions() != null) {
        gets.add(reads.conditions());
        receivers.add(call -> write.conditions = call);
      }
      if (reads.survey() != null) {
        gets.add(reads.survey());
        receivers.add(call -> write.survey = call);
      }
      if (reads.references() != null) {
        gets.add(reads.references());
        receivers.add(call -> write.references = call);
      }
      if (reads.history() != null) {
        write.history =
            table
                .scanAll(reads.history())
                .thenApply(found -> found.isEmpty() ? Result.EMPTY_RESULT : found.get(0));
        calls.add(write.history);
      }
    }
    List<CompletableFuture<Result>> results = gets.isEmpty() ? List.of() : table.get(gets);
    for (int i = 0; i < results.size(); i++) {
      receivers.get(i).accept(results.get(i));
    }
    calls.addAll(results);
  }

  private void write() {
    stamp();
    List<RowWrite> senders = new ArrayList<>(writes.size());
    List<Row> actions = new ArrayList<>(writes.size());
    for (RowWrite write : writes) {
      Row action = write.plan(families, table.getName());
      if (action != null) {
        senders.add(write);
        actions.add(action);
      }
    }
    writing = true;
    calls.clear();
    answered = 0;
    callStart = context.ticker().read();
    for (List<Row> batch : Lists.partition(actions, singly ? 1 : Integer.MAX_VALUE)) {
      calls.addAll(table.batch(batch));
    }
    for (int i = 0; i < senders.size(); i++) {
      senders.get(i).written = calls.get(i);
    }
    if (timestamps != null) {
      calls.add(timestamps.sent());
    }
  }
}
