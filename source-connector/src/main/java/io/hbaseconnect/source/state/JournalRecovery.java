package io.hbaseconnect.source.state;

import io.hbaseconnect.source.offset.JournalPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Takes up what earlier tasks have left unfinished.
 *
 * @param committed the journal positions in the offsets that this task has started from
 */
public record JournalRecovery(SentState state, List<JournalPosition> committed, Worker worker) {
  /**
   * Moves the batches that others have left in the journal into the state. They are pending, unless
   * an offset covers them and the worker has transactions: any other worker may have read the
   * offset of an aborted one. A worker that tolerates failures may have dropped any record.
   *
   * @return the entries of the batches that wait until that is known
   */
  public List<StateEntry> recover(long id, StateRange range) {
    Delivery known = worker.delivery();
    // Transactions keep an earlier task from sending anything after this one has started.
    long latest = known == Delivery.TRANSACTIONAL ? state.startedAt() : Long.MAX_VALUE;
    List<StateEntry> undecided = new ArrayList<>();
    JournalCell.forEach(
        state,
        id,
        batch -> {
          boolean covered =
              worker.failures().isEmpty()
                  && committed.stream().anyMatch(position -> position.covers(batch.position()));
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
    return worker.delivery() != Delivery.UNKNOWN;
  }
}
