package io.hbaseconnect.source.task;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.metrics.Gauges;
import io.hbaseconnect.source.assignment.MasterCalls;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LoggedChanges;
import io.hbaseconnect.source.feed.log.peer.LogReceiver;
import io.hbaseconnect.source.feed.log.peer.PeerConfig;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.read.ClusterClock;
import io.hbaseconnect.source.read.ServerLoads;
import io.hbaseconnect.source.send.ChangeEventQueue;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.state.Worker;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's splits. They work on threads of their own, so that {@code poll} never waits for HBase.
 */
public final class TaskReaders implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TaskReaders.class);

  /** Connect gives a task five seconds to stop. */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(3);

  private final HBaseClient client;
  private final StateTable state;
  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final ThreadFactory factory;
  private final ScheduledThreadPoolExecutor timer;
  private final ExecutorService threads;
  private final List<RunningSplit> splits;
  private final List<Gauges> gauges;
  private final Optional<LogReceiver> receiver;

  private TaskReaders(
      SourceConfig config, int number, Map<TableSplit, StoredOffsets> stored, Worker worker) {
    client = HBaseClient.open(config.connection());
    state = new StateTable(client, config.stateTable());
    factory = ConnectorThreads.source(config.connectorName() + "-" + number);
    // A step that is due after the task has stopped is dropped.
    timer = new ScheduledThreadPoolExecutor(1, factory, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            SECONDS,
            new SynchronousQueue<>(),
            factory,
            new ThreadPoolExecutor.DiscardPolicy());
    List<TableName> tables = stored.keySet().stream().map(TableSplit::table).toList();
    MasterCalls master = new MasterCalls(client, Ticker.systemTicker());
    TaskContext task =
        TaskContext.of(
            config,
            number,
            tables,
            worker,
            state,
            new ClusterClock(client, master, Ticker.systemTicker()),
            queue);
    ServerLoads loads =
        new ServerLoads(
            client,
            tables,
            tables.stream()
                .mapToLong(table -> config.table(table).reading().delayMillis())
                .min()
                .orElse(0));
    splits =
        stored.entrySet().stream()
            .map(
                split ->
                    new RunningSplit(
                        task,
                        split.getKey(),
                        split.getValue(),
                        client,
                        master,
                        loads,
                        this::repeater))
            .toList();
    Map<String, LoggedChanges> logged = new HashMap<>();
    splits.forEach(
        split ->
            split
                .loggedChanges()
                .ifPresent(changes -> logged.put(split.table().getNameAsString(), changes)));
    receiver =
        PeerConfig.of(config)
            .map(peer -> new LogReceiver(peer, number, client, logged, queue::fail));
    gauges =
        splits.stream()
            .map(
                split ->
                    Gauges.publish(
                        "source",
                        config.connectorName(),
                        number,
                        split.table(),
                        split.gauges(logGauges())))
            .toList();
  }

  /** Starts to read each split from its table's offsets, and to follow if the config says so. */
  public static TaskReaders resume(
      SourceConfig config, int task, Map<TableSplit, StoredOffsets> stored, Worker worker) {
    TaskReaders readers = new TaskReaders(config, task, stored, worker);
    readers.receiver.ifPresent(LogReceiver::start);
    Repeater reporter = readers.repeater();
    readers.splits.forEach(split -> split.start(readers.state, false, reporter::wake));
    reporter.start(readers::report);
    return readers;
  }

  /** Starts a single snapshot from the beginning, for a config without a state. */
  static TaskReaders readOnce(SourceConfig config, List<TableSplit> splits) {
    TaskReaders readers =
        new TaskReaders(
            config,
            0,
            Maps.toMap(splits, split -> StoredOffsets.NONE),
            new ConnectWorker(Map.of(), 0));
    readers.splits.forEach(split -> split.start(readers.state, true, () -> {}));
    return readers;
  }

  /** The records that are ready, within half a second. Throws what has ended a feed or a sender. */
  public List<SourceRecord> poll() throws InterruptedException {
    return queue.take();
  }

  /** Whether every split has had a whole cycle, whose records are ready or have been taken. */
  boolean haveCycled() {
    return splits.stream().allMatch(RunningSplit::hasCycled);
  }

  /** Connect tells a task nothing of a record that Kafka refuses, so this names the likely one. */
  public void warnOfLargeRecords() {
    splits.forEach(RunningSplit::warnOfLargeRecord);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    threads.shutdownNow();
    Thread closing =
        factory.newThread(
            () -> {
              receiver.ifPresent(LogReceiver::close);
              splits.forEach(RunningSplit::close);
            });
    closing.start();
    Uninterruptibles.joinUninterruptibly(closing, CLOSE_LIMIT);
    closing.interrupt();
    client.close();
    gauges.forEach(Gauges::close);
  }

  private Repeater repeater() {
    return new Repeater(timer, threads, queue::fail);
  }

  /** The splits meet whatever keeps their reports from the state table, and wait or fail for it. */
  private long report() {
    try {
      state.put(splits.stream().flatMap(split -> split.report(logGauges()).stream()).toList());
    } catch (KafkaException e) {
      log.debug("The task's reports were not written. {}", e.getMessage());
    }
    return TaskReport.INTERVAL.toMillis();
  }

  private Map<String, LongSupplier> logGauges() {
    return receiver.map(LogReceiver::gauges).orElse(Map.of());
  }
}
