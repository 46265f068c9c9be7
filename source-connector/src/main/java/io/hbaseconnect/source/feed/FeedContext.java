package io.hbaseconnect.source.feed;

import com.google.common.base.Ticker;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.table.LiveRegions;
import io.hbaseconnect.source.table.LiveTable;
import io.hbaseconnect.source.table.ServerClock;

/** What a feed has of its split. It plans by the watermarks, which only the sender advances. */
public record FeedContext(
    KeyRange split,
    ReadSettings settings,
    SplitProgress progress,
    LiveTable table,
    LiveRegions regions,
    KeyQueue queue,
    ServerClock clock,
    Ticker ticker) {
  public boolean needsSnapshot() {
    return progress.known().least(split).needsSnapshot();
  }

  /** The time before which every write has become visible, and is to be read. */
  public long visibleUpTo() {
    return Math.max(0, Math.min(clock.millis() - settings.delayMillis(), settings.timeEnd()));
  }
}
