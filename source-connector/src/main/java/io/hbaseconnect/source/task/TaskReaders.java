package io.hbaseconnect.source.task;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.metrics.Gauges;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.capture.ReaderContext;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.emit.ChangeEventQueue;
import io.hbaseconnect.source.log.LoggedChanges;
import io.hbaseconnect.source.offset.Delivery;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.peer.LogReceiver;
import io.hbaseconnect.source.peer.PeerConfig;
import io.hbaseconnect.source.state.TaskReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A task's readers. They work on threads of their own, so that {@code poll} never waits for HBase.
 */
public final class TaskReaders implements AutoCloseable {
  /** So many tables are read at a time, which bounds a task's memory. */
  private static final int THREADS = 4;

  /** Connect gives a task five seconds to stop. */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(3);

  /** A task's splits share this, and each takes it up to three times. */
  private static final long LOG_BUDGET_BYTES = 12 << 20;

  private final SourceConfig config;
  private final int task;
  private final HBaseClient client;
  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final ScheduledExecutorService threads;

  /** A reader's turn can last for hours, so reports have a thread of their own. */
  private final ScheduledExecutorService reporter;

  private final List<SplitWorker> workers = new ArrayList<>();
  private final List<Gauges> gauges = new ArrayList<>();

  private volatile @Nullable LogReceiver receiver;

  public TaskReaders(SourceConfig config, int task) {
    this.config = config;
    this.task = task;
    client = HBaseClient.open(config.connection());
    threads =
        Executors.newScheduledThreadPool(
            THREADS, ConnectorThreads.source(config.connectorName() + "-" + task));
    reporter =
        Executors.newSingleThreadScheduledExecutor(
            ConnectorThreads.source(config.connectorName() + "-" + task));
  }

  /** Starts to read each split from its table's offsets, and to follow if the config says so. */
  public void resume(Map<TableSplit, StoredOffsets> stored, Supplier<Delivery> delivery) {
    start(stored, delivery, false);
  }

  /** Starts a single snapshot from the beginning, whatever the config says. */
  public void readOnce(List<TableSplit> splits) {
    start(Maps.toMap(splits, split -> StoredOffsets.NONE), () -> Delivery.PLAIN, true);
  }

  /** The records that are ready, within half a second. Throws what has ended a reader. */
  public List<SourceRecord> poll() throws InterruptedException {
    return queue.take();
  }

  /** Whether every split has had a whole cycle, whose records are ready or have been taken. */
  public boolean haveCycled() {
    return workers.stream().allMatch(SplitWorker::hasCycled);
  }

  /** Connect tells a task nothing of a record that Kafka refuses, so this names the likely one. */
  public void warnOfLargeRecords() {
    workers.forEach(SplitWorker::warnOfLargeRecord);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    reporter.shutdownNow();
    Thread closing =
        ConnectorThreads.source(config.connectorName() + "-" + task)
            .newThread(
                () -> {
                  Optional.ofNullable(receiver).ifPresent(LogReceiver::close);
                  workers.forEach(SplitWorker::close);
                });
    closing.start();
    Uninterruptibles.joinUninterruptibly(closing, CLOSE_LIMIT);
    closing.interrupt();
    client.close();
    gauges.forEach(Gauges::close);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A report throws nothing.
  private void start(
      Map<TableSplit, StoredOffsets> stored, Supplier<Delivery> delivery, boolean once) {
    ReaderContext context = ReaderContext.of(config, task, delivery, client, queue);
    stored.forEach(
        (split, offsets) ->
            workers.add(
                new SplitWorker(
                    context,
                    split,
                    offsets,
                    threads,
                    once,
                    LOG_BUDGET_BYTES / stored.size(),
                    this::logBacklog)));
    workers.forEach(worker -> gauges.add(worker.publish()));
    PeerConfig.of(config).filter(peer -> !once).ifPresent(peer -> receiveLog(peer, context));
    workers.forEach(threads::execute);
    reporter.scheduleWithFixedDelay(
        () -> workers.forEach(SplitWorker::report),
        0,
        TaskReport.INTERVAL.toMillis(),
        MILLISECONDS);
  }

  private void receiveLog(PeerConfig peer, ReaderContext context) {
    Map<String, List<LoggedChanges>> readers = new HashMap<>();
    for (SplitWorker worker : workers) {
      worker
          .loggedChanges()
          .ifPresent(
              readers.computeIfAbsent(worker.table().getNameAsString(), table -> new ArrayList<>())
                  ::add);
    }
    LogReceiver started =
        new LogReceiver(peer, task, client, context.master(), readers, queue::fail);
    receiver = started;
    started.start();
  }

  private long logBacklog() {
    LogReceiver known = receiver;
    return known == null ? 0 : known.backlogFiles();
  }
}
