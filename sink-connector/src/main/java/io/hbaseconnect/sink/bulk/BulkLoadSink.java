package io.hbaseconnect.sink.bulk;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.sort.StagedCell;
import io.hbaseconnect.sink.table.TableAbsence;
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
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one table's changes to HBase in files while the task is far behind, and else hands them to
 * puts.
 *
 * <p>Loads and puts take turns. A load gets its timestamps once the puts before it are written, and
 * the puts that follow it wait until it is loaded. The next load is gathered meanwhile.
 */
public final class BulkLoadSink implements TableSink {
  private static final Logger log = LoggerFactory.getLogger(BulkLoadSink.class);

  /** A crash or a rebalance repeats at most so much gathering. */
  private static final Duration LONGEST_GATHERING = Duration.ofMinutes(5);

  /** After a load that was too small to be worth it, the table gets puts for so long. */
  private static final Duration REST = Duration.ofMinutes(5);

  /** The lag is that of the fetch, so some polls are still to come when it reaches none. */
  private static final Duration LAST_POLLS = Duration.ofMillis(300);

  private static final long LOOK_NANOS = MILLISECONDS.toNanos(20);

  private final TableName table;
  private final MutationSink puts;
  private final Backfill backfill;
  private final LoadTarget target;
  private final TableFamilies families;
  private final RetryBackoff backoff;
  private final TableAbsence absence;
  private final TableMetrics metrics;
  private final WriteContext context;
  private final LoadableChanges loadable = new LoadableChanges();

  /** The first is being written, and the last may be open. */
  private final Deque<Load> loads = new ArrayDeque<>();

  /** Whether files can be written for a topic's changes, once the table has been looked at. */
  private final Map<WritePolicy, CompletableFuture<Boolean>> prepared = new HashMap<>();

  private @Nullable CompletableFuture<CellResolver.Times> times;
  private @Nullable CompletableFuture<Integer> writing;
  private long attemptStart;
  private long restUntil;
  private long behindAt;

  public BulkLoadSink(
      TableName table,
      MutationSink puts,
      Backfill backfill,
      HBaseClient client,
      ServerClocks clocks,
      TableFamilies families,
      RetryBackoff backoff,
      TableAbsence absence,
      TableMetrics metrics,
      WriteContext context) {
    this.table = table;
    this.puts = puts;
    this.backfill = backfill;
    this.families = families;
    this.backoff = backoff;
    this.absence = absence;
    this.metrics = metrics;
    this.context = context;
    target = new LoadTarget(client, table, clocks);
    restUntil = now();
  }

  @Override
  public void add(BufferedChange change) {
    Load last = loads.peekLast();
    boolean gathering = last != null && last.isOpen();
    // The table's markers must be known before the change is tested against them.
    boolean wanted =
        (gathering || (now() - restUntil >= 0 && backfill.isFarBehind())) && isPrepared(change);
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
    try {
      if (times != null && times.isCompletedExceptionally()) {
        CompletableFuture<?> failed = times;
        times = null;
        result(failed);
      } else if (writing != null && writing.isDone()) {
        CompletableFuture<Integer> done = writing;
        writing = null;
        if (!loads.getFirst().isWhollyRevoked()) {
          log.info(
              "{} changes are bulk-loaded into table {}, in {} files.",
              loads.getFirst().changes().count(),
              table,
              result(done));
        }
        finish();
      }
    } catch (CancellationException e) {
      log.debug("A partition has gone, so the files for table {} are written again.", table);
    } catch (HBaseFailure e) {
      backoff.failed(absence.sort(e, now()), attemptStart);
    }
  }

  @Override
  public void dispatch(FlushMode mode) {
    Load last = loads.peekLast();
    if (last != null && last.isOpen()) {
      gather(last, mode);
    }
    Load first = loads.peekFirst();
    puts.dispatch(first == null ? mode : FlushMode.IMMEDIATE);
    if (first != null
        && !first.isOpen()
        && writing == null
        && puts.isIdle()
        && backoff.pauseNanos() == 0) {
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
      restUntil =
          backfill.wasTooSmall(load, mode == FlushMode.IMMEDIATE)
              ? now() + REST.toNanos()
              : restUntil;
    } else if (backfill.mustSpill(load)) {
      load.changes().spill();
    }
  }

  /**
   * The lease is checked after the timestamps have passed, so those of any later owner are newer.
   */
  private void write(Load load) {
    if (load.isWhollyRevoked()) {
      finish();
    } else if (times == null) {
      attemptStart = now();
      long after = puts.latestTimestamp();
      times = backfill.inBackground(() -> target.reserveTimes(load, after));
    } else if (times.isDone()
        && !times.isCompletedExceptionally()
        && context.lease().isValid(now())
        && context.lease().isConfirmed(now())) {
      attemptStart = now();
      CellResolver.Times reserved = times.join();
      Iterator<StagedCell> cells = load.ownedCells();
      writing =
          backfill.inBackground(
              () -> backfill.loader().load(table, cells, reserved, load::holdsData));
    }
  }

  private void finish() {
    Load load = loads.removeFirst();
    times = null;
    if (!load.isWhollyRevoked()) {
      load.acknowledge();
      metrics.loaded(load.changes().count());

      absence.ended();
      backoff.ended();
    }
    backfill.ended(load);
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
    try {
      return look.isDone() && result(look);
    } catch (HBaseFailure e) {
      // Puts meet the same failure, and wait or fail for it.
      prepared.remove(change.policy());
      return false;
    }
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

  private static <T> T result(CompletableFuture<T> done) {
    try {
      return done.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
