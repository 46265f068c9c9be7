package io.hbaseconnect.sink.write;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.table.TableFamilies;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.jspecify.annotations.Nullable;

/**
 * One try to apply a group: read what it needs, decide, and write. Driven by its {@link
 * InFlightBatch}.
 */
public final class RowWrite {
  static final CompletableFuture<Result> UNREAD =
      CompletableFuture.completedFuture(Result.EMPTY_RESULT);

  final TakenRow row;
  public final ChangeGroup group;
  public final RowReads reads;
  CompletableFuture<Result> conditions = UNREAD;
  CompletableFuture<Result> survey = UNREAD;
  CompletableFuture<Result> history = UNREAD;
  CompletableFuture<Result> references = UNREAD;
  CompletableFuture<?> written = UNREAD;

  /** For the changes that have none of their own. */
  long timestamp = RowChange.CLOCK;

  /** Whether the timestamp may be from another server's clock. */
  boolean misdated;

  private @Nullable WritePlan plan;
  private @Nullable Ending ending;

  /** How a write has ended. */
  sealed interface Ending {}

  record Done(WritePlan plan) implements Ending {}

  /** The row must be read or dated again, or the partition may have gone. */
  record Again(boolean oneByOne) implements Ending {}

  record Failed(HBaseFailure failure) implements Ending {}

  record Bad(String reason) implements Ending {}

  RowWrite(TakenRow row, TableFamilies families, boolean unread) {
    this.row = row;
    group = row.group();
    reads = RowReads.of(group, families, row.thorough(), unread);
  }

  boolean isRevoked() {
    return group.last().tracked().tracker().isRevoked();
  }

  /** Whether it replaces its row by {@link FamilyDeletes}. */
  boolean replacesByFamilies() {
    return reads.replacesByFamilies(group);
  }

  boolean isStamped() {
    return group.last().policy().stamps(group.last().change());
  }

  /**
   * A guarded write that the server dates needs the clock too, to see that it has not gone back.
   */
  boolean needsClock() {
    return isStamped()
        || (reads.marker() != null && group.last().change().timestamp() == RowChange.CLOCK);
  }

  /** When the guard marker was written; -1 if none was read. */
  long markedAt() {
    return conditions.isDone() && !conditions.isCompletedExceptionally()
        ? StoredRow.timestamp(conditions.join(), reads.marker())
        : -1;
  }

  /** Ends it before anything is sent. The first cause counts, so that no failure is hidden. */
  void abandon(Ending how) {
    ending = ending == null ? how : ending;
  }

  /** Returns what to send, if anything. Reads that are still under way have timed out. */
  @Nullable Row plan(TableFamilies families, TableName table) {
    if (isRevoked()) {
      ending = new Again(false);
    }
    if (ending != null) {
      return null;
    }
    try {
      StoredRow stored =
          new StoredRow(result(conditions), result(survey), result(history), result(references));
      plan = new WritePlanner(group, reads, stored, families, timestamp).plan();
      return plan.action();
    } catch (BadRecord e) {
      ending = new Bad(String.valueOf(e.getMessage()));
    } catch (CompletionException e) {
      ending = new Failed(HBaseFailure.of("read from table " + table, e));
    }
    return null;
  }

  Ending end(TableName table) {
    if (ending != null) {
      return ending;
    }
    try {
      boolean refused =
          result(written) instanceof CheckAndMutateResult condition && !condition.isSuccess();
      WritePlan.Next next = requireNonNull(plan).next();
      return refused || misdated || next != WritePlan.Next.NOTHING
          ? new Again(next == WritePlan.Next.ONE_BY_ONE)
          : new Done(plan);
    } catch (CompletionException e) {
      return new Failed(HBaseFailure.of("write to table " + table, e));
    }
  }

  static <T> T result(CompletableFuture<T> call) {
    if (!call.isDone()) {
      throw new CompletionException(new TimeoutException());
    }
    return call.join();
  }
}
