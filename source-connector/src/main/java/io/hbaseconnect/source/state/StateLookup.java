package io.hbaseconnect.source.state;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.hbaseconnect.source.state.StateRows.Kind;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the entries of scattered keys, without reading what lies between them. */
record StateLookup(StateStore store, StateRows rows, long id) {
  /** One scan reads so many packs, and serves the keys in all but the earliest of them. */
  private static final int PACKS = 2 * SentState.EARLIER_PACKS;

  /**
   * The keys are in order. Entries move from singles into packs, so they are read in that order.
   */
  Map<StateKey, StateEntry> find(List<StateKey> keys, List<StateEntry> more) {
    Set<StateKey> wanted = Set.copyOf(keys);
    ListMultimap<StateKey, StateEntry> facts = ArrayListMultimap.create();
    Consumer<List<StateEntry>> keep =
        entries ->
            entries.stream()
                .filter(entry -> wanted.contains(entry.key()))
                .forEach(entry -> facts.put(entry.key(), entry));
    keep.accept(more);
    store
        .within(
            keys.stream().map(key -> StateStore.Span.of(rows.row(id, Kind.SINGLE, key))).toList())
        .forEach(cell -> keep.accept(StateFormat.read(cell.value())));
    for (int left = keys.size(); left > 0; ) {
      List<List<StateCell>> packs =
          store.last(
              rows.row(id, Kind.PACK), rows.stop(id, Kind.PACK, keys.get(--left).next()), PACKS);
      Iterables.concat(packs).forEach(cell -> keep.accept(StateFormat.read(cell.value())));
      StateKey servedFrom =
          packs.size() < PACKS
              ? keys.get(0)
              : rows.key(packs.get(PACKS - SentState.EARLIER_PACKS - 1).get(0).row());
      while (left > 0 && !keys.get(left - 1).isBefore(servedFrom)) {
        left--;
      }
    }
    return Maps.transformValues(Multimaps.asMap(facts), StateEntry::latest);
  }
}
