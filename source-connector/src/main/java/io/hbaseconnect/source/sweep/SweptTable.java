package io.hbaseconnect.source.sweep;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table as a sweep needs it. */
public interface SweptTable {
  /** Takes a key with its row's digest, and returns whether to go on. */
  interface Visitor {
    boolean visit(StateKey key, long digest);
  }

  /** The rows that the config chooses, in order. */
  List<KeyRange> bounds();

  /**
   * Visits the keys in a range in order. Returns the first one that was not taken, or a boundary
   * before it, or null if all were.
   */
  @Nullable StateKey scan(StateRange range, Visitor visitor);

  /**
   * The first key in a range with a cell that may have been written before a time, because it is
   * dated earlier or far ahead. Or a boundary before that key, or else the range's stop.
   */
  @Nullable StateKey firstOlder(StateRange range, long time);

  /** Whether an entry's digest stands for a row that has this one. */
  boolean agree(long sent, long live);

  /** Those of these keys that a poll will send, because they have changed at this time or later. */
  Set<StateKey> changedSince(List<StateKey> keys, long time);

  /**
   * Sends each key as it stands. One that is missing gets a tombstone if it is among those that
   * were sent.
   */
  void send(long id, List<StateKey> keys, Set<StateKey> sent);
}
