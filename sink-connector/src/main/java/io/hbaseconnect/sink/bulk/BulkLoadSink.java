package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.sort.StagedCell;
import io.hbaseconnect.sink.table.TableFamilies;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.write.MutationSink;
import io.hbaseconnect.sink.write.ServerClocks;
import io.hbaseconnect.sink.write.TableMetrics;
import io.hbaseconnect.sink.write.TableSink;
import io.hbaseconnect.sink.write.WriteContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one table's changes to HBase in files while the task is far behind, and else hands them to
 * puts.
 *
 * <p>Loads and puts take turns. A load gets its timestamps once the puts before it are written, and
 * the puts that follow it wait until it is loaded. The next load is gathered meanwhile.
 *
 * <p>No failure of a load fails the task. The load is given up, and its records are read again and
 * go as puts, which wait or fail if the cause concerns them too.
 */
public final class BulkLoadSink implements TableSink {
  private static final Logger log = LoggerFactory.getLogger(BulkLoadSink.class);

  /** A crash or a rebalance repeats at most so much gathering. */
  private static final Duration LONGEST_GATHERING = Duration.ofMinutes(5);

  /** After a load that was too small to be worth it, the table gets puts for so long. */
  private static final Duration REST = Duration.ofMinutes(5);

  /** The lag is that of the fetch, so some polls are still to come when it reaches none. */
  private static final Duration LAST_POLLS = Duration.ofMillis(300);

  /** A load is tried again for so long, as a region may be splitting or moving. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

  private static final long LOOK_NANOS = MILLISECONDS.toNanos(20);

  private final TableName table;
  private final MutationSink puts;
  private final Backfill backfill;
  private final LoadTarget target;
  private final TableFamilies families;
  private final TableMetrics metrics;
  private final WriteContext context;
  private final LoadableChanges loadable = new LoadableChanges();

  /** The first is being written, and the last may be open. */
  private final Deque<Load> loads = new ArrayDeque<>();

  /** Whether files can be written for a topic's changes, once the table has been looked at. */
  private final Map<WritePolicy, CompletableFuture<Boolean>> prepared = new HashMap<>();

  private @Nullable CompletableFuture<CellResolver.Times> times;
  private @Nullable CompletableFuture<Integer> writing;
  private @Nullable Long failingSince;
  private long nextAttempt;
  private long doubtlessAt;
  private long restUntil;
  private long behindAt;

  public BulkLoadSink(
      TableName table,
      MutationSink puts,
      Backfill backfill,
      HBaseClient client,
      ServerClocks clocks,
      TableFamilies families,
      TableMetrics metrics,
      WriteContext context) {
    this.table = table;
    this.puts = puts;
    this.backfill = backfill;
    this.families = families;
    this.metrics = metrics;
    this.context = context;
    target = new LoadTarget(client, table, clocks);
    restUntil = now();
    nextAttempt = now();
  }

  @Override
  public void add(BufferedChange change) {
    Load last = loads.peekLast();
    boolean gathering = last != null && last.isOpen();
    // The table's markers must be known before the change is tested against them.
    boolean wanted =
        (gathering || (now() - restUntil >= 0 && backfill.wantsLoad())) && isPrepared(change);
    boolean fits = loadable.test(change) && wanted;
    if (fits && !gathering) {
      last = new Load(change.change().hasTimestamp(), now());
      behindAt = now();
      loads.addLast(last);
      backfill.opened(last);
    }
    if (last == null) {
      puts.add(change);
    } else if (fits && last.takes(change.change())) {
      last.add(change, families::isVersioned);
    } else {
      last.follow(change);
      context.weigher().accept(change.weight());
    }
  }

