package io.hbaseconnect.source.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.ResendQueue;
import io.hbaseconnect.source.state.ResendRequest;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Drives tasks through random histories, in which any call to the state table or to Kafka can be a
 * task's last.
 */
class ReconcilerTest {
  private static final StateLimits FOUR_AT_A_TIME = new StateLimits(4, 4, 4, 4, 4, 4);

  private enum Workers {
    TRANSACTIONAL,
    PLAIN,
    EITHER
  }

  @Property(tries = 600, seed = "1")
  void topicEndsEqualToTheTableAndIsThenLeftAlone(@ForAll long seed, @ForAll Workers workers)
      throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> frozen = new ArrayList<>();
    for (int life = 0; life < 12; life++) {
      boolean transactional =
          workers == Workers.EITHER ? world.random.nextBoolean() : workers == Workers.TRANSACTIONAL;
      if (world.random.nextInt(15) == 0 && frozen.isEmpty()) {
        world.written.clear();
        world.committed.clear();
      }
      List<ModelTask> tasks = start(world, world.random.nextInt(3), transactional);
      List<ModelTask> survivors = run(world, tasks, true);
      if (!frozen.isEmpty()) {
        frozen.forEach(ModelTask::wake);
        frozen.clear();
      }
      for (ModelTask task : survivors) {
        switch (world.random.nextInt(3)) {
          case 0 -> task.stop();
          case 1 -> {
            if (workers == Workers.PLAIN) {
              frozen.add(task);
            }
          }
          default -> {}
        }
      }
    }
    List<ModelTask> tasks = start(world, world.random.nextInt(3), workers == Workers.TRANSACTIONAL);
    settle(world, tasks, 1);
    frozen.forEach(ModelTask::wake);

    settle(world, tasks, 2);
    assertThat(world.compacted()).isEqualTo(world.table);

