package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a change envelope says of one row of the database, and how far that can be trusted. The
 * rules that follow from it are the same for every tool.
 */
public sealed interface ChangeEvent permits DebeziumEvent, JsonRowEvent {
  /** What happened to the row. */
  enum Operation {
    CREATE,
    SNAPSHOT,
    UPDATE,
    DELETE
  }

  Operation operation();

  /** The record with the newest state of the row that the event has. */
  RecordView view();

  /** The old state, or {@link ConnectValue#NULL}. */
  ConnectValue before();

  /** The record with another state of the row. */
  RecordView viewOf(ConnectValue row);

  /** Empty if the event does not tell. */
  Set<String> primaryKey();

  /** Whether the event gives a row key without a mapping. */
  boolean hasKey();

  /** Ends the sentence "if the table has a primary key", with what makes the tool send it. */
  String keySetting();

  /** Whether the old state has another {@link RecordView#key} than the new one. */
  boolean changesKey();

  /** The columns of {@link #before} that surely hold the old row's values. */
  Set<String> certainColumns();

  /** Whether those columns show that all the others hold them too. */
  boolean isBeforeWhole();

  /** The columns that the event would have if it left none out, or null if they are not known. */
  @Nullable Set<String> tableColumns();

  /**
   * Whether the new state surely has every column of its table, unless {@link
   * #mayLackLargeColumns}.
   */
  boolean isWhole();

  /**
   * Whether unchanged large columns may be left out, as under MySQL's {@code
   * binlog_row_image=NOBLOB}.
   */
  boolean mayLackLargeColumns();

  /** The columns whose labels the sink has put in place of the numbers that were sent. */
  Set<String> labelled();

  /** The full name of the row's table in the database, or the topic if the event has none. */
  String table();

  /** Whether the row is a document, which has lost the fields that it does not list. */
  boolean isDocument();

  /** Whether this is a tombstone that comes after the same delete with all its fields. */
  boolean repeatsDelete();

  /** The row's table in the database, where a topic can carry several. */
  @Nullable String sourceTable();

  /** The record as it would be for the same row of another {@link #sourceTable}. */
  RecordView viewFrom(String sourceTable);

  /** Equal for a partition's events that may be of one statement. Null if that is not known. */
  @Nullable Object transaction();

  /** Ends the sentence "have the database log whole rows". */
  String wholeRowsSetting();
}
