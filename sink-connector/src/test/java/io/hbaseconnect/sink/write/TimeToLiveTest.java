package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.table.TableFamilies;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

/** The row has a cell at the time 500, and the guarded change has no timestamp. */
class TimeToLiveTest {
  private static final byte[] ROW = {'r'};
  private static final Column COLUMN = Column.parse("d:v");

  @Test
  void guardedPutDeletesTheVersionBelowAndCannotBeHiddenByThatDelete() {
    assertThat(written(RowChange.Action.EDIT, 1))
        .containsExactly("DeleteColumn 500", "Put now", "Put 501");
  }

  @Test
  void incrementDeletesTheVersionBelow() {
    assertThat(written(RowChange.Action.INCREMENT, 1))
        .containsExactly("DeleteColumn 500", "Put now");
  }

  @Test
  void familyThatKeepsVersionsLosesNone() {
    assertThat(written(RowChange.Action.EDIT, 3)).containsExactly("Put now");
  }

  private static List<String> written(RowChange.Action action, int versions) {
    TableFamilies families =
        TableFamilies.of(
            TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(COLUMN.family())
                        .setMaxVersions(versions)
                        .build())
                .build());
    List<CellEdit> edits = List.of(CellEdit.write(COLUMN, new byte[8], null));
    RowChange change =
        new RowChange(ROW, action, edits, null, RowChange.CLOCK, false, null, false, 60_000);
    ChangeGroup group =
        new ChangeGroup(
            List.of(new Changes(Map.of("replay.guard", "always")).buffered(change, 0)),
            List.of(change));
    RowReads reads = RowReads.of(group, families, false, false);
    Result none = Result.EMPTY_RESULT;
    Result found =
        reads.conditions().familySet().contains(COLUMN.family())
            ? Result.create(
                List.<Cell>of(
                    new KeyValue(ROW, COLUMN.family(), COLUMN.qualifier(), 500, new byte[8])))
            : none;

    WritePlan plan =
        new WritePlanner(
                group, reads, new StoredRow(found, none, none, none), families, RowChange.CLOCK)
            .plan();

    return ((RowMutations) ((CheckAndMutate) plan.action()).getAction())
        .getMutations().stream()
            .flatMap(part -> part.getFamilyCellMap().values().stream())
            .flatMap(List::stream)
            .filter(cell -> CellUtil.matchingFamily(cell, COLUMN.family()))
            .map(
                cell ->
                    cell.getType()
                        + " "
                        + (cell.getTimestamp() == RowChange.CLOCK ? "now" : cell.getTimestamp()))
            .toList();
  }
}
