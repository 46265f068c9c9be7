package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class LateWritesTest {
  private final Changes changes = new Changes(Map.of());
  private final LateWrites late = new LateWrites();

  @Test
  void onlyTheVersionsOfLostPartitionsAreDeleted() {
    BufferedChange retried = changes.put("a", "1", 0);
    late.add(group(retried), 5);
    late.add(group(retried), 9);
    late.add(group(new Changes(Map.of()).put("owned", "1", 0)), 5);
    changes.tracker.revoke();

    assertThat(takenBack()).containsExactly("a/d:v/5/Delete", "a/d:v/9/Delete");
    assertThat(takenBack()).isEmpty();
  }

  @Test
  void writeStaysIfAnyOfItsRecordsMayBeCommitted() {
    BufferedChange first = changes.put("a", "1", 0);
    late.add(group(first, changes.put("a", "2", 0)), 5);
    first.tracked().acknowledge();
    changes.tracker.revoke();

    assertThat(late.takeBack()).isEmpty();
  }

  @Test
  void lateDeleteAndWriteThatTheTaskDidNotDateStay() {
    BufferedChange nulled = changes.put("a", "1", 0);
    RowChange delete = nulled.change().with(List.of(CellEdit.delete(Column.parse("d:v"))));
    late.add(new ChangeGroup(List.of(nulled), List.of(delete)), 5);
    late.add(group(changes.put("b", "1", 0)), RowChange.CLOCK);
    changes.tracker.revoke();

    assertThat(late.takeBack()).isEmpty();
  }

  @Test
  void writeOfAPartitionThatLeftInGoodOrderIsForgotten() {
    late.add(group(changes.put("a", "1", 0)), 5);
    changes.tracker.revoke();

    late.prune();

    assertThat(late.takeBack()).isEmpty();
  }

  private static ChangeGroup group(BufferedChange... members) {
    return new ChangeGroup(List.of(members), List.of(members[members.length - 1].change()));
  }

  private List<String> takenBack() {
    return late.takeBack().stream()
        .flatMap(delete -> delete.getFamilyCellMap().values().stream())
        .flatMap(List::stream)
        .map(
            cell ->
                "%s/%s/%d/%s"
                    .formatted(
                        Bytes.toString(CellUtil.cloneRow(cell)),
                        Column.of(cell),
                        cell.getTimestamp(),
                        cell.getType()))
        .toList();
  }
}
