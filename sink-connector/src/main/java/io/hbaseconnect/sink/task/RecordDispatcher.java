package io.hbaseconnect.sink.task;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.RecordRouter;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.Routing;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.table.TableAbsence;
import io.hbaseconnect.sink.table.WritePolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Routes records, and leads them into the pipeline in their order. They wait here while it is full
 * or HBase is away.
 */
final class RecordDispatcher implements RecordQueue {
  private static final Logger log = LoggerFactory.getLogger(RecordDispatcher.class);

  /** Where records are counted for which {@code table.name.expression} has given no table. */
  private static final TableName UNROUTED = TableName.valueOf("_unrouted");

  /** New tables and columns take time, and the task must get back to its consumer. */
  private static final long LONGEST_TURN = SECONDS.toNanos(5);

  /** So many records are looked at to plan a new table. */
  private static final int SAMPLE = 2000;

  private final SinkConfig config;
  private final SinkPipeline pipeline;
  private final RetryBackoff backoff;
  private final TableAbsence absence;
  private final PartitionLease lease;
  private final Ticker ticker;
  private final BooleanSupplier beforeFailure;
  private final Map<String, Route> routes = new HashMap<>();
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private boolean failing;

  /** The record fails the task, but not before the earlier ones are written. */
  private static final class NotYet extends RuntimeException {}

  private record Route(RecordRouter router, WritePolicy policy) {}

  /** A record is routed once, in its turn or for the sample of a new table. */
  private static final class Waiting {
    final TrackedRecord tracked;
    final String topic;
    @Nullable TableTruncation truncating;
    private @Nullable Routing routing;

    Waiting(TrackedRecord tracked) {
      this.tracked = tracked;
      topic = tracked.record().topic();
    }

    Routing routing(RecordRouter router) {
      if (routing == null) {
        routing = router.route(tracked.record());
      }
      return routing;
    }
  }

  RecordDispatcher(
      SinkConfig config,
      SinkPipeline pipeline,
      RetryBackoff backoff,
      PartitionLease lease,
      Ticker ticker,
      BooleanSupplier beforeFailure) {
    this.config = config;
    this.pipeline = pipeline;
    this.backoff = backoff;
    this.lease = lease;
    this.ticker = ticker;
    this.beforeFailure = beforeFailure;
    absence = pipeline.newAbsence();
  }

  @Override
  public void add(TrackedRecord tracked) {
    waiting.addLast(new Waiting(tracked));
  }

  @Override
  public boolean isEmpty() {
    return waiting.isEmpty();
  }

  @Override
  public void dropRevoked() {
    waiting.removeIf(record -> record.tracked.tracker().isRevoked());
  }

  @Override
  public void advance() {
    if (failing && !beforeFailure.getAsBoolean()) {
      return;
    }
    failing = false;
    long start = ticker.read();
    long now = start;
    while (!waiting.isEmpty()
        && !pipeline.isFull()
        && backoff.pauseNanos() == 0
        && lease.isValid(now)
        && now - start < LONGEST_TURN) {
      try {
        Waiting next = waiting.getFirst();
        if (next.truncating != null
            && !next.truncating.hasBegun()
            && !pipeline.flush(next.truncating.table())) {
          return;
        } else if (admit(next)) {
          waiting.removeFirst();
        }
        backoff.ended();
        absence.ended();
      } catch (NotYet e) {
        failing = true;
        return;
      } catch (HBaseFailure e) {
        backoff.failed(absence.sort(e, now), now);
      }
      now = ticker.read();
    }
  }

  /** Returns false for a record that needs more turns. */
  private boolean admit(Waiting record) {
    Route route = routes.computeIfAbsent(record.topic, this::route);
    Routing routing = record.routing(route.router);
    TableName unrouted = requireNonNullElse(route.router.fixedTable(), UNROUTED);
    try {
      routing.requireNotFatal();
      if (routing.rows().isEmpty()) {
        followSchema(routing, route.policy.config().mapping());
      }
      if (!routing.truncations().isEmpty()) {
        truncate(record, routing.truncations(), route.policy);
        return false;
      } else if (routing.rows().isEmpty() && !routing.isRefused()) {
        pipeline.skip(unrouted);
      }
      routing.forEachRow(
          routed -> admit(record, routed, route),
          refusal -> reject(record, unrouted, refusal.getMessage()),
          (routed, refusal) -> reject(record, routed, route, refusal));
    } catch (FatalRecord e) {
      finishEarlierRecords();
      throw new ConnectException(record.tracked.position() + ": " + e.getMessage());
    }
    record.tracked.acknowledge();
    return true;
  }

  private void followSchema(Routing routing, MappingSettings mapping) {
    routing.followSchema(
        change -> {
          pipeline.table(change.table()).note(change, mapping);
          pipeline.forgetIfUnused(change.table());
        },
        () -> pipeline.catalog(mapping).mirroredTables(mapping.name()));
  }

  private void truncate(Waiting record, List<Truncation> truncations, WritePolicy policy) {
    Truncation truncation = truncations.get(0);
    if (record.truncating == null) {
      record.truncating =
          pipeline
              .table(truncation.table())
              .begin(truncation, record.tracked.position(), policy.config());
    } else if (pipeline.add(record.tracked, record.truncating, policy)) {
      truncations.remove(0);
      record.truncating = null;
      pipeline.forgetIfUnused(truncation.table());
    }
  }

  private void admit(Waiting record, RoutedRecord routed, Route route) {
    TablePipeline table = pipeline.table(routed.table());
    if (!table.exists()) {
      table.createIfMissing(sample(record.topic, route.router, routed.table()), route.policy);
    }
    pipeline.add(record.tracked, routed, route.policy);
  }

  private void reject(Waiting record, RoutedRecord routed, Route route, BadRecord refusal) {
    TableName table = routed.table();
    boolean unused = route.router.fixedTable() == null && pipeline.forgetIfUnused(table);
    reject(record, unused ? UNROUTED : table, BadRecord.inRow(routed.row(), refusal.getMessage()));
  }

  private void reject(Waiting record, TableName table, @Nullable String reason) {
    if (!config.toleratesBadRecords()) {
      finishEarlierRecords();
    }
    pipeline.reject(record.tracked, table, String.valueOf(reason));
  }

  private void finishEarlierRecords() {
    if (!beforeFailure.getAsBoolean()) {
      throw new NotYet();
    }
  }

  private Route route(String topic) {
    TopicConfig own = config.topics().of(topic);
    return new Route(
        new RecordRouter(own, topic, advice -> log.warn("Topic {}: {}", topic, advice)),
        new WritePolicy(own, config.topics().isGuarded(own), config.hasTransforms()));
  }

  private List<RoutedRecord> sample(String topic, RecordRouter router, TableName table) {
    return waiting.stream()
        .limit(SAMPLE)
        .filter(record -> record.topic.equals(topic))
        .map(record -> record.routing(router))
        .takeWhile(routing -> !routing.rows().isEmpty() || !routing.isRefused())
        .flatMap(routing -> routing.rows().stream())
        .filter(routed -> routed.table().equals(table))
        .limit(SAMPLE)
        .toList();
  }
}