  @Override
  public void collect() {
    puts.collect();
    CompletableFuture<?> attempt = writing != null ? writing : times;
    if (attempt == null || !attempt.isDone()) {
      return;
    }
    Load load = loads.getFirst();
    Throwable failure = failure(attempt);
    if (failure != null) {
      // Neither a time-out nor one region's failure stops the calls to the other regions.
      load.cancelWriting();
    }
    if (load.isWhollyRevoked()) {
      finish();
    } else if (failure != null) {
      times = writing == null ? null : times;
      writing = null;
      failed(failure);
    } else if (writing != null) {
      log.info(
          "{} changes are bulk-loaded into table {}, in {} files.",
          load.changes().count(),
          table,
          writing.join());
      finish();
    }
  }

  @Override
  public void dispatch(FlushMode mode) {
    Load last = loads.peekLast();
    if (last != null && last.isOpen() && !backfill.isGivenUp()) {
      gather(last, mode);
    }
    metrics.gathered(Load.changesOf(loads));
    Load first = loads.peekFirst();
    puts.dispatch(first == null ? mode : FlushMode.IMMEDIATE);
    if (first != null
        && !first.isOpen()
        && writing == null
        && puts.isIdle()
        && !backfill.isGivenUp()
        && now() - nextAttempt >= 0) {
      write(first);
    }
  }

  @Override
  public boolean isIdle() {
    return loads.isEmpty() && puts.isIdle();
  }

  @Override
  public boolean isWriting() {
    return !loads.isEmpty() || puts.isWriting();
  }

  /** While two loads wait, more records could only make a third. */
  @Override
  public boolean isSaturated() {
    return puts.isSaturated()
        || (loads.size() > 1 && !loads.getLast().isOpen())
        || backfill.isFull();
  }

  @Override
  public long nextLook() {
    return Math.min(puts.nextLook(), loads.isEmpty() ? Long.MAX_VALUE : LOOK_NANOS);
  }

  /** The partitions' last owner may have left markers. */
  @Override
  public void assigned() {
    puts.assigned();
    prepared.clear();
  }

  @Override
  public void dropRevoked() {
    puts.dropRevoked();
    for (Load load : loads) {
      if (!load.revoked().isEmpty()) {
        load.cancelWriting();
      }
      if (load.isWhollyRevoked() && load.isOpen()) {
        load.seal();
      }
    }
  }

  @Override
  public boolean writesRevoked() {
    return puts.writesRevoked()
        || (writing != null && !writing.isDone() && !loads.getFirst().revoked().isEmpty());
  }

  @Override
  public List<Delete> takeBack() {
    return puts.takeBack();
  }

  private void gather(Load load, FlushMode mode) {
    behindAt = backfill.isCaughtUp() && mode != FlushMode.CATCH_UP ? behindAt : now();
    if (mode == FlushMode.IMMEDIATE
        || now() - behindAt > LAST_POLLS.toNanos()
        || now() - load.openedAt() > LONGEST_GATHERING.toNanos()
        || backfill.mustSeal(load)) {
      load.seal();
      spill(load);
      restUntil =
          backfill.wasTooSmall(load, mode == FlushMode.IMMEDIATE)
              ? now() + REST.toNanos()
              : restUntil;
    } else if (backfill.mustSpill(load)) {
      spill(load);
    }
  }

  private void spill(Load load) {
    try {
      load.changes().spill();
    } catch (ConnectException e) {
      backfill.giveUp(LoadFailures.kind(e), reason(e));
    }
  }

  /**
   * The lease is checked after the timestamps have passed, so those of any later owner are newer.
   */
  private void write(Load load) {
    if (load.isWhollyRevoked()) {
      finish();
    } else if (times == null) {
      long after = puts.latestTimestamp();
      times = backfill.inBackground(() -> target.reserveTimes(load, after));
      doubtlessAt = now();
    } else if (!times.isDone()
        || times.isCompletedExceptionally()
        || !context.lease().isValid(now())) {
      doubtlessAt = now();
    } else if (context.lease().isConfirmed(now())) {
      CellResolver.Times reserved = times.join();
      Iterator<StagedCell> cells = load.ownedCells();
      BooleanSupplier cancelled = load.cancellation();
      writing =
          backfill.inBackground(
              () -> backfill.loader().load(table, cells, reserved, load::holdsData, cancelled));
    } else if (now() - doubtlessAt > PATIENCE.toNanos()) {
      backfill.giveUp(
          "silent group",
          "The task has seen no answer of its consumer group for "
              + PATIENCE.toSeconds()
              + " s, so its partitions may have another owner. Check that Kafka is up, and that no"
              + " other consumer has the task's client.id.");
    }
  }

