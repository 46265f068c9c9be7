package io.hbaseconnect.source.feed.sweep;

import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.SweepPosition;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when a split's next sweep begins, and remembers where the one under way goes on. */
final class SweepScheduler {
  /** A restart repeats at most so much of a sweep. */
  private static final long STORE_INTERVAL_MILLIS = 10_000;

  private final StateRange split;
  private final long intervalMillis;
  private final InstantSource clock;
  private volatile SweepPosition position;
  private long storedAt;

  /** Without a stored position, the snapshot that has just ended counts as the last sweep. */
  SweepScheduler(
      StateRange split, long intervalMillis, InstantSource clock, Optional<SweepPosition> stored) {
    this.split = split;
    this.intervalMillis = intervalMillis;
    this.clock = clock;
    long now = clock.millis();
    position =
        stored
            .filter(known -> known.lastEnd() <= now)
            .orElse(new SweepPosition(now, now, now, null));
    StateKey next = position.next();
    if (next != null && !split.contains(next)) {
      reached(split.start());
    }
  }

  long dueIn() {
    return position.next() != null
        ? 0
        : Math.max(0, intervalMillis - (clock.millis() - position.lastEnd()));
  }

  /** When the sweep under way began. */
  long start() {
    return position.start();
  }

  /** When the last whole sweep began. Any thread may ask. */
  long lastStart() {
    return position.lastStart();
  }

  boolean isUnderWay() {
    return position.next() != null;
  }

  /** The keys that are left. It begins a sweep unless one is under way. */
  StateRange rest() {
    StateKey next = position.next();
    if (next == null) {
      position =
          new SweepPosition(
              position.lastStart(), position.lastEnd(), clock.millis(), split.start());
      return split;
    }
    return split.from(next);
  }

  /** Notes that all before a key has been swept. Null is the table's end. */
  void reached(@Nullable StateKey key) {
    long now = clock.millis();
    position =
        key != null && split.contains(key)
            ? new SweepPosition(position.lastStart(), position.lastEnd(), position.start(), key)
            : new SweepPosition(position.start(), now, now, null);
  }

  /** The position, if it is time to store it. */
  Optional<SweepPosition> toStore() {
    if (isUnderWay() && clock.millis() - storedAt < STORE_INTERVAL_MILLIS) {
      return Optional.empty();
    }
    storedAt = clock.millis();
    return Optional.of(position);
  }

  /** No key was swept longer ago than this. Any thread may ask. */
  long ageMillis() {
    return Math.max(0, clock.millis() - position.lastStart());
  }
}
