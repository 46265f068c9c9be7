package io.hbaseconnect.sink.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.offset.PartitionLease;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class RunningSinkTest {
  private static final TopicPartition A = new TopicPartition("t", 0);
  private static final TopicPartition B = new TopicPartition("t", 1);

  private final RuntimeException failure = new ConnectException("The table is gone.");
  private final ManualTicker ticker = new ManualTicker();
  private final FakeContext worker = new FakeContext(A, B);
  private final FakeWrites writes = new FakeWrites(ticker);
  private final Map<TopicPartition, OffsetAndMetadata> delivered = new HashMap<>();
  private BooleanSupplier beforeFailure;
  private RunningSink sink = start(false);

  @Test
  void eachPartitionCommitsUpToItsFirstRecordThatIsNotWritten() {
    writes.stuck = record -> record.position().partition() == 0 && record.position().offset() == 11;
    put(A, 10, 14);
    put(B, 20, 22);
    assertThat(commit()).isEqualTo(Map.of(A, 11L, B, 22L));

    writes.stuck = record -> false;
    assertThat(commit()).isEqualTo(Map.of(A, 14L, B, 22L));
  }

  @Test
  void recordThatATransformHasMovedHoldsTheOffsetOfItsOwnPartition() {
    writes.stuck = record -> true;
    delivered.put(A, new OffsetAndMetadata(6));

    sink.put(List.of(record(A, 5).newRecord("renamed", 7, null, null, null, null, null)));

    assertThat(commit()).isEqualTo(Map.of(A, 5L));
  }

  @Test
  void fullBufferPausesThePartitionsAndHoldsTheOffsetUntilItHasRoom() {
    writes.full = true;
    put(A, 0, 2);
    assertThat(worker.paused).containsExactlyInAnyOrder(A, B);
    assertThat(commit()).isEqualTo(Map.of(A, 0L));

    writes.full = false;
    poll();

    assertThat(worker.paused).isEmpty();
    assertThat(commit()).isEqualTo(Map.of(A, 2L));
  }

  @Test
  void autoflushPausesUntilAPollIsWritten() {
    sink = start(true);
    writes.stuck = record -> true;
    put(A, 0, 1);
    assertThat(worker.paused).containsExactlyInAnyOrder(A, B);

    writes.stuck = record -> false;
    poll();

    assertThat(writes.buffered).isEmpty();
    assertThat(worker.paused).isEmpty();
  }

  @Test
  void taskThatIsBehindCommitsWithoutAFlush() {
    put(A, 0, 250);
    poll();
    assertThat(commit()).isEqualTo(Map.of(A, 0L));

    poll();
    assertThat(commit()).isEqualTo(Map.of(A, 250L));
  }

  @Test
  void commitDoesNotCutALoadShort() {
    writes.gathering = true;
    put(A, 0, 2);

    assertThat(commit()).isEqualTo(Map.of(A, 0L));
  }

  @Test
  void failedTaskWritesNothingMoreAndCommitsOnlyWhatWasWritten() {
    put(A, 0, 2);
    commit();
    failNextTurn();
    assertThatThrownBy(() -> put(A, 2, 4)).isSameAs(failure);

    assertThat(commit()).isEqualTo(Map.of(A, 2L));
    assertThatThrownBy(this::poll).isSameAs(failure);
  }

  @Test
  void failureDuringACommitIsThrownByTheNextPut() {
    put(A, 3, 5);
    failNextTurn();

    assertThat(commit()).isEqualTo(Map.of(A, 3L));
    assertThatThrownBy(this::poll).isSameAs(failure);
  }

  @Test
  void nothingIsCommittedWhileTheCatalogIsAway() {
    put(A, 0, 2);
    writes.catalogFailure = HBaseFailure.of("write the catalog", new TimeoutException());
    assertThat(commit()).isEmpty();

    writes.catalogFailure = null;
    poll();
    assertThat(commit()).isEqualTo(Map.of(A, 2L));
  }

  @Test
  void catalogThatIsGoneFailsTheNextPut() {
    put(A, 0, 2);
    writes.catalogFailure = HBaseFailure.of("write the catalog", new TableNotFoundException("c"));

    assertThat(commit()).isEmpty();
    assertThatThrownBy(this::poll).isSameAs(writes.catalogFailure);
  }

  @Test
  void orderlyRevocationDropsItsRecordsAndWaitsForTheirWritesButTakesNoneBack() {
    writes.stuck = record -> true;
    put(A, 0, 2);
    put(B, 0, 1);
    commit();
    writes.landsAfter = 3;

    sink.revoked(List.of(A));

    assertThat(writes.buffered).map(record -> record.position().partition()).containsExactly(1);
    assertThat(writes.events).containsExactly("landed");
  }

  @Test
  void lostPartitionIsNotFlushedAndItsWritesAreTakenBackOnceTheyHaveLanded() {
    commit();
    put(A, 0, 1);
    var record = writes.buffered.get(0);
    writes.landsAfter = 3;

    sink.revoked(List.of(A));

    assertThat(record.isAcknowledged()).isFalse();
    assertThat(writes.events).containsExactly("landed", "taken back");
  }

  @Test
  void commitAfterAPauseBeyondTheSessionDoesNotHideTheLoss() {
    writes.stuck = record -> true;
    put(A, 0, 1);
    ticker.advance(Duration.ofSeconds(46));
    commit();

    sink.revoked(List.of(A));

    assertThat(writes.events).containsExactly("taken back");
  }

  @Test
  void partitionThatComesBackIsNotHeldByItsDroppedRecords() {
    put(A, 0, 2);
    sink.revoked(List.of(A));
    sink.assigned();
    put(A, 7, 9);

    assertThat(commit()).isEqualTo(Map.of(A, 9L));
  }

  @Test
  void pauseThatTheWorkerRestoresAfterARebalanceIsLifted() {
    worker.pause(A);

    sink.assigned();

    assertThat(worker.paused).isEmpty();
  }

  @Test
  void taskThatWasHeldUpPausesAndGetsBackToItsConsumerAtOnce() {
    writes.full = true;
    sink = start(true);
    ticker.advance(Duration.ofSeconds(5));

    put(A, 0, 1);

    assertThat(Duration.ofNanos(ticker.read())).isEqualTo(Duration.ofMillis(5250));
    assertThat(worker.paused).containsExactlyInAnyOrder(A, B);
  }

  @Test
  void loadThatIsGivenUpIsReadAgainAndACommitBeforeTheSeekDoesNotPassIt() {
    put(A, 0, 3);
    put(B, 0, 2);
    commit();
    writes.givenUp = true;
    put(A, 3, 6);

    assertThat(worker.seeks).isEqualTo(Map.of(A, 3L));
    assertThat(writes.buffered).isEmpty();
    assertThat(commit()).isEqualTo(Map.of(A, 3L, B, 2L));

    put(A, 3, 6);
    assertThat(commit()).isEqualTo(Map.of(A, 6L, B, 2L));
  }

  @Test
  void recordFailsTheTaskOnlyAfterTheEarlierOnesAndTheirLoad() {
    put(A, 0, 2);
    writes.gathering = true;
    writes.stuck = record -> ticker.read() < Duration.ofSeconds(3).toNanos();
    assertThat(beforeFailure.getAsBoolean()).isFalse();

    writes.gathering = false;

    assertThat(beforeFailure.getAsBoolean()).isTrue();
    assertThat(writes.buffered).isEmpty();
  }

  @Test
  void stopClosesTheWritesWithoutAFlush() {
    put(A, 0, 1);

    sink.close();

    assertThat(writes.events).containsExactly("closed");
    assertThat(writes.buffered).hasSize(1);
  }

  private RunningSink start(boolean autoflush) {
    return new RunningSink(
        autoflush,
        worker,
        ticker,
        new PartitionLease(Duration.ofSeconds(45), () -> 0, ticker.read()),
        new KafkaRecordReporter(
            new SinkConfig(Map.of("hbase.zookeeper.quorum", "localhost")), 0, null),
        writes,
        given -> {
          beforeFailure = given;
          return writes;
        });
  }

  private void put(TopicPartition partition, long from, long end) {
    delivered.put(partition, new OffsetAndMetadata(end));
    sink.put(LongStream.range(from, end).mapToObj(offset -> record(partition, offset)).toList());
  }

  private void poll() {
    sink.put(List.of());
  }

  private Map<TopicPartition, Long> commit() {
    return Map.copyOf(Maps.transformValues(sink.preCommit(delivered), OffsetAndMetadata::offset));
  }

  private void failNextTurn() {
    writes.eachTurn =
        () -> {
          writes.eachTurn = () -> {};
          throw failure;
        };
  }

  private static SinkRecord record(TopicPartition partition, long offset) {
    return new SinkRecord(partition.topic(), partition.partition(), null, null, null, null, offset);
  }
}
