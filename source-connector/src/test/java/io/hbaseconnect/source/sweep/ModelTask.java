package io.hbaseconnect.source.sweep;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.emit.ChangeEventQueue;
import io.hbaseconnect.source.emit.Origin;
import io.hbaseconnect.source.emit.RecordDigests;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.emit.RowValidator;
import io.hbaseconnect.source.emit.SnapshotProgress;
import io.hbaseconnect.source.emit.SourceMetrics;
import io.hbaseconnect.source.offset.Delivery;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.JournalRecovery;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The real emitter, journal and reconciler of one task, between a {@link ModelWorld}'s table and a
 * worker that the test drives.
 */
final class ModelTask implements SweptTable {
  private static final String[] SETTINGS = {
    "mapping.columns=id :key string, v d:v string", "catalog.table=", "reconcile.interval.ms=1000"
  };
  private static final TableConfig CONFIG = Examples.config(SETTINGS);
  private static final TableDecoder DECODER = Examples.decoder(() -> CatalogEntry.EMPTY, SETTINGS);
  private static final RecordDigests DIGESTS = new RecordDigests(CONFIG);

  private final ModelWorld world;
  private final KeyRange split;
  private final boolean transactional;
  private final SourcePartition partition;
  private final SplitProgress progress;
  private final Journal journal;
  private final Reconciler reconciler;
  private final Resender resender;
  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final SourceMetrics metrics = new SourceMetrics();
  private final RecordEmitter emitter;
  private final Deque<SourceRecord> inHand = new ArrayDeque<>();
  private long taken;

  ModelTask(ModelWorld world, int number, KeyRange split, boolean transactional) {
    this.world = world;
    this.split = split;
    this.transactional = transactional;
    partition = new SourcePartition(Examples.TABLE, number);
    Delivery delivery = transactional ? Delivery.TRANSACTIONAL : Delivery.PLAIN;
    StoredOffsets stored =
        StoredOffsets.read(Examples.TABLE, transactional ? world.committed : world.written);
    progress = new SplitProgress(number, stored, CONFIG.reading(), delivery);
    SentState state =
        new SentState(
            world.store, new StateRows("c", "t"), world.limits, world.clock, world.random);
    journal = new Journal(state, world.ticker, () -> delivery);
    SweepContext context =
        new SweepContext(number, new SweepPacer(100, world.ticker), world.ticker, world.clock);
    resender = new Resender(context, split, world.requests(), state, journal, progress);
    reconciler =
        new Reconciler(
            context,
            split,
            CONFIG.reading(),
            journal,
            new JournalRecovery(state, stored.journalPositions(), () -> delivery),
            progress);
    emitter =
        new RecordEmitter(
            CONFIG,
            partition,
            progress,
            queue,
            metrics,
            new SnapshotProgress(new TableSplit(Examples.TABLE, split), null),
            () -> "",
            journal);
  }

  /** Reads the next chunk, which ends at a random key. Returns false if there was none. */
  boolean poll() throws InterruptedException {
    reconciler.prepare();
    Optional<ScanChunk> next = progress.next(split, world.clock.millis() / 100 * 100, true);
    if (next.isPresent()) {
      ScanChunk chunk = next.get().toFirstCut(new TreeSet<>(Set.of(world.anyKey())));
      boolean snapshot = chunk.from().needsSnapshot();
      emitter.begin(snapshot ? Origin.SNAPSHOT : Origin.POLL, chunk.from().state());
      for (RowKey key : world.keys) {
        long time = world.changed.getOrDefault(key, -1L);
        if (chunk.range().contains(key)
            && (snapshot
                ? world.table.containsKey(key)
                : chunk.from().done() <= time && time < chunk.end())) {
          emit(key, !snapshot, chunk.through(key));
        }
      }
      emitter.advance();
      progress.advance(chunk.whole());
    }
    finish();
    return next.isPresent();
  }

  /** Takes a step of a resend, if one is due. */
  void resend() throws InterruptedException {
    reconciler.prepare();
    if (!progress.known().least(split).needsSnapshot()
        && reconciler.isReady()
        && resender.dueIn() == 0) {
      resender.step(() -> this);
      finish();
    }
  }

  /** The worker takes no records for a while, but the task reads on. */
  void pause() throws InterruptedException {
    for (int turns = world.random.nextInt(40); turns > 0; turns--) {
      world.pass(500);
      poll();
      sweep();
    }
  }

