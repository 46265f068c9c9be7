package io.hbaseconnect.source.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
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
    StateEntry stale = new StateEntry(B, 7, 114, 10);
    StateEntry tombstone = new StateEntry(B, 0, 77, 30);
    state.addPacked(ID, List.of(StateEntry.pending(A, 20), StateEntry.pending(B, 20)));
    store.put(state.singles(ID, List.of(tombstone), true));
    state.addPacked(ID, List.of(new StateEntry(A, 7, 113, 10), stale));

    state.repack(ID, state.read(ID, ALL.before(B)), Set.of(), 0);

    assertThat(state.read(ID, ALL).entries()).map(StateEntry::key).containsExactly(A, B);
  }
}
