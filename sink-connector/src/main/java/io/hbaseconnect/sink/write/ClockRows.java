package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.common.mapping.Column;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The cells at which one task reads the servers' clocks. They are in rows of their own. In a region
 * that has room for only a few keys, they are in columns of their own.
 */
final class ClockRows {
  /** Tasks that shared a row would wait for its lock. */
  private final byte[] name =
      Bytes.add(
          Bytes.toBytes("\0\0hbaseconnect.clock"),
          Bytes.toBytes(ThreadLocalRandom.current().nextLong()));

  /**
   * An append of an empty cell in one of the regions; nothing if none can hold a row. A cell serves
   * for ten seconds: a memstore keeps one reading of it if the family has one version, and else
   * all, which the next must skip.
   */
  Optional<Append> in(Collection<RegionInfo> regions, Column column, long now) {
    byte[] own = Bytes.add(name, Bytes.toBytes(NANOSECONDS.toSeconds(now) / 10));
    Optional<Append> inOwnColumn = Optional.empty();
    for (RegionInfo region : regions) {
      byte[] start = region.getStartKey();
      byte[] zeros = new byte[Math.max(0, region.getEndKey().length - start.length)];
      byte[] row = Bytes.add(start, zeros, own);
      byte[] first = start.length == 0 ? new byte[1] : start;
      if (row.length <= HConstants.MAX_ROW_LENGTH && region.containsRow(row)) {
        return Optional.of(
            new Append(row).addColumn(column.family(), column.qualifier(), new byte[0]));
      } else if (region.containsRow(first)) {
        inOwnColumn = Optional.of(new Append(first).addColumn(column.family(), own, new byte[0]));
      }
    }
    return inOwnColumn;
  }
}
