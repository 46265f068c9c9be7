package io.hbaseconnect.source.state;

import io.hbaseconnect.common.connection.HBaseFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A sorted table of cells. Its calls wait, and throw {@link HBaseFailure}; a write that fails may
 * have been applied in part.
 */
public interface StateStore {
  /** Of two cells with one row and qualifier, the later timestamp wins. */
  @SuppressWarnings(
      "ArrayRecordComponent") // Cells are never compared, and their bytes never changed.
  record StateCell(byte[] row, byte[] qualifier, long timestamp, byte[] value) {}

  /** The rows in {@code [start, stop)}. */
  @SuppressWarnings("ArrayRecordComponent") // As a cell's.
  record Span(byte[] start, byte[] stop) {
    static Span of(byte[] row) {
      return new Span(row, Bytes.add(row, new byte[1]));
    }
  }

  /** The cells of all these spans, in one pass. */
  List<StateCell> within(List<Span> spans);

  /** The cells of the first rows in {@code [start, stop)}, by row. */
  List<List<StateCell>> first(byte[] start, byte[] stop, int rows);

  /** The same of the last rows. */
  List<List<StateCell>> last(byte[] start, byte[] stop, int rows);

  /** The first cell in {@code [start, stop)} whose timestamp is before this one. */
  Optional<StateCell> firstBefore(byte[] start, byte[] stop, long timestamp);

  void put(List<StateCell> cells);

  /** Spares a cell that has been written again since. */
  void delete(List<StateCell> cells);

  /**
   * Deletes all that an id holds. Its registration goes first, so that a task that still uses it
   * fails.
   */
  default void remove(Span id) {
    forEachPage(id, this::delete);
  }

  /** Gives the cells of a span some rows at a time. The first row comes alone. */
  default void forEachPage(Span span, Consumer<List<StateCell>> action) {
    int rows = 1;
    for (byte[] start = span.start(); ; rows = 100) {
      List<StateCell> cells =
          first(start, span.stop(), rows).stream().flatMap(List::stream).toList();
      if (cells.isEmpty()) {
        return;
      }
      action.accept(cells);
      start = Bytes.add(cells.get(cells.size() - 1).row(), new byte[1]);
    }
  }
}
