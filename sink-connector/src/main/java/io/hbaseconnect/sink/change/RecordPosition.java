package io.hbaseconnect.sink.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import java.util.HexFormat;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Where a record stands in Kafka, whatever transforms have renamed.
 *
 * @param timestamp the record's, or -1 if it has none
 * @param row counts the rows of a record with several from 1, and is 0 for any other but a truncate
 */
public record RecordPosition(String topic, int partition, long offset, long timestamp, int row) {
  /** The row of a truncate, which changes whichever rows the table has. */
  public static final int EVERY_ROW = -1;

  private static final HexFormat HEX = HexFormat.of();

  public RecordPosition(String topic, int partition, long offset, long timestamp) {
    this(topic, partition, offset, timestamp, 0);
  }

  public static RecordPosition of(SinkRecord record) {
    return new RecordPosition(
        record.originalTopic(),
        record.originalKafkaPartition(),
        record.originalKafkaOffset(),
        requireNonNullElse(record.timestamp(), -1L));
  }

  public RecordPosition atRow(int number) {
    return number == row ? this : new RecordPosition(topic, partition, offset, timestamp, number);
  }

  /**
   * 32 hex digits. The timestamp keeps the records of a recreated topic apart from the old ones.
   */
  public String generatedKey() {
    return HEX.formatHex(hash(topic + "/" + partition + "/" + offset + "/" + timestamp), 0, 16);
  }

  /** Sorts by time, so that a sub-table lists its records in the order in which they were made. */
  public String generatedQualifier() {
    return Strings.padStart(Long.toString(Math.max(0, timestamp)), 13, '0')
        + "-"
        + HEX.toHexDigits(offset)
        + "-"
        + HEX.formatHex(hash(topic + "/" + partition), 0, 6)
        + (row == 0 ? "" : "-" + HEX.toHexDigits(row));
  }

  private static byte[] hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).asBytes();
  }

  public String partitionName() {
    return topic + "-" + partition;
  }

  @Override
  public String toString() {
    return partitionName() + " at offset " + offset;
  }
}
