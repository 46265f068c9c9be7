package io.hbaseconnect.source.state;

import com.google.common.collect.Lists;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Gives a new id the keys of the ids before it that sent to the same topic. That topic may hold
 * them, although no offset says so: after a crash before the first commit, a reset of the offsets,
 * or a return to an earlier topic. As pending keys, the next sweep sends or withdraws them.
 *
 * <p>An id that goes on being used is that of a connector with the same name in another Connect
 * cluster, and is left alone.
 */
public record Inheritance(
    SentState state, TopicNotes notes, InstantSource clock, long sweepIntervalMillis) {
  /** An id that has been inherited is removed once nobody has used it for so long. */
  static final Duration KEPT = Duration.ofDays(7);

  /** A task that has been replaced can wake and go on for a moment, but not this much later. */
  private static final Duration WAKING = Duration.ofHours(1);

  private static final byte[] AWAITED = {};
  private static final byte[] INHERITED = {1};

  /** Notes and returns the ids that a new one may inherit from. */
  public List<Long> begin(Registration heir) {
    List<Long> earlier =
        state.registrations().stream()
            .filter(
                other ->
                    other.id() != heir.id() && !other.range().intersect(heir.range()).isEmpty())
            .map(Registration::id)
            .toList();
    state
        .store()
        .put(
            earlier.stream()
                .map(id -> new StateCell(row(heir.id()), Bytes.toBytes(id), state.tick(), AWAITED))
                .toList());
    return earlier;
  }

  /**
   * For the start of a sweep: inherits what can be told to be due, and removes what is long
   * inherited.
   *
   * @param all the registrations of the connector's name
   * @param named the ids that this connector's offsets name, or have named
   * @return whether nothing is left to inherit
   */
  public boolean settle(Registration heir, List<Registration> all, Set<Long> named) {
    List<StateCell> cells = state.row(row(heir.id()));
    for (StateCell cell : cells) {
      Registration other =
          all.stream()
              .filter(known -> known.id() == Bytes.toLong(cell.qualifier()))
              .findFirst()
              .orElse(null);
      if (other == null
          || (cell.value().length == 0
              ? await(heir, other, cell, named.contains(other.id()))
              : !named.contains(other.id()) && expire(other, cell))) {
        state.store().delete(List.of(cell));
      }
    }
    return cells.isEmpty()
        || state.row(row(heir.id())).stream().noneMatch(cell -> cell.value().length == 0);
  }

  /** Returns whether the other id is of no more concern. */
  private boolean await(Registration heir, Registration other, StateCell cell, boolean isOwn) {
    long used = lastUsed(other);
    long now = clock.millis();
    Optional<Boolean> sharesTopic = notes.sharesTopic(other.id());
    if (sharesTopic.equals(Optional.of(false))
        || (!isOwn && used - heir.created() > WAKING.toMillis())) {
      return true;
    }
    // A task that runs stores its position at least once for each sweep.
    boolean unused =
        used <= heir.created()
            ? now - heir.created() >= sweepIntervalMillis
            : now - used > 2 * sweepIntervalMillis + 15_000;
    if (sharesTopic.isPresent() && (isOwn || unused || notes.retired(other.id()).isPresent())) {
      inherit(heir, other);
      state
          .store()
          .put(
              List.of(
                  new StateCell(
                      cell.row(),
                      cell.qualifier(),
                      Math.max(state.tick(), cell.timestamp() + 1),
                      INHERITED)));
    }
    return false;
  }

  /** A task of format version 1 does not show for each of its ids that it uses it. */
  private boolean expire(Registration other, StateCell cell) {
    long before = clock.millis() - KEPT.toMillis();
    if (cell.timestamp() > before) {
      return false;
    } else if (notes.lastWritten(other.id()).orElse(Long.MAX_VALUE) < before) {
      state.removeReports(other.id());
      state.store().remove(state.rows().span(other.id()));
    }
    return true;
  }

  private void inherit(Registration heir, Registration other) {

    // The journal comes first, as entries move from there into the state.
    JournalCell.forEach(state, other.id(), batch -> inherit(heir, batch.entries()));
    // No sweep has cut that id's overlapping packs, so any of them may reach into the range.
    state.readAll(
        other.id(),
        other.range().before(heir.range().stop()),
        slice -> inherit(heir, slice.entries()));
  }

  /** Most keys have been sent again, and need no entry. */
  private void inherit(Registration heir, List<StateEntry> entries) {
    List<StateKey> keys =
        entries.stream()
            .map(StateEntry::key)
            .filter(heir.range()::contains)
            .distinct()
            .sorted()
            .toList();
    for (List<StateKey> some : Lists.partition(keys, state.limits().sliceSingles())) {
      Set<StateKey> known = state.find(heir.id(), some, List.of()).keySet();
      state
          .store()
          .put(
              state.singles(
                  heir.id(),
                  some.stream()
                      .filter(key -> !known.contains(key))
                      .map(key -> StateEntry.pending(key, 0))
                      .toList(),
                  false));
    }
  }

  private long lastUsed(Registration other) {
    return state
        .store()
        .within(List.of(state.rows().span(other.id(), StateRows.Kind.POSITION)))
        .stream()
        .mapToLong(StateCell::timestamp)
        .max()
        .orElse(0);
  }

  private byte[] row(long id) {
    return state.rows().row(id, StateRows.Kind.INHERITANCE);
  }
}
