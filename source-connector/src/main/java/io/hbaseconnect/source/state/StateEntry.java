package io.hbaseconnect.source.state;

import io.hbaseconnect.source.decode.RowDigest;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * One fact about what a topic holds for a key. Several tasks may have written facts about one key,
 * in any order, and {@link #latest} tells which holds.
 *
 * @param digest of the record's row, {@link RowDigest#ABSENT} after a tombstone, or {@link
 *     #PENDING}
 * @param partition of the record in Kafka; negative if it has no offset, or is of format version 1
 * @param offset in that partition, or {@link #NO_OFFSET}
 * @param sequence rises with each batch of a task, and is about the time in milliseconds. It is 0
 *     for a fact that any other outdates
 * @param failures how often in a row Connect has failed on the key's record. The topic is then owed
 *     it
 */
public record StateEntry(
    StateKey key, long digest, int partition, long offset, long sequence, int failures) {
  /** The topic may hold anything for the key. No row has this digest. */
  public static final long PENDING = 1;

  public static final long NO_OFFSET = -1;

  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

  private static final Comparator<StateEntry> BY_SEQUENCE =
      Comparator.comparingLong(StateEntry::sequence)
          .thenComparing(entry -> entry.digest != PENDING)
          .thenComparingLong(StateEntry::offset);

  /** For a record whose place in Kafka is not known. */
  public StateEntry(StateKey key, long digest, long sequence) {
    this(key, digest, -1, NO_OFFSET, sequence, 0);
  }

  public static StateEntry pending(StateKey key, long sequence) {
    return new StateEntry(key, PENDING, sequence);
  }

  public StateEntry asPending(long since) {
    return new StateEntry(key, PENDING, -1, NO_OFFSET, since, failures);
  }

  /** As pending, if the topic has changed since. What it no longer holds needs no tombstone. */
  public StateEntry unlessStale(long staleBefore) {
    return sequence < staleBefore && !isGone() ? asPending(sequence) : this;
  }

  public boolean isOwed() {
    return failures > 0;
  }

  /** Whether the topic has nothing for the key, and is owed nothing. */
  public boolean isGone() {
    return digest == RowDigest.ABSENT && !isOwed();
  }

  /**
   * Whether an owed record is to be offered again. The first sweep does so, and then the pause
   * doubles. Each key has its own, which parts a filtered record from one that keeps failing.
   */
  public boolean isDue(long now, long sweepIntervalMillis) {
    if (!isOwed()) {
      return false;
    }
    double pause = Math.max(1000, sweepIntervalMillis) * (Math.pow(2, failures - 1) - 1);
    double share =
        1 - Math.floorMod(RowDigest.with(key.hashCode() | 1L << 32, failures) >> 8, 500) / 1000.0;
    return now - sequence >= share * Math.min(pause, (double) LONGEST_PAUSE.toMillis());
  }

  /**
   * The latest fact holds, unless an earlier one has a higher offset in the same partition. Then
   * either a task has woken from a freeze and sent an old record last, or the topic has been
   * recreated. The two cannot be told apart, so the key is pending.
   */
  static StateEntry latest(List<StateEntry> facts) {
    if (facts.size() == 1) {
      return facts.get(0);
    }
    StateEntry last = Collections.max(facts, BY_SEQUENCE);
    boolean overtaken =
        last.offset != NO_OFFSET
            && facts.stream()
                .anyMatch(
                    fact ->
                        fact.partition == last.partition
                            && fact.offset > last.offset
                            && fact.digest != last.digest);
    return overtaken ? last.asPending(last.sequence) : last;
  }
}
