package io.hbaseconnect.sink.sort;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.sort.ExternalSorter;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.BulkLoadConfig;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * The changes of one load. One thread adds them, and then another reads their cells in order, as
 * often as it needs.
 */
public final class SortedChanges implements AutoCloseable {
  private static final int BUCKETS = 1 << 16;

  /** A spill unpacks each edit into a cell, beside the change that it came from. */
  private static final int STAGED_OVERHEAD = 48;

  /** Runs are not merged on disk, which would hold up the task and exceed the load's room. */
  private final ExternalSorter<StagedCell> sorter =
      new ExternalSorter<>(
          StagedCell::compare, new CellSerializer(), Integer.MAX_VALUE, UncheckedIOException::new);

  private final List<StagedCell> cells = new ArrayList<>();
  private final List<Numbered> unsorted = new ArrayList<>();

  /**
   * Puts by a hash of their row and column. The fullest bucket bounds the versions that any column
   * gets.
   */
  private final int[] puts = new int[BUCKETS];

  private int mostVersions = 1;
  private int count;
  private long heapBytes;
  private long unsortedBytes;

  private record Numbered(RowChange change, int sequence, int partition) {}

  /** The weight is the heap that the change holds on to. */
  public void add(RowChange change, int partition, long weight, Predicate<Column> versioned) {
    unsorted.add(new Numbered(change, count++, partition));
    long size = change.size();
    heapBytes += weight + size + (long) STAGED_OVERHEAD * change.edits().size();
    unsortedBytes += size;
    for (CellEdit edit : change.edits()) {
      if (versioned.test(edit.column())) {
        int hash = Arrays.hashCode(change.row()) * 92_821 + edit.column().hashCode();
        int bucket = (hash * 0x9E3779B1) >>> Short.SIZE;
        mostVersions = Math.max(mostVersions, ++puts[bucket]);
      }
    }
  }

  public int count() {
    return count;
  }

  /** No column of a family that keeps versions has more puts than this. */
  public int mostVersions() {
    return mostVersions;
  }

  /** The heap that the next {@link #spill} takes, and then frees. */
  public long heapBytes() {
    return heapBytes;
  }

  /** At least what the file will have after the next spill. */
  public long diskBytes() {
    return unsortedBytes + sorter.diskBytes();
  }

  /** Sorts the changes in memory, and moves them to the disk. */
  public void spill() {
    // With the rows in order, little is left to do for the sort of all cells.
    unsorted.sort((a, b) -> Arrays.compareUnsigned(a.change.row(), b.change.row()));
    unsorted.forEach(next -> StagedCell.addAll(next.change, next.sequence, next.partition, cells));
    try {
      sorter.spill(cells);
    } catch (UncheckedIOException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new ConnectException(
          "Cannot keep the records of a bulk load in "
              + System.getProperty("java.io.tmpdir")
              + " ("
              + cause.getMessage()
              + "). Make room there, or lower "
              + BulkLoadConfig.SPILL_BYTES
              + ".",
          cause);
    }
    unsorted.clear();
    heapBytes = 0;
    unsortedBytes = 0;
  }

  /** Those that have been spilled. */
  public Iterator<StagedCell> cells() {
    return sorter.sorted();
  }

  @Override
  public void close() {
    sorter.close();
  }
}
