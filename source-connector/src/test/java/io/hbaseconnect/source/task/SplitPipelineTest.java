package io.hbaseconnect.source.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multisets;
import io.hbaseconnect.source.feed.resend.ResendQueue;
import io.hbaseconnect.source.feed.resend.ResendRequest;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Drives tasks through random histories, in which any call to the state table or to Kafka can be a
 * task's last.
 */
class SplitPipelineTest {
  private static final StateLimits FOUR_AT_A_TIME = new StateLimits(4, 4, 4, 4, 4, 4);
  private static final String NO_SWEEP = "reconcile.interval.ms=100000000";

  /** A frozen task is replaced no sooner. */
  private static final int SESSION_MILLIS = 5000;

  private enum Workers {
    TRANSACTIONAL,
    PLAIN,
    EITHER
  }

  private enum Capture {
    POLL,
    LOG
  }

  @Property(tries = 400, seed = "1")
  void topicEndsEqualToTheTableAndIsThenLeftAlone(
      @ForAll long seed, @ForAll Workers workers, @ForAll Capture capture) {
    ModelWorld world = new ModelWorld(seed).with("capture=" + capture);
    world.commitsAtIntervals = seed % 3 == 0;
    world.fails = seed % 5 < 2 ? record -> world.random.nextInt(8) == 0 : null;
    List<ModelTask> frozen = new ArrayList<>();
    for (int life = 0; life < 12; life++) {
      boolean transactional =
          workers == Workers.EITHER ? world.random.nextBoolean() : workers == Workers.TRANSACTIONAL;
      if (world.random.nextInt(15) == 0 && frozen.isEmpty()) {
        world.written.clear();
        world.committed.clear();
      }
      List<ModelTask> tasks = start(world, world.random.nextInt(3), transactional);
      world.partitions += world.random.nextInt(6) == 0 ? 1 : 0;
      List<ModelTask> survivors =
          run(world, tasks, world.random.nextInt(10) == 0 ? world::load : world::change);
      frozen.forEach(ModelTask::wake);
      frozen.clear();
      for (ModelTask task : survivors) {
        switch (world.random.nextInt(3)) {
          case 0 -> task.stop();
          case 1 -> {
            if (workers == Workers.PLAIN) {
              frozen.add(task);
              world.pass(SESSION_MILLIS);
            }
          }
          default -> {}
        }
      }
    }
    List<ModelTask> tasks = start(world, world.random.nextInt(3), workers == Workers.TRANSACTIONAL);
    settle(world, tasks, 1);
    frozen.forEach(ModelTask::wake);
    world.fails = world.fails == null ? null : record -> false;
    // What has failed often waits for its pause, and an id that a woken task has used for its
    // silence.
    world.pass(3_600_000);
    settle(world, tasks, 2);

    assertThat(world.compacted()).isEqualTo(world.table);
    int records = world.topic.size();
    settle(world, tasks, 2);
    assertThat(world.topic).hasSize(records);
  }

  /** Each write has a value of its own. */
  @Property(tries = 300, seed = "11")
  void transactionsRepeatNoRecordUnderWrites(@ForAll long seed, @ForAll Capture capture) {
    ModelWorld world = new ModelWorld(seed).with("capture=" + capture);
    for (int life = 0; life < 12; life++) {
      run(world, start(world, world.random.nextInt(3), true), () -> writeAnew(world));
    }
    settle(world, start(world, 1, true), 2);

    assertThat(world.compacted()).isEqualTo(world.table);
    Map<Boolean, List<SourceRecord>> tombstones =
        world.topic.stream().collect(Collectors.partitioningBy(record -> record.value() == null));
    assertThat(tombstones.get(false))
        .map(record -> record.key() + "=" + ModelWorld.valueOf(record))
        .doesNotHaveDuplicates();
    assertThat(
            Multisets.difference(HashMultiset.create(keysOf(tombstones.get(true))), world.deletes))
        .isEmpty();
  }

