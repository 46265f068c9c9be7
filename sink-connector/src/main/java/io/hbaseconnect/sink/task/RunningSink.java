package io.hbaseconnect.sink.task;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.bulk.ConsumerBeans;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A started task. All its work is done on the task's thread, in turns that are short enough to keep
 * the consumer in its group. An offset is committed only when all records before it are
 * acknowledged.
 */
public final class RunningSink implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RunningSink.class);

  /** How long a full buffer is waited for before the partitions are paused. */
  private static final Duration ROOM_WAIT = Duration.ofMillis(500);

  private static final Duration COMMIT_WAIT = Duration.ofSeconds(1);
  private static final Duration FLUSH_WAIT = Duration.ofSeconds(10);

  /** A poll of so many records shows that more are waiting in the topic. */
  private static final int LARGE_POLL = 250;

  private static final long NAP = MILLISECONDS.toNanos(1);
  private static final long PAUSED_POLL = MILLISECONDS.toNanos(2);

  private final SinkTaskContext context;
  private final boolean autoflush;
  private final KafkaRecordReporter reporter;
  private final TableWrites pipeline;
  private final RecordQueue dispatcher;
  private final Ticker ticker;
  private final PartitionLease lease;
  private final Map<TopicPartition, PartitionOffsetTracker> trackers = new HashMap<>();

  /** The worker seeks to these offsets before its next poll, but may commit before that. */
  private final Map<TopicPartition, Long> rewinds = new HashMap<>();

  private @Nullable RuntimeException failure;

  private boolean paused;
  private int smallPolls = 2;

  public static RunningSink start(SinkConfig config, int task, SinkTaskContext context) {
    Ticker ticker = Ticker.systemTicker();
    ConsumerBeans consumer = new ConsumerBeans(config.name(), task);
    PartitionLease lease =
        new PartitionLease(config.session(), consumer::heartbeats, ticker.read());
    RetryBackoff backoff = new RetryBackoff(config.connection().retryTimeoutMillis(), ticker);
    KafkaRecordReporter reporter =
        new KafkaRecordReporter(config, task, context.errantRecordReporter());
    SinkPipeline pipeline =
        new SinkPipeline(config, task, consumer, reporter, backoff, lease, ticker);
    return new RunningSink(
        config.autoflush(),
        context,
        ticker,
        lease,
        reporter,
        pipeline,
        beforeFailure ->
            new RecordDispatcher(config, pipeline, backoff, lease, ticker, beforeFailure));
  }

  RunningSink(
      boolean autoflush,
      SinkTaskContext context,
      Ticker ticker,
      PartitionLease lease,
      KafkaRecordReporter reporter,
      TableWrites pipeline,
      Function<BooleanSupplier, RecordQueue> newDispatcher) {
    this.autoflush = autoflush;
    this.context = context;
    this.ticker = ticker;
    this.lease = lease;
    this.reporter = reporter;
    this.pipeline = pipeline;
    dispatcher = newDispatcher.apply(this::finishEarlierRecords);
    context.timeout(PartitionLease.HEARTBEAT.toMillis());
  }

  /**
   * A task that cannot go on pauses its partitions. It never throws a {@code RetriableException}:
   * after a rebalance, the worker can commit the offsets of a batch that it had kept for
   * redelivery.
   */
  public void put(Collection<SinkRecord> records) {
    if (failure != null) {
      throw failure;
    }
    rewinds.clear();
    long now = ticker.read();
    lease.polled(now);
    if (!trackers.isEmpty() || !records.isEmpty()) {
      pipeline.polled();
    }
    for (SinkRecord record : records) {
      PartitionOffsetTracker tracker =
          trackers.computeIfAbsent(
              new TopicPartition(record.originalTopic(), record.originalKafkaPartition()),
              partition -> new PartitionOffsetTracker());
      dispatcher.add(tracker.add(record, now));
    }
    boolean done =
        autoflush
            ? work(FLUSH_WAIT, FlushMode.IMMEDIATE, this::isFlushed)
            : work(ROOM_WAIT, mode(records.size()), dispatcher::isEmpty);
    if (pipeline.mustRewind()) {
      rewind();
    }
    pause(!done);
    long nextLook =
        done ? Math.min(pipeline.nextLook(), PartitionLease.HEARTBEAT.toNanos()) : PAUSED_POLL;
    context.timeout(NANOSECONDS.toMillis(nextLook) + 1);
  }

  /**
   * It must not throw, as the worker would then rewind the consumer. The next put does. A task that
   * is behind commits what it has: emptying its pipeline would leave HBase idle until the next
   * batch has gathered.
   */
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> delivered) {
    if (failure == null && !isBehind() && !pipeline.isGatheringLoad()) {
      try {
        whileLeased(COMMIT_WAIT, () -> pipeline.pump(FlushMode.IMMEDIATE), pipeline::isIdle);
      } catch (RuntimeException e) {
        log.error("The task fails, and commits no offset past the failure.", e);
        failure = e;
      }
    }
    lease.committing();
    try {
      pipeline.storeMoves();
    } catch (HBaseFailure e) {
      log.warn("No offsets are committed this time. {}", e.getMessage());
      failure = failure == null && e.verdict() != HBaseFailure.Verdict.RETRY ? e : failure;
      return Map.of();
    }
    Map<TopicPartition, OffsetAndMetadata> safe = new HashMap<>(delivered);
    trackers.forEach(
        (partition, tracker) ->
            safe.computeIfPresent(
                partition,
                (same, offset) -> new OffsetAndMetadata(tracker.committable(offset.offset()))));
    rewinds.forEach((partition, offset) -> safe.replace(partition, new OffsetAndMetadata(offset)));
    return safe;
  }

  public void assigned() {
    lease.renew(ticker.read());
    pipeline.assigned();
    // The worker has paused again what was paused when it was revoked, even if the task has resumed
    // since.
    paused = true;
    pause(autoflush ? !isFlushed() : !dispatcher.isEmpty());
  }

  /**
   * Drops the partitions' records, and waits until none can land after the next owner's. If the
   * partitions were lost, some may have, and are taken back.
   */
  public void revoked(Collection<TopicPartition> partitions) {
    boolean lost = lease.isLost(ticker.read());
    drop(partitions);
    if (lost) {
      pipeline.takeBack();
    }
  }

  @Override
  public void close() {
    try (reporter) {
      pipeline.close();
    }
  }

  private void drop(Collection<TopicPartition> partitions) {
    partitions.stream()
        .map(trackers::remove)
        .filter(Objects::nonNull)
        .forEach(PartitionOffsetTracker::revoke);
    dispatcher.dropRevoked();
    pipeline.dropRevoked();
    waitFor(
        ConnectionSettings.CALL_LIMIT.multipliedBy(2), () -> {}, () -> !pipeline.writesRevoked());
  }

  /** Reads each partition again from its first record that is not acknowledged. */
  private void rewind() {
    trackers.forEach(
        (partition, tracker) -> rewinds.put(partition, tracker.committable(Long.MAX_VALUE)));
    rewinds.values().removeIf(offset -> offset == Long.MAX_VALUE);
    context.offset(Map.copyOf(rewinds));
    drop(rewinds.keySet());
    pipeline.rewound();
  }

  /** One small poll between large ones is only the end of a fetch. */
  private FlushMode mode(int polled) {
    smallPolls = polled >= LARGE_POLL ? 0 : Math.min(smallPolls + 1, 2);
    return isBehind() ? FlushMode.CATCH_UP : FlushMode.LINGER;
  }

  private boolean isBehind() {
    return smallPolls < 2;
  }

  private boolean work(Duration limit, FlushMode mode, BooleanSupplier done) {
    try {
      return whileLeased(
          limit,
          () -> {
            dispatcher.advance();
            pipeline.pump(mode);
          },
          done);
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /**
   * A task that a record stops should leave the records before it in the table. False while a bulk
   * load needs more time, and polls.
   */
  private boolean finishEarlierRecords() {
    pipeline.pump(FlushMode.IMMEDIATE);
    if (pipeline.isLoading()) {
      return false;
    }
    whileLeased(FLUSH_WAIT, () -> pipeline.pump(FlushMode.IMMEDIATE), pipeline::isIdle);
    return true;
  }

  private boolean isFlushed() {
    return dispatcher.isEmpty() && pipeline.isIdle();
  }

  /** Only polls can end a doubt about the lease, so the wait ends with the first. */
  private boolean whileLeased(Duration limit, Runnable step, BooleanSupplier done) {
    return waitFor(limit, step, () -> !lease.isValid(ticker.read()) || done.getAsBoolean())
        && lease.isValid(ticker.read());
  }

  private void pause(boolean wanted) {
    if (wanted || paused) {
      TopicPartition[] partitions = context.assignment().toArray(TopicPartition[]::new);
      if (wanted) {
        context.pause(partitions);
      } else {
        context.resume(partitions);
      }
      paused = wanted;
    }
  }

  private boolean waitFor(Duration limit, Runnable step, BooleanSupplier done) {
    long deadline = ticker.read() + limit.toNanos();
    for (step.run(); !done.getAsBoolean(); step.run()) {
      if (ticker.read() - deadline >= 0 || Thread.currentThread().isInterrupted()) {
        return false;
      }
      LockSupport.parkNanos(NAP);
    }
    return true;
  }
}
