package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.Cursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/**
 * A running scan, by rows or by cells. A scan that has lost its scanner, as when a region moves, is
 * made again from the row that it had reached. Calls wait, and throw {@link HBaseFailure}.
 */
public final class ResultStream implements AutoCloseable {
  /** A server that finds nothing answers after half of a call's time. */
  private static final Duration PAUSING_CALL = Duration.ofSeconds(10);

  private final HBaseClient client;
  private final TableName table;
  private final Scan scan;
  private ScanAnswers answers;
  private ScanAnswers.@Nullable Answer answer;
  private int index;
  private int cellIndex;
  private @Nullable Result lastTaken;

  public ResultStream(HBaseClient client, TableName table, Scan scan) {
    this.client = client;
    this.table = table;
    this.scan = scan;
    answers = open(client, table, copy(scan));
  }

  /** The row of the next result; null at the end. */
  public @Nullable RowKey nextRow() {
    Result result = peek();
    return result == null ? null : new RowKey(result.getRow());
  }

  /**
   * Adds up the parts of this row, if that is the next. They are all from one state of the row.
   *
   * @param add returns false to refuse the row
   * @return null if the row was refused, or the scan has paused within it
   */
  public <T> @Nullable T takeRow(RowKey row, Supplier<T> empty, BiPredicate<T, Result> add) {
    while (true) {
      try {
        T sum = empty.get();
        for (Result part = peekIn(row); part != null; part = peekIn(row)) {
          skip(part);
          if (!add.test(sum, part)) {
            return null;
          }
        }
        RowKey paused = pausedAt();
        return paused == null || row.isBefore(paused) ? sum : null;
      } catch (ScanContinuity.Broken e) {
        lastTaken = null;
      }
    }
  }

  /**
   * The next cell of this row, which stays the next. Throws {@link ScanContinuity.Broken} if the
   * row begins again.
   */
  @Nullable Cell peekCell(RowKey row) {
    Result part = peekIn(row);
    return part == null ? null : part.rawCells()[cellIndex];
  }

  /** Moves past the cell that {@link #peekCell} gave. */
  void skipCell() {
    Result part = requireNonNull(answer).results().get(index);
    if (++cellIndex == part.size()) {
      skip(part);
    }
  }

  /** As {@link Cursor#awaitNext}. */
  boolean awaitNext() {
    if (isSpent()) {
      receive(1000);
    }
    return !isSpent();
  }

  /**
   * Where a scan that asks for a cursor has ended early. It has given all the rows before this one.
   */
  @Nullable RowKey pausedAt() {
    return answer == null ? null : answer.pausedAt();
  }

  /** The {@link System#nanoTime} by which every result given so far had been read. */
  long readAt() {
    return answer == null ? System.nanoTime() : answer.arrivedAt();
  }

  @Override
  public void close() {
    answers.close();
  }

  /** It does not wait for another answer once the row is known to have ended. */
  private @Nullable Result peekIn(RowKey row) {
    if (lastTaken != null
        && !lastTaken.mayHaveMoreCellsInRow()
        && Arrays.equals(lastTaken.getRow(), row.bytes())) {
      return null;
    }
    Result result = peek();
    return result != null && Arrays.equals(result.getRow(), row.bytes()) ? result : null;
  }

  private @Nullable Result peek() {
    while (true) {
      while (isSpent()) {
        receive(Long.MAX_VALUE);
      }
      ScanAnswers.Answer current = requireNonNull(answer);
      if (current.failure() instanceof ScanContinuity.Broken) {
        restart();
      } else if (current.failure() != null) {
        throw HBaseFailure.of("read table " + table, current.failure());
      } else {
        return current.isLast() ? null : current.results().get(index);
      }
    }
  }

  private void restart() {
    Result last = lastTaken;
    boolean withinRow = last != null && last.mayHaveMoreCellsInRow();
    if (last != null) {
      scan.withStartRow(last.getRow(), withinRow);
    }
    answers = open(client, table, copy(scan));
    answer = null;
    if (withinRow) {
      throw new ScanContinuity.Broken();
    }
  }

  private boolean isSpent() {
    return answer == null || (index == answer.results().size() && !answer.isLast());
  }

  private void receive(long millis) {
    ScanAnswers.Answer next = answers.poll(millis);
    if (next != null) {
      answer = next;
      index = 0;
    }
  }

  private void skip(Result part) {
    lastTaken = part;
    index++;
    cellIndex = 0;
  }

  private static ScanAnswers open(HBaseClient client, TableName table, Scan scan) {
    AsyncConnection hbase = client.call("read table " + table, CompletableFuture::completedFuture);
    var builder =
        hbase
            .getTableBuilder(table)
            .setScanTimeout(ConnectionSettings.CALL_LIMIT.toMillis(), MILLISECONDS);
    if (scan.isNeedCursorResult()) {
      builder
          .setScanTimeout(PAUSING_CALL.toMillis(), MILLISECONDS)
          .setReadRpcTimeout(PAUSING_CALL.toMillis(), MILLISECONDS);
    }
    ScanAnswers answers = new ScanAnswers(new RowKey(scan.getStartRow()));
    builder.build().scan(scan.setScanMetricsEnabled(true), answers);
    return answers;
  }

  /** HBase's client writes its position into the scan that it is given. */
  private static Scan copy(Scan scan) {
    try {
      return new Scan(scan);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
