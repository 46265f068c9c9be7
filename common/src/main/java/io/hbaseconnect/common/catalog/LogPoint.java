package io.hbaseconnect.common.catalog;

/**
 * Orders the records of one Debezium connector across its topics. The record's timestamp comes
 * first, as a database that takes over from another numbers its binary log afresh.
 *
 * @param binlog the log file's number times 2^40, plus the position in it, or 0 if it is not known
 */
public record LogPoint(long timestamp, long binlog) {
  /** Before every record. */
  public static final LogPoint NONE = new LogPoint(-1, 0);

  /** A record without a timestamp, which Kafka gives as -1, is still after {@link #NONE}. */
  public static LogPoint ofRecord(long timestamp, long binlog) {
    return new LogPoint(Math.max(0, timestamp), binlog);
  }

  public boolean isBefore(LogPoint other) {
    return timestamp != other.timestamp ? timestamp < other.timestamp : binlog < other.binlog;
  }
}