  void sweepSoon(RowKey row) {
    reconciler.sweepSoon(row);
  }

  /** When the last whole sweep began. */
  long sweptAt() {
    return world.clock.millis() - reconciler.sweepAgeMillis();
  }

  /** Takes a step if one is due. */
  boolean sweep() throws InterruptedException {
    reconciler.prepare();
    boolean due = !progress.known().least(split).needsSnapshot() && reconciler.dueIn() == 0;
    if (due) {
      reconciler.step(this);
      finish();
    }
    return due;
  }

  /**
   * Sends what the worker has in hand: some records, or a transaction that may be aborted. It may
   * die before it answers.
   */
  void deliver(BooleanSupplier dies) {
    List<SourceRecord> records =
        inHand.stream()
            .limit(transactional ? Integer.MAX_VALUE : 1 + world.random.nextInt(20))
            .toList();
    if (records.isEmpty()) {
      return;
    }
    Map<String, Object> offset = Map.copyOf(Iterables.getLast(records).sourceOffset());
    boolean commits = transactional || world.random.nextInt(3) == 0;
    if (transactional) {
      world.written.put(partition.partition(), offset);
      die(dies);
    }
    int first = world.topic.size();
    world.topic.addAll(records);
    if (commits) {
      world.written.put(partition.partition(), offset);
      world.committed.put(partition.partition(), offset);
    }
    for (int i = 0; i < records.size(); i++) {
      die(dies);
      ((RecordOffset) inHand.removeFirst().sourceOffset()).answered(world.firstOffset + first + i);
    }
  }

  void deliverAll() {
    while (!inHand.isEmpty()) {
      deliver(() -> false);
    }
  }

  /** After a freeze it sends what it had in hand, and is stopped before or after Kafka answers. */
  void wake() {
    boolean answers = world.random.nextBoolean();
    for (SourceRecord record : inHand) {
      world.topic.add(record);
      if (answers) {
        ((RecordOffset) record.sourceOffset()).answered(world.firstOffset + world.topic.size() - 1);
      }
    }
    stop();
  }

  /** After a freeze it reads on, but transactions keep it from sending. */
  void wakeFenced() throws InterruptedException {
    poll();
    stop();
  }

  void stop() {
    journal.close();
  }

  @Override
  public List<KeyRange> bounds() {
    return List.of(KeyRange.ALL);
  }

  @Override
  public StateKey scan(StateRange range, Visitor visitor) {
    for (RowKey row : world.table.keySet()) {
      StateKey key = StateKey.of(row);
      if (range.contains(key)) {
        world.pass(world.random.nextInt(30) == 0 ? 300 : 0);
        if (!visitor.visit(key, DIGESTS.of(DECODER.current(), world.row(row)))) {
          return key;
        }
      }
    }
    return null;
  }

  @Override
  public StateKey firstOlder(StateRange range, long time) {
    return world.table.keySet().stream()
        .filter(row -> world.changed.getOrDefault(row, -1L) < time)
        .map(StateKey::of)
        .filter(range::contains)
        .findFirst()
        .orElse(range.stop());
  }

  @Override
  public boolean agree(long sent, long live) {
    return DIGESTS.agree(sent, live);
  }

  @Override
  public Set<StateKey> changedSince(List<StateKey> keys, long time) {
    return keys.stream()
        .filter(key -> world.changed.getOrDefault(key.row(), -1L) >= time)
        .collect(toSet());
  }

  @Override
  public void send(long id, List<StateKey> keys, Set<StateKey> sent) {
    emitter.begin(Origin.SWEEP, id);
    keys.forEach(key -> emit(key.row(), sent.contains(key), RangeWatermarks.NONE));
  }

  private void emit(RowKey key, boolean withdraws, RangeWatermarks gained) {
    emitter.send(
        new RowValidator(CONFIG, DECODER, DIGESTS, metrics)
            .check(key, world.row(key), world.ticker.read()),
        withdraws,
        () -> gained);
    if (world.random.nextInt(4) == 0) {
      emitter.flush();
    }
  }

  private void finish() throws InterruptedException {
    emitter.finish();
    if (metrics.records() > taken) {
      taken = metrics.records();
      inHand.addAll(queue.take());
    }
  }

  private static void die(BooleanSupplier dies) {
    if (dies.getAsBoolean()) {
      throw new MemoryStore.Crash();
    }
  }
}
