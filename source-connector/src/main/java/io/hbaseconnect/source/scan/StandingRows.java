package io.hbaseconnect.source.scan;

import io.hbaseconnect.source.progress.RowKey;
import io.hbaseconnect.source.progress.Span;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a span for a first pass. It scans whole families, which is faster, while their rows
 * are small and hold only mapped columns. From the first other row on it names its columns, so no
 * more than a few batches of unwanted cells are ever fetched.
 */
final class StandingRows implements AutoCloseable {
  /** With fewer whole rows in a batch, the one that its end cuts costs more than is gained. */
  private static final int LEAST_WHOLE_ROWS = 100;

  private final Scans scans;
  private final Span span;
  private final Runnable whileWaiting;
  private ResultStream results;
  private boolean wholeFamilies;
  private long wholeRows;
  private long readAt;

  StandingRows(Scans scans, Span span, Runnable whileWaiting) {
    this.scans = scans;
    this.span = span;
    this.whileWaiting = whileWaiting;
    wholeFamilies = scans.gainsByFamilies();
    results = wholeFamilies ? scans.families(span, whileWaiting) : scans.rows(span, whileWaiting);
  }

  /** As {@link ResultStream#leastRow}. That row can turn out to have no mapped cell. */
  @Nullable RowKey leastRow(@Nullable RowKey other) {
    return results.leastRow(other);
  }

  /** The mapped cells of this row, if that is the next. */
  @Nullable Result take(RowKey row) {
    Result part = take(results, row);
    if (!wholeFamilies || part == null) {
      return part;
    } else if (isMapped(part)) {
      if (!part.mayHaveMoreCellsInRow()) {
        wholeRows++;
        return part;
      } else if (wholeRows >= LEAST_WHOLE_ROWS && skipRest(row)) {
        wholeRows = 0;
        // A scanner that reopens between two parts can give them from different states of the row.
        try (ResultStream single = scans.rows(Span.of(row), whileWaiting)) {
          return take(single, row);
        }
      }
    }
    results.close();
    wholeFamilies = false;
    results = scans.rows(new Span(row, span.stop()), whileWaiting);
    return take(results, row);
  }

  /** The {@link System#nanoTime} by which the last row had been read. */
  long readAt() {
    return readAt;
  }

  @Override
  public void close() {
    results.close();
  }

  private @Nullable Result take(ResultStream from, RowKey row) {
    Result result = from.take(row);
    readAt = from.readAt();
    return result;
  }

  /** Whether the row has ended with its next part. */
  private boolean skipRest(RowKey row) {
    Result rest = results.take(row);
    return rest == null || !rest.mayHaveMoreCellsInRow();
  }

  private boolean isMapped(Result part) {
    for (Cell cell : part.rawCells()) {
      if (!scans.decoder().concerns(cell)) {
        return false;
      }
    }
    return true;
  }
}