    int records = world.topic.size();
    settle(world, tasks, 2);
    assertThat(world.topic).hasSize(records);
  }

  @Property(tries = 150, seed = "2")
  void transactionsGiveEachRowOfAStillTableOnce(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    for (int life = 0; life < 12; life++) {
      run(world, start(world, 0, true), false);
    }

    settle(world, start(world, 2, true), 2);

    assertThat(world.topic)
        .map(record -> RowKey.parse((String) record.key()))
        .containsExactlyInAnyOrderElementsOf(world.table.keySet());
  }

  @Property(tries = 30, seed = "3")
  void offsetsWithoutAStateSendOneRowAndThenWhatChanges(@ForAll long seed)
      throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    world.written.put(Map.of("slot", "t/0"), Map.of("version", 1L, "0.from", "", "0.done", 5L));

    settle(world, start(world, 0, false), 2);
    assertThat(world.topic).hasSize(1);
    assertThat(world.topic.get(0).sourceOffset()).containsKey("0.state");
  }

  @Property(tries = 30, seed = "4")
  void sweepsLeaveOnePackedEntryForEachRow(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> tasks = start(world, 0, false);
    settle(world, tasks, 1);
    world.table.clear();

    settle(world, tasks, 4);

    assertThat(world.compacted()).isEmpty();
    assertThat(world.store.cells()).as("a registration and a position").hasSize(2);
  }

  @Property(tries = 30, seed = "9")
  void rowsThatAPausedTaskHeldArriveAfterItsRestart(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed, FOUR_AT_A_TIME);
    ModelTask paused = start(world, 0, false).get(0);
    settle(world, List.of(paused), 1);
    world.commitAll();
    IntStream.range(10, 40).forEach(i -> world.putDatedBack(RowKey.parse("a" + i), "old"));
    world.pass(2000);
    while (paused.sweep()) {
      world.pass(10);
    }
    world.pass(20_000);
    paused.stop();

    settle(world, start(world, 0, false), 1);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  /** The first row's pack reaches over many others, and into the second task's split. */
  @Example
  void resetWithdrawsARowOfAPackThatBeginsFarBeforeTheSplit() throws InterruptedException {
    ModelWorld world = new ModelWorld(0, FOUR_AT_A_TIME);
    SentState earlier =
        new SentState(
            world.store, new StateRows("c", "t"), world.limits, world.clock, world.random);
    long id = earlier.register(StateRange.of(KeyRange.ALL));
    earlier.addPacked(id, pending(Stream.of("a", "z")));
    earlier.addPacked(id, pending(IntStream.range(10, 60).mapToObj(i -> "b" + i)));
    RowKey cut = RowKey.parse("m");

    settle(world, List.of(new ModelTask(world, 1, new KeyRange(cut, null), false)), 2);

    assertThat(world.topic)
        .map(record -> record.key() + "=" + record.value())
        .containsExactly("z=null");
  }

  /**
   * Rows before all others are written faster than a sweep reads, at two places. Among and behind
   * them, some change without a trace in a window.
   */
  @Property(tries = 40, seed = "10")
  void sweepEndsAndMissesNothingAmongBusyKeys(@ForAll long seed, @ForAll boolean rising)
      throws InterruptedException {
    ModelWorld world = new ModelWorld(seed, FOUR_AT_A_TIME);
    ModelTask task = start(world, 0, false).get(0);
    settle(world, List.of(task), 1);
    RowKey vanishing = RowKey.parse("c");
    world.add(vanishing);
    world.put(vanishing, "sent");
    Map<RowKey, String> unseen = new TreeMap<>();
    long changedAt = Long.MAX_VALUE;

    for (int turn = 0; task.sweptAt() <= changedAt; turn++) {
      assertThat(turn).as("turns without a whole sweep").isLessThan(2000);
      for (int i = 0; i < 12; i++) {
        RowKey key =
            RowKey.parse("%s%05d".formatted(i < 6 ? "b" : "e", rising ? turn * 12 + i : i));
        world.add(key);
        world.put(key, "turn " + turn);
      }
      world.pass(1100);
      while (task.poll()) {
        task.deliverAll();
      }
      if (turn == 1) {
        world.table.remove(vanishing);
        for (String key : List.of("b00001+", "d", "f")) {
          world.putDatedBack(RowKey.parse(key), "old");
          unseen.put(RowKey.parse(key), "old");
        }
        changedAt = world.clock.millis();
      }
      task.sweep();
      task.deliverAll();
    }

    assertThat(world.compacted()).containsAllEntriesOf(unseen).doesNotContainKey(vanishing);
  }

  /** Whether its successor shares its id depends on whether it had committed an offset. */
  @Property(tries = 100, seed = "7")
  void staleRecordsOfAWokenTaskAreCorrected(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    ModelTask frozen = start(world, 0, false).get(0);
    frozen.poll();
    frozen.deliver(() -> false);
    frozen.poll();
    world.table.replaceAll((key, value) -> "new");
    List<ModelTask> tasks = start(world, 1, false);
    settle(world, tasks, 2);

    frozen.wake();

    settle(world, tasks, 2);
    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 30, seed = "5")
  void fencedTaskCausesNoRepeat(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    ModelTask frozen = start(world, 0, true).get(0);
    frozen.poll();
    frozen.deliverAll();
    frozen.poll();
    List<ModelTask> tasks = start(world, 0, true);
    settle(world, tasks, 1);

    frozen.wakeFenced();

    settle(world, tasks, 2);
    assertThat(world.topic).hasSize(world.table.size());
  }

  @Property(tries = 30, seed = "6")
  void lowerKafkaOffsetsDoNotKeepARowComing(@ForAll long seed) throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> tasks = start(world, 0, false);
    settle(world, tasks, 1);
    for (int round = 0; round < 2; round++) {
      IntStream.range(0, 50).forEach(i -> world.change());
      settle(world, tasks, 1);
      world.firstOffset = 0;
    }
    settle(world, tasks, 2);
    int records = world.topic.size();

    settle(world, tasks, 2);

    assertThat(world.topic).hasSize(records);
  }

  /** The request counts as served only when Kafka has each record, whichever tasks come and go. */
  @Property(tries = 100, seed = "8")
  void requestIsServedThroughCrashesAndRebalances(@ForAll long seed, @ForAll boolean transactional)
      throws InterruptedException {
    ModelWorld world = new ModelWorld(seed);
    settle(world, start(world, 1, transactional), 1);
    world.commitAll();
    int before = world.topic.size();
    RowKey from = world.keys.get(5);
    List<RowKey> named = world.keys.subList(1, 3);
    ResendQueue.Queued queued =
        world
            .requests()
            .add(
                new ResendRequest(
                    named.stream().map(StateKey::of).toList(),
                    List.of(StateRange.of(new KeyRange(from, null)))),
                world.clock.millis(),
                1);
    for (int life = 0; life < 100 && !queued.isServed(); life++) {
      List<ModelTask> tasks = start(world, world.random.nextInt(3), transactional);
      try {
        for (int steps = world.random.nextInt(80); steps > 0; steps--) {
          ModelTask task = tasks.get(world.random.nextInt(tasks.size()));
          task.poll();
          task.resend();
          if (world.random.nextInt(3) == 0) {
            task.deliver(() -> world.random.nextInt(200) == 0);
          }
        }
      } catch (MemoryStore.Crash e) {
        continue;
      }
      queued = world.requests().reread(queued).orElseThrow();
    }
    assertThat(queued.isServed()).isTrue();
    assertThat(
            world.topic.stream()
                .skip(before)
                .map(record -> RowKey.parse((String) record.key()))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            Iterables.concat(named, world.table.tailMap(from).keySet()));
    assertThat(world.compacted()).isEqualTo(world.table);
  }

  private static List<StateEntry> pending(Stream<String> rows) {
    return rows.map(row -> StateEntry.pending(StateKey.of(RowKey.parse(row)), 1)).toList();
  }

  private static List<ModelTask> start(ModelWorld world, int cuts, boolean transactional) {
    world.pass(5000);
    NavigableSet<RowKey> starts = new TreeSet<>(Set.of(RowKey.FIRST));
    world.random.ints(cuts, 0, world.keys.size()).forEach(i -> starts.add(world.keys.get(i)));
    return starts.stream()
        .map(
            start ->
                new ModelTask(
                    world,
                    starts.headSet(start).size(),
                    new KeyRange(start, starts.higher(start)),
                    transactional))
        .toList();
  }

  /** Returns the tasks that have not crashed. */
  private static List<ModelTask> run(ModelWorld world, List<ModelTask> tasks, boolean changes)
      throws InterruptedException {
    List<ModelTask> alive = new ArrayList<>(tasks);
    Random random = world.random;
    int callsPerCrash = random.nextBoolean() ? 60 : 2000;
    world.store.failWhen(() -> random.nextInt(callsPerCrash) == 0);
    for (int steps = random.nextInt(60); steps > 0 && !alive.isEmpty(); steps--) {
      ModelTask task = alive.get(random.nextInt(alive.size()));
      world.pass(random.nextInt(300));
      try {
        switch (random.nextInt(changes ? 21 : 11)) {
          case 0, 1, 2 -> task.poll();
          case 3, 4, 5 -> task.sweep();
          case 6, 7, 8 -> task.deliver(() -> random.nextInt(40) == 0);
          case 9 -> task.pause();
          case 10 -> task.sweepSoon(world.anyKey());
          case 11 -> world.load();
          default -> world.change();
        }
      } catch (MemoryStore.Crash e) {
        alive.remove(task);
      }
    }
    world.store.failWhen(() -> false);
    return alive;
  }

  private static void settle(ModelWorld world, List<ModelTask> tasks, int sweeps)
      throws InterruptedException {
    for (int round = 0; round < sweeps; round++) {
      for (ModelTask task : tasks) {
        world.pass(200);
        while (task.poll()) {
          task.deliverAll();
        }
        task.sweep();
        world.pass(1000);
        while (task.sweep()) {
          task.deliverAll();
        }
        task.deliverAll();
      }
    }
  }
}
