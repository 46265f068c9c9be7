package io.hbaseconnect.source.offset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A watermark for every key of a table. It knows nothing of regions or tasks, so it stays true
 * whatever happens to them. Immutable.
 */
public final class RangeWatermarks {
  public static final RangeWatermarks NONE = of(Map.of());

  /** Each watermark holds up to the next key. The first key is there, and neighbours differ. */
  private final NavigableMap<RowKey, Watermark> steps;

  /** Neighbouring keys that have the same watermark. */
  public record Piece(KeyRange range, Watermark watermark) {}

  private RangeWatermarks(NavigableMap<RowKey, Watermark> steps) {
    this.steps = steps;
  }

  public static RangeWatermarks of(KeyRange range, Watermark watermark) {
    if (range.isEmpty()) {
      return NONE;
    }
    RowKey stop = range.stop();
    return of(
        stop == null
            ? Map.of(range.start(), watermark)
            : Map.of(range.start(), watermark, stop, Watermark.UNREAD));
  }

  /** Each watermark holds from its key up to the next. Keys before the least are unread. */
  static RangeWatermarks of(Map<RowKey, Watermark> watermarks) {
    NavigableMap<RowKey, Watermark> steps = new TreeMap<>(watermarks);
    steps.putIfAbsent(RowKey.FIRST, Watermark.UNREAD);
    Watermark previous = null;
    for (Iterator<Watermark> each = steps.values().iterator(); each.hasNext(); ) {
      Watermark watermark = each.next();
      if (watermark.equals(previous)) {
        each.remove();
      }
      previous = watermark;
    }
    return new RangeWatermarks(steps);
  }

  public Watermark at(RowKey key) {
    return requireNonNull(steps.floorEntry(key)).getValue();
  }

  /** The later watermark for each key. */
  public RangeWatermarks merge(RangeWatermarks other) {
    return combine(other, Comparators::max);
  }

  /** The earlier watermark for each key. */
  RangeWatermarks atMost(RangeWatermarks other) {
    return combine(other, Comparators::min);
  }

  /** With the other's fact for each key that it has one of. */
  RangeWatermarks replacedBy(RangeWatermarks other) {
    return combine(other, (own, theirs) -> theirs.equals(Watermark.UNREAD) ? own : theirs);
  }

  /** For a source that keeps no state. */
  RangeWatermarks withoutState() {
    return combine(this, (own, same) -> own.withState(0));
  }

  /** Each fact with the id in the state that the other has for its keys. */
  RangeWatermarks withStatesOf(RangeWatermarks other) {
    return combine(
        other, (own, theirs) -> own.equals(Watermark.UNREAD) ? own : own.withState(theirs.state()));
  }

  /** Without the facts for which the other has a strictly later one. */
  RangeWatermarks withoutOutdated(RangeWatermarks other) {
    return combine(other, (own, theirs) -> theirs.compareTo(own) > 0 ? Watermark.UNREAD : own);
  }

  /** The pieces that make up a range, in key order. */
  public List<Piece> pieces(KeyRange within) {
    List<Piece> pieces = new ArrayList<>();
    steps.forEach(
        (start, watermark) -> {
          KeyRange range = new KeyRange(start, steps.higherKey(start)).intersect(within);
          if (!range.isEmpty()) {
            pieces.add(new Piece(range, watermark));
          }
        });
    return pieces;
  }

  /** The ids under which the state has keys of a range. */
  public Set<Long> states(KeyRange range) {
    return pieces(range).stream()
        .map(Piece::watermark)
        .filter(Watermark::hasState)
        .map(Watermark::state)
        .collect(toCollection(TreeSet::new));
  }

  /** The watermark that every key of a range has reached. */
  public Watermark least(KeyRange range) {
    return pieces(range).stream()
        .map(Piece::watermark)
        .min(Comparator.naturalOrder())
        .orElse(Watermark.UNREAD);
  }

  private RangeWatermarks combine(RangeWatermarks other, BinaryOperator<Watermark> choice) {
    Map<RowKey, Watermark> watermarks = new HashMap<>();
    for (RowKey key : Sets.union(steps.keySet(), other.steps.keySet())) {
      watermarks.put(key, choice.apply(at(key), other.at(key)));
    }
    return of(watermarks);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RangeWatermarks watermarks && steps.equals(watermarks.steps);
  }

  @Override
  public int hashCode() {
    return steps.hashCode();
  }

  @Override
  public String toString() {
    return steps.toString();
  }
}
