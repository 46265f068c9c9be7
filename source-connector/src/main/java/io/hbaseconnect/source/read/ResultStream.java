package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.offset.RowKey;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/**
 * A running scan. One batch is fetched while the one before it is worked on, and then the scanner
 * waits, so memory stays at a few times {@code hbase.client.scanner.max.result.size}.
 */
public final class ResultStream implements AutoCloseable {
  private static final Result[] NONE = {};

  /** A server that finds nothing answers after half of a call's time. */
  private static final Duration PAUSING_CALL = Duration.ofSeconds(10);

  private static final long LOOK_MILLIS = 50;
  private static final long LOOKS_PER_SECOND = 1000 / LOOK_MILLIS;

  private final String action;
  private final Runnable whileWaiting;
  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private BooleanSupplier hurries = () -> false;
  private Batch batch = new Batch(NONE, null, null, false);
  private int index;
  private boolean closed;

  /** The resumer lets the scan go on. */
  private static final class Batch {
    private final Result[] results;
    private final AdvancedScanResultConsumer.@Nullable ScanResumer resumer;
    private final @Nullable Throwable failure;
    private final boolean last;
    private final long arrivedAt = System.nanoTime();

    Batch(
        Result[] results,
        AdvancedScanResultConsumer.@Nullable ScanResumer resumer,
        @Nullable Throwable failure,
        boolean last) {
      this.results = results;
      this.resumer = resumer;
      this.failure = failure;
      this.last = last;
    }

    void resume() {
      if (resumer != null) {
        resumer.resume();
      }
    }
  }

  /**
   * A scan that asks for a cursor has found nothing for a while, and has given all the rows before
   * this one.
   */
  public static final class Paused extends RuntimeException {
    private final transient RowKey row;

    private Paused(RowKey row) {
      super(null, null, false, false);
      this.row = row;
    }

    public RowKey row() {
      return row;
    }
  }

  private ResultStream(String action, Runnable whileWaiting) {
    this.action = action;
    this.whileWaiting = whileWaiting;
  }

  /**
   * Starts a scan. {@code whileWaiting} runs after each second in which nothing came, unless it is
   * {@linkplain #hurriedBy hurried}.
   */
  public static ResultStream open(
      HBaseClient client, TableName table, Scan scan, Runnable whileWaiting) {
    ResultStream stream = new ResultStream("read table " + table, whileWaiting);
    AsyncConnection hbase = client.call(stream.action, CompletableFuture::completedFuture);
    var builder =
        hbase
            .getTableBuilder(table)
            .setScanTimeout(ConnectionSettings.CALL_LIMIT.toMillis(), MILLISECONDS);
    if (scan.isNeedCursorResult()) {
      builder
          .setScanTimeout(PAUSING_CALL.toMillis(), MILLISECONDS)
          .setReadRpcTimeout(PAUSING_CALL.toMillis(), MILLISECONDS);
    }
    builder
        .build()
        .scan(
            scan.setScanMetricsEnabled(true), stream.new Receiver(new RowKey(scan.getStartRow())));
    return stream;
  }

  /** Has {@code whileWaiting} run before its second is over, whenever this is true. */
  public ResultStream hurriedBy(BooleanSupplier condition) {
    hurries = condition;
    return this;
  }

  static ResultStream empty() {
    ResultStream stream = new ResultStream("", () -> {});
    stream.batch = new Batch(NONE, null, null, true);
    return stream;
  }

  /**
   * The next result, which stays the next; null at the end. Throws {@link HBaseFailure} or {@link
   * ScanContinuity.Broken}.
   */
  public @Nullable Result peek() {
    for (int look = 1; index == batch.results.length && !batch.last; look++) {
      Batch next = Interruption.await(() -> batches.poll(LOOK_MILLIS, MILLISECONDS));
      if (next != null) {
        batch = next;
        index = 0;
        next.resume();
      } else if (look % LOOKS_PER_SECOND == 0 || hurries.getAsBoolean()) {
        whileWaiting.run();
      }
    }
    if (batch.failure instanceof ScanContinuity.Broken broken) {
      throw broken;
    } else if (batch.failure instanceof Paused paused) {
      throw paused;
    } else if (batch.failure != null) {
      throw HBaseFailure.of(action, batch.failure);
    }
    return index < batch.results.length ? batch.results[index] : null;
  }

