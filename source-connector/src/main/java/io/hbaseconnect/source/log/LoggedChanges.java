package io.hbaseconnect.source.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * What the log has said of one split, and which time windows that answers.
 *
 * <p>A row that the log names is fetched at once. It is fetched again with the poll cycle whose
 * window holds the write, because an edit can arrive before it is visible. One that comes after its
 * window has closed is long visible, and is fetched once. So offsets move with cycles, as under
 * polling.
 *
 * <p>Once a server's log has brought a write of some time, the earlier ones have come too, or will
 * still come after a move or a retry. So no scan need look for them. The regions of a server whose
 * log says nothing are scanned, which costs little while they have no new cell. So a log that is
 * slow, away or incomplete leaves a source that polls.
 *
 * <p>Any thread may offer edits, and one does the rest. Times are the region servers'.
 */
public final class LoggedChanges {
  /** How far the servers' real time can be ahead of the one that is known. */
  private static final long CLOCK_LAG_MILLIS = 5000;

  /** Writes that outrun the fetches are found more cheaply by scans, for so long. */
  private static final long OVERLOAD_MILLIS = 60_000;

  private static final long NEVER = Long.MAX_VALUE;

  private final KeyRange split;
  private final long delayMillis;
  private final long budgetBytes;
  private final AtomicLong offered = new AtomicLong();

  private List<LogEdit> inbox = new ArrayList<>();
  private long inboxBytes;
  private boolean interrupted = true;

  private final NavigableMap<RowKey, Named> unsettled = new TreeMap<>();
  private final NavigableSet<RowKey> fresh = new TreeSet<>();
  private long unsettledBytes;

  /** The latest write that the log has brought, by region server. */
  private final Map<String, Long> reached = new HashMap<>();

  /** From these times on, every window has been scanned. */
  private final RangeMap<RowKey, Long> scannedFrom = TreeRangeMap.create();

  /** No edit that was written since has been left out. */
  private long completeFrom = NEVER;

  private long startedAt = NEVER;
  private long overloadedUntil;

  /**
   * A row with all its edits that are not settled.
   *
   * @param firstWritten the time of the earliest of them
   * @param escapesWindows whether a cell lies outside the windows that are yet to be read
   */
  public record Named(LogEdit edits, long firstWritten, boolean escapesWindows) {
    private Named and(Named other) {
      return new Named(
          edits.and(other.edits),
          Math.min(firstWritten, other.firstWritten),
          escapesWindows || other.escapesWindows);
    }
  }

  /** The budget bounds the edits that wait, and again the rows that are not settled. */
  public LoggedChanges(KeyRange split, long delayMillis, long budgetBytes) {
    this.split = split;
    this.delayMillis = delayMillis;
    this.budgetBytes = budgetBytes;
  }

  /** Takes those of a table's edits that are in the split. */
  public synchronized void offer(List<LogEdit> edits) {
    for (LogEdit edit : edits) {
      if (split.contains(edit.row())) {
        offered.incrementAndGet();
        if (inboxBytes <= budgetBytes) {
          inbox.add(edit);
          inboxBytes += edit.weight();
        }
      }
    }
  }

  /** Says that edits may have been left out. */
  public synchronized void interrupt() {
    interrupted = true;
  }

  /** Whether edits wait to be {@linkplain #accept accepted}. */
  public synchronized boolean hasInbox() {
    return !inbox.isEmpty();
  }

  /** How many edits of the split have come. */
  public long offered() {
    return offered.get();
  }

