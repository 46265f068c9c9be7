package io.hbaseconnect.sink.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import io.hbaseconnect.sink.table.TableFamilies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchResultTest {
  private static final TableName TABLE = TableName.valueOf("t");
  private final Throwable refusal = new DoNotRetryIOException("Cell exceeds limit of 10 bytes");

  private final WriteBuffer buffer = new WriteBuffer(1000, Duration.ZERO, new ManualTicker());
  private final Changes changes = new Changes(Map.of());
  private final TableMetrics metrics = new TableMetrics("c", 0, TABLE, () -> 0);
  private final List<Long> rejected = new ArrayList<>();
  private final RecordReporter reporter =
      new RecordReporter() {
        @Override
        public boolean needsRecords() {
          return false;
        }

        @Override
        public Future<?> reject(PartitionOffsetTracker.TrackedRecord tracked, String reason) {
          rejected.add(tracked.position().offset());
          return new CompletableFuture<>();
        }

        @Override
        public Future<?> outcome(
            SinkRecord record, String topic, TableName table, boolean success) {
          throw new AssertionError("no record has a check");
        }
      };

  @BeforeEach
  void addThreeRows() {
    Stream.of("a", "b", "c").forEach(row -> buffer.add(changes.put(row, "1", 0)));
  }

  @AfterEach
  void withdrawMetrics() {
    metrics.close();
  }

  @Test
  void outageHoldsTheOffsetAtItsRowAndBlamesNobody() {
    BatchResult result = write(Map.of("b", new TimeoutException()));

    assertThat(result.failure().verdict()).isEqualTo(HBaseFailure.Verdict.RETRY);
    assertThat(changes.tracker.committable(3)).isEqualTo(1);
    assertThat(rejected).isEmpty();
    assertThat(write(Map.of()).failure()).isNull();
    assertThat(changes.tracker.committable(3)).isEqualTo(3);
    assertThat(metrics.applied).hasValue(3);
  }

  @Test
  void refusalIsBlamedOnlyOnARecordThatFailsAlone() {
    write(Map.of("a", refusal, "b", refusal));
    assertThat(rejected).isEmpty();

    BatchResult result = write(Map.of("b", refusal));

    assertThat(rejected).containsExactly(1L);
    assertThat(result.reports()).hasSize(1);
    assertThat(result.failure()).isNull();
    assertThat(buffer.isEmpty()).isTrue();
  }

  @Test
  void fatalFailureWinsOverAnOutage() {
    BatchResult result =
        write(
            Map.of(
                "a",
                new TimeoutException(),
                "b",
                new TableNotFoundException("t"),
                "c",
                new TimeoutException()));

    assertThat(result.failure().verdict()).isEqualTo(HBaseFailure.Verdict.FATAL);
    assertThat(changes.tracker.committable(3)).isZero();
  }

  /** Takes a batch, ends these rows' writes with their errors, and acknowledges the others. */
  private BatchResult write(Map<String, Throwable> errors) {
    boolean singly = buffer.hasSuspects();
    TableFamilies families = new TableFamilies();
    List<RowWrite> writes =
        buffer.take(column -> false, 100).stream()
            .map(row -> new RowWrite(row, families, false))
            .toList();
    for (RowWrite write : writes) {
      Throwable error = errors.get(Bytes.toString(write.plan(families, TABLE).getRow()));
      write.written = error == null ? RowWrite.UNREAD : CompletableFuture.failedFuture(error);
    }
    BatchResult result = new BatchResult(writes, singly, TABLE, metrics, reporter);
    result.acknowledge();
    writes.forEach(write -> buffer.release(write.row));
    return result;
  }
}
