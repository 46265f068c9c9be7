package io.hbaseconnect.sink.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfigs;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;

class FamilyProvisionerTest {
  private static final Column COLUMN = Column.parse("d:v");

  @Test
  void onlyCellsThatExpireNeedTheTableDescribed() {
    FamilyProvisioner provisioner = new FamilyProvisioner(null, TableName.valueOf("t"));
    provisioner.families().add(COLUMN.family());
    WritePolicy policy = new WritePolicy(new TopicConfigs(Map.of()).of("t"), false, false);

    assertThat(provisioner.provide(put(RowChange.FOREVER), policy).edits()).hasSize(1);
    assertThatThrownBy(() -> provisioner.provide(put(1000), policy))
        .hasMessageContainingAll("may not describe table t", "the right C");
  }

  private static RowChange put(long ttl) {
    List<CellEdit> edits = List.of(CellEdit.write(COLUMN, new byte[1], null));
    return new RowChange(
        new byte[1], RowChange.Action.EDIT, edits, null, RowChange.CLOCK, false, null, false, ttl);
  }
}
