package io.hbaseconnect.source.capture;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.emit.Heartbeat;
import io.hbaseconnect.source.emit.Origin;
import io.hbaseconnect.source.emit.RecentRows;
import io.hbaseconnect.source.emit.RecordDigests;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.emit.RowValidator;
import io.hbaseconnect.source.emit.SnapshotProgress;
import io.hbaseconnect.source.emit.SourceMetrics;
import io.hbaseconnect.source.log.LoggedChanges;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.sweep.SweptTable;
import io.hbaseconnect.source.validation.DeleteMarkerRetention;
import io.hbaseconnect.source.validation.RowBounds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split in turns: its cycles as the {@link ScanScheduler} directs, and between them the
 * steps of its sweep.
 */
public final class SplitReader {
  private final ReaderContext context;
  private final TableConfig config;
  private final TableSplit split;
  private final SourcePartition partition;
  private final SplitProgress progress;
  private final SourceMetrics metrics = new SourceMetrics();
  private final ScanScheduler scheduler;
  private final MappingWatcher watcher;
  private final SnapshotProgress snapshot;
  private final DeleteMarkerCheck markers;
  private final RecordDigests digests;
  private final RecordEmitter emitter;
  private final @Nullable SplitState state;
  private final @Nullable LogFeed log;
  private final long startedAt = System.currentTimeMillis();
  private final Supplier<NavigableSet<RowKey>> regionStarts;
  private long heartbeatAt;

  /**
   * The budget is the heap for each of the three things that log capture holds: edits, rows to
   * fetch, and rows that were sent.
   */
  public SplitReader(
      ReaderContext context, TableSplit split, StoredOffsets stored, long logBudgetBytes) {
    this.context = context;
    this.split = split;
    partition = new SourcePartition(split.table(), context.task());
    config = context.config().table(split.table());
    ReadSettings settings = config.reading();
    progress = new SplitProgress(context.task(), stored, settings, context.delivery().get());
    scheduler = new ScanScheduler(settings, split.range(), progress, context.ticker());
    watcher = new MappingWatcher(context, config, progress);
    regionStarts =
        discovered(
            () -> new TreeSet<>(TableDiscovery.regionStarts(context.client(), split.table())));
    snapshot = new SnapshotProgress(split, context.snapshotLimiter());
    markers = new DeleteMarkerCheck(settings);
    digests = new RecordDigests(config);
    state =
        settings.reconciles() ? new SplitState(context, split, settings, stored, progress) : null;
    emitter =
        new RecordEmitter(
            config,
            partition,
            progress,
            context.queue(),
            metrics,
            snapshot,
            watcher::lineage,
            state == null ? null : state.journal());
    if (state != null && context.config().followsLog(split.table())) {
      log =
          new LogFeed(
              new LoggedChanges(split.range(), settings.delayMillis(), logBudgetBytes),
              new RecentRows(logBudgetBytes),
              progress,
              emitter,
              state,
              settings,
              discovered(() -> TableDiscovery.regionServers(context.client(), split.table())));
    } else {
      log = null;
    }
  }

  /** Where the log's edits go, if the table follows it. */
  public Optional<LoggedChanges> loggedChanges() {
    return Optional.ofNullable(log).map(LogFeed::changes);
  }

  /** Whether a cycle has begun and needs another turn. */
  public boolean isUnderWay() {
    return scheduler.isUnderWay();
  }

  /** Whether there is nothing more to read or to hand on, ever. */
  public boolean isFinished() {
    return scheduler.isFinished() && !emitter.holdsRecords();
  }

  /**
   * Works for one turn, and returns the milliseconds until the next. Throws {@link HBaseFailure}.
   */
  public long takeTurn() {
    if (state != null) {
      state.prepare();
    }
    emitter.finish();
    try {
      if (log != null) {
        if (!log.prepare(split.range(), context.clock().millis())) {
          return config.reading().pollIntervalMillis();
        }
        followLog(log, watcher::recent);
      }
      if (scheduler.dueIn() == 0) {
        cycle();
      }
      if (state != null && !isUnderWay()) {
        emitter.finish();
        state.step(this::sweptTable);
      }
    } catch (HBaseFailure e) {
      emitter.advance();
      throw watcher.sort(e);
    } catch (RuntimeException e) {
      emitter.finish();
      throw e;
    }
    emitter.finish();
    if (state != null) {
      state.endTurn();
    }
    return Longs.min(
        scheduler.dueIn(),
        state == null || isUnderWay() ? Long.MAX_VALUE : state.dueIn(),
        log == null ? Long.MAX_VALUE : LogFeed.LOOK_MILLIS);
  }

  /** Tells the command line these metrics, if there is a state table. Any thread may call. */
  public void report(Map<String, Long> numbers) {
    if (state != null) {
      Map<String, Long> all = new HashMap<>(numbers);
      all.put(TaskReport.OTHER_KEYS, watcher.keepsOtherKeys() ? 1L : 0L);
      if (context.config().keepsTopics()) {
        all.put(TaskReport.TOPIC + config.topic(), 1L);
      }
      state.report(all);
    }
  }

  /** For a task that stops. */
  public void close() {
    if (state != null) {
      state.journal().close();
    }
  }

  public long largestRecord() {
    return metrics.largestRecord();
  }

  public Map<String, LongSupplier> gauges() {
    return Map.of(
        "lag-ms",
        this::lagMillis,
        "snapshot-regions-remaining",
        () -> snapshot.remaining(emitter.covered()),
        "snapshot-rows",
        snapshot::rows,
        "pass-ms",
        scheduler::cycleMillis,
        "rows",
        metrics::rows,
        "tombstones",
        metrics::tombstones,
        "decode-errors",
        () -> metrics.refusals() + watcher.errors(),
        "sweep-age-ms",
        () -> state == null ? 0 : state.sweepAgeMillis(),
        "sweep-repairs",
        metrics::repairs);
  }

