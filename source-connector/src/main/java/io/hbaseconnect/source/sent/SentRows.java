package io.hbaseconnect.source.sent;

import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What a split's topic holds. Its sender asks before it sends a row, and tells of each that it
 * sends.
 */
public interface SentRows {
  /**
   * For a source without a state. Its windows do not overlap, so each row that they name is news.
   */
  SentRows UNRECORDED = new SentRows() {};

  /** A row that was fetched for a change. */
  record Fetched(Change change, StoredRow row, Hint hint) {}

  /**
   * What is known of a row beside its cells.
   *
   * @param settled whether the watermark is about to pass all of them, so that no scan names them
   *     again
   * @param failures how often in a row Connect has failed on the key's record
   */
  record Hint(boolean settled, int failures) {
    public static final Hint SETTLED = new Hint(true, 0);
  }

  /** Hears of a mapping before its first record, and of that record's key. */
  default void sends(RowDecoder decoder, StateKey key) {}

  /**
   * Those of these rows that differ from the topic's last record, in their order. A missing row
   * does only if the topic may hold it. One that the filter drops is kept in any case, as it may
   * only be unreadable.
   */
  default List<Fetched> lacking(List<Fetched> rows, RowDecoder decoder) {
    return rows;
  }

  /** A sub-table's versions, less the tombstones that would show a key which its filter hides. */
  default Cursor<StoredRow> hidingKeys(Cursor<StoredRow> versions, RowDecoder decoder) {
    return versions;
  }

  /** Notes a row of a snapshot. The result takes Connect's answer. */
  default Consumer<Ack> addSnapshot(StoredRow row, long digest) {
    return ack -> {};
  }

  /** The same for any other row. */
  default Consumer<Ack> add(StoredRow row, long digest, Hint hint) {
    return ack -> {};
  }

  /**
   * Writes the rows so far to the journal, after which their records may leave. Returns what the
   * last one's offset is to say.
   */
  default Optional<JournalPosition> seal() {
    return Optional.empty();
  }

  /** Tells, from then on, whether Kafka has every record that is sealed now. */
  default BooleanSupplier whenDelivered() {
    return () -> true;
  }
}
