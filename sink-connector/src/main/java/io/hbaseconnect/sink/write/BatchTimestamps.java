package io.hbaseconnect.sink.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.offset.PartitionLease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.quotas.SpaceLimitingException;

/**
 * Dates a batch's writes, each by the clock of its row's server. That clock is read after the batch
 * is taken, so a timestamp is not before any write that the server had acknowledged when the record
 * came, and never ahead of the server.
 *
 * <p>The server dates a guarded write itself. That write only waits until the clock has passed its
 * row's guard marker, which a server with a faster clock may have dated.
 */
final class BatchTimestamps {
  /** A clock that trails earlier writes by more is waited for as an outage is, and warned of. */
  private static final long QUIET_WAIT_MILLIS = 100;

  private final TableName table;
  private final List<RowWrite> writes;
  private final List<byte[]> keys;
  private final Column column;
  private final ServerClocks clocks;
  private final WriteTimes times;
  private final CompletableFuture<List<HRegionLocation>> located;
  private final CompletableFuture<LongSummaryStatistics> takeover;
  private final List<RegionWrites> regions = new ArrayList<>();
  private Map<ServerName, CompletableFuture<ClockReading>> readings = Map.of();
  private final Map<RegionInfo, Long> given = new HashMap<>();
  private CompletableFuture<List<HRegionLocation>> addressed;

  /**
   * The writes of one region.
   *
   * @param writes those that the task dates, which must pass the floor
   */
  private record RegionWrites(
      HRegionLocation location, List<RowWrite> writes, List<RowWrite> guarded, long floor) {}

  /** The writes are in key order, and the user may write the column. */
  BatchTimestamps(
      TableName table,
      List<RowWrite> writes,
      Column column,
      ServerClocks clocks,
      WriteTimes times) {
    this.table = table;
    this.writes = writes;
    this.column = column;
    this.clocks = clocks;
    this.times = times;
    keys = writes.stream().map(write -> write.group.last().change().row()).toList();
    located = clocks.locate(keys);
    addressed = located;
    takeover =
        writes.stream().anyMatch(RowWrite::isStamped)
            ? times.takeover(() -> clocks.readAll(column))
            : CompletableFuture.completedFuture(new LongSummaryStatistics());
  }

  /** Asks the servers once they are known, and tells whether {@link #stamp} needs nothing more. */
  boolean advance() {
    if (!located.isDone() || !takeover.isDone()) {
      return false;
    } else if (regions.isEmpty()
        && !located.isCompletedExceptionally()
        && !takeover.isCompletedExceptionally()) {
      ask(located.join(), takeover.join().getMax());
    }
    return readings.values().stream().allMatch(CompletableFuture::isDone);
  }

  /**
   * Gives each write its timestamp, or ends it. A call that is still under way has timed out.
   *
   * @return whether any server has answered
   */
  boolean stamp(PartitionLease lease, long now) {
    try {
      RowWrite.result(located);
      RowWrite.result(takeover);
    } catch (CompletionException e) {
      fail(writes, failure(e));
      return false;
    }
    Map<ServerName, ClockReading> answers = new HashMap<>();
    // The reads may have found a moved region. The guard would skip a repeat, so this cannot wait.
    Set<ServerName> left =
        regions.stream().allMatch(region -> region.guarded.isEmpty())
            ? Set.of()
            : serversLeft(clocks.locate(keys));
    for (RegionWrites region : regions) {
      ServerName server = region.location.getServerName();
      CompletableFuture<ClockReading> call = readings.get(server);
      List<RowWrite> marked =
          region.guarded.stream().filter(write -> write.markedAt() >= 0).toList();
      if (left.contains(server)) {
        marked.forEach(write -> write.abandon(new RowWrite.Again(false)));
      }
      try {
        if (call != null) {
          ClockReading reading = RowWrite.result(call);
          marked.forEach(write -> holdBack(write, reading.millisAt(now)));
          if (!region.writes.isEmpty()) {
            answers.put(server, reading);
            stamp(region, reading.millisAt(now));
          }
        }
      } catch (CompletionException e) {
        HBaseFailure failure = failure(e);
        fail(region.writes, failure);
        // A user who may write only some columns can be refused the reading for good.
        if (failure.verdict() == HBaseFailure.Verdict.RETRY) {
          fail(marked, failure);
        }
      }
    }
    answers.forEach(
        (server, reading) -> lease.noteGap(times.missed(server.getAddress(), reading), now));
    return !answers.isEmpty();
  }