  private <T> Supplier<T> discovered(Supplier<T> look) {
    return Suppliers.memoizeWithExpiration(
        look::get, Duration.ofMillis(context.config().discoveryIntervalMillis()));
  }

  private void followLog(LogFeed feed, Supplier<TableScans> mapping) {
    List<LoggedChanges.Named> fresh = feed.fresh(context.clock().millis());
    if (!fresh.isEmpty()) {
      // Else the log's records would take back the progress of a cycle that is under way.
      emitter.finish();
      TableScans scans = mapping.get();
      feed.send(fresh, bounds(scans.decoder()), reader(scans));
      feed.changes().fetched();
      emitter.finish();
    }
  }

  private void cycle() {
    long end = scheduler.beginTurn(context.clock()::millis);
    boolean works = scheduler.hasWork();
    try {
      if (works) {
        read(end);
      }
    } finally {
      scheduler.endTurn(works);
    }
    if (works && !isUnderWay()) {
      beat();
      snapshot.end();
    }
  }

  /**
   * Families and catalog are looked at after the end is fixed, so that whatever they lack has only
   * cells that a later window will find.
   */
  private void read(long end) {
    TableScans scans = watcher.refresh();

    markers.check(
        DeleteMarkerRetention.of(split.table(), scans.descriptor(), scans.decoder().families()),
        progress.oldestSent(split.range()),
        end);
    if (log != null) {
      log.check(scans);
    }
    NavigableSet<RowKey> cuts = regionStarts.get();
    if (progress.known().least(split.range()).needsSnapshot()) {
      snapshot.begin(cuts);
    }
    long sentBefore = metrics.records();
    do {
      read(scheduler.next(cuts).orElseThrow(), scans);
    } while (scheduler.hasWork() && !scheduler.turnIsOver(metrics.records() - sentBefore));
  }

  private void read(ScanChunk next, TableScans scans) {
    if (log == null) {
      scan(next, List.of(next.range()), Origin.POLL, scans);
      return;
    }
    followLog(log, () -> scans);
    Optional<ScanChunk> answered = log.answered(next, scheduler.window(next));
    ScanChunk chunk = answered.orElse(next);
    List<KeyRange> unread =
        log.send(log.changes().due(chunk), bounds(scans.decoder()), reader(scans));
    if (answered.isPresent()) {
      scan(chunk, unread, Origin.LOG, scans);
    } else {
      scan(chunk, List.of(chunk.range()), Origin.POLL, scans);
    }
    log.changes().settle(chunk);
  }

  /** Reads a chunk, of which only these keys can have changed. */
  private void scan(ScanChunk chunk, List<KeyRange> keys, Origin origin, TableScans scans) {
    TimeWindow window = scheduler.window(chunk);
    Runnable begin =
        () -> emitter.begin(window.isSnapshot() ? Origin.SNAPSHOT : origin, chunk.from().state());
    Interlude interlude = logInterlude(scans, begin);
    List<KeyRange> bounds = bounds(scans.decoder());
    ChunkReader reader = reader(scans);
    begin.run();
    for (KeyRange some : keys) {
      for (KeyRange bound : bounds) {
        KeyRange range = bound.intersect(some);
        if (!range.isEmpty() && (window.isSnapshot() || !window.isEmpty())) {
          reader.read(chunk, range, window, interlude);
        }
      }
    }
    emitter.advance();
    progress.advance(chunk.whole());
  }

  /** One new cell makes a window's scan walk a whole memstore, which can take seconds. */
  private Interlude logInterlude(TableScans scans, Runnable beginAgain) {
    LogFeed feed = log;
    return feed == null
        ? Interlude.NONE
        : new Interlude(
            feed.changes()::hasInbox,
            () -> {
              followLog(feed, () -> scans);
              beginAgain.run();
            });
  }

  private SweptTable sweptTable(Origin origin) {
    TableScans scans = watcher.recent();
    return new TableSweep(
        scans,
        bounds(scans.decoder()),
        this::reader,
        emitter,
        origin,
        digests,
        context.clock().millis(),
        watcher::requireRights,
        // No scan may look at that window, and a write can skip the log.
        key ->
            loggedChanges()
                .ifPresent(changes -> changes.suspect(key.row(), context.clock().millis())));
  }

  private List<KeyRange> bounds(RowDecoder decoder) {
    return decoder.readsAnything() ? RowBounds.of(config.reading(), decoder.keyCodec()) : List.of();
  }

  private ChunkReader reader(TableScans scans) {
    RowValidator validator = new RowValidator(config, watcher.decoder(), digests, metrics);
    return scans.decoder().isSubTable()
        ? new SubTableReader(scans, validator, emitter)
        : new RowReader(scans, validator, emitter);
  }

  private void beat() {
    long now = System.currentTimeMillis();
    Optional<String> topic = context.config().heartbeatTopic();
    if (topic.isPresent()
        && (now - heartbeatAt >= context.config().heartbeatIntervalMillis()
            || scheduler.isFinished())) {
      heartbeatAt = now;
      emitter.send(
          new Heartbeat(
              topic.get(),
              context.config().connectorName(),
              partition,
              split.range(),
              progress.known().least(split.range()).done()));
    }
  }

  /** Until the snapshot ends, the lag is the task's age. */
  private long lagMillis() {
    Watermark least = progress.known().least(split.range());
    return scheduler.isFinished()
        ? 0
        : Math.max(
            0, System.currentTimeMillis() - (least.needsSnapshot() ? startedAt : least.done()));
  }
}
