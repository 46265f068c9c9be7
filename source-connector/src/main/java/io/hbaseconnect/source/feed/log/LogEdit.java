package io.hbaseconnect.source.feed.log;

import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;

/**
 * One write to a row, without its columns and values.
 *
 * @param written when its region server logged it
 * @param oldest the least timestamp of its cells
 * @param newest the greatest
 * @param deletes whether any of them is a delete marker
 */
public record LogEdit(RowKey row, long written, long oldest, long newest, boolean deletes) {
  private static final int OVERHEAD = 120;

  /** One edit that stands for this and another of its row. */
  LogEdit and(LogEdit other) {
    return new LogEdit(
        row,
        Math.max(written, other.written),
        Math.min(oldest, other.oldest),
        Math.max(newest, other.newest),
        deletes || other.deletes);
  }

  /** The same, unless it claims to have been written after a time. */
  LogEdit writtenBy(long time) {
    return new LogEdit(row, Math.min(written, time), oldest, newest, deletes);
  }

  Change change() {
    return new Change(StateKey.of(row), oldest, newest, deletes);
  }

  /** About the heap that it takes in a collection. */
  long weight() {
    return (long) OVERHEAD + row.bytes().length;
  }
}
