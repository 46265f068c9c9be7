package io.hbaseconnect.sink.buffer;

import com.google.common.primitives.Longs;

/**
 * How many rows a batch, and a sorted run of batches, may have. A server can refuse for ever a
 * batch that is larger than a quota, so the limit falls while refusals last, and rises slowly while
 * batches pass.
 */
public final class BatchLimit {
  /** A row can need three reads, and servers warn of a request of more than 5,000 actions. */
  public static final int MAX_ROWS = 1500;

  /** A quota that is only used up refills in this time. Smaller batches would use it up sooner. */
  private static final long REFILL_MILLIS = 1000;

  /** A longer run makes HBase no faster. */
  private static final int MAX_RUN_ROWS = 10 * MAX_ROWS;

  /** A task that is cut off from Kafka must have sent its rows before they have another owner. */
  private static final long RUN_MILLIS = 2000;

  private int rows = MAX_ROWS;
  private int runRows = MAX_ROWS;

  public int rows() {
    return rows;
  }

  public int runRows() {
    return runRows;
  }

  public void throttled(int batchRows, long refusedMillis) {
    if (refusedMillis >= REFILL_MILLIS) {
      rows = Math.max(1, Math.min(rows, batchRows / 2));
    }
  }

  /** HBase has taken a batch in so long. */
  public void passed(int batchRows, long millis) {
    runRows =
        (int) Longs.constrainToRange(batchRows * RUN_MILLIS / (millis + 1), MAX_ROWS, MAX_RUN_ROWS);
    rows = Math.min(MAX_ROWS, rows + rows / 8 + 1);
  }
}
