package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.GuardMarker;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.table.TableFamilies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InFlightBatchTest {
  private final ManualTicker ticker = new ManualTicker();
  private final PartitionLease lease = new PartitionLease(Duration.ofSeconds(45), () -> 0, 0);
  private final FakeTable hbase = new FakeTable();
  private final WriteBuffer buffer = new WriteBuffer(1000, Duration.ZERO, ticker);
  private final TableMetrics metrics = new TableMetrics("c", 0, FakeTable.NAME, () -> 0);
  private final WriteTimes times = new WriteTimes();
  private final Changes changes = new Changes(Map.of());
  private final TableFamilies families =
      TableFamilies.of(
          TableDescriptorBuilder.newBuilder(FakeTable.NAME)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
              .build());

  @AfterEach
  void withdrawMetrics() {
    metrics.close();
  }

  @Test
  void batchEndsWithItsLastAnswerAndOnlyItsFailedRowIsWrittenAgain() {
    put("a", "b", "c");
    InFlightBatch batch = send(false);
    succeed("a");
    hbase.writes.get("b").completeExceptionally(new TimeoutException());
    assertThat(batch.advance()).isFalse();

    succeed("c");
    assertThat(finish(batch).failure().verdict()).isEqualTo(HBaseFailure.Verdict.RETRY);
    assertThat(changes.tracker.committable(3)).isEqualTo(1);

    InFlightBatch retry = send(false);
    succeed("b");
    finish(retry);
    assertThat(sent()).containsExactly("a@1001 b@1001 c@1001", "b@1002");
    assertThat(changes.tracker.committable(3)).isEqualTo(3);
  }

  @Test
  void writeThatTheClientNeverAnswersIsAnOutage() {
    put("a", "b");
    InFlightBatch batch = send(false);
    succeed("a");
    runFor(40);
    assertThat(batch.advance()).isFalse();

    runFor(1);

    assertThat(finish(batch).failure().verdict()).isEqualTo(HBaseFailure.Verdict.RETRY);
    assertThat(changes.tracker.committable(2)).isEqualTo(1);
  }

  @Test
  void rowWhoseReadFailsIsNotWrittenAndItsNeighboursKeepTheirOwnAnswers() {
    put("a");
    deleteRow(changes, "b");
    put("c");
    InFlightBatch batch = send(false);
    assertThat(sent()).isEmpty();

    hbase.reads.get("b").completeExceptionally(new TimeoutException());
    batch.advance();
    succeed("a");
    hbase.writes.get("c").completeExceptionally(new TimeoutException());
    finish(batch);

    assertThat(sent()).containsExactly("a@1001 c@1001");
    assertThat(waitingRows()).containsExactly("b", "c");
  }

  @Test
  void nothingIsWrittenWithoutTheServersTime() {
    hbase.clockFailure = new TimeoutException();
    put("a");

    assertThat(finish(send(false)).failure().verdict()).isEqualTo(HBaseFailure.Verdict.RETRY);
    assertThat(sent()).isEmpty();
    assertThat(changes.tracker.committable(1)).isZero();
  }

  @Test
  void taskThatWasHeldUpDuringTheReadsWritesNothing() {
    deleteRow(changes, "a");
    InFlightBatch batch = send(false);
    ticker.advance(Duration.ofSeconds(5));
    hbase.reads.get("a").complete(Result.EMPTY_RESULT);

    assertThat(finish(batch).failure()).isNull();
    assertThat(sent()).isEmpty();
    assertThat(waitingRows()).containsExactly("a");
  }

  @Test
  void partitionThatGoesDuringTheReadsIsNeitherWrittenNorWaitedFor() {
    Changes gone = new Changes(Map.of());
    put("a");
    deleteRow(gone, "b");
    InFlightBatch batch = send(false);
    gone.tracker.revoke();
    assertThat(batch.writesRevoked()).isFalse();

    hbase.reads.get("b").complete(Result.EMPTY_RESULT);
    batch.advance();
    succeed("a");
    finish(batch);

    assertThat(sent()).containsExactly("a@1001");
    assertThat(buffer.isEmpty()).isTrue();
  }

  @Test
  void writeOfAPartitionThatHasGoneIsWaitedForAndTakenBackOnlyIfLate() {
    put("a");
    InFlightBatch batch = send(false);
    assertThat(batch.writesRevoked()).isFalse();
    changes.tracker.revoke();
    assertThat(batch.writesRevoked()).isTrue();

    LateWrites late = new LateWrites();
    runFor(4);
    batch.noteIfLate(late);
    assertThat(late.takeBack()).isEmpty();

    runFor(1);
    batch.noteIfLate(late);
    assertThat(late.takeBack()).map(InFlightBatchTest::show).containsExactly("a@1001");
  }

  @Test
  void writeIsRepeatedIfItsRegionHasMovedSinceTheClockWasRead() {
    deleteRow(changes, "a");
    InFlightBatch batch = send(false);
    hbase.server = "second";
    hbase.reads.get("a").complete(Result.EMPTY_RESULT);
    batch.advance();
    succeed("a");

    assertThat(finish(batch).failure()).isNull();
    assertThat(waitingRows()).containsExactly("a");
  }

  @Test
  void guardedWriteWhoseMarkerHasChangedIsNotAcknowledged() {
    Changes guarded = new Changes(Map.of("replay.guard", "always"));
    Stream.of("a", "b").forEach(row -> buffer.add(guarded.put(row, "1", 0)));
    InFlightBatch batch = send(false);
    hbase.reads.values().forEach(read -> read.complete(Result.EMPTY_RESULT));
    batch.advance();
    hbase.writes.get("a").complete(new CheckAndMutateResult(true, null));
    hbase.writes.get("b").complete(new CheckAndMutateResult(false, null));

    assertThat(finish(batch).failure()).isNull();
    assertThat(guarded.tracker.committable(2)).isEqualTo(1);
  }

  /** The server's clock is at 1000. */
  @ParameterizedTest
  @CsvSource({"999, 1", "1000, 0", "6000, 0", "60000, 1"})
  void guardedWriteWaitsForAMarkerThatAFasterServerMayHaveDated(long markedAt, int calls) {
    sendGuarded(markedAt, "first");

    assertThat(hbase.batches).hasSize(calls);
  }

  @Test
  void guardedWriteWaitsWhileItsServerDoesNotTellTheTime() {
    hbase.clockFailure = new TimeoutException();

    sendGuarded(999, "first");

    assertThat(hbase.batches).isEmpty();
  }

  @Test
  void guardedWriteLeavesIfTheUserMayNotReadTheClock() {
    hbase.clockFailure = new AccessDeniedException("column");

    sendGuarded(999, "first");

    assertThat(hbase.batches).hasSize(1);
  }

  @Test
  void guardedWriteWaitsIfItsMarkerCameFromAnotherServerThanTheTime() {
    sendGuarded(999, "second");

    assertThat(hbase.batches).isEmpty();
  }

  @Test
  void suspectsGetACallEach() {
    put("a", "b");

    send(true);

    assertThat(sent()).containsExactly("a@1001", "b@1001");
  }

  @Test
  void answerAfterALongSilencePutsTheLeaseInDoubt() {
    put("a");
    InFlightBatch batch = send(false);
    runFor(8);
    assertThat(lease.isValid(ticker.read())).isTrue();
    succeed("a");

    finish(batch);

    assertThat(lease.isValid(ticker.read())).isFalse();
  }

  private void put(String... rows) {
    Stream.of(rows).forEach(row -> buffer.add(changes.put(row, "1", ticker.read())));
  }

  /** A row's delete reads the row first. */
  private void deleteRow(Changes partition, String row) {
    RowChange delete =
        new RowChange(
            Bytes.toBytes(row),
            RowChange.Action.DELETE_ROW,
            List.of(),
            null,
            RowChange.CLOCK,
            false,
            null);
    buffer.add(partition.buffered(delete, ticker.read()));
  }

  private InFlightBatch send(boolean singly) {
    InFlightBatch batch =
        new InFlightBatch(
            hbase.table,
            families,
            buffer.take(column -> false, 100),
            singly,
            new FamilyDeletes(families, CompletableFuture::new),
            new ServerClocks(hbase.connection(), FakeTable.NAME, ticker),
            times,
            new WriteContext(ticker, lease, null, bytes -> {}));
    batch.advance();
    return batch;
  }

  private void sendGuarded(long markedAt, String answeringServer) {
    BufferedChange put = new Changes(Map.of("replay.guard", "always")).put("a", "1", 0);
    Column marker = put.policy().guard().column(put.position());
    buffer.add(put);
    InFlightBatch batch = send(false);
    KeyValue cell =
        new KeyValue(
            put.change().row(),
            marker.family(),
            marker.qualifier(),
            markedAt,
            GuardMarker.NONE.bytes());
    hbase.server = answeringServer;
    hbase.reads.get("a").complete(Result.create(List.of(cell)));
    batch.advance();
  }

  private void succeed(String row) {
    hbase.writes.get(row).complete(Result.EMPTY_RESULT);
  }

  private BatchResult finish(InFlightBatch batch) {
    assertThat(batch.advance()).isTrue();
    BatchResult result = batch.finish(metrics);
    result.acknowledge();
    batch.rows().forEach(buffer::release);
    return result;
  }

  /** Time passes for a task that is not held up. */
  private void runFor(int seconds) {
    for (int i = 0; i < seconds; i++) {
      ticker.advance(Duration.ofSeconds(1));
      lease.polled(ticker.read());
    }
  }

  private List<String> waitingRows() {
    return buffer.take(column -> false, 100).stream()
        .map(row -> Bytes.toString(row.group().last().change().row()))
        .toList();
  }

  /** The rows and timestamps of each call. */
  private List<String> sent() {
    return hbase.batches.stream()
        .map(batch -> String.join(" ", batch.stream().map(InFlightBatchTest::show).toList()))
        .toList();
  }

  private static String show(Row write) {
    long timestamp =
        ((Mutation) write).getFamilyCellMap().firstEntry().getValue().get(0).getTimestamp();
    return Bytes.toString(write.getRow()) + "@" + timestamp;
  }
}
