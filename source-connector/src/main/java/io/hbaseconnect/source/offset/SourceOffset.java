package io.hbaseconnect.source.offset;

import org.jspecify.annotations.Nullable;

/**
 * What a source partition stores.
 *
 * @param covered what has been sent. The state's journal makes up for an aborted transaction
 * @param form of the records that were sent; null before version 3
 * @param journal the last batch whose records had all been sent
 */
public record SourceOffset(
    RangeWatermarks covered, @Nullable TopicForm form, @Nullable JournalPosition journal) {
  static SourceOffset of(RangeWatermarks covered) {
    return new SourceOffset(covered, null, null);
  }

  /** The latest time up to which any key is read. */
  long newest() {
    return covered.pieces(KeyRange.ALL).stream()
        .mapToLong(piece -> piece.watermark().done())
        .max()
        .orElseThrow();
  }
}
