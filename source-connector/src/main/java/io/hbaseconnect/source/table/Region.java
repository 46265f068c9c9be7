package io.hbaseconnect.source.table;

import io.hbaseconnect.source.offset.KeyRange;

/** A region on its server. After a move or a restart of that server it is another. */
public record Region(String name, String server, KeyRange range) {
  /**
   * What a server says of a region. A write, a flush, a bulk load or a change of families makes it
   * another.
   */
  public record Load(
      long writes,
      long flushedSequence,
      int families,
      int files,
      long memstoreMegabytes,
      long fileMegabytes) {
    /** Before compression. */
    public long megabytes() {
      return memstoreMegabytes + fileMegabytes;
    }
  }
}
