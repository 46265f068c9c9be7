package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.table.TableFamilies;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class FamilyDeletesTest {
  private static final long MILLISECOND = 1_000_000;
  private static final long SECOND = 1000 * MILLISECOND;
  private static final CellEdit WRITE = CellEdit.write(Column.parse("d:v"), new byte[1], null);

  private int questions;
  private CompletableFuture<TableDescriptor> answer = CompletableFuture.completedFuture(table(1));
  private FamilyDeletes deletes = new FamilyDeletes(TableFamilies.of(table(1)), this::describe);

  @Test
  void onlyADescriptionFromWellAfterTheRecordCounts() {
    assertThat(deletes.suffice(replacement(0))).isFalse();
    deletes.renew(10 * MILLISECOND);

    assertThat(deletes.suffice(replacement(8 * MILLISECOND))).isTrue();
    assertThat(deletes.suffice(replacement(9 * MILLISECOND))).isFalse();
  }

  @Test
  void rowIsReadIfItSparesACell() {
    assertThat(sufficeAfter(table(1))).isTrue();
    assertThat(deletes.suffice(replacement(0, CellEdit.keep(Column.parse("d:kept"))))).isFalse();
  }

  @Test
  void rowIsReadOnceAFamilyKeepsVersions() {
    assertThat(sufficeAfter(table(2))).isFalse();
  }

  @Test
  void rowIsReadOnceAFamilyIsNewAndTheMasterIsAskedOnceAMinute() {
    assertThat(sufficeAfter(withOtherFamily())).isFalse();

    for (int second = 1; second <= 150; second++) {
      assertThat(deletes.suffice(replacement(0))).isFalse();
      deletes.renew(second * SECOND);
    }

    assertThat(questions).isEqualTo(3);
  }

  @Test
  void readsEndOnceAFamilyIsBackAtOneVersion() {
    assertThat(sufficeAfter(table(2))).isFalse();
    answer = CompletableFuture.completedFuture(table(1));
    deletes.renew(61 * SECOND);

    assertThat(deletes.suffice(replacement(60 * SECOND))).isTrue();
  }

  @Test
  void latestDescriptionWinsOverTheFamiliesAtTheTasksStart() {
    deletes = new FamilyDeletes(TableFamilies.of(table(2)), this::describe);

    assertThat(sufficeAfter(table(1))).isTrue();
  }

  @Test
  void masterThatIsAwayIsAskedNoSoonerForRowsThatAreRuledOut() {
    assertThat(sufficeAfter(table(2))).isFalse();
    answer = CompletableFuture.failedFuture(new IOException());
    deletes.renew(61 * SECOND);
    deletes.suffice(replacement(0));
    deletes.renew(62 * SECOND);

    assertThat(questions).isEqualTo(2);
  }

  @Test
  void masterIsNotAskedForPuts() {
    assertThat(sufficeAfter(table(2))).isFalse();
    deletes.renew(SECOND);
    deletes.suffice(taken(RowChange.Action.EDIT, List.of(WRITE), 0));
    deletes.renew(61 * SECOND);

    assertThat(questions).isEqualTo(1);
  }

  @Test
  void rowIsReadWhileTheMasterIsAway() {
    answer = CompletableFuture.failedFuture(new IOException());
    deletes.suffice(replacement(0));
    deletes.renew(10 * MILLISECOND);

    assertThat(deletes.suffice(replacement(0))).isFalse();
    assertThat(sufficeAfter(table(1))).isTrue();
  }

  @Test
  void rowIsReadOnceAFamilyDeleteWasDenied() {
    deletes.deny();

    assertThat(sufficeAfter(table(1))).isFalse();
  }

  @Test
  void deletedRowIsReadOnlyOnceAFamilyIsNew() {
    assertThat(deletes.suffice(taken(RowChange.Action.DELETE_ROW, List.of(), 0))).isFalse();
    deletes.renew(10 * MILLISECOND);
    assertThat(deletes.suffice(taken(RowChange.Action.DELETE_ROW, List.of(), 0))).isTrue();

    answer = CompletableFuture.completedFuture(withOtherFamily());
    deletes.renew(20 * MILLISECOND);
    assertThat(deletes.suffice(taken(RowChange.Action.DELETE_ROW, List.of(), 0))).isFalse();
  }

  @Test
  void userWhoMayNotDescribeTheTableDoesNotKeepAsking() {
    Supplier<CompletableFuture<TableDescriptor>> refused =
        () -> {
          throw new AssertionError("it has asked");
        };
    FamilyDeletes blind = new FamilyDeletes(new TableFamilies(), refused);
    blind.suffice(taken(RowChange.Action.DELETE_ROW, List.of(), 0));
    blind.renew(10 * MILLISECOND);

    assertThat(blind.suffice(taken(RowChange.Action.DELETE_ROW, List.of(), 0))).isFalse();
  }

  private CompletableFuture<TableDescriptor> describe() {
    questions++;
    return answer;
  }

  private boolean sufficeAfter(TableDescriptor table) {
    answer = CompletableFuture.completedFuture(table);
    deletes.suffice(replacement(0));
    deletes.renew(10 * MILLISECOND);
    return deletes.suffice(replacement(0));
  }

  private static TakenRow replacement(long arrival, CellEdit... more) {
    List<CellEdit> edits = new ArrayList<>(List.of(more));
    edits.add(WRITE);
    return taken(RowChange.Action.REPLACE, edits, arrival);
  }

  private static TakenRow taken(RowChange.Action action, List<CellEdit> edits, long arrival) {
    RowChange change =
        new RowChange(Bytes.toBytes("r"), action, edits, null, RowChange.CLOCK, false, null);
    WriteBuffer buffer = new WriteBuffer(1000, Duration.ZERO, Ticker.systemTicker());
    buffer.add(new Changes(Map.of()).buffered(change, arrival));
    return buffer.take(column -> false, 1).get(0);
  }

  private static TableDescriptor withOtherFamily() {
    return TableDescriptorBuilder.newBuilder(table(1))
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("other"))
        .build();
  }

  private static TableDescriptor table(int versions) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                .setMaxVersions(versions)
                .build())
        .build();
  }
}
