package io.hbaseconnect.sink.dedup;

import io.hbaseconnect.sink.change.RecordPosition;

/**
 * The records of one partition that have been applied to a row. An offset alone does not name a
 * record, since a recreated topic counts from 0 again, so their timestamps are kept too.
 *
 * @param firstOffset -1 if the first is not known, as after a marker of version 1
 * @param earliest with {@code latest}, the bounds of all their timestamps
 * @param lastRow how far the last record has got, as {@link RecordPosition#row}. Several of its
 *     rows can change one row of HBase, each in a write of its own
 */
public record AppliedRecords(
    long lastOffset,
    long lastTime,
    long firstOffset,
    long firstTime,
    long earliest,
    long latest,
    int lastRow) {
  public static final AppliedRecords NONE = new AppliedRecords(-1, -1, -1, -1, -1, -1, 0);

  /** What these records show about another. */
  public enum Evidence {
    /** It comes after them. */
    NEW,
    APPLIED,
    /** It was made after they had been applied, yet does not come after them. */
    RECREATED_TOPIC,
    /** It does not come after them, and is none of them. */
    NONE
  }

  /** They were applied at {@code written}, by the server's clock. */
  public Evidence about(RecordPosition record, long written) {
    long offset = record.offset();
    long time = record.timestamp();
    if (offset > lastOffset
        || (offset == lastOffset && time == lastTime && record.row() > lastRow)) {
      return Evidence.NEW;
    } else if (time > latest) {
      // Without the first, the latest is a guess, which a record from the future may exceed.
      boolean younger = time > written && (firstOffset >= 0 || offset == lastOffset);
      return younger ? Evidence.RECREATED_TOPIC : Evidence.NONE;
    }
    boolean among =
        offset == lastOffset
            ? time == lastTime
            : offset == firstOffset ? time == firstTime : offset > firstOffset && time >= earliest;
    return among ? Evidence.APPLIED : Evidence.NONE;
  }

  /** Whether the record is from before the first of them. */
  public boolean follows(RecordPosition record) {
    return record.offset() < firstOffset && record.timestamp() <= firstTime;
  }

  public boolean endsWith(RecordPosition record) {
    return record.offset() == lastOffset && record.row() == lastRow;
  }

  public AppliedRecords and(RecordPosition record) {
    long offset = record.offset();
    long time = record.timestamp();
    return lastOffset < 0
        ? new AppliedRecords(offset, time, offset, time, time, time, record.row())
        : new AppliedRecords(
            offset,
            time,
            firstOffset,
            firstTime,
            Math.min(earliest, time),
            Math.max(latest, time),
            record.row());
  }
}
