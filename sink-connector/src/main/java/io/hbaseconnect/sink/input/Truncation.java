package io.hbaseconnect.sink.input;

import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.SinkKeys;
import org.apache.hadoop.hbase.TableName;

/**
 * A statement has removed rows from a database's table, and no change names them.
 *
 * @param source as {@link ChangeEvent#table}
 * @param table where that table's rows go
 * @param binlog the statement's {@link BinlogPosition}
 */
public record Truncation(Kind kind, String source, TableName table, long binlog) {
  /** The statements that do so. */
  public enum Kind {
    TRUNCATE("was truncated"),
    DROP("was dropped"),
    PARTITION("has lost the rows of a partition");

    private final String words;

    Kind(String words) {
      this.words = words;
    }

    public String describe(String source) {
      return "the source table " + BadRecord.brief(source) + " " + words;
    }

    /** The reason is a sentence on why the sink does not apply it. */
    public FatalRecord refusal(String source, String reason) {
      return new FatalRecord(
          describe(source)
              + ". "
              + reason
              + (this == DROP
                  ? " If it is gone for good and nothing else is in its HBase table, drop its HBase"
                      + " table and restart the task."
                  : "")
              + " To keep its rows, set "
              + SinkKeys.TRUNCATES
              + "=skip. To fill the HBase table afresh, go on in this order: stop the connector,"
              + " truncate that table, move the offsets of all partitions with its changes to their"
              + " ends and this one's past this record, have the tool send the table again, and"
              + " resume the connector.");
    }
  }

  /** The reason where {@code on.truncate} is {@code fail}. */
  public static final String NOT_ASKED_FOR =
      "To delete its rows in HBase too, set " + SinkKeys.TRUNCATES + "=apply.";

  public FatalRecord refusal(String reason) {
    return kind.refusal(source, reason);
  }

  @Override
  public String toString() {
    return kind.describe(source);
  }
}