  /** To be called just after the writes have left. {@link #finish} needs the answer. */
  CompletableFuture<?> sent() {
    addressed =
        given.isEmpty() ? CompletableFuture.completedFuture(List.of()) : clocks.locate(keys);
    return addressed;
  }

  /**
   * The client can learn of a move at any time, and then sends a write, or a reading, to another
   * server than was meant. All the writes that were meant for that server are repeated.
   */
  void finish() {
    if (given.isEmpty()) {
      return;
    }
    given.forEach(times::given);
    Set<ServerName> left = serversLeft(addressed);
    for (RegionWrites region : regions) {
      if (left.contains(region.location.getServerName())) {
        region.writes.forEach(write -> write.misdated = true);
      }
    }
  }

  /** The servers that were asked for a row which the client may now look for elsewhere. */
  private Set<ServerName> serversLeft(CompletableFuture<List<HRegionLocation>> now) {
    boolean known = now.isDone() && !now.isCompletedExceptionally();
    Set<ServerName> left = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      ServerName meant = located.join().get(i).getServerName();
      if (!known || !meant.equals(now.join().get(i).getServerName())) {
        left.add(meant);
      }
    }
    return left;
  }

  /** The floors are taken first, so that a batch which overtakes this one cannot hold it back. */
  private void ask(List<HRegionLocation> locations, long inherited) {
    for (int start = 0, end = 1; start < locations.size(); end++) {
      HRegionLocation location = locations.get(start);
      if (end == locations.size() || !location.getRegion().containsRow(keys.get(end))) {
        long floor = Math.max(inherited, times.latest(location.getRegion()));
        Map<Boolean, List<RowWrite>> stamped =
            writes.subList(start, end).stream().collect(partitioningBy(RowWrite::isStamped));
        regions.add(
            new RegionWrites(
                location,
                requireNonNull(stamped.get(true)),
                requireNonNull(stamped.get(false)),
                floor));
        start = end;
      }
    }
    readings = clocks.read(regions.stream().map(RegionWrites::location).toList(), column);
  }

  /** To date a write past its floor at once would hide the later puts of other programs. */
  private void stamp(RegionWrites region, long timestamp) {
    long behind = region.floor - timestamp;
    if (behind < 0) {
      given.put(region.location.getRegion(), timestamp);
      region.writes.forEach(write -> write.timestamp = timestamp);
    } else {
      RowWrite.Ending ending = waitFor(behind);
      region.writes.forEach(write -> write.abandon(ending));
    }
  }

  /** A marker that is later than any server's clock can be has a checked cell's time. */
  private void holdBack(RowWrite guarded, long serverTime) {
    long behind = guarded.markedAt() - serverTime;
    if (behind >= 0 && behind <= ServerClocks.GREATEST_SKEW_MILLIS) {
      guarded.abandon(waitFor(behind));
    }
  }

  private RowWrite.Ending waitFor(long millis) {
    return millis > QUIET_WAIT_MILLIS
        ? new RowWrite.Failed(clocks.behind(millis))
        : new RowWrite.Again(false);
  }

  /** A space quota that refuses the reading may allow deletes, which the server then stamps. */
  private static void fail(List<RowWrite> affected, HBaseFailure failure) {
    if (!failure.is(SpaceLimitingException.class)) {
      affected.forEach(write -> write.abandon(new RowWrite.Failed(failure)));
    }
  }

  private HBaseFailure failure(CompletionException error) {
    return HBaseFailure.of("write to table " + table, error);
  }
}
