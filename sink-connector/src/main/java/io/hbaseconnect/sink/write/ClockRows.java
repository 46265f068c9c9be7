package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/** The rows at which one task reads the servers' clocks. No user's data is in them. */
final class ClockRows {
  /** Tasks that shared a row would wait for its lock. */
  private final byte[] name =
      Bytes.add(
          Bytes.toBytes("\0\0hbaseconnect.clock"),
          Bytes.toBytes(ThreadLocalRandom.current().nextLong()));

  /**
   * Nothing if the region has room for only a few keys. A row serves for ten seconds: a memstore
   * keeps one reading of it if the family has one version, and else all, which the next must skip.
   */
  Optional<byte[]> in(RegionInfo region, long now) {
    byte[] start = region.getStartKey();
    byte[] zeros = new byte[Math.max(0, region.getEndKey().length - start.length)];
    byte[] row =
        Bytes.add(Bytes.add(start, zeros), name, Bytes.toBytes(NANOSECONDS.toSeconds(now) / 10));
    return row.length <= HConstants.MAX_ROW_LENGTH && region.containsRow(row)
        ? Optional.of(row)
        : Optional.empty();
  }
}
