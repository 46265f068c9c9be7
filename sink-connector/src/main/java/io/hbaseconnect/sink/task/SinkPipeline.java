package io.hbaseconnect.sink.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.sink.buffer.BatchLimit;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.bulk.Backfill;
import io.hbaseconnect.sink.bulk.BulkLoadSink;
import io.hbaseconnect.sink.bulk.BulkLoader;
import io.hbaseconnect.sink.bulk.ConsumerBeans;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.EditPacker;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.table.FamilyProvisioner;
import io.hbaseconnect.sink.table.TableAbsence;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.write.MutationSink;
import io.hbaseconnect.sink.write.PendingAcknowledgements;
import io.hbaseconnect.sink.write.RecordReporter;
import io.hbaseconnect.sink.write.ServerClocks;
import io.hbaseconnect.sink.write.TableMetrics;
import io.hbaseconnect.sink.write.TableSink;
import io.hbaseconnect.sink.write.WriteContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Delete;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a task's tables, which share one bounded buffer. Only the task's thread may use it. */
final class SinkPipeline implements TableWrites {
  private static final Logger log = LoggerFactory.getLogger(SinkPipeline.class);

  /** Room for a few batches under way and the next, whose records outweigh their cells. */
  private static final int BUFFERS = 8;

  private static final long LEAST_CAPACITY = 4 << 20;

  private final SinkConfig config;
  private final int task;
  private final HBaseClient client;
  private final WriteContext context;
  private final RetryBackoff preparation;
  private final Duration callLimit;
  private final long capacity;
  private final Map<Optional<TableName>, Catalog> catalogs = new HashMap<>();
  private final Map<TableName, Target> targets = new HashMap<>();
  private final List<TableSink> sinks = new ArrayList<>();
  private final PendingAcknowledgements rejections;
  private final Set<String> warnings = new HashSet<>();
  private final @Nullable Backfill backfill;
  private long weight;
  private boolean saturated;

  /** One table. It gets a sink with its first change, by when there is a connection. */
  private final class Target {
    final RetryBackoff backoff = new RetryBackoff(retryTimeoutMillis(), context.ticker());
    final EditPacker packer = new EditPacker();
    final TableMetrics metrics;
    final TablePipeline pipeline;
    @Nullable TableSink sink;

    Target(TableName table) {
      metrics =
          new TableMetrics(
              config.name(), task, table, () -> Math.max(backoff.millis(), preparation.millis()));
      pipeline =
          new TablePipeline(
              client, table, config.cellLimit(), SinkPipeline.this::catalog, warnings);
    }
  }

  /** The backoff is the one by which {@link #add} is tried again. */
  SinkPipeline(
      SinkConfig config,
      int task,
      ConsumerBeans consumer,
      RecordReporter reporter,
      RetryBackoff preparation,
      PartitionLease lease,
      Ticker ticker) {
    this.config = config;
    this.task = task;
    this.preparation = preparation;
    context = new WriteContext(ticker, lease, reporter, bytes -> weight += bytes);
    rejections = new PendingAcknowledgements(ticker);
    callLimit =
        Duration.ofMillis(config.connection().number(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, 0));
    client = HBaseClient.open(config.connection());
    capacity = Math.max(LEAST_CAPACITY, BUFFERS * config.writeBuffer());
    backfill =
        config
            .bulkLoad()
            .map(
                bulk ->
                    new Backfill(
                        bulk,
                        new BulkLoader(bulk, config.name(), task, client),
                        consumer,
                        lease,
                        ticker))
            .orElse(null);
  }

  Catalog catalog(MappingSettings mapping) {
    return catalogs.computeIfAbsent(mapping.catalogTable(), name -> new Catalog(client, name));
  }

  TablePipeline table(TableName table) {
    return target(table).pipeline;
  }

  /**
   * Takes over one row of a record, for a table that exists. The record is not acknowledged before
   * that is written. After a {@link BadRecord} or an {@link HBaseFailure} the row is still the
   * caller's.
   */
  void add(TrackedRecord tracked, RoutedRecord routed, WritePolicy policy) {
    Target target = target(routed.table());
    List<RowChange> changes = target.pipeline.prepare(routed, policy);
    if (changes.isEmpty()) {
      skip(routed.table());
    }
    for (RowChange change : changes) {
      add(routed.table(), tracked, routed.row(), change, policy);
    }
  }

  /** Whether all the table's changes are written. Those that are not leave at once. */
  boolean flush(TableName table) {
    TableSink sink = target(table).sink;
    if (sink != null) {
      sink.dispatch(FlushMode.IMMEDIATE);
    }
    return sink == null || sink.isIdle();
  }

  /** Takes over the next rows of a truncate, and tells whether those were its last. */
  boolean add(TrackedRecord tracked, TableTruncation truncation, WritePolicy policy) {
    TableName table = truncation.table();
    FamilyProvisioner families = target(table).pipeline.families();
    return truncation.advance(
        change ->
            add(
                table,
                tracked,
                RecordPosition.EVERY_ROW,
                families.provide(change, policy),
                policy));
  }

  private void add(
      TableName table, TrackedRecord tracked, int row, RowChange change, WritePolicy policy) {
    Target target = target(table);
    if (target.sink == null) {
      target.sink = newSink(table, target);
      sinks.add(target.sink);
    }
    tracked.retain(1);
    target.sink.add(
        BufferedChange.of(
            tracked,
            row,
            change,
            policy,
            target.packer,
            context.reporter().needsRecords(),
            context.ticker().read()));
  }

