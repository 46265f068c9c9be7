package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.BulkLoadConfig;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.sort.CellResolver.Times;
import io.hbaseconnect.sink.table.TableFamilies;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.write.TableMetrics;
import io.hbaseconnect.sink.write.WriteContext;
import java.net.URI;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BulkLoadSinkTest {
  private static final TableName TABLE = TableName.valueOf("t");

  private final ManualTicker ticker = new ManualTicker();
  private final ConsumerBeans beans = new ConsumerBeans("c", 0);
  private final PartitionLease lease =
      new PartitionLease(Duration.ofSeconds(45), beans::heartbeats, 0);
  private final Changes first = new Changes(Map.of());
  private final Changes second = new Changes(Map.of());
  private final FakePuts puts = new FakePuts();
  private final FakeTarget target = new FakeTarget();
  private final TableMetrics metrics = new TableMetrics("c", 0, TABLE, () -> 0);
  private final Metrics consumer =
      new Metrics(
          new MetricConfig(),
          new ArrayList<>(List.of(new JmxReporter())),
          Time.SYSTEM,
          new KafkaMetricsContext("kafka.consumer"));
  private Backfill backfill;
  private BulkLoadSink sink;
  private long lag = 1000;
  private long heartbeats;
  private boolean groupAnswers = true;
  private long weight;

  private record Attempt(
      Load load,
      List<String> rows,
      Times times,
      BooleanSupplier cancelled,
      CompletableFuture<Integer> files) {}

  private static final class FakeTarget implements LoadTarget {
    final List<Attempt> attempts = new ArrayList<>();
    CompletableFuture<Boolean> prepared = completedFuture(true);
    List<String> markedRows = List.of();
    RuntimeException clockFailure;
    long clock;

    @Override
    public CompletableFuture<Boolean> prepare(WritePolicy policy, Consumer<byte[]> receiver) {
      markedRows.forEach(row -> receiver.accept(Bytes.toBytes(row)));
      return prepared;
    }

    @Override
    public CompletableFuture<Times> reserveTimes(Load load) {
      return clockFailure != null
          ? failedFuture(clockFailure)
          : completedFuture(new Times(++clock, ++clock));
    }

    @Override
    public CompletableFuture<Integer> load(Load load, Times times) {
      List<String> rows = LoadTest.rows(load.ownedCells());
      attempts.add(new Attempt(load, rows, times, load.cancellation(), new CompletableFuture<>()));
      return last().files;
    }

    Attempt last() {
      return Iterables.getLast(attempts);
    }
  }

  @BeforeEach
  void startATaskThatIsBehind() {
    publish("consumer-coordinator-metrics", "heartbeat-total", () -> heartbeats);
    publish("consumer-fetch-manager-metrics", "records-lag", () -> lag);
    BulkLoadConfig config = new BulkLoadConfig(URI.create("file:///unused"), 5, 1 << 10);
    // A closed client never connects, so the backfill's cleaning touches no file.
    HBaseClient client =
        HBaseClient.open(
            new SinkConfig(Map.of("hbase.zookeeper.quorum", "localhost")).connection());
    client.close();
    backfill = new Backfill(config, new BulkLoader(config, "c", 0, client), beans, lease, ticker);
    sink =
        new BulkLoadSink(
            TABLE,
            puts,
            backfill,
            target,
            new TableFamilies(),
            metrics,
            new WriteContext(ticker, lease, null, bytes -> weight += bytes));
    runFor(2);
  }

  @AfterEach
  void stop() {
    backfill.close();
    consumer.close();
    metrics.close();
  }

  @Test
  void offsetPassesALoadOnlyOnceItsFilesAreLoadedAndItsSpillsAreThenRemoved() {
    put(first, "b", "a");
    runFor(5);
    assertThat(target.attempts).isEmpty();

    Attempt attempt = catchUp();
    runFor(5);
    assertThat(attempt.rows).containsExactly("a", "b");
    assertThat(first.tracker.committable(2)).isZero();

    load();
    assertThat(first.tracker.committable(2)).isEqualTo(2);
    assertThat(target.attempts).hasSize(1);
    assertThat(sink.isIdle()).isTrue();
    assertThat(backfill.isLoading()).isFalse();
    assertThatThrownBy(attempt.load::ownedCells)
        .hasRootCauseInstanceOf(ClosedChannelException.class);
  }

  @Test
  void loadGetsItsTimestampsOnlyAfterThePutsBeforeIt() {
    target.prepared = new CompletableFuture<>();
    put(first, "a");
    target.prepared.complete(true);
    put(first, "b");
    lag = 0;
    runFor(5);
    assertThat(target.clock).isZero();
    assertThat(puts.mode).isEqualTo(FlushMode.IMMEDIATE);

    assertThat(puts.write()).containsExactly("a");
    runFor(2);

    assertThat(target.last().rows).containsExactly("b");
  }

  @Test
  void changeThatNeedsItsRowFollowsTheLoadWithThatRowsLaterChanges() {
    put(first, "a");
    replace(first, "b");
    put(first, "b", "c");
    assertThat(catchUp().rows).containsExactly("a", "c");
    assertThat(puts.isIdle()).isTrue();
    assertThat(weight).isPositive();

    load();

    assertThat(first.tracker.committable(4)).isEqualTo(1);
    assertThat(puts.write()).containsExactly("b", "b");
    assertThat(weight).isZero();
  }

  @Test
  void datedPutOfARowWithAGuardMarkerIsNotLoaded() {
    target.markedRows = List.of("marked");
    Changes dated = new Changes(Map.of());
    for (String row : List.of("marked", "plain")) {
      sink.add(first.buffered(dated.put(row, "1", 0).change().at(7), 0));
    }

    assertThat(puts.write()).containsExactly("marked");
    assertThat(catchUp().rows).containsExactly("plain");
  }

  @Test
  void secondLoadWaitsForTheFirstAndItsFollowersAndKeepsOutAThird() {
    put(first, "a");
    replace(first, "b");
    catchUp();
    lag = 1000;
    runFor(1);
    put(first, "b");
    assertThat(sink.isSaturated()).isFalse();
    lag = 0;
    runFor(2);
    assertThat(sink.isSaturated()).isTrue();

    load();
    runFor(5);
    assertThat(target.attempts).hasSize(1);

    puts.write();
    runFor(2);
    assertThat(target.last().rows).containsExactly("b");
    assertThat(target.last().times).isEqualTo(new Times(3, 4));
    assertThat(first.tracker.committable(3)).isEqualTo(2);
  }

  @Test
  void failedLoadIsCancelledAndRepeatedAtTheSameTimestampsAfterAPause() {
    put(first, "a");
    Attempt failed = catchUp();
    failed.files.completeExceptionally(new RetriableException("A region is moving."));
    runFor(2);
    assertThat(failed.cancelled.getAsBoolean()).isTrue();
    assertThat(target.attempts).hasSize(1);

    runFor(1);

    assertThat(target.attempts)
        .map(Attempt::times)
        .containsExactly(new Times(1, 2), new Times(1, 2));
    assertThat(first.tracker.committable(1)).isZero();
  }

  @Test
  void outageOfHalfAMinuteGivesTheLoadUp() {
    target.clockFailure = new RetriableException("HBase is away.");
    put(first, "a");
    lag = 0;
    runFor(30);
    assertThat(backfill.isGivenUp()).isFalse();

    runFor(10);

    assertThat(backfill.isGivenUp()).isTrue();
    assertThat(first.tracker.committable(1)).isZero();
  }

  @Test
  void recordsOfALoadThatIsGivenUpComeAgainAsPuts() {
    put(first, "a");
    catchUp().files.completeExceptionally(new ConnectException("The directory is full."));
    runFor(5);
    assertThat(backfill.isGivenUp()).isTrue();
    assertThat(target.attempts).hasSize(1);

    revoke(first);
    backfill.rewound();
    lag = 1000;
    runFor(1);
    put(second, "a");

    assertThat(first.tracker.committable(1)).isZero();
    assertThat(puts.write()).containsExactly("a");
    assertThat(backfill.isLoading()).isFalse();
  }

  @Test
  void filesAreWrittenAgainWithoutAPartitionThatHasGone() {
    put(first, "a");
    put(second, "b");
    Attempt both = catchUp();
    assertThat(sink.writesRevoked()).isFalse();

    revoke(first);
    assertThat(both.cancelled.getAsBoolean()).isTrue();
    assertThat(sink.writesRevoked()).isTrue();
    both.files.completeExceptionally(new CancellationException());
    assertThat(sink.writesRevoked()).isFalse();
    runFor(1);

    assertThat(target.last().rows).containsExactly("b");
    load();
    assertThat(second.tracker.committable(1)).isEqualTo(1);
  }

  @Test
  void loadWhosePartitionsHaveAllGoneIsDroppedAndOnlyOthersFollowIt() {
    put(first, "a");
    replace(first, "b");
    replace(second, "c");

    revoke(first);
    runFor(1);

    assertThat(target.clock).isZero();
    assertThat(backfill.isLoading()).isFalse();
    assertThat(puts.write()).containsExactly("c");
    assertThat(weight).isZero();
  }

  @Test
  void taskThatWasHeldUpLoadsNothingUntilItHasPolledForAWhile() {
    put(first, "a");
    lag = 0;
    runFor(1);
    ticker.advance(Duration.ofSeconds(20));

    runFor(11); // The doubt lasts 10 s, and a poll must follow the answer that ends it.
    assertThat(target.attempts).isEmpty();

    runFor(1);
    assertThat(target.attempts).hasSize(1);
  }

  @Test
  void taskWhoseGroupIsSilentLoadsNothingAndGivesUp() {
    put(first, "a");
    groupAnswers = false;
    runFor(5);
    lag = 0;
    runFor(30);
    assertThat(backfill.isGivenUp()).isFalse();

    runFor(5);

    assertThat(backfill.isGivenUp()).isTrue();
    assertThat(target.attempts).isEmpty();
  }

  @Test
  void tableThatCannotBeLookedAtGetsPutsAndALaterLook() {
    target.prepared = failedFuture(new RetriableException("HBase is away."));
    put(first, "a");
    target.prepared = completedFuture(true);
    put(first, "b");
    runFor(2);
    put(first, "c");

    assertThat(puts.write()).containsExactly("a", "b");
    assertThat(catchUp().rows).containsExactly("c");
  }

  @Test
  void tableIsLookedAtAgainWithNewPartitions() {
    target.prepared = completedFuture(false);
    put(first, "a");
    target.prepared = completedFuture(true);
    put(first, "b");
    sink.assigned();
    put(first, "c");

    assertThat(puts.write()).containsExactly("a", "b");
  }

  private void put(Changes partition, String... rows) {
    for (String row : rows) {
      sink.add(partition.put(row, "1", ticker.read()));
    }
  }

  private void replace(Changes partition, String row) {
    RowChange change =
        new RowChange(
            Bytes.toBytes(row),
            RowChange.Action.REPLACE,
            List.of(),
            null,
            RowChange.CLOCK,
            false,
            null);
    sink.add(partition.buffered(change, ticker.read()));
  }

  private void revoke(Changes partition) {
    partition.tracker.revoke();
    sink.dropRevoked();
  }

  /** The end of the lag seals the load, whose files are then begun. */
  private Attempt catchUp() {
    lag = 0;
    runFor(2);
    return target.last();
  }

  private void load() {
    target.last().files.complete(1);
    runFor(1);
  }

  /** The task polls once a second. */
  private void runFor(int seconds) {
    for (int i = 0; i < seconds; i++) {
      ticker.advance(Duration.ofSeconds(1));
      heartbeats += groupAnswers ? 1 : 0;
      lease.polled(ticker.read());
      backfill.polled();
      sink.collect();
      sink.dispatch(FlushMode.LINGER);
    }
  }

  private void publish(String group, String name, LongSupplier value) {
    Map<String, String> tags =
        Map.of("client-id", "connector-consumer-c-0", "topic", "t", "partition", "0");
    consumer.addMetric(
        consumer.metricName(name, group, tags), (config, now) -> (double) value.getAsLong());
  }
}
