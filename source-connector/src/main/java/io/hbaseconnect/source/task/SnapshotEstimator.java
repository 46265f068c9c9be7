package io.hbaseconnect.source.task;

import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.snapshot.SnapshotShare;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.read.RegionWatcher;
import io.hbaseconnect.source.table.LiveTable;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a split's snapshot from a thread of its own, so that no estimate holds it up. */
final class SnapshotEstimator {
  private static final Logger log = LoggerFactory.getLogger(SnapshotEstimator.class);
  private static final long INTERVAL_MILLIS = 2000;
  private static final long PAUSE_MILLIS = 30_000;

  private final Split split;
  private final LiveTable table;
  private final RegionWatcher regions;
  private @Nullable SnapshotShare share;

  SnapshotEstimator(Split split, LiveTable table, RegionWatcher regions) {
    this.split = split;
    this.table = table;
    this.regions = regions;
  }

  /** As {@link Feed#step}. It never fails the task, and asks nothing during a brief snapshot. */
  long step() {
    if (!split.progress().known().least(split.range()).needsSnapshot()) {
      return Feed.NEVER;
    } else if (split.snapshot().ageMillis() < INTERVAL_MILLIS / 2) {
      return INTERVAL_MILLIS;
    }
    try {
      share = share != null ? share : new SnapshotShare(parts(), regions::extent);
      split.snapshot().estimate(share.done(split.progress().known()));
      return INTERVAL_MILLIS;
    } catch (KafkaException e) {
      log.debug("The snapshot's progress cannot be estimated now. {}", e.getMessage());
      split.snapshot().forgetEstimate();
      return PAUSE_MILLIS;
    } finally {
      split.snapshot().report(split.progress()::known);
    }
  }

  private List<SnapshotShare.Part> parts() {
    List<KeyRange> bounds = table.reader().bounds();
    Regions all = regions.list();
    List<SnapshotShare.Part> parts = new ArrayList<>();
    for (RowKey start : all.cuts()) {
      KeyRange own = new KeyRange(start, all.cuts().higher(start)).intersect(split.range());
      List<KeyRange> read =
          bounds.stream().map(own::intersect).filter(keys -> !keys.isEmpty()).toList();
      if (!read.isEmpty()) {
        Optional<Region.Load> load = all.at(start).flatMap(regions::load);
        parts.add(
            new SnapshotShare.Part(
                new KeyRange(read.get(0).start(), read.get(read.size() - 1).stop()),
                load.orElseThrow(() -> new ConnectException("A region's size is not known."))
                    .megabytes()));
      }
    }
    return parts;
  }
}