  @Override
  public void storeMoves() {
    targets.values().forEach(target -> target.pipeline.storeMoves());
  }

  /**
   * Forgets a table that has had no change, so that bad records cannot fill the memory with names.
   */
  boolean forgetIfUnused(TableName table) {
    Target target = targets.get(table);
    if (target != null && target.sink == null) {
      target.metrics.close();
      targets.remove(table);
    }
    return !targets.containsKey(table);
  }

  /** Counts a record that changes nothing. */
  void skip(TableName table) {
    target(table).metrics.noOp.incrementAndGet();
  }

  /** Reports a bad record, which is not acknowledged before the report is safe. */
  void reject(TrackedRecord tracked, TableName table, String reason) {
    tracked.retain(1);
    target(table).metrics.badRecords.incrementAndGet();
    rejections.after(
        List.of(context.reporter().reject(tracked, reason)), Duration.ZERO, tracked::acknowledge);
  }

  boolean isFull() {
    return weight >= capacity || saturated;
  }

  @Override
  public void polled() {
    if (backfill != null) {
      backfill.polled();
    }
  }

  @Override
  public boolean isLoading() {
    return backfill != null && backfill.isLoading();
  }

  @Override
  public boolean isGatheringLoad() {
    return backfill != null && backfill.isGathering();
  }

  @Override
  public boolean mustRewind() {
    return backfill != null && backfill.isGivenUp();
  }

  @Override
  public void rewound() {
    requireNonNull(backfill).rewound();
    assigned();
  }

  @Override
  public boolean isIdle() {
    return rejections.isEmpty() && sinks.stream().allMatch(TableSink::isIdle);
  }

  @Override
  public void pump(FlushMode mode) {
    rejections.run();
    saturated = false;
    for (TableSink sink : sinks) {
      sink.collect();
      // The other half of the buffer is for the records that come while these are written.
      boolean crowded = weight >= capacity || (weight >= capacity / 2 && !sink.isWriting());
      sink.dispatch(crowded ? FlushMode.IMMEDIATE : mode);
      saturated |= sink.isSaturated();
    }
  }

  @Override
  public long nextLook() {
    long next = rejections.isEmpty() ? Long.MAX_VALUE : MILLISECONDS.toNanos(5);
    for (TableSink sink : sinks) {
      next = Math.min(next, sink.nextLook());
    }
    return next;
  }

  /** A table may be gone for as long as two calls can last. */
  TableAbsence newAbsence() {
    return new TableAbsence(callLimit.multipliedBy(2));
  }

  @Override
  public void assigned() {
    sinks.forEach(TableSink::assigned);
    targets.values().forEach(target -> target.pipeline.forget());
  }

  @Override
  public void dropRevoked() {
    sinks.forEach(TableSink::dropRevoked);
  }

  @Override
  public boolean writesRevoked() {
    return sinks.stream().anyMatch(TableSink::writesRevoked);
  }

  @Override
  public void takeBack() {
    targets.forEach(
        (table, target) -> {
          if (target.sink != null) {
            takeBack(table, target.sink.takeBack());
          }
        });
  }

  /** To fail the task would mend nothing, and its lost records are not committed either way. */
  private void takeBack(TableName table, List<Delete> deletes) {
    try {
      for (List<Delete> batch : Lists.partition(deletes, BatchLimit.MAX_ROWS)) {
        client.call("write to table " + table, hbase -> hbase.getTable(table).deleteAll(batch));
        log.info(
            "The task has lost its partitions, and took back {} late writes to table {}.",
            batch.size(),
            table);
      }
    } catch (HBaseFailure e) {
      log.error(
          "The task has lost its partitions, and could not take back {} late writes. {}. Deleted"
              + " rows may have come back; the command verify finds them.",
          deletes.size(),
          e.getMessage());
    }
  }

  @Override
  public void close() {
    targets.values().forEach(target -> target.metrics.close());
    if (backfill != null) {
      backfill.close();
    }
    client.close();
  }

  private TableSink newSink(TableName table, Target target) {
    AsyncConnection hbase = client.call("connect", CompletableFuture::completedFuture);
    ServerClocks clocks = new ServerClocks(hbase, table, context.ticker());
    MutationSink puts =
        new MutationSink(
            open(hbase, table),
            clocks,
            target.pipeline.families(),
            new WriteBuffer(config.writeBuffer(), config.linger(), context.ticker()),
            target.backoff,
            newAbsence(),
            target.metrics,
            context);
    return backfill == null
        ? puts
        : new BulkLoadSink(
            table,
            puts,
            backfill,
            client,
            clocks,
            target.pipeline.families().families(),
            target.metrics,
            context);
  }

  /**
   * The task does the retrying, because the client would keep a write's old timestamp, and a source
   * would miss the cell. Only unguarded appends and increments are safer with the client's nonces.
   */
  private AsyncTable<?> open(AsyncConnection hbase, TableName table) {
    TopicConfigs topics = config.topics();
    return topics.all().stream().anyMatch(topic -> topic.needsGuard() && !topics.isGuarded(topic))
        ? hbase.getTable(table)
        : hbase.getTableBuilder(table).setMaxAttempts(1).build();
  }

  /** However short the setting, a region has the time of one call to move. */
  private long retryTimeoutMillis() {
    long timeout = config.connection().retryTimeoutMillis();
    return timeout < 0 ? timeout : Math.max(timeout, callLimit.toMillis());
  }

  private Target target(TableName table) {
    return targets.computeIfAbsent(table, Target::new);
  }
}
