package io.hbaseconnect.source.state;

import com.google.common.collect.Iterables;
import io.hbaseconnect.source.offset.JournalPosition;
import io.hbaseconnect.source.state.StateRows.Kind;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A batch in the journal. Its row ends with the batch's position, and its qualifier says whether it
 * is dense.
 */
record JournalCell(
    StateCell cell, JournalPosition position, boolean dense, List<StateEntry> entries) {
  private static final int PAGE = 16;

  static StateCell write(
      SentState state, long id, JournalPosition position, boolean dense, List<StateEntry> entries) {
    return new StateCell(
        Bytes.add(
            state.rows().row(id, Kind.JOURNAL),
            Bytes.toBytes(position.writer()),
            Bytes.toBytes(position.sequence())),
        new byte[] {(byte) (dense ? 1 : 0)},
        state.tick(),
        StateFormat.write(entries));
  }

  boolean hasKeyIn(StateRange range) {
    return entries.stream().map(StateEntry::key).anyMatch(range::contains);
  }

  /** Visits the batches of other runs of a task. */
  static void forEach(SentState state, long id, Consumer<JournalCell> visitor) {
    byte[] start = state.rows().row(id, Kind.JOURNAL);
    List<List<StateCell>> page;
    do {
      page = state.store().first(start, state.rows().stop(id, Kind.JOURNAL, null), PAGE);
      for (StateCell cell : Iterables.concat(page)) {
        JournalCell batch = read(cell);
        start = Bytes.add(cell.row(), new byte[1]);
        if (batch.position.writer() != state.writer()) {
          visitor.accept(batch);
        }
      }
    } while (page.size() == PAGE);
  }

  private static JournalCell read(StateCell cell) {
    int end = cell.row().length;
    List<StateEntry> entries = StateFormat.read(cell.value());
    return new JournalCell(
        cell,
        new JournalPosition(
            Bytes.toLong(cell.row(), end - 2 * Long.BYTES),
            Bytes.toLong(cell.row(), end - Long.BYTES)),
        Arrays.equals(cell.qualifier(), new byte[] {1}),
        entries);
  }
}