  private void failed(Throwable failure) {
    doubtlessAt = now();
    if (failure instanceof CancellationException) {
      log.debug("A partition has gone, so the files for table {} are written again.", table);
      return;
    }
    long since = failingSince == null ? now() : failingSince;
    failingSince = since;
    nextAttempt = now() + RETRY_PAUSE.toNanos();
    if (!passes(failure) || now() - since > PATIENCE.toNanos()) {
      backfill.giveUp(LoadFailures.kind(failure), reason(failure));
    }
  }

  private void finish() {
    Load load = loads.removeFirst();
    times = null;
    writing = null;
    failingSince = null;
    nextAttempt = now();
    if (!load.isWhollyRevoked()) {
      load.acknowledge();
      metrics.loaded(load.changes().count());
      backfill.loaded();
    }
    backfill.ended(load);
    metrics.gathered(Load.changesOf(loads));
    for (BufferedChange change : load.followers()) {
      context.weigher().accept(-change.weight());
      puts.add(change);
    }
    puts.dropRevoked();
  }

  /** Until the table has been looked at, its changes go as puts. */
  private boolean isPrepared(BufferedChange change) {
    CompletableFuture<Boolean> look =
        prepared.computeIfAbsent(
            change.policy(), policy -> backfill.inBackground(() -> prepare(policy)));
    Throwable failure = failure(look);
    if (failure != null) {
      prepared.remove(change.policy());
      if (passes(failure)) {
        restUntil = now() + RETRY_PAUSE.toNanos();
        backfill.report(LoadFailures.kind(failure), reason(failure));
      } else {
        backfill.rest(LoadFailures.kind(failure), reason(failure));
      }
    }
    return look.isDone() && !look.isCompletedExceptionally() && look.join();
  }

  private boolean prepare(WritePolicy policy) {
    Optional<TableDescriptor> descriptor = target.describe();
    Optional<String> obstacle =
        descriptor.isEmpty()
            ? Optional.of("The user lacks the right to create (C) on table " + table + ".")
            : RegionFiles.obstacle(descriptor.get());
    obstacle.ifPresent(reason -> log.warn("{} So it gets puts, and no bulk loads.", reason));
    if (obstacle.isEmpty()) {
      backfill.loader().requireStaging(Optional.of(table));
    }
    if (obstacle.isEmpty() && descriptor.orElseThrow().hasColumnFamily(policy.guard().family())) {
      target.forEachMarkedRow(policy.guard().family(), loadable::noteMarker);
    }
    return obstacle.isEmpty();
  }

  private long now() {
    return context.ticker().read();
  }

  /** Only the connector's own messages are known to hold nothing of a record. */
  private String reason(Throwable failure) {
    Throwable worded =
        failure instanceof KafkaException
            ? failure
            : HBaseFailure.of("bulk-load table " + table, failure);
    return String.valueOf(worded.getMessage());
  }

  private static boolean passes(Throwable failure) {
    return failure instanceof RetriableException
        || (failure instanceof HBaseFailure sorted
            && sorted.verdict() == HBaseFailure.Verdict.RETRY);
  }

  private static @Nullable Throwable failure(CompletableFuture<?> work) {
    Throwable failure =
        work.isCompletedExceptionally() ? work.handle((result, error) -> error).join() : null;
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }
}
