package io.hbaseconnect.source.state;

import io.hbaseconnect.source.offset.JournalPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Takes up what earlier tasks have left unfinished.
 *
 * @param committed the journal positions in the offsets that this task has started from
 */
public record JournalRecovery(
    SentState state, List<JournalPosition> committed, Supplier<Delivery> delivery) {
  /**
   * Moves the batches that others have left in the journal into the state. They are pending, unless
   * an offset covers them and the worker has transactions: any other worker may have read the
   * offset of an aborted one.
   *
   * @return the entries of the batches that wait until that is known
   */
  public List<StateEntry> recover(long id, StateRange range) {
    Delivery known = delivery.get();
    // Transactions keep an earlier task from sending anything after this one has started.
    long latest = known == Delivery.TRANSACTIONAL ? state.startedAt() : Long.MAX_VALUE;
    List<StateEntry> undecided = new ArrayList<>();
    JournalCell.forEach(
        state,
        id,
        batch -> {
          boolean covered =
              committed.stream().anyMatch(position -> position.covers(batch.position()));
          // The offset that covers a batch may be this task's to overwrite, whoever has its keys
          // now.
          if (!covered && !batch.hasKeyIn(range)) {
            return;
          } else if (covered && known == Delivery.UNKNOWN) {
            undecided.addAll(batch.entries());
            return;
          }
          Map<StateKey, StateEntry> last = new TreeMap<>();
          batch
              .entries()
              .forEach(
                  entry ->
                      last.put(
                          entry.key(),
                          covered && known == Delivery.TRANSACTIONAL
                              ? entry
                              : StateEntry.pending(
                                  entry.key(), Math.min(entry.sequence(), latest))));
          List<StateEntry> entries = List.copyOf(last.values());
          state
              .store()
              .put(batch.dense() ? state.packs(id, entries) : state.singles(id, entries, false));
          state.store().delete(List.of(batch.cell()));
        });
    return undecided;
  }

  public boolean canDecide() {
    return delivery.get() != Delivery.UNKNOWN;
  }

  /**
   * Before a snapshot, takes over as pending every key that another id knows. Its records may be in
   * the topic although no offset names it, as after a crash before the first commit, or a reset.
   */
  public void inherit(long id, StateRange range) {
    for (Registration other : state.registrations()) {
      if (other.id() != id) {
        // The journal comes first, as entries move from there into the state.
        JournalCell.forEach(
            state,
            other.id(),
            batch -> state.store().put(state.singles(id, pending(batch.entries(), range), false)));
        // No sweep has cut that id's overlapping packs, so any of them may reach into the range.
        if (range.start().isBefore(other.range().stop())) {
          state.readAll(
              other.id(),
              other.range().before(range.stop()),
              slice -> state.addPacked(id, pending(slice.entries(), range)));
        }
      }
    }
  }

  private static List<StateEntry> pending(List<StateEntry> entries, StateRange range) {
    return entries.stream()
        .map(StateEntry::key)
        .filter(range::contains)
        .map(key -> StateEntry.pending(key, 0))
        .toList();
  }
}
