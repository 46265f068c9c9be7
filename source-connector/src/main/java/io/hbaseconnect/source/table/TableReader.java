package io.hbaseconnect.source.table;

import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table through one state of its mapping. Calls wait, and throw {@link
 * io.hbaseconnect.common.connection.HBaseFailure}.
 */
public interface TableReader {
  RowDecoder decoder();

  /** Nothing if the user may not describe the table. */
  Optional<TableDescriptor> descriptor();

  /** The rows that the config chooses, in order. */
  List<KeyRange> bounds();

  /** The same reader for a caller that has little memory to spare. */
  TableReader inSmallAnswers();

  /**
   * The rows with a mapped cell or a delete marker in a window.
   *
   * @param flushedAt no file of the range has a later cell. Nothing unless a large memstore has to
   *     be walked
   */
  Cursor<Change> changes(KeyRange range, TimeWindow window, OptionalLong flushedAt);

  /** Those of these keys that have changed in a window. Both lists are in order. */
  List<Change> changes(List<StateKey> keys, TimeWindow window);

  /** One row for each change, as it stands now. The changes are in key order. */
  Cursor<StoredRow> fetch(List<Change> changes);

  /** The delete markers and cell versions that these rows of a sub-table have in a window. */
  Cursor<StoredRow> versions(List<RowKey> rows, TimeWindow window);

  /** What a snapshot sends of a range. It may leave out the rows that the filter drops. */
  Cursor<StoredRow> snapshot(KeyRange range);

  /**
   * Each key of a range as it stands. It {@linkplain Cursor#stoppedAt stops} when it has found
   * nothing for some seconds.
   */
  Cursor<StoredRow> scan(StateRange range);

  /**
   * The first key of a range with a live cell outside a window, or a boundary before it, or else
   * the range's stop.
   */
  @Nullable StateKey firstOutside(StateRange range, TimeWindow window);
}
