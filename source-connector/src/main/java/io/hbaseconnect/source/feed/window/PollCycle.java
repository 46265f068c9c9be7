package io.hbaseconnect.source.feed.window;

import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.table.TimeWindow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Names the changed rows of a split up to one time, region by region. After a failure it goes on
 * where it was.
 */
final class PollCycle {
  /** The progress past regions without changes waits no longer than this. */
  private static final Duration LONGEST_STEP = Duration.ofMillis(100);

  /** The sender gets so many keys while the scan goes on. */
  private static final int PORTION_KEYS = 2000;

  private final FeedContext context;
  private final ChangeIndex index;
  private final RegionHistory history;
  private final LookAhead.Cycle ahead;
  private final boolean looksBack;
  private final Regions regions;
  private final Deque<ScanChunk> chunks = new ArrayDeque<>();
  private final List<Work.Keys> found = new ArrayList<>();
  private boolean refreshed;

  PollCycle(
      FeedContext context,
      ChangeIndex index,
      RegionHistory history,
      LookAhead lookAhead,
      long end,
      boolean looksBack) {
    this.context = context;
    this.index = index;
    this.history = history;
    this.looksBack = looksBack;
    regions = context.regions().list();
    history.retain(regions);
    context
        .progress()
        .behind(context.split(), end, true)
        .forEach(chunk -> chunks.addAll(chunk.cutAt(regions.cuts())));
    ahead =
        lookAhead.begin(
            new TimeWindow(context.progress().known().least(context.split()).done(), end),
            context.clock().latestMillis());
  }

  /**
   * Goes on for a short time, or while the queue has room. Returns a mark if the cycle has ended.
   */
  Optional<Work.Mark> scan() {
    long start = context.ticker().read();
    try {
      while (!chunks.isEmpty()) {
        if (context.queue().isFull() || context.ticker().read() - start > LONGEST_STEP.toNanos()) {
          return Optional.empty();
        }
        cover(chunks.getFirst());
        handOverKeys();
      }
      if (!refreshed) {
        context.table().idle();
      }
    } finally {
      handOver();
    }
    return Optional.of(context.queue().addAndMark(List.of()));
  }

  /** Covers the first chunk or a part of it, in the cheapest way. */
  private void cover(ScanChunk chunk) {
    Optional<Region> region = regions.at(chunk.range().start());
    Optional<RegionHistory.Seen> seen =
        region.flatMap(
            known ->
                context
                    .regions()
                    .load(known)
                    .map(load -> history.note(known, load, context.clock().latestMillis())));
    TimeWindow window = window(chunk);
    // Only a sweep makes up for what is wrongly taken to need no scan.
    boolean mayTrust = chunk.from().hasState() && chunk.from().partial() == null && !looksBack;
    if (mayTrust && seen.filter(known -> known.isQuietIn(window)).isPresent()) {
      name(Origin.POLL, List.of(), chunk);
      return;
    }
    TableReader table = refreshed ? context.table().reader() : context.table().refresh();
    refreshed = true;
    ChangeIndex.Answer answer = index.answer(chunk, region, table);
    if (mayTrust && answer.completeUpTo() > chunk.from().done()) {
      name(
          Origin.LOG,
          answer.changes(),
          new ScanChunk(chunk.range(), chunk.from(), answer.completeUpTo()));
      return;
    }
    if (!answer.changes().isEmpty() && !table.decoder().isSubTable()) {
      found.add(new Work.Keys(Origin.LOG, answer.changes()));
      handOver();
    }
    scan(chunk, table, seen.map(known -> known.flushedAt(window)).orElse(OptionalLong.empty()));
  }

  private void scan(ScanChunk chunk, TableReader table, OptionalLong flushedAt) {
    // Without a state nothing drops repeats, and a sub-table's versions must come in order.
    boolean early = ahead.isOn() && chunk.from().hasState() && !table.decoder().isSubTable();
    TimeWindow window = early ? ahead.extend(window(chunk)) : window(chunk);
    List<Change> changes = new ArrayList<>();
    for (KeyRange bound : table.bounds()) {
      KeyRange range = bound.intersect(chunk.range());
      if (range.isEmpty() || window.isEmpty()) {
        continue;
      }
      try (Cursor<Change> rows = table.changes(range, window, flushedAt)) {
        for (Change change = rows.next(); change != null; change = rows.next()) {
          if (ahead.isToBeNamed(change, chunk.end())) {
            changes.add(change);
          }
          boolean givesUp = early && !ahead.isOn();
          if (changes.size() == PORTION_KEYS || givesUp) {
            boolean ends =
                !name(Origin.POLL, changes, chunks.getFirst().before(change.key().row().next()));
            handOver();
            changes.clear();
            if (ends || givesUp || context.queue().isFull()) {
              return;
            }
          }
        }
      }
    }
    name(Origin.POLL, changes, chunks.getFirst());
  }

  /**
   * Names the changes of the first chunk's first keys, or first times. Returns whether any of that
   * chunk is left.
   */
  private boolean name(Origin origin, List<Change> changes, ScanChunk part) {
    found.add(new Work.Keys(origin, List.copyOf(changes), new Work.Window(part, window(part))));
    Optional<ScanChunk> rest = chunks.removeFirst().after(part);
    rest.ifPresent(chunks::addFirst);
    return rest.isPresent();
  }

  /** Keys do not wait for the next region, which may be slow. */
  private void handOverKeys() {
    if (found.stream().anyMatch(keys -> !keys.changes().isEmpty())) {
      handOver();
    }
  }

  private void handOver() {
    context.queue().add(found);
    found.clear();
  }

  /**
   * A partly sent row may have been looking back, and must not stop between a delete and its cell.
   */
  private TimeWindow window(ScanChunk chunk) {
    ReadSettings settings = context.settings();
    long back = looksBack || chunk.from().partial() != null ? settings.lookbackMillis() : 0;
    return new TimeWindow(Math.max(settings.timeStart(), chunk.from().done() - back), chunk.end());
  }
}
