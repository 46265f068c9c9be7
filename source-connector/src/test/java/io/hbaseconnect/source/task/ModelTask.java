package io.hbaseconnect.source.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.feed.resend.ResendInbox;
import io.hbaseconnect.source.feed.sweep.SweepPacer;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.send.ChangeEventQueue;
import io.hbaseconnect.source.sent.RecentRows;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.state.Delivery;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The real feeds, sender and journal of one task, between a {@link ModelWorld}'s table and a worker
 * that the test drives.
 */
final class ModelTask implements Worker {
  private final ModelWorld world;
  private final boolean transactional;
  private final SourcePartition partition;
  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final Split split;
  private final SplitPipeline pipeline;
  private final List<LongSupplier> threads = new ArrayList<>();
  private final Set<LongSupplier> waiting = new HashSet<>();
  private final Deque<SourceRecord> inHand = new ArrayDeque<>();
  private Delivery delivery;
  private Runnable otherWriters = () -> {};
  private long taken;
  private int logPosition;

  ModelTask(ModelWorld world, int number, KeyRange range, boolean transactional) {
    this.world = world;
    this.transactional = transactional;
    partition = new SourcePartition(Examples.TABLE, number);
    logPosition = world.log.size();
    delivery =
        transactional && !world.commitsAtIntervals ? Delivery.TRANSACTIONAL : Delivery.UNKNOWN;
    ModelTable table = new ModelTable(world, this::meanwhile);
    boolean scarce = world.random.nextInt(3) == 0;
    TaskContext task =
        new TaskContext(
            world.config(),
            number,
            scarce ? 1500 : 1 << 20,
            this,
            world.store,
            world.limits,
            table,
            world.ticker,
            world.clock,
            world.random,
            queue,
            new RecentRows(scarce ? 1000 : 1 << 20),
            new ResendInbox(world.store, List.of(world.stateRows()), world.ticker),
            new SweepPacer(100, world.ticker),
            new Semaphore(world.random.nextInt(2)),
            null);
    split =
        Split.of(
            task,
            new TableSplit(Examples.TABLE, range),
            StoredOffsets.read(Examples.TABLE, transactional ? world.committed : world.written),
            () -> {},
            () -> {});
    pipeline = SplitPipeline.open(task, split, table, table);
    pipeline.feeds().forEach(feed -> threads.add(feed::step));
    threads.add(this::send);
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public OptionalLong failures() {
    return world.fails == null ? OptionalLong.empty() : OptionalLong.of(world.failures);
  }

  long owed() {
    return pipeline.state().orElseThrow().notes().owed();
  }

  /** Has the table written while this task's calls wait. */
  void whileWaiting(Runnable writer) {
    otherWriters = writer;
  }

  /** One of the feeds, or the sender, takes a step. */
  void stepAny() {
    step(threads.get(world.random.nextInt(threads.size())));
  }

  /** Each takes a step, and the sender empties the queue. */
  void stepAll() {
    receiveLog();
    threads.forEach(this::step);
    while (split.queue().first() != null) {
      step(Iterables.getLast(threads));
    }
  }

  /** The log's edits come late, and sometimes twice or not at all. */
  void receiveLog() {
    split
        .logged()
        .ifPresent(
            changes -> {
              if (world.random.nextInt(100) == 0) {
                changes.interrupt();
              } else {
                changes.offer(
                    world.log.subList(
                        Math.max(0, logPosition - world.random.nextInt(3)), world.log.size()));
              }
              logPosition = world.log.size();
            });
  }

  /** The worker takes no records for a while, but the task reads on. */
  void pause() {
    for (int turns = world.random.nextInt(40); turns > 0; turns--) {
      world.pass(500);
      stepAll();
    }
  }

  /** When the last whole sweep began, or the snapshot ended. Until then it is now. */
  long sweptAt() {
    return world.clock.millis() - pipeline.sweep().orElseThrow().ageMillis();
  }

  long deliveredUpTo() {
    return pipeline.sender().deliveredUpTo();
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
    if (!records.isEmpty()) {
      Map<String, Object> offset = Map.copyOf(Iterables.getLast(records).sourceOffset());
      boolean commits = transactional || world.random.nextInt(3) == 0;
      if (transactional) {
        world.written.put(partition.partition(), offset);
        die(dies);
      }
      List<Ack> acks = records.stream().map(world::produce).toList();
      if (commits) {
        world.written.put(partition.partition(), offset);
        world.committed.put(partition.partition(), offset);
      }
      for (Ack ack : acks) {
        die(dies);
        ((RecordOffset) inHand.removeFirst().sourceOffset()).answered(ack);
      }
    }
    delivery = transactional ? Delivery.TRANSACTIONAL : Delivery.PLAIN;
  }

  void deliverAll() {
    do {
      deliver(() -> false);
    } while (!inHand.isEmpty());
  }

  /** After a freeze it sends what it had in hand, and is stopped before or after Kafka answers. */
  void wake() {
    boolean answers = world.random.nextBoolean();
    for (SourceRecord record : inHand) {
      Ack ack = world.produce(record);
      if (answers) {
        ((RecordOffset) record.sourceOffset()).answered(ack);
      }
    }
    stop();
  }

  /** After a freeze it reads on, but transactions keep it from sending. */
  void wakeFenced() {
    stepAll();
    stop();
  }

  void stop() {
    pipeline.state().map(SplitState::journal).ifPresent(Journal::close);
  }

  private void meanwhile() {
    if (world.random.nextInt(12) == 0) {
      world.pass(world.random.nextInt(4) == 0 ? 300 : 0);
      otherWriters.run();
      stepAny();
    }
  }

  private void step(LongSupplier thread) {
    if (waiting.add(thread)) {
      try {
        assertThat(thread.getAsLong()).as("pause").isNotNegative();
      } finally {
        waiting.remove(thread);
      }
    }
  }

  private long send() {
    long pause = pipeline.sender().step();
    long made = split.metrics().rows() + split.metrics().tombstones();
    try {
      inHand.addAll(made > taken ? queue.take() : List.of());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    taken = made;
    return pause;
  }

  private static void die(BooleanSupplier dies) {
    if (dies.getAsBoolean()) {
      throw new MemoryStore.Crash();
    }
  }
}
