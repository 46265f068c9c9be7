package io.hbaseconnect.sink.dedup;

import io.hbaseconnect.sink.change.RowChange;

/**
 * What a row's later writes must know of its explicit timestamps. Each is -1 if there is none.
 *
 * @param runStart with {@code runEnd}, the timestamps that the latest equal times have been moved
 *     through. A flush drops the older versions that would otherwise show them
 * @param foundByTombstone the newest timestamp that a tombstone without a time has deleted
 * @param deleted the newest timestamp of any delete
 */
public record RowTimes(long runStart, long runEnd, long foundByTombstone, long deleted) {
  public static final RowTimes NONE = new RowTimes(-1, -1, -1, -1);

  public boolean isInRun(long timestamp) {
    return runStart <= timestamp && timestamp <= runEnd;
  }

  /** Whether a write at this timestamp can meet an earlier record's delete, or its moved cells. */
  public boolean mayTie(long timestamp) {
    return timestamp <= deleted || isInRun(timestamp);
  }

  /**
   * The first timestamp from a change's own on at which it wins over its partition's earlier ones.
   * A delete hides a put of its own timestamp, so that put takes the next.
   */
  public long inLogOrder(RowChange change) {
    return Math.max(Math.max(change.timestamp(), runEnd), change.writes() ? deleted + 1 : deleted);
  }

  /** A duplicate has moved to a free timestamp. */
  public RowTimes advanced(long from, long to) {
    return isInRun(from) ? withRun(runStart, Math.max(runEnd, to)) : withRun(from, to);
  }

  public RowTimes withRun(long start, long end) {
    return new RowTimes(start, end, foundByTombstone, deleted);
  }

  public RowTimes withTombstone(long found) {
    return new RowTimes(runStart, runEnd, Math.max(foundByTombstone, found), deleted);
  }

  public RowTimes withDelete(long timestamp) {
    return new RowTimes(runStart, runEnd, foundByTombstone, Math.max(deleted, timestamp));
  }
}