  /**
   * Takes in what has been offered. The servers, by their regions' first keys, are only asked for
   * if there is something.
   */
  public void accept(
      long now, RangeWatermarks sent, Supplier<NavigableMap<RowKey, String>> regionServers) {
    startedAt = Math.min(startedAt, now);
    NavigableMap<RowKey, String> servers = hasInbox() ? regionServers.get() : null;
    List<LogEdit> edits;
    boolean overflowed;
    synchronized (this) {
      completeFrom = interrupted ? now + CLOCK_LAG_MILLIS : completeFrom;
      interrupted = false;
      if (servers == null) {
        return;
      }
      edits = inbox;
      overflowed = inboxBytes > budgetBytes;
      inbox = new ArrayList<>();
      inboxBytes = 0;
    }
    if (unsettledBytes > budgetBytes) {
      overloadedUntil = now + OVERLOAD_MILLIS;
      unsettled.clear();
      fresh.clear();
      unsettledBytes = 0;
    }
    if (overflowed || now < overloadedUntil || sent.least(split).needsSnapshot()) {
      completeFrom = now + CLOCK_LAG_MILLIS;
      return;
    }

    for (LogEdit edit : edits) {
      long written = Math.min(edit.written(), now + CLOCK_LAG_MILLIS);
      accept(
          new LogEdit(edit.row(), written, edit.oldest(), edit.newest(), edit.deletes()),
          sent.at(edit.row()).done());
      Optional.ofNullable(servers.floorEntry(edit.row()))
          .ifPresent(region -> reached.merge(region.getValue(), written, Math::max));
    }
  }

  /** Adds a row that has changed, although the log may never say so. */
  public void suspect(RowKey row, long now) {
    add(new Named(new LogEdit(row, now, 0, 0, true), 0, false));
  }

  /** The rows that have not been fetched since the log named them, in key order. */
  public List<Named> fresh() {
    return fresh.stream().map(row -> requireNonNull(unsettled.get(row))).toList();
  }

  /** Notes that the {@linkplain #fresh fresh} rows have been fetched. */
  public void fetched() {
    fresh.clear();
  }

  /** As much of a chunk's time as needs no scan, because the log has named all its rows. */
  public Optional<ScanChunk> answer(ScanChunk chunk, NavigableMap<RowKey, String> servers) {
    long from = chunk.from().done();
    KeyRange range = chunk.range();
    RowKey first = servers.floorKey(range.start());
    if (from < completeFrom || chunk.from().partial() != null || first == null) {
      return Optional.empty();
    }
    long end = chunk.end();
    for (String server : within(servers, new KeyRange(first, range.stop())).values()) {
      end = Math.min(end, reached.getOrDefault(server, -1L) + 1);
    }
    if (end <= from) {
      return Optional.empty();
    }
    scannedFrom.putCoalescing(keys(range), end);
    return Optional.of(new ScanChunk(range, chunk.from(), end));
  }

  /** The rows with a write or a cell before a chunk's end, in key order. */
  public List<Named> due(ScanChunk chunk) {
    return within(unsettled, chunk.range()).values().stream()
        .filter(row -> Math.min(row.firstWritten, row.edits.oldest()) < chunk.end())
        .toList();
  }

  /** Notes that a chunk has been read, with the rows that were {@linkplain #due due}. */
  public void settle(ScanChunk chunk) {
    for (Iterator<Named> rows = within(unsettled, chunk.range()).values().iterator();
        rows.hasNext(); ) {
      LogEdit edits = rows.next().edits;
      if (edits.written() < chunk.end()) {
        rows.remove();
        fresh.remove(edits.row());
        unsettledBytes -= edits.weight();
      }
    }
  }

  /**
   * A new peer gets each server's current log from its start, and a slow log is overtaken by scans.
   */
  private void accept(LogEdit edit, long done) {
    boolean datedNow =
        edit.written() - delayMillis / 2 <= edit.oldest() && edit.newest() <= edit.written();
    boolean scanned =
        datedNow
            && edit.newest() < done
            && edit.oldest() >= requireNonNullElse(scannedFrom.get(edit.row()), 0L);
    if (!scanned && edit.written() >= Math.min(startedAt, done)) {
      add(new Named(edit, edit.written(), !datedNow || edit.oldest() < done));
      fresh.add(edit.row());
    }
  }

  private void add(Named named) {
    int known = unsettled.size();
    unsettled.merge(named.edits.row(), named, Named::and);
    unsettledBytes += unsettled.size() > known ? named.edits.weight() : 0;
  }

  private static <T> NavigableMap<RowKey, T> within(NavigableMap<RowKey, T> all, KeyRange range) {
    RowKey stop = range.stop();
    NavigableMap<RowKey, T> tail = all.tailMap(range.start(), true);
    return stop == null ? tail : tail.headMap(stop, false);
  }

  private static Range<RowKey> keys(KeyRange range) {
    RowKey stop = range.stop();
    return stop == null ? Range.atLeast(range.start()) : Range.closedOpen(range.start(), stop);
  }
}
