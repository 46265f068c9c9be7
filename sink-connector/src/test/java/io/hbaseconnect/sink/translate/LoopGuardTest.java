package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.Inflow;
import io.hbaseconnect.common.catalog.Lineage;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.Options.Loops;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class LoopGuardTest {
  private static final TableId ORDERS = new TableId("east", "orders");

  private final List<Inflow> notes = new ArrayList<>();

  @Test
  void recordPassesOtherClustersTablesOfItsNameAndStopsAtTheOneThatItLeft() {
    String lineage = "hbase://east/orders";
    for (TableId next : List.of(new TableId("west", "orders"), new TableId("east", "items"))) {
      Set<TableId> noted = new HashSet<>();
      LoopGuard guard = new LoopGuard(Loops.FAIL, () -> next, more -> noted.addAll(more.tables()));
      assertThat(guard.admits(tombstone(lineage))).isTrue();
      lineage = Lineage.write(new Inflow(noted, Map.of()).lineage(next));
    }
    SinkRecord returning = tombstone(lineage);

    assertThatThrownBy(() -> guard(Loops.FAIL).admits(returning))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContainingAll("table orders", "behavior.on.loop=write");
  }

  @Test
  void ignoredRecordsLeaveNoNoteOfTheirTables() {
    LoopGuard guard = guard(Loops.IGNORE);

    assertThat(guard.admits(tombstone("hbase://east/items,orders"))).isFalse();
    assertThat(guard.admits(tombstone("hbase://east/items,orders"))).isFalse();
    assertThat(guard.admits(tombstone())).isTrue();
    assertThat(notes).containsExactly(new Inflow(Set.of(), Map.of("in", false)));
  }

  @Test
  void meantLoopStillNotesTheOtherTablesOnce() {
    LoopGuard guard = guard(Loops.WRITE);

    assertThat(guard.admits(tombstone("hbase://east/items,orders"))).isTrue();
    assertThat(guard.admits(tombstone("hbase://east/items,orders"))).isTrue();
    assertThat(notes).flatMap(Inflow::tables).containsExactly(new TableId("east", "items"));
  }

  @Test
  void everyHeaderOfThatNameCounts() {
    assertThat(guard(Loops.IGNORE).admits(tombstone("hbase://east/orders", "hbase://east/items")))
        .isFalse();
  }

  @Test
  void noteThatFailedIsMadeWhenTheRecordIsTriedAgain() {
    AtomicBoolean away = new AtomicBoolean();
    LoopGuard guard =
        new LoopGuard(
            Loops.FAIL,
            () -> ORDERS,
            inflow -> {
              if (away.getAndSet(false)) {
                throw new IllegalStateException("outage");
              }
              notes.add(inflow);
            });
    guard.admits(tombstone());
    away.set(true);

    assertThatThrownBy(() -> guard.admits(tombstone("hbase://east/items"))).hasMessage("outage");
    guard.admits(tombstone("hbase://east/items"));

    assertThat(notes).flatMap(Inflow::tables).containsExactly(new TableId("east", "items"));
  }

  private LoopGuard guard(Loops behavior) {
    return new LoopGuard(behavior, () -> ORDERS, notes::add);
  }

  private static SinkRecord tombstone(String... lineages) {
    SinkRecord record = new SinkRecord("in", 0, null, "key", null, null, 0);
    List.of(lineages).forEach(lineage -> record.headers().addString("hbase.lineage", lineage));
    return record;
  }
}
