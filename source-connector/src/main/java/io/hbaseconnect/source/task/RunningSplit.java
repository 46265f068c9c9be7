package io.hbaseconnect.source.task;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.assignment.MasterCalls;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.log.LogFeed;
import io.hbaseconnect.source.feed.log.LoggedChanges;
import io.hbaseconnect.source.feed.sweep.SweepFeed;
import io.hbaseconnect.source.feed.window.WindowFeed;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.read.DeleteMarkerCheck;
import io.hbaseconnect.source.read.MappingWatcher;
import io.hbaseconnect.source.read.RegionWatcher;
import io.hbaseconnect.source.read.ServerLoads;
import io.hbaseconnect.source.send.SourceMetrics;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateStore;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A split's pipeline on HBase, with its threads and its metrics. */
final class RunningSplit {
  private static final Logger log = LoggerFactory.getLogger(RunningSplit.class);

  /** JSON can spell a byte in six, so a smaller record fits Kafka's default limit. */
  private static final long LARGE_RECORD_BYTES = 100_000;

  private final TaskContext task;
  private final Supplier<Repeater> repeaters;
  private final Repeater sender;
  private final Repeater logFeed;
  private final Split split;
  private final MappingWatcher watcher;
  private final RegionWatcher regions;
  private final List<Retries> retries = new CopyOnWriteArrayList<>();
  private final long startedAt = System.currentTimeMillis();
  private volatile Optional<SplitPipeline> pipeline = Optional.empty();

  RunningSplit(
      TaskContext task,
      TableSplit keys,
      StoredOffsets stored,
      HBaseClient client,
      MasterCalls master,
      ServerLoads loads,
      Supplier<Repeater> repeaters) {
    this.task = task;
    this.repeaters = repeaters;
    sender = repeaters.get();
    logFeed = repeaters.get();
    split = Split.of(task, keys, stored, sender::wake, logFeed::wake);
    watcher =
        new MappingWatcher(
            client,
            master,
            split.config(),
            split.progress(),
            new DeleteMarkerCheck(
                split.config().reading(), keys.range(), split.progress(), task.servers()));
    regions =
        new RegionWatcher(
            client,
            keys.table(),
            loads,
            Duration.ofMillis(task.config().discoveryIntervalMillis()));
  }

  /**
   * Opens the pipeline, and keeps it running. A state table that the offsets already name is never
   * created anew.
   *
   * @param once whether it ends with its snapshot, or with the first poll cycle if it needs none
   */
  void start(StateTable state, boolean once, Runnable onOpen) {
    watcher.setReadsOnce(once);
    run(
        repeaters.get(),
        () -> {
          if (split.config().reading().reconciles() && !split.stored().namesState()) {
            state.createIfMissing();
          }
          SplitPipeline opened = SplitPipeline.open(task, split, watcher, regions);
          pipeline = Optional.of(opened);
          onOpen.run();
          run(sender, opened.sender()::step);
          boolean onlySnapshot = once && split.config().reading().followFrom().isEmpty();
          for (Feed feed : onlySnapshot ? List.<Feed>of(opened.snapshot()) : opened.feeds()) {
            run(
                feed instanceof LogFeed ? logFeed : repeaters.get(),
                () -> once && hasCycled() ? Feed.NEVER : feed.step());
          }
          if (!once) {
            repeaters.get().start(new SnapshotEstimator(split, watcher, regions)::step);
          }
          return Feed.NEVER;
        });
  }

  /** A journal that cannot be closed is recovered by the next task. */
  void close() {
    try {
      pipeline.flatMap(SplitPipeline::state).map(SplitState::journal).ifPresent(Journal::close);
    } catch (KafkaException e) {
      log.warn(
          "The state of table {} lacks the last records, which the next sweep sends again. {}",
          table(),
          e.getMessage());
    }
  }

  TableName table() {
    return split.config().table();
  }

  Optional<LoggedChanges> loggedChanges() {
    return split.logged();
  }

