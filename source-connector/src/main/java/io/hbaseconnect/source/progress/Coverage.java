package io.hbaseconnect.source.progress;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A mark for every key of a table. It knows nothing of regions or tasks, so it stays true whatever
 * happens to them. Immutable.
 */
public final class Coverage {
  public static final Coverage NONE = of(Map.of());

  /** Each mark holds up to the next key. The first key is there, and neighbours differ. */
  private final NavigableMap<RowKey, Mark> steps;

  /** Neighbouring keys that have the same mark. */
  public record Piece(Span span, Mark mark) {}

  private Coverage(NavigableMap<RowKey, Mark> steps) {
    this.steps = steps;
  }

  public static Coverage of(Span span, Mark mark) {
    if (span.isEmpty()) {
      return NONE;
    }
    RowKey stop = span.stop();
    return of(
        stop == null ? Map.of(span.start(), mark) : Map.of(span.start(), mark, stop, Mark.UNREAD));
  }

  /** Each mark holds from its key up to the next. Keys before the least are unread. */
  static Coverage of(Map<RowKey, Mark> marks) {
    NavigableMap<RowKey, Mark> steps = new TreeMap<>(marks);
    steps.putIfAbsent(RowKey.FIRST, Mark.UNREAD);
    Mark previous = null;
    for (Iterator<Mark> each = steps.values().iterator(); each.hasNext(); ) {
      Mark mark = each.next();
      if (mark.equals(previous)) {
        each.remove();
      }
      previous = mark;
    }
    return new Coverage(steps);
  }

  public Mark at(RowKey key) {
    return requireNonNull(steps.floorEntry(key)).getValue();
  }

  /** The later mark for each key. */
  public Coverage merge(Coverage other) {
    return combine(other, Comparators::max);
  }

  /** The earlier mark for each key. */
  Coverage atMost(Coverage other) {
    return combine(other, Comparators::min);
  }

  /** With the other's marks for the keys that need a first pass. */
  Coverage orElse(Coverage other) {
    return combine(other, (own, theirs) -> own.needsFirstPass() ? theirs : own);
  }

  /** Without the facts for which the other has a strictly later one. */
  Coverage withoutOutdated(Coverage other) {
    return combine(other, (own, theirs) -> theirs.compareTo(own) > 0 ? Mark.UNREAD : own);
  }

  /** The pieces that make up a span, in key order. */
  public List<Piece> pieces(Span within) {
    List<Piece> pieces = new ArrayList<>();
    steps.forEach(
        (start, mark) -> {
          Span span = new Span(start, steps.higherKey(start)).intersect(within);
          if (!span.isEmpty()) {
            pieces.add(new Piece(span, mark));
          }
        });
    return pieces;
  }

  /** The mark that every key of a span has reached. */
  public Mark least(Span span) {
    return pieces(span).stream()
        .map(Piece::mark)
        .min(Comparator.naturalOrder())
        .orElse(Mark.UNREAD);
  }

  private Coverage combine(Coverage other, BinaryOperator<Mark> choice) {
    Map<RowKey, Mark> marks = new HashMap<>();
    for (RowKey key : Sets.union(steps.keySet(), other.steps.keySet())) {
      marks.put(key, choice.apply(at(key), other.at(key)));
    }
    return of(marks);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Coverage coverage && steps.equals(coverage.steps);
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
