package io.hbaseconnect.source.state;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys in {@code [start, stop)}. A null stop is the table's end. */
public record StateRange(StateKey start, @Nullable StateKey stop) {
  public static StateRange of(KeyRange rows) {
    RowKey stop = rows.stop();
    return new StateRange(StateKey.of(rows.start()), stop == null ? null : StateKey.of(stop));
  }

  /** Whether each of its keys is in one of the others. */
  public boolean isCoveredBy(List<StateRange> others) {
    StateKey reached = start;
    for (StateRange other :
        others.stream().sorted(Comparator.comparing(StateRange::start)).toList()) {
      if (reached != null && other.contains(reached)) {
        reached = other.stop;
      }
    }
    return reached == null || !reached.isBefore(stop);
  }

  public boolean contains(StateKey key) {
    return !key.isBefore(start) && key.isBefore(stop);
  }

  public StateRange from(StateKey key) {
    return start.isBefore(key) ? new StateRange(key, stop) : this;
  }

  public StateRange before(@Nullable StateKey key) {
    return key != null && key.isBefore(stop) ? new StateRange(start, key) : this;
  }

  /** The keys in both, which may be none. */
  public StateRange intersect(StateRange other) {
    return from(other.start).before(other.stop);
  }

  public boolean isEmpty() {
    return !start.isBefore(stop);
  }

  /** The rows that have a key in it, and perhaps one more. */
  public KeyRange rows() {
    return new KeyRange(
        start.row(),
        stop == null
            ? null
            : StateKey.of(stop.row()).equals(stop) ? stop.row() : stop.row().next());
  }
}
