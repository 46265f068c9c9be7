package io.hbaseconnect.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import io.hbaseconnect.sink.sort.StagedCell;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoadTest {
  private final Changes first = new Changes(Map.of());
  private final Changes second = new Changes(Map.of());
  private final Load load = new Load(false, 0);

  @AfterEach
  void removeSpills() {
    load.close();
  }

  @Test
  void eachPartitionsOffsetStaysAtItsFirstRecordUntilTheLoadIsAcknowledged() {
    second.put("written", "1", 0).tracked().acknowledge();
    add(first, "a", "b");
    add(second, "c", "d");
    assertThat(first.tracker.committable(2)).isZero();
    assertThat(second.tracker.committable(3)).isEqualTo(1);

    load.acknowledge();

    assertThat(first.tracker.committable(2)).isEqualTo(2);
    assertThat(second.tracker.committable(3)).isEqualTo(3);
  }

  @Test
  void recordThatAlsoHasAFollowerHoldsTheOffsetAfterTheLoad() {
    add(first, "a");
    BufferedChange loaded = first.put("b", "1", 0);
    loaded.tracked().retain(1);
    load.add(loaded, column -> false);
    load.follow(loaded);

    load.acknowledge();

    assertThat(first.tracker.committable(2)).isEqualTo(1);
  }

  @Test
  void rowThatHasAFollowerTakesNoMoreChanges() {
    load.follow(first.put("a", "1", 0));

    assertThat(load.takes(first.put("a", "2", 0).change())).isFalse();
    assertThat(load.takes(first.put("b", "2", 0).change())).isTrue();
  }

  @Test
  void changeOfAnotherTimingIsNotTakenNorAnyOnceSealed() {
    assertThat(load.takes(first.put("a", "1", 0).change().at(5))).isFalse();
    load.seal();
    assertThat(load.takes(first.put("a", "1", 0).change())).isFalse();
  }

  @Test
  void cellsOfARevokedPartitionAreLeftOut() {
    add(first, "a", "c");
    add(second, "b");
    load.changes().spill();

    first.tracker.revoke();
    assertThat(rows(load.ownedCells())).containsExactly("b");
    assertThat(load.isWhollyRevoked()).isFalse();

    second.tracker.revoke();
    assertThat(load.isWhollyRevoked()).isTrue();
  }

  @Test
  void cancelledAttemptStaysCancelledBesideTheNext() {
    add(first, "a", "b");
    load.changes().spill();
    Iterator<StagedCell> cancelledCells = load.ownedCells();
    BooleanSupplier cancelled = load.cancellation();
    cancelledCells.next();
    load.cancelWriting();

    assertThat(rows(load.ownedCells())).containsExactly("a", "b");
    assertThat(load.cancellation().getAsBoolean()).isFalse();
    assertThat(cancelled.getAsBoolean()).isTrue();
    assertThatThrownBy(cancelledCells::next).isInstanceOf(CancellationException.class);
  }

  @Test
  void familiesOfItsOwnGuardAndOfOtherSinksHoldNoData() {
    add(first, "a");

    assertThat(load.holdsData(ColumnFamilyDescriptorBuilder.of("d"))).isTrue();
    assertThat(load.holdsData(ColumnFamilyDescriptorBuilder.of("_guard"))).isFalse();
    assertThat(load.holdsData(ReplayGuard.newFamily(Bytes.toBytes("theirs")))).isFalse();
  }

  static List<String> rows(Iterator<StagedCell> cells) {
    return Streams.stream(cells).map(cell -> Bytes.toString(cell.row())).toList();
  }

  private void add(Changes partition, String... rows) {
    for (String row : rows) {
      load.add(partition.put(row, "1", 0), column -> false);
    }
  }
}
