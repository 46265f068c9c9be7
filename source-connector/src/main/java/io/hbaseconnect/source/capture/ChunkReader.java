package io.hbaseconnect.source.capture;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.sweep.SweptTable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns keys into records, for a table that is read by rows or as a sub-table. */
interface ChunkReader {
  /**
   * Sends the records of some keys of a chunk, in key order. A reader that holds nothing but keys
   * while it waits for a window's scan gives the interlude its turn.
   */
  void read(ScanChunk chunk, KeyRange range, TimeWindow window, Interlude interlude);

  /** As {@link SweptTable#scan}. */
  @Nullable StateKey scan(StateRange range, SweptTable.Visitor visitor);

  /**
   * Sends these keys as they stand. One that is missing gets a tombstone if it is among those that
   * were sent.
   */
  void repair(List<StateKey> keys, Set<StateKey> sent);
}