  /** The row of the next result; null at the end. */
  public @Nullable RowKey nextRow() {
    Result result = peek();
    return result == null ? null : new RowKey(result.getRow());
  }

  /** The lesser of the next row and another scan's; null if both have ended. */
  public @Nullable RowKey leastRow(@Nullable RowKey other) {
    RowKey own = nextRow();
    return own == null || (other != null && other.isBefore(own)) ? other : own;
  }

  /** The next result, if it is of this row. */
  @Nullable Result take(RowKey row) {
    Result result = peek();
    if (result == null || !Arrays.equals(result.getRow(), row.bytes())) {
      return null;
    }
    skip();
    return result;
  }

  /** Gives the cells of this row, if that is the next. A wide row comes in several results. */
  public void takeRow(RowKey row, Consumer<Cell> action) {
    for (Result part = take(row); part != null; part = take(row)) {
      for (Cell cell : part.rawCells()) {
        action.accept(cell);
      }
      if (!part.mayHaveMoreCellsInRow()) {
        return;
      }
    }
  }

  /** This row in one piece, if that is the next. */
  public WholeRow takeWhole(RowKey row, long maxHeldBytes) {
    WholeRow whole = new WholeRow(maxHeldBytes);
    for (Result part = take(row); part != null; part = take(row)) {
      whole.add(part);
      if (!part.mayHaveMoreCellsInRow()) {
        break;
      }
    }
    return whole;
  }

  /** Moves past the result that {@link #peek} gave. */
  public void skip() {
    index++;
  }

  /** The {@link System#nanoTime} by which every result given so far had been read. */
  public long readAt() {
    return batch.arrivedAt;
  }

  /** A waiting scanner is woken, so that it can be ended on its server. */
  @Override
  public void close() {
    synchronized (batches) {
      closed = true;
    }
    batches.forEach(Batch::resume);
  }

  /** Runs on HBase's network threads. */
  private final class Receiver implements AdvancedScanResultConsumer {
    private final RowKey start;
    private volatile @Nullable ScanContinuity continuity;

    Receiver(RowKey start) {
      this.start = start;
    }

    @Override
    public void onScanMetricsCreated(ScanMetrics counters) {
      continuity = new ScanContinuity(counters);
    }

    @Override
    public void onNext(Result[] results, ScanController controller) {
      synchronized (batches) {
        if (goesOn(controller)) {
          batches.add(new Batch(results, controller.suspend(), null, false));
        }
      }
    }

    @Override
    public void onHeartbeat(ScanController controller) {
      synchronized (batches) {
        RowKey reached =
            controller.cursor().map(cursor -> new RowKey(cursor.getRow())).orElse(start);
        if (goesOn(controller) && start.isBefore(reached)) {
          closed = true;
          onError(new Paused(reached));
          controller.terminate();
        }
      }
    }

    private boolean goesOn(ScanController controller) {
      if (!closed && !requireNonNull(continuity).holdsAtAnswer()) {
        closed = true;
        onError(new ScanContinuity.Broken());
      }
      if (closed) {
        controller.terminate();
      }
      return !closed;
    }

    @Override
    public void onError(Throwable error) {
      batches.add(new Batch(NONE, null, error, true));
    }

    @Override
    public void onComplete() {
      batches.add(
          new Batch(
              NONE,
              null,
              requireNonNull(continuity).holdsAtEnd() ? null : new ScanContinuity.Broken(),
              true));
    }
  }
}
