package io.hbaseconnect.source.table;

import io.hbaseconnect.source.state.StateKey;

/**
 * A key that may have changed: a row, or a sub-table's cell.
 *
 * @param oldest the least timestamp of the cells and delete markers that show the change
 * @param newest the greatest; negative if nothing dates the change
 * @param deletes whether a delete may be among them
 */
public record Change(StateKey key, long oldest, long newest, boolean deletes) {
  private static final int OVERHEAD = 100;

  /** For a key that a comparison has found, or that someone has asked for. */
  public static Change undated(StateKey key) {
    return new Change(key, -1, -1, true);
  }

  public boolean isDated() {
    return newest >= 0;
  }

  /** One change that stands for this and another of its key. */
  public Change and(Change other) {
    return new Change(
        key,
        Math.min(oldest, other.oldest),
        Math.max(newest, other.newest),
        deletes || other.deletes);
  }

  /** About the heap that it takes in a collection. */
  public long weight() {
    return (long) OVERHEAD + key.length();
  }
}
