package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import java.util.List;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.junit.jupiter.api.Test;

class MutationBuilderTest {
  @Test
  void putCarriesTheMarkersThatHaveATimestamp() {
    assertThat(valueAndNullAt(1000))
        .isInstanceOfSatisfying(Put.class, put -> assertThat(put.size()).isEqualTo(2));
  }

  @Test
  void markersThatTheServerWillDateStayOutOfThePut() {
    assertThat(valueAndNullAt(RowChange.CLOCK)).isInstanceOf(RowMutations.class);
  }

  private static Row valueAndNullAt(long clock) {
    byte[] row = {'r'};
    List<CellEdit> edits =
        List.of(
            CellEdit.write(Column.parse("d:a"), row, null), CellEdit.delete(Column.parse("d:b")));
    MutationBuilder builder =
        new MutationBuilder(row, Durability.USE_DEFAULT, clock, column -> false, column -> -1);
    builder.add(
        new RowChange(row, RowChange.Action.EDIT, edits, null, RowChange.CLOCK, false, null));
    return builder.build();
  }
}
