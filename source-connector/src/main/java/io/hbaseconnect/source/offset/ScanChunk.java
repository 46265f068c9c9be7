package io.hbaseconnect.source.offset;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A piece of work: to bring keys that share a watermark up to the time {@code end}, in key order.
 */
public record ScanChunk(KeyRange range, Watermark from, long end) {
  /** Its parts between some cuts, such as the starts of regions. */
  public List<ScanChunk> cutAt(NavigableSet<RowKey> cuts) {
    List<ScanChunk> parts = new ArrayList<>();
    for (ScanChunk rest = this;
        rest != null;
        rest = after(parts.get(parts.size() - 1)).orElse(null)) {
      parts.add(rest.before(cuts.higher(rest.range.start())));
    }
    return parts;
  }

  /** The part of it before a key. Null is the table's end. */
  public ScanChunk before(@Nullable RowKey key) {
    return new ScanChunk(range.intersect(new KeyRange(range.start(), key)), from, end);
  }

  /** What is left of it after a part, which has either its first keys or its first times. */
  public Optional<ScanChunk> after(ScanChunk part) {
    RowKey stop = part.range.stop();
    if (part.end < end) {
      return Optional.of(new ScanChunk(range, Watermark.at(part.end).withState(from.state()), end));
    }
    return stop == null || !range.contains(stop)
        ? Optional.empty()
        : Optional.of(new ScanChunk(new KeyRange(stop, range.stop()), from, end));
  }

  /** What is gained once all of it has been sent. */
  public RangeWatermarks whole() {
    return RangeWatermarks.of(range, Watermark.at(end));
  }

  /** What is gained once this row has been sent. */
  RangeWatermarks through(RowKey row) {
    return before(row.next()).whole();
  }

  /** What is gained once this record of a row has been sent. */
  RangeWatermarks through(RowKey row, CellPosition last) {
    return before(row)
        .whole()
        .merge(
            RangeWatermarks.of(
                KeyRange.of(row), new Watermark(from.done(), new Watermark.Partial(end, last), 0)));
  }
}
