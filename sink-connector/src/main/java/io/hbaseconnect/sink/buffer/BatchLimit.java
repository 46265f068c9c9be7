package io.hbaseconnect.sink.buffer;

/**
 * How many rows a batch may have. A server can refuse for ever a batch that is larger than a quota,
 * so the limit falls while refusals last, and rises slowly while batches pass.
 */
public final class BatchLimit {
  /** A row can need three reads, and servers warn of a request of more than 5,000 actions. */
  public static final int MAX_ROWS = 1500;

  /** A quota that is only used up refills in this time. Smaller batches would use it up sooner. */
  private static final long REFILL_MILLIS = 1000;

  private int rows = MAX_ROWS;

  public int rows() {
    return rows;
  }

  public void throttled(int batchRows, long refusedMillis) {
    if (refusedMillis >= REFILL_MILLIS) {
      rows = Math.max(1, Math.min(rows, batchRows / 2));
    }
  }

  public void passed() {
    rows = Math.min(MAX_ROWS, rows + rows / 8 + 1);
  }
}
