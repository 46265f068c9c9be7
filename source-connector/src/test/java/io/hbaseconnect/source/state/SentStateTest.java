package io.hbaseconnect.source.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SentStateTest {
  private static final long ID = 1;
  private static final StateKey A = StateKey.of(RowKey.parse("a"));
  private static final StateKey B = StateKey.of(RowKey.parse("b"));
  private static final StateRange ALL = StateRange.of(KeyRange.ALL);

  private final Random random = new Random(1);
  private final MemoryStore store = new MemoryStore(random);
  private final SentState state =
      new SentState(
          store, new StateRows("c", "t"), StateLimits.DEFAULT, InstantSource.system(), random);

  @Test
  void repackingANeighbourKeepsTheStaleRecordThatAWokenTaskSentLast() {
    StateEntry stale = new StateEntry(B, 7, 0, 114, 10, 0);
    StateEntry tombstone = new StateEntry(B, 0, 0, 77, 30, 0);
    state.addPacked(ID, List.of(StateEntry.pending(A, 20), StateEntry.pending(B, 20)));
    store.put(state.singles(ID, List.of(tombstone), true));
    state.addPacked(ID, List.of(new StateEntry(A, 7, 0, 113, 10, 0), stale));

    state.repack(ID, state.read(ID, ALL.before(B)), Set.of(), 0);

    assertThat(state.read(ID, ALL).entries()).map(StateEntry::key).containsExactly(A, B);
  }

  @Test
  void offsetsOfDifferentPartitionsAreNotCompared() {
    StateEntry later = new StateEntry(A, 8, 1, 5, 20, 0);

    assertThat(StateEntry.latest(List.of(new StateEntry(A, 7, 0, 1000, 10, 0), later)))
        .isEqualTo(later);
  }

  @Test
  void oneChangedKeyRewritesOnlyItsPack() {
    List<StateEntry> entries =
        IntStream.range(0, 10_240)
            .mapToObj(i -> new StateEntry(StateKey.of(RowKey.parse("%05d".formatted(i))), 7, 10))
            .toList();
    state.addPacked(ID, entries);
    List<StateStore.StateCell> before = store.cells();
    StateEntry changed = new StateEntry(entries.get(5000).key(), 8, 20);
    store.put(state.singles(ID, List.of(changed), true));

    state.repack(ID, state.read(ID, ALL), Set.of(), 0);

    assertThat(store.cells()).hasSize(20).filteredOn(cell -> !before.contains(cell)).hasSize(1);
    assertThat(state.find(ID, List.of(entries.get(0).key(), changed.key(), B), List.of()))
        .containsOnlyKeys(entries.get(0).key(), changed.key())
        .containsValue(changed);
  }
}
