package io.hbaseconnect.source.feed.snapshot;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.RowExtent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Estimates how much of a snapshot is done. A region counts by its size, and one that is partly
 * read by the position of the keys between its first and its last row. A region's own bounds would
 * not do: they can be open, or far from any row.
 */
public final class SnapshotShare {
  /** A server gives whole megabytes, so a region of none may still have rows. */
  private static final double SMALL_REGION = 0.5;

  /** The keys that are to be read of one region, and that region's size. */
  public record Part(KeyRange range, long megabytes) {}

  private final List<Part> parts;
  private final Function<KeyRange, Optional<RowExtent>> finder;
  private final Map<KeyRange, Optional<RowExtent>> extents = new HashMap<>();

  /** The finder gives nothing for keys without rows. It is asked at most once for a part. */
  public SnapshotShare(List<Part> parts, Function<KeyRange, Optional<RowExtent>> finder) {
    this.parts = parts;
    this.finder = finder;
  }

  /** From 0 to 1. */
  public double done(RangeWatermarks watermarks) {
    double all = 0;
    double unread = 0;
    for (Part part : parts) {
      double size =
          part.megabytes > 0 ? part.megabytes : extent(part).isPresent() ? SMALL_REGION : 0;
      all += size;
      for (RangeWatermarks.Piece piece : watermarks.pieces(part.range)) {
        unread += piece.watermark().needsSnapshot() ? size * share(part, piece.range()) : 0;
      }
    }
    return all == 0 ? 0 : 1 - unread / all;
  }

  private double share(Part part, KeyRange keys) {
    if (keys.equals(part.range)) {
      return 1;
    }
    RowKey stop = keys.stop();
    return extent(part)
        .map(rows -> (stop == null ? 1 : position(rows, stop)) - position(rows, keys.start()))
        .orElse(0.0);
  }

  private Optional<RowExtent> extent(Part part) {
    return extents.computeIfAbsent(part.range, finder);
  }

  private static double position(RowExtent rows, RowKey key) {
    return KeyPosition.between(rows.first(), rows.last(), key);
  }
}