  /** Some lives begin after so long a silence that regions count as quiet. */
  @Property(tries = 300, seed = "12")
  void writesThatAWindowShowsNeedNoSweep(
      @ForAll long seed, @ForAll Capture capture, @ForAll boolean reconciles) {
    ModelWorld world =
        new ModelWorld(seed)
            .with(
                NO_SWEEP,
                "reconcile=" + reconciles,
                "capture=" + (reconciles ? capture : Capture.POLL));
    List<ModelTask> tasks = start(world, world.random.nextInt(3), true);
    catchUp(world, tasks);
    for (int round = 0; round < 6; round++) {
      for (int turns = world.random.nextInt(60); turns > 0; turns--) {
        if (round % 2 == 0) {
          writeAnew(world);
        }
        world.pass(world.random.nextInt(round % 2 == 0 ? 300 : 1000));
        for (ModelTask task : tasks) {
          task.stepAll();
          task.deliverAll();
        }
      }
    }
    catchUp(world, tasks);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 40, seed = "13")
  void writeArrivesWithinAPollAndGivesOneRecord(@ForAll long seed, @ForAll Capture capture) {
    ModelWorld world =
        new ModelWorld(seed).with(NO_SWEEP, "capture=" + capture, "scan.delay.ms=5000");
    List<ModelTask> tasks = start(world, 0, false);
    catchUp(world, tasks);
    int before = world.topic.size();
    RowKey key = world.table.firstKey();

    for (String value : Arrays.asList("new", "new", null)) {
      world.put(key, value);
      turn(world, tasks);
      turn(world, tasks);
      assertThat(world.topic.subList(before++, world.topic.size()))
          .map(ModelWorld::valueOf)
          .containsExactly(value);
      catchUp(world, tasks);
    }
    assertThat(world.topic).hasSize(before);
  }

  @Example
  void overwriteWithTheSameTimestampArrivesWithTheWatermark() {
    ModelWorld world = new ModelWorld(0).with(NO_SWEEP);
    List<ModelTask> tasks = start(world, 0, false);
    catchUp(world, tasks);
    world.put(world.keys.get(0), "first");
    turn(world, tasks);
    turn(world, tasks);
    assertThat(world.compacted()).containsEntry(world.keys.get(0), "first");

    world.table.put(world.keys.get(0), "second");
    catchUp(world, tasks);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 10, seed = "14")
  void quietRegionsAreNotScannedUntilTheyAreWritten(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed).with(NO_SWEEP);
    List<ModelTask> tasks = start(world, 1, false);
    catchUp(world, tasks);
    world.pass(15_000);
    catchUp(world, tasks);
    int scans = world.windowScans;

    catchUp(world, tasks);
    assertThat(world.windowScans).isEqualTo(scans);

