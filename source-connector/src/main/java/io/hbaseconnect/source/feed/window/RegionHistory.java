package io.hbaseconnect.source.feed.window;

import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import io.hbaseconnect.source.table.TimeWindow;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Tells from each region's load when it was last written and flushed. That decides how, and
 * whether, it is scanned.
 */
final class RegionHistory {
  /** A cell that its writer has dated further ahead than this is left to the sweep. */
  private static final long DATED_AHEAD_MILLIS = 10_000;

  /** A server seeks through a smaller memstore in the time that it needs to read the filter. */
  private static final long LARGE_MEMSTORE_MEGABYTES = 2;

  private final Map<Region, Seen> regions = new HashMap<>();

  /**
   * A region's load, with bounds on when it came about.
   *
   * @param writtenBefore no write has begun since
   * @param flushedBefore no file has been added since
   */
  record Seen(Region.Load load, long writtenBefore, long flushedBefore) {
    /**
     * A window's scan would find nothing. Earlier windows have waited for the last write to become
     * visible.
     */
    boolean isQuietIn(TimeWindow window) {
      return writtenBefore + DATED_AHEAD_MILLIS < window.from();
    }

    /**
     * Nothing unless the memstore is large and has a cell in the window, as a server skips any
     * other.
     */
    OptionalLong flushedAt(TimeWindow window) {
      return load.memstoreMegabytes() >= LARGE_MEMSTORE_MEGABYTES && writtenBefore >= window.from()
          ? OptionalLong.of(load.files() == 0 ? 0 : flushedBefore)
          : OptionalLong.empty();
    }
  }

  Seen note(Region region, Region.Load load, long latestMillis) {
    Seen before = regions.get(region);
    if (before != null && before.load.equals(load)) {
      return before;
    }
    boolean sameFiles =
        before != null
            && before.load.flushedSequence() == load.flushedSequence()
            && before.load.files() >= load.files();
    Seen seen =
        new Seen(
            load, latestMillis, before != null && sameFiles ? before.flushedBefore : latestMillis);
    regions.put(region, seen);
    return seen;
  }

  /** Forgets the regions that have moved or gone. */
  void retain(Regions current) {
    regions
        .keySet()
        .removeIf(region -> !current.at(region.range().start()).equals(Optional.of(region)));
  }
}