  /**
   * Whether the records of the snapshot are ready, or those of the first poll cycle if there is
   * none.
   */
  boolean hasCycled() {
    return pipeline
        .filter(
            opened ->
                split.config().reading().followFrom().isEmpty()
                    ? opened.sender().hasSnapshot()
                    : opened.window().orElseThrow().hasCycled())
        .isPresent();
  }

  /** For a task that stops while records lack Kafka's answer. */
  void warnOfLargeRecord() {
    long bytes = split.metrics().largestRecord();
    if (bytes >= LARGE_RECORD_BYTES) {
      log.warn(
          "The task stops before Kafka has taken all its records. The largest of table {} had {}"
              + " bytes before its conversion. If the task has failed with a"
              + " RecordTooLargeException, set {} below that: the task then names the row, and"
              + " {}=skip passes over it.",
          table(),
          bytes,
          ReadSettings.MAX_RECORD_BYTES,
          ReadSettings.ON_OVERSIZED);
    }
  }

  /** What tells the command line of this split, once it has a state. */
  Optional<StateStore.StateCell> report(Map<String, LongSupplier> logGauges) {
    return pipeline
        .filter(opened -> opened.state().isPresent())
        .map(
            opened -> {
              Map<String, Long> all =
                  new HashMap<>(Maps.transformValues(gauges(logGauges), LongSupplier::getAsLong));
              all.put(TaskReport.OTHER_KEYS, watcher.keepsOtherKeys() ? 1L : 0L);
              all.put(TaskReport.REFILLS, opened.sweep().orElseThrow().refills() ? 1L : 0L);
              split
                  .config()
                  .route()
                  .topic()
                  .ifPresent(topic -> all.put(TaskReport.TOPIC + topic, 1L));
              opened
                  .state()
                  .orElseThrow()
                  .ids()
                  .forEach(id -> all.put(TaskReport.STATE + HexFormat.of().toHexDigits(id), 1L));
              return new TaskReport(
                      StateRange.of(split.range()), opened.sender().deliveredUpTo(), all)
                  .toCell(StateRows.of(task.config(), table()), task.task());
            });
  }

  Map<String, LongSupplier> gauges(Map<String, LongSupplier> logGauges) {
    SourceMetrics metrics = split.metrics();
    Map<String, LongSupplier> gauges = new HashMap<>();
    gauges.put("lag-ms", this::lagMillis);
    gauges.put(
        "snapshot-regions-remaining", () -> split.snapshot().remaining(split.progress().known()));
    gauges.put("snapshot-rows", split.snapshot()::rows);
    gauges.put("snapshot-percent", split.snapshot()::percent);
    gauges.put("snapshot-ms-left", split.snapshot()::millisLeft);
    gauges.put(
        "pass-ms",
        () -> pipeline.flatMap(SplitPipeline::window).map(WindowFeed::cycleMillis).orElse(0L));
    gauges.put("rows", metrics::rows);
    gauges.put("tombstones", metrics::tombstones);
    gauges.put("decode-errors", () -> metrics.refusals() + watcher.errors());
    gauges.put(
        "sweep-age-ms",
        () -> pipeline.flatMap(SplitPipeline::sweep).map(SweepFeed::ageMillis).orElse(0L));
    gauges.put(
        "owed-keys",
        () -> pipeline.flatMap(SplitPipeline::state).map(state -> state.notes().owed()).orElse(0L));
    gauges.put("sweep-repairs", metrics::repairs);
    gauges.put("retrying-ms", () -> retries.stream().mapToLong(Retries::millis).max().orElse(0));
    split
        .logged()
        .ifPresent(
            changes -> {
              gauges.put("log-edits", changes::offered);
              gauges.putAll(logGauges);
            });
    return gauges;
  }

  private void run(Repeater repeater, LongSupplier step) {
    Retries own = new Retries(task.config(), table(), watcher);
    retries.add(own);
    repeater.start(() -> own.attempt(step));
  }

  /** Until the snapshot ends, the lag is the task's age. */
  private long lagMillis() {
    Watermark least = split.progress().known().least(split.range());
    return split.progress().isFinished(split.range())
        ? 0
        : Math.max(
            0, System.currentTimeMillis() - (least.needsSnapshot() ? startedAt : least.done()));
  }
}