    world.put(world.anyKey(), "new");
    turn(world, tasks);
    turn(world, tasks);
    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 30, seed = "15")
  void keyThatTheTopicNeverHadGetsNoTombstone(@ForAll long seed, @ForAll Capture capture) {
    ModelWorld world = new ModelWorld(seed).with("capture=" + capture);
    List<ModelTask> tasks = start(world, 1, false);
    settle(world, tasks, 1);
    int before = world.topic.size();

    world.put(RowKey.parse("never there"), null);
    settle(world, tasks, 1);

    assertThat(world.topic).hasSize(before);
  }

  @Property(tries = 150, seed = "2")
  void transactionsGiveEachRowOfAStillTableOnce(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    for (int life = 0; life < 12; life++) {
      run(world, start(world, 0, true), () -> {});
    }
    settle(world, start(world, 2, true), 2);

    assertThat(keysOf(world.topic)).containsExactlyInAnyOrderElementsOf(world.table.keySet());
  }

  @Property(tries = 30, seed = "3")
  void offsetsWithoutAStateSendOneRowAndThenWhatChanges(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    world.written.put(Map.of("slot", "t/0"), Map.of("version", 1L, "0.from", "", "0.done", 8L));

    settle(world, start(world, 0, false), 2);

    assertThat(world.topic).hasSize(1);
    assertThat(world.topic.get(0).sourceOffset()).containsKey("0.state");
  }

  /** No entry can say that the topic has the row, whichever feed comes first. */
  @Property(tries = 60, seed = "16")
  void rowThatWasDeletedBeforeItsStateWasRecordedGetsItsTombstone(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    world.written.put(Map.of("slot", "t/0"), Map.of("version", 1L, "0.from", "", "0.done", 8L));
    List<ModelTask> tasks = start(world, 0, false);
    RowKey deleted = world.table.firstKey();
    world.put(deleted, null);

    settle(world, tasks, 1);

    assertThat(world.topic)
        .filteredOn(record -> record.value() == null)
        .map(SourceRecord::key)
        .containsExactly(deleted.toString());
  }

  @Property(tries = 30, seed = "4")
  void sweepsLeaveOnePackedEntryForEachRow(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> tasks = start(world, 0, false);
    settle(world, tasks, 1);
    world.table.clear();

    settle(world, tasks, 4);

    assertThat(world.compacted()).isEmpty();
    assertThat(world.store.cells()).as("a registration, a position and a note").hasSize(3);
  }

  @Property(tries = 30, seed = "9")
  void rowsThatAPausedTaskHeldArriveAfterItsRestart(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed, FOUR_AT_A_TIME);
    ModelTask paused = start(world, 0, false).get(0);
    settle(world, List.of(paused), 1);
    world.commitAll();
    IntStream.range(10, 40).forEach(i -> world.putDatedBack(RowKey.parse("a" + i), "old"));
    for (long loadedAt = world.clock.millis(); paused.sweptAt() <= loadedAt; world.pass(50)) {
      paused.stepAll();
    }
    world.pass(20_000);
    paused.stop();

    settle(world, start(world, 0, false), 1);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  /** The first row's pack reaches over many others, and into the second task's split. */
  @Example
  void resetWithdrawsARowOfAPackThatBeginsFarBeforeTheSplit() {
    ModelWorld world = new ModelWorld(0, FOUR_AT_A_TIME);
    SentState earlier =
        new SentState(world.store, world.stateRows(), world.limits, world.clock, world.random);
    long id = earlier.register(StateRange.of(KeyRange.ALL)).id();
    earlier.addPacked(id, pending(Stream.of("a", "z")));
    earlier.addPacked(id, pending(IntStream.range(10, 60).mapToObj(i -> "b" + i)));

    settle(
        world, List.of(new ModelTask(world, 1, new KeyRange(RowKey.parse("m"), null), false)), 2);

    assertThat(world.topic)
        .map(record -> record.key() + "=" + record.value())
        .containsExactly("z=null");
  }

  /**
   * Rows before all others are written faster than a sweep reads, at two places. Among and behind
   * them, some change without a trace in a window.
   */
  @Property(tries = 40, seed = "10")
  void sweepEndsAndMissesNothingAmongBusyKeys(@ForAll long seed, @ForAll boolean rising) {
    ModelWorld world = new ModelWorld(seed, FOUR_AT_A_TIME);
    List<ModelTask> tasks = start(world, 0, false);
    settle(world, tasks, 1);
    RowKey vanishing = RowKey.parse("c");
    world.put(vanishing, "sent");
    Map<RowKey, String> unseen = new TreeMap<>();
    long changedAt = Long.MAX_VALUE;
    for (int turn = 0; tasks.get(0).sweptAt() <= changedAt; turn++) {
      assertThat(turn).as("turns without a whole sweep").isLessThan(2000);
      for (int i = 0; i < 12; i++) {
        world.put(
            RowKey.parse("%s%05d".formatted(i < 6 ? "b" : "e", rising ? turn * 12 + i : i)),
            "turn " + turn);
      }
      world.pass(1100);
      turn(world, tasks);
      if (turn == 1) {
        world.expire(vanishing);
        for (String key : List.of("b00001+", "d", "f")) {
          world.putDatedBack(RowKey.parse(key), "old");
          unseen.put(RowKey.parse(key), "old");
        }
        changedAt = world.clock.millis();
      }
    }

    assertThat(world.compacted()).containsAllEntriesOf(unseen).doesNotContainKey(vanishing);
  }

  /** Whether its successor shares its id depends on whether it had committed an offset. */
  @Property(tries = 100, seed = "7")
  void staleRecordsOfAWokenTaskAreCorrected(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    ModelTask frozen = start(world, 0, false).get(0);
    frozen.stepAll();
    frozen.deliver(() -> false);
    frozen.stepAll();
    world.pass(SESSION_MILLIS);
    world.table.replaceAll((key, value) -> "new");
    List<ModelTask> tasks = start(world, 1, false);
    settle(world, tasks, 2);

    frozen.wake();
    settle(world, tasks, 2);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 30, seed = "5")
  void fencedTaskCausesNoRepeat(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    ModelTask frozen = start(world, 0, true).get(0);
    frozen.deliverAll();
    frozen.stepAll();
    List<ModelTask> tasks = start(world, 0, true);
    settle(world, tasks, 1);

    frozen.wakeFenced();
    settle(world, tasks, 2);

    assertThat(world.topic).hasSize(world.table.size());
  }

  @Property(tries = 60, seed = "6")
  void recreatedTopicIsFilledByAllTasksAndThenLeftAlone(
      @ForAll long seed, @ForAll boolean restarts) {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> tasks = start(world, 2, true);
    settle(world, tasks, 1);
    world.recreateTopic();
    tasks = restarts ? start(world, 1, true) : tasks;

    world.put(world.table.firstKey(), "the next record");
    settle(world, tasks, 3);

    assertThat(world.compacted()).isEqualTo(world.table);
    int records = world.topic.size();
    assertThat(records)
        .as("each row, and again the one that showed it")
        .isLessThanOrEqualTo(world.table.size() + 1);
    settle(world, start(world, 0, true), 2);
    assertThat(world.topic).hasSize(records);
  }

  @Property(tries = 40, seed = "17")
  void rowThatChangesBackAfterItsKeyHasMovedToAYoungerPartitionIsSent(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    List<ModelTask> tasks = start(world, 0, false);
    settle(world, tasks, 1);
    world.partitions = 7;
    List.copyOf(world.table.keySet()).forEach(key -> world.put(key, "1"));
    catchUp(world, tasks);

    List.copyOf(world.table.keySet()).forEach(key -> world.putDatedBack(key, "0"));
    settle(world, tasks, 2);

    assertThat(world.compacted()).isEqualTo(world.table);
  }

  @Property(tries = 60, seed = "18")
  void newTopicInheritsNoKeyAndOneThatIsUsedAgainLosesTheDeletedRows(
      @ForAll long seed, @ForAll boolean resets) {
    ModelWorld world = new ModelWorld(seed);
    for (String topic : List.of("first", "second", "first")) {
      world.sendTo(topic);
      world.committed.keySet().removeIf(slot -> resets);
      world.expire(world.table.lastKey());
      world.table.put(world.keys.get(0), topic);
      settle(world, start(world, world.random.nextInt(3), true), 2);

      assertThat(world.compacted()).isEqualTo(world.table);
    }
    assertThat(world.topic("second")).allMatch(record -> record.value() != null);
  }

  /** The second config may run too briefly to store an offset. */
  @Property(tries = 40, seed = "19")
  void changedTransformSendsEachRowAgainAndSoDoesTheWayBack(
      @ForAll long seed, @ForAll boolean commits) {
    ModelWorld world = new ModelWorld(seed);
    settle(world, start(world, 1, true), 1);
    Map<Map<String, String>, Map<String, Object>> before = Map.copyOf(world.committed);

    for (String transforms : List.of("mask", "")) {
      world.with(
          "transforms=" + transforms,
          "transforms.mask.type=org.apache.kafka.connect.transforms.MaskField$Value");
      world.committed.putAll(commits ? Map.of() : before);
      int records = world.topic.size();
      settle(world, start(world, 0, true), 2);

      assertThat(keysOf(world.topic.subList(records, world.topic.size())))
          .containsExactlyInAnyOrderElementsOf(world.table.keySet());
    }
  }

  @Property(tries = 20, seed = "20")
  void failedRecordIsOwedAndOfferedLessAndLessOften(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed);
    RowKey deleted = world.table.firstKey();
    world.fails = record -> record.value() == null;
    List<ModelTask> tasks = start(world, 0, true);
    settle(world, tasks, 1);
    world.put(deleted, null);
    for (long end = world.clock.millis() + 60_000; world.clock.millis() < end; ) {
      settle(world, tasks, 1);
    }

    assertThat(world.offers.count(deleted.toString())).isBetween(4, 9);
    assertThat(start(world, 0, true).get(0).owed()).isBetween(1L, 2L);
    world.fails = record -> false;
    world.pass(120_000);
    tasks = start(world, 0, true);
    settle(world, tasks, 3);
    assertThat(world.compacted()).isEqualTo(world.table);
    assertThat(tasks.get(0).owed()).isZero();
  }

  @Property(tries = 20, seed = "21")
  void filteredRowsAreOfferedOnceAndAreNotOwed(@ForAll long seed, @ForAll boolean tolerates) {
    ModelWorld world = new ModelWorld(seed);
    world.fails = tolerates ? record -> false : null;
    world.filters = record -> true;
    List<ModelTask> tasks = start(world, 0, false);

    settle(world, tasks, 4);

    assertThat(world.offers).hasSize(world.table.size());
    assertThat(tasks.get(0).owed()).isZero();
  }

  @Property(tries = 10, seed = "22")
  void filteredRowsDoNotStayOwedBesideOneThatKeepsFailing(@ForAll long seed) {
    ModelWorld world = new ModelWorld(seed, StateLimits.DEFAULT);
    String failing = world.table.firstKey().toString();
    world.filters = record -> !record.key().equals(failing);
    world.fails = record -> true;
    List<ModelTask> tasks = start(world, 0, false);

    for (long end = world.clock.millis() + 600_000; world.clock.millis() < end; world.pass(1000)) {
      turn(world, tasks);
    }

    assertThat(tasks.get(0).owed()).isOne();
  }

  @Example
  void keysOfAnotherFormAreRefusedUntilTheOffsetsAreResetAndThenNoMore() {
    ModelWorld world = new ModelWorld(0).with("key.converter=StringConverter");
    settle(world, start(world, 0, true), 1);
    settle(world, start(world.with("value.converter=Avro"), 0, true), 1);

    world.with("key.converter=JsonConverter");
    assertThatThrownBy(() -> start(world, 0, true))
        .hasMessageContaining("each row would be there twice");

    world.committed.clear();
    settle(world, start(world, 0, true), 1);
    int records = world.topic.size();
    settle(
        world,
        start(world.with("value.converter=Json", "key.converter.decimal.format=numeric"), 0, true),
        1);
    assertThat(world.topic).hasSize(records + world.table.size());
  }

  @Example
  void stateThatAResetHasLeftGoesAfterAWeek() {
    ModelWorld world = new ModelWorld(0);
    settle(world, start(world, 0, true), 1);
    world.committed.clear();
    List<ModelTask> tasks = start(world, 0, true);
    settle(world, tasks, 2);
    assertThat(StateRows.findAll(world.store)).hasSize(2);

    world.pass((int) Duration.ofDays(8).toMillis());
    settle(world, tasks, 2);

    assertThat(StateRows.findAll(world.store)).hasSize(1);
  }

  /** The second has offsets of its own, and a filter that drops every row. */
  @Example
  void namesakeInAnotherClusterGivesNoKeyAndKeepsItsState() {
    ModelWorld world = new ModelWorld(0);
    List<ModelTask> tasks = new ArrayList<>(start(world, 0, true));
    settle(world, tasks, 1);
    world.committed.clear();
    world.with("filter.conditions=v = 'none'");
    tasks.addAll(start(world, 0, true));
    settle(world, tasks, 3);

    world.pass((int) Duration.ofDays(8).toMillis());
    settle(world, tasks, 3);

    assertThat(world.topic).hasSize(world.table.size());
    assertThat(StateRows.findAll(world.store)).hasSize(2);
  }

  /** The request counts as served only when Kafka has each record, whichever tasks come and go. */
  @Property(tries = 100, seed = "8")
  void requestIsServedThroughCrashesAndRebalances(
      @ForAll long seed, @ForAll boolean transactional) {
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
        for (int steps = world.random.nextInt(160); steps > 0; steps--) {
          ModelTask task = tasks.get(world.random.nextInt(tasks.size()));
          task.stepAll();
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
    assertThat(Set.copyOf(keysOf(world.topic.subList(before, world.topic.size()))))
        .containsExactlyInAnyOrderElementsOf(
            Iterables.concat(named, world.table.tailMap(from).keySet()));
    assertThat(world.compacted()).isEqualTo(world.table);
  }

  private static void writeAnew(ModelWorld world) {
    world.putSlowly(
        world.anyKey(), world.random.nextInt(3) == 0 ? null : "write " + world.log.size());
  }

  private static List<RowKey> keysOf(List<SourceRecord> records) {
    return records.stream().map(record -> RowKey.parse((String) record.key())).toList();
  }

  private static List<StateEntry> pending(Stream<String> rows) {
    return rows.map(row -> StateEntry.pending(StateKey.of(RowKey.parse(row)), 1)).toList();
  }

  private static List<ModelTask> start(ModelWorld world, int cuts, boolean transactional) {
    world.pass(world.random.nextBoolean() ? 5000 : 400);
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
  private static List<ModelTask> run(ModelWorld world, List<ModelTask> tasks, Runnable writer) {
    List<ModelTask> alive = new ArrayList<>(tasks);
    Random random = world.random;
    int callsPerCrash = random.nextBoolean() ? 60 : 2000;
    world.store.failWhen(() -> random.nextInt(callsPerCrash) == 0);
    tasks.forEach(task -> task.whileWaiting(writer));
    for (int steps = random.nextInt(120); steps > 0 && !alive.isEmpty(); steps--) {
      ModelTask task = alive.get(random.nextInt(alive.size()));
      world.pass(random.nextInt(200));
      try {
        switch (random.nextInt(30)) {
          case 0 -> task.pause();
          case 1, 2, 3 -> task.receiveLog();
          case 4, 5, 6, 7 -> task.stepAll();
          case 8, 9, 10, 11, 12 -> task.deliver(() -> random.nextInt(40) == 0);
          case 13, 14, 15, 16, 17, 18, 19, 20 -> writer.run();
          default -> task.stepAny();
        }
      } catch (MemoryStore.Crash e) {
        alive.remove(task);
      }
    }
    tasks.forEach(task -> task.whileWaiting(() -> {}));
    world.store.failWhen(() -> false);
    return alive;
  }

  private static void turn(ModelWorld world, List<ModelTask> tasks) {
    world.pass(150);
    for (ModelTask task : tasks) {
      task.stepAll();
      task.deliverAll();
    }
  }

  /** Until Kafka has all that a window can show of the writes so far. */
  private static void catchUp(ModelWorld world, List<ModelTask> tasks) {
    long now = world.clock.millis();
    until(world, tasks, task -> task.deliveredUpTo() > now);
  }

  private static void settle(ModelWorld world, List<ModelTask> tasks, int sweeps) {
    catchUp(world, tasks);
    until(world, tasks, task -> task.sweptAt() < world.clock.millis());
    for (int round = 0; round < sweeps; round++) {
      long now = world.clock.millis();
      until(world, tasks, task -> task.sweptAt() > now);
    }
    turn(world, tasks);
  }

  private static void until(ModelWorld world, List<ModelTask> tasks, Predicate<ModelTask> done) {
    for (int turns = 0; !tasks.stream().allMatch(done); turns++) {
      assertThat(turns).as("turns").isLessThan(2000);
      turn(world, tasks);
    }
  }
}
