package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.hbaseconnect.sink.offset.PartitionLease;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.net.Address;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a table's batches leave for the next: the timestamps that a write must pass, and how each
 * server's clock stood to the task's ticker. A region that moves to a server whose clock is behind
 * brings cells from that server's future.
 */
final class WriteTimes {
  private final RangeMap<Bytes, Long> given = TreeRangeMap.create();

  /** The most that each server's clock can have been ahead of the ticker, in nanoseconds. */
  private final Map<Address, Long> offsets = new HashMap<>();

  private @Nullable CompletableFuture<LongSummaryStatistics> takeover;

  /** The task has got partitions whose last owner may have used any server's clock. */
  void assigned() {
    takeover = null;
  }

  /** The servers' times since the assignment. They are read once, unless that fails. */
  CompletableFuture<LongSummaryStatistics> takeover(
      Supplier<CompletableFuture<LongSummaryStatistics>> readAll) {
    if (takeover == null || takeover.isCompletedExceptionally()) {
      takeover = readAll.get();
    }
    return takeover;
  }

  void given(RegionInfo region, long timestamp) {
    given.merge(keys(region), timestamp, Math::max);
  }

  /** The latest timestamp that was given to any of the region's keys, or 0. */
  long latest(RegionInfo region) {
    return latest(given.subRangeMap(keys(region)));
  }

  long latest() {
    return latest(given);
  }

  /**
   * The nanoseconds that have surely passed on a server since its last reading but not here, as in
   * a suspended machine. A server that is new is compared with the fastest of the others.
   */
  long missed(Address server, ClockReading reading) {
    long time = MILLISECONDS.toNanos(reading.serverMillis());
    long least = time - reading.answered();
    Long before = offsets.get(server);
    long missed =
        least
            - (before != null ? before : offsets.values().stream().reduce(Math::max).orElse(least));
    if (missed > PartitionLease.LONGEST_GAP.toNanos()) {
      // Each of the others would show the same gap again.
      offsets.clear();
    }
    offsets.put(server, time - reading.asked());
    return missed;
  }

  private static long latest(RangeMap<Bytes, Long> times) {
    return times.asMapOfRanges().values().stream().reduce(0L, Math::max);
  }

  private static Range<Bytes> keys(RegionInfo region) {
    Bytes start = new Bytes(region.getStartKey());
    return region.getEndKey().length == 0
        ? Range.atLeast(start)
        : Range.closedOpen(start, new Bytes(region.getEndKey()));
  }
}
