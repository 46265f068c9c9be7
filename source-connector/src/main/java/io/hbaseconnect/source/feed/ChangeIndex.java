package io.hbaseconnect.source.feed;

import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.TableReader;
import java.util.List;
import java.util.Optional;

/** Knows changed rows in some other way, and so can spare a window its scan. */
public interface ChangeIndex {
  ChangeIndex NONE = (chunk, region, table) -> new Answer(chunk.from().done(), List.of());

  /**
   * Rows that are to be sent with a chunk.
   *
   * @param completeUpTo no other row of the chunk has changed before this time
   * @param changes in key order. The index does not give them again
   */
  record Answer(long completeUpTo, List<Change> changes) {}

  /** The chunk lies within the region. */
  Answer answer(ScanChunk chunk, Optional<Region> region, TableReader table);
}
