package io.hbaseconnect.source.task;

import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.log.LogFeed;
import io.hbaseconnect.source.feed.resend.ResendFeed;
import io.hbaseconnect.source.feed.resend.ResendQueue;
import io.hbaseconnect.source.feed.snapshot.SnapshotFeed;
import io.hbaseconnect.source.feed.sweep.SweepFeed;
import io.hbaseconnect.source.feed.window.WindowFeed;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.send.Heartbeats;
import io.hbaseconnect.source.send.RecordEmitter;
import io.hbaseconnect.source.send.RowValidator;
import io.hbaseconnect.source.send.Sender;
import io.hbaseconnect.source.sent.RecordDigests;
import io.hbaseconnect.source.sent.RecordedRows;
import io.hbaseconnect.source.sent.SentRows;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.sent.StateComparison;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.table.LiveRegions;
import io.hbaseconnect.source.table.LiveTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The feeds of one split and its sender, joined by a queue. A new feed is added here.
 *
 * @param state nothing for a source without a state
 */
record SplitPipeline(
    Sender sender,
    SnapshotFeed snapshot,
    Optional<WindowFeed> window,
    Optional<LogFeed> log,
    Optional<SweepFeed> sweep,
    Optional<ResendFeed> resend,
    Optional<SplitState> state) {
  /** Opens the split's state, if it has one. Throws {@link HBaseFailure}. */
  static SplitPipeline open(TaskContext task, Split split, LiveTable table, LiveRegions regions) {
    TableConfig config = split.config();
    ReadSettings settings = config.reading();
    SplitProgress progress = split.progress();
    FeedContext context =
        new FeedContext(
            split.range(),
            settings,
            progress,
            table,
            regions,
            split.queue(),
            task.servers(),
            task.ticker());
    StateRows rows = StateRows.of(task.config(), config.table());
    RecordDigests digests = new RecordDigests(config);
    Optional<SplitState> state =
        settings.reconciles()
            ? Optional.of(
                new SplitState(
                    split.range(),
                    config,
                    progress,
                    new SentState(task.store(), rows, task.limits(), task.clock(), task.random()),
                    split.stored().journalPositions(),
                    task.worker(),
                    () -> table.tableDecoder().current(),
                    task.ticker()))
            : Optional.empty();
    Optional<StateComparison> comparison =
        state.map(
            known ->
                new StateComparison(
                    known, digests, task.servers(), task.ticker(), settings.sweepIntervalMillis()));
    Optional<LogFeed> log =
        split
            .logged()
            .flatMap(changes -> comparison.map(known -> new LogFeed(context, changes, known)));
    SentRows sent =
        state
            .<SentRows>map(
                known -> new RecordedRows(known, task.recent(), digests, progress, task.servers()))
            .orElse(SentRows.UNRECORDED);
    SourcePartition slot = new SourcePartition(config.table(), task.task());
    return new SplitPipeline(
        new Sender(
            context,
            sent,
            new RowValidator(config, digests, split.metrics()),
            new RecordEmitter(
                config, slot, progress, sent, task.records(), split.metrics(), table::lineage),
            split.snapshot(),
            new Heartbeats(
                task.config(),
                slot,
                split.range(),
                progress.known().least(split.range()).done(),
                task.clock()),
            task.largeReads(),
            task.limits().batchEntries()),
        new SnapshotFeed(context, split.snapshot()::begin),
        settings.follows()
            ? Optional.of(
                new WindowFeed(
                    context, log.isPresent() ? log.get() : ChangeIndex.NONE, task.keysBytes() / 2))
            : Optional.empty(),
        log,
        comparison.map(
            known -> new SweepFeed(context, known, task.pacer(), task.clock(), task.task())),
        comparison.map(
            known ->
                new ResendFeed(
                    context,
                    known,
                    new ResendQueue(task.store(), rows),
                    task.requests(),
                    task.clock())),
        state);
  }

  List<Feed> feeds() {
    return Stream.<Optional<? extends Feed>>of(Optional.of(snapshot), window, log, sweep, resend)
        .<Feed>flatMap(Optional::stream)
        .toList();
  }
}
