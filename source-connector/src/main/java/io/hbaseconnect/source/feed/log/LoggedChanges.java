package io.hbaseconnect.source.feed.log;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import com.google.common.primitives.Longs;
import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the log has said of one split, and which time windows that answers.
 *
 * <p>An edit can arrive before it is visible. So its row stays here until the window that holds the
 * write is read, and is named again then. One that comes after its window is long visible.
 *
 * <p>Once a server's log has brought a write of some time, the earlier ones have come too, or will
 * still come after a move or a retry. So no scan need look for them. The regions of a server whose
 * log says nothing are scanned. So a log that is slow, away or incomplete leaves a source that
 * polls.
 *
 * <p>Thread-safe. Times are the region servers'.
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
  private final Runnable wakeFeed;
  private final AtomicLong offered = new AtomicLong();

  private List<LogEdit> inbox = new ArrayList<>();
  private long inboxBytes;
  private boolean interrupted = true;

  private final NavigableMap<RowKey, Named> unsettled = new TreeMap<>();
  private long unsettledBytes;

  /** The latest write that the log has brought, by region server. */
  private final Map<String, Long> reached = new HashMap<>();

  /** From these times on, every window has been scanned. */
  private final RangeMap<RowKey, Long> scannedFrom = TreeRangeMap.create();

  /** No edit that was written since has been left out. */
  private long completeFrom = NEVER;

  /** No window that was asked for ends later. */
  private long askedUpTo;

  private long startedAt = NEVER;
  private long overloadedUntil;

  /**
   * A row with some of its edits.
   *
   * @param firstWritten the time of the earliest of them
   * @param escapesWindows whether a cell lies outside the windows that are yet to be read
   */
  record Named(LogEdit edits, long firstWritten, boolean escapesWindows) {
    private Named and(Named other) {
      return new Named(
          edits.and(other.edits),
          Math.min(firstWritten, other.firstWritten),
          escapesWindows || other.escapesWindows);
    }
  }

  /** The budget bounds the edits that wait, and again the rows that are not settled. */
  public LoggedChanges(KeyRange split, long delayMillis, long budgetBytes, Runnable wakeFeed) {
    this.split = split;
    this.delayMillis = delayMillis;
    this.budgetBytes = budgetBytes;
    this.wakeFeed = wakeFeed;
  }

  /** Takes those of a table's edits that are in the split. */
  public void offer(List<LogEdit> edits) {
    List<LogEdit> own = edits.stream().filter(edit -> split.contains(edit.row())).toList();
    if (!own.isEmpty()) {
      offered.addAndGet(own.size());
      keep(own);
      wakeFeed.run();
    }
  }

  /** Says that edits may have been left out. */
  public synchronized void interrupt() {
    interrupted = true;
  }

  /** How many edits of the split have come. */
  public long offered() {
    return offered.get();
  }

  synchronized boolean hasInbox() {
    return !inbox.isEmpty();
  }

  /** Takes in what has been offered, and returns the rows to name at once, in key order. */
  synchronized List<Named> accept(long now, RangeWatermarks sent, Regions regions) {
    List<LogEdit> edits = inbox;
    if (unsettledBytes > budgetBytes) {
      overloadedUntil = now + OVERLOAD_MILLIS;
      unsettled.clear();
      unsettledBytes = 0;
    }
    boolean drops =
        inboxBytes > budgetBytes || now < overloadedUntil || sent.least(split).needsSnapshot();
    interrupted |= drops;
    noteTime(now);
    inbox = new ArrayList<>();
    inboxBytes = 0;
    Map<RowKey, Named> fresh = new TreeMap<>();
    for (LogEdit given : drops ? List.<LogEdit>of() : edits) {
      LogEdit edit = given.writtenBy(now + CLOCK_LAG_MILLIS);
      accept(edit, sent.at(edit.row()).done())
          .ifPresent(row -> fresh.merge(edit.row(), row, Named::and));
      regions
          .at(edit.row())
          .ifPresent(region -> reached.merge(region.server(), edit.written(), Math::max));
    }
    return List.copyOf(fresh.values());
  }

  synchronized ChangeIndex.Answer answer(ScanChunk chunk, Optional<Region> region, long now) {
    noteTime(now);
    askedUpTo = Math.max(askedUpTo, chunk.end());
    long from = chunk.from().done();
    long upTo =
        from < completeFrom
            ? from
            : Longs.constrainToRange(
                region.map(known -> reached.get(known.server())).orElse(-1L) + 1,
                from,
                chunk.end());
    if (upTo > from) {
      scannedFrom.putCoalescing(keys(chunk.range()), upTo);
    }
    long end = upTo > from ? upTo : chunk.end();
    List<Change> due = new ArrayList<>();
    for (Iterator<Named> rows = within(chunk.range()).iterator(); rows.hasNext(); ) {
      Named row = rows.next();
      if (Math.min(row.firstWritten, row.edits.oldest()) < end) {
        due.add(row.edits.change());
      }
      if (row.edits.written() < end) {
        rows.remove();
        unsettledBytes -= row.edits.weight();
      }
    }
    return new ChangeIndex.Answer(upTo, due);
  }

  private synchronized void keep(List<LogEdit> edits) {
    if (inboxBytes <= budgetBytes) {
      inbox.addAll(edits);
      inboxBytes += edits.stream().mapToLong(LogEdit::weight).sum();
    }
  }

  private void noteTime(long now) {
    startedAt = Math.min(startedAt, now);
    completeFrom = interrupted ? now + CLOCK_LAG_MILLIS : completeFrom;
    interrupted = false;
  }

  /**
   * A new peer gets each server's current log from its start, and a slow log is overtaken by scans.
   */
  private Optional<Named> accept(LogEdit edit, long done) {
    boolean datedNow =
        edit.written() - delayMillis / 2 <= edit.oldest() && edit.newest() <= edit.written();
    boolean scanned =
        datedNow
            && edit.newest() < done
            && edit.oldest() >= requireNonNullElse(scannedFrom.get(edit.row()), 0L);
    if (scanned || edit.written() < Math.min(startedAt, done)) {
      return Optional.empty();
    }
    Named named =
        new Named(edit, edit.written(), !datedNow || edit.oldest() < Math.max(done, askedUpTo));
    if (edit.written() >= done) {
      int known = unsettled.size();
      unsettled.merge(edit.row(), named, Named::and);
      unsettledBytes += unsettled.size() > known ? edit.weight() : 0;
    }
    // A split that is this busy gains more by fetching each row once.
    return named.escapesWindows || unsettledBytes <= budgetBytes / 4
        ? Optional.of(named)
        : Optional.empty();
  }

  private Collection<Named> within(KeyRange range) {
    RowKey stop = range.stop();
    NavigableMap<RowKey, Named> tail = unsettled.tailMap(range.start(), true);
    return (stop == null ? tail : tail.headMap(stop, false)).values();
  }

  private static Range<RowKey> keys(KeyRange range) {
    RowKey stop = range.stop();
    return stop == null ? Range.atLeast(range.start()) : Range.closedOpen(range.start(), stop);
  }
}
