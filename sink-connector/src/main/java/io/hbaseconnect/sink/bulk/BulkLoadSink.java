package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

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
  /** A crash or a rebalance repeats at most so much gathering. */
  private static final Duration LONGEST_GATHERING = Duration.ofMinutes(5);

  /** After a load that was too small to be worth it, the table gets puts for so long. */
  private static final Duration REST = Duration.ofMinutes(5);

  /** The lag is that of the fetch, so some polls are still to come when it reaches none. */
  private static final Duration LAST_POLLS = Duration.ofMillis(300);

  private static final long LOOK_NANOS = MILLISECONDS.toNanos(20);

  private final TableName table;
  private final TableSink puts;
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

  /** Of the first load, once the puts before it are written. */
  private @Nullable LoadWriter writer;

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
    this(
        table,
        puts,
        backfill,
        new HBaseLoadTarget(client, table, clocks, backfill, puts::latestTimestamp),
        families,
        metrics,
        context);
  }

  BulkLoadSink(
      TableName table,
      TableSink puts,
      Backfill backfill,
      LoadTarget target,
      TableFamilies families,
      TableMetrics metrics,
      WriteContext context) {
    this.table = table;
    this.puts = puts;
    this.backfill = backfill;
    this.families = families;
    this.metrics = metrics;
    this.context = context;
    this.target = target;
    restUntil = now();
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
    if (writer != null && writer.collect()) {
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
    if (first != null && !first.isOpen() && puts.isIdle() && !backfill.isGivenUp()) {
      writer = writer != null ? writer : new LoadWriter(first, table, target, backfill, context);
      if (writer.advance()) {
        finish();
      }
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
    return puts.writesRevoked() || (writer != null && writer.writesRevoked());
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
      backfill.giveUp(LoadFailure.of(table, e));
    }
  }

  private void finish() {
    Load load = loads.removeFirst();
    writer = null;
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
            change.policy(), policy -> target.prepare(policy, loadable::noteMarker));
    Throwable failure = LoadFailures.of(look);
    if (failure != null) {
      prepared.remove(change.policy());
      if (LoadFailures.passes(failure)) {
        restUntil = now() + LoadFailures.RETRY_PAUSE.toNanos();
        backfill.report(LoadFailure.of(table, failure));
      } else {
        backfill.rest(LoadFailure.of(table, failure));
      }
    }
    return look.isDone() && !look.isCompletedExceptionally() && look.join();
  }

  private long now() {
    return context.ticker().read();
  }
}
