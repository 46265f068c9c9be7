package io.hbaseconnect.source.progress;

import static io.hbaseconnect.source.progress.Delivery.PLAIN;
import static io.hbaseconnect.source.progress.Delivery.TRANSACTIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;

/** Drives tasks through random histories of regions, task counts, crashes and commits. */
class ProgressTest {
  private static final TableName TABLE = TableName.valueOf("t");
  private static final Column COLUMN = Column.of("d", "q");

  private static final JsonMapper JSON = new JsonMapper();

  private record Change(RowKey row, long time) {}

  private record Sent(Change change, RecordOffset offset) {}

  private enum Workers {
    TRANSACTIONAL,
    PLAIN,
    EITHER
  }

  @Property(tries = 150, seed = "1")
  void exactOffsetsGiveEveryChangeOnce(@ForAll long seed) {
    History history = new History(seed, 30, Workers.TRANSACTIONAL).play();
    assertThat(HashMultiset.create(history.topic)).isEqualTo(HashMultiset.create(history.changes));
  }

  @Property(tries = 150, seed = "2")
  void lostOffsetsSkipNoChange(@ForAll long seed) {
    History history = new History(seed, 30, Workers.PLAIN).play();
    assertThat(new HashSet<>(history.topic)).isEqualTo(new HashSet<>(history.changes));
  }

  @Property(tries = 150, seed = "4")
  void abortedOffsetsSkipNoChangeWhenExactlyOnceIsTurnedOff(@ForAll long seed) {
    History history = new History(seed, 30, Workers.EITHER).play();
    assertThat(new HashSet<>(history.topic)).isEqualTo(new HashSet<>(history.changes));
  }

  @Property(tries = 4, seed = "3")
  void offsetsStaySmallWithAThousandRegions(@ForAll long seed) {
    assertThat(new History(seed, 1000, Workers.TRANSACTIONAL).play().largestOffset)
        .isLessThan(4096);
  }

  @Test
  void factIsDroppedOnlyForAStrictlyLaterOne() {
    Span low = new Span(RowKey.FIRST, RowKey.parse("m"));
    Span high = new Span(RowKey.parse("m"), null);
    Coverage other = Coverage.of(low, Mark.at(5)).merge(Coverage.of(high, Mark.at(6)));

    Progress progress = resume(Map.of(0, Offset.of(allAt(5)), 1, Offset.of(other)), PLAIN);

    assertThat(progress.offset(() -> Coverage.NONE))
        .isEqualTo(Map.of("version", 1L, "0.from", "", "0.done", 5L, "1.from", "m"));
  }

  @Test
  void factIsKeptUntilTheLaterOneIsCertain() {
    Map<Integer, Offset> stored =
        Map.of(0, Offset.of(allAt(5)), 1, new Offset(allAt(6), Coverage.NONE));

    assertThat(resume(stored, TRANSACTIONAL).offset(() -> Coverage.NONE))
        .isEqualTo(Map.of("version", 1L, "0.from", "", "0.done", 5L));
  }

  @Test
  void onlyTheLastTransactionIsReadAgainWithoutExactlyOnce() {
    Progress progress = resume(Map.of(), TRANSACTIONAL);
    RecordOffset early = progress.offset(() -> allAt(4));
    progress.offset(() -> allAt(5)).answered();
    early.answered();
    Map<Integer, Offset> stored = Map.of(0, Offsets.read(progress.offset(() -> allAt(6))));

    assertThat(resume(stored, PLAIN).known()).isEqualTo(allAt(5));
    assertThat(resume(stored, TRANSACTIONAL).known()).isEqualTo(allAt(6));
  }

  @Test
  void firstPassInDoubtCountsAsSentUntilItIsRepeated() {
    Span low = new Span(RowKey.FIRST, RowKey.parse("f"));
    Span middle = new Span(RowKey.parse("f"), RowKey.parse("m"));
    Span high = new Span(RowKey.parse("m"), null);
    Coverage covered = Coverage.of(low, Mark.at(7)).merge(Coverage.of(middle, Mark.at(5)));
    Progress progress = resume(Map.of(3, new Offset(covered, Coverage.of(low, Mark.at(6)))), PLAIN);

    assertThat(progress.oldestSent(low)).hasValue(6);
    assertThat(progress.oldestSent(middle)).hasValue(5);
    assertThat(progress.oldestSent(high)).isEmpty();
    assertThat(progress.oldestSent(Span.ALL)).hasValue(5);

    progress.advance(allAt(9));
    assertThat(progress.oldestSent(Span.ALL)).hasValue(9);
  }

  @Test
  void stretchEndsAtTheFirstCutWithinIt() {
    NavigableSet<RowKey> cuts = new TreeSet<>(Stream.of("b", "d", "f").map(RowKey::parse).toList());

    assertThat(
            new Stretch(new Span(RowKey.parse("b"), null), Mark.UNREAD, 9).toFirstCut(cuts).span())
        .hasToString("[b, d)");
    assertThat(
            new Stretch(new Span(RowKey.parse("d"), RowKey.parse("e")), Mark.UNREAD, 9)
                .toFirstCut(cuts)
                .span())
        .hasToString("[d, e)");
  }

  @Test
  void oneOffReadLeavesKeysThatWereRead() {
    Span low = new Span(RowKey.FIRST, RowKey.parse("m"));
    Progress progress = resume(Map.of(7, Offset.of(Coverage.of(low, Mark.at(5)))), PLAIN);

    assertThat(progress.next(Span.ALL, 9, false))
        .contains(new Stretch(new Span(RowKey.parse("m"), null), Mark.UNREAD, 9));
    assertThat(progress.next(Span.ALL, 9, true)).contains(new Stretch(low, Mark.at(5), 9));
  }

  @Test
  void answerProvesNothingUntilTheWorkerIsKnownToHaveTransactions() {
    Progress progress = resume(Map.of(0, Offset.of(allAt(4))), Delivery.UNKNOWN);
    progress.offset(() -> allAt(5)).answered();

    assertThat(Offsets.read(progress.offset(() -> allAt(6))))
        .isEqualTo(new Offset(allAt(6), allAt(4)));
  }

  @Test
  void slotIsInDoubtOnlyUntilACertainFactOvertakesIt() {
    Offset doubtful = new Offset(allAt(6), allAt(5));
    StoredOffsets alone = new StoredOffsets(Map.of(1, doubtful));
    StoredOffsets overtaken = new StoredOffsets(Map.of(0, Offset.of(allAt(7)), 1, doubtful));

    assertThat(List.of(0, 1))
        .allMatch(task -> alone.areInDoubt(task, Span.ALL))
        .noneMatch(task -> overtaken.areInDoubt(task, Span.ALL));
  }

  private static Progress resume(Map<Integer, Offset> stored, Delivery delivery) {
    return new Progress(0, new StoredOffsets(stored), Mark.UNREAD, () -> delivery);
  }

  private static Coverage allAt(long time) {
    return Coverage.of(Span.ALL, Mark.at(time));
  }

  private static final class History {
    private static final int RESTARTS = 25;
    private static final long LAST_CHANGE = 200;

    final List<Change> changes = new ArrayList<>();
    final List<Change> topic = new ArrayList<>();
    int largestOffset;
    private final NavigableMap<RowKey, NavigableSet<Long>> rows = new TreeMap<>();
    private final Map<Integer, Offset> committed = new HashMap<>();
    private final Map<Integer, Offset> written = new HashMap<>();
    private final Random random;
    private final Workers workers;
    private long clock;

    History(long seed, int rowCount, Workers workers) {
      random = new Random(seed);
      this.workers = workers;
      while (rows.size() < rowCount) {
        rows.put(
            RowKey.parse(new UUID(random.nextLong(), random.nextLong()).toString()),
            new TreeSet<>(random.longs(random.nextInt(8), 0, LAST_CHANGE).boxed().toList()));
      }
      rows.forEach((row, times) -> times.forEach(time -> changes.add(new Change(row, time))));
    }

    History play() {
      for (int restart = 0; restart < RESTARTS; restart++) {
        runTasks(true);
      }
      clock += 2 * LAST_CHANGE;
      runTasks(false);
      return this;
    }

    private void runTasks(boolean crash) {
      List<RowKey> cuts = rows.keySet().stream().filter(row -> random.nextInt(20) > 0).toList();
      List<List<Share>> hands =
          new Regions(Map.of(TABLE, cuts)).deal(1 + random.nextInt(random.nextBoolean() ? 4 : 40));
      boolean transactional =
          workers == Workers.EITHER ? random.nextBoolean() : workers == Workers.TRANSACTIONAL;
      for (int task = 0; task < hands.size(); task++) {
        Span share = hands.get(task).get(0).span();
        StoredOffsets stored = new StoredOffsets(transactional ? committed : written);
        Delivery actual = transactional ? TRANSACTIONAL : PLAIN;
        AtomicReference<Delivery> delivery =
            new AtomicReference<>(stored.areInDoubt(task, share) ? actual : Delivery.UNKNOWN);
        Progress progress = new Progress(task, stored, Mark.UNREAD, delivery::get);
        delivery.set(actual);
        List<Sent> sent = new ArrayList<>();
        for (int passes = crash ? random.nextInt(3) : 1; passes > 0; passes--) {
          // A pass can also end before one that has been made: clocks go back, and delays grow.
          pass(progress, share, clock + random.nextInt(12), sent);
        }
        int delivered = crash ? random.nextInt(sent.size() + 1) : sent.size();
        if (transactional) {
          sendInTransactions(task, sent, delivered);
        } else {
          send(task, sent.subList(0, delivered));
        }
      }
      clock += random.nextInt(12);
    }

    private void pass(Progress progress, Span share, long end, List<Sent> sent) {
      NavigableSet<RowKey> cuts =
          new TreeSet<>(
              rows.keySet().stream().filter(row -> random.nextInt(rows.size()) < 10).toList());
      for (var next = progress.next(share, end, true);
          next.isPresent();
          next = progress.next(share, end, true)) {
        Stretch stretch = next.get().toFirstCut(cuts);
        for (RowKey row :
            rows.tailMap(stretch.span().start()).keySet().stream()
                .takeWhile(stretch.span()::contains)
                .toList()) {
          NavigableSet<Long> times =
              rows.get(row).subSet(stretch.from().done(), true, stretch.end(), false);
          for (long time : times) {
            Position position = new Position(Position.Step.CELL, COLUMN, time);
            boolean wholeRow = time == times.last() && random.nextBoolean();
            if (!stretch.hasSent(row, position)) {
              sent.add(
                  new Sent(
                      new Change(row, time),
                      progress.offset(
                          () -> wholeRow ? stretch.through(row) : stretch.through(row, position))));
            }
          }
        }
        progress.advance(stretch.whole());
      }
    }

    /** The transaction after the delivered records is aborted, once its offset is written. */
    private void sendInTransactions(int task, List<Sent> sent, int delivered) {
      for (List<Sent> records :
          Lists.partition(sent.subList(0, delivered), 1 + random.nextInt(9))) {
        committed.put(task, write(task, Iterables.getLast(records)));
        records.forEach(record -> topic.add(record.change));
        records.get(random.nextInt(records.size())).offset.answered();
      }
      if (delivered < sent.size()) {
        write(task, sent.get(random.nextInt(delivered, sent.size())));
      }
    }

    private void send(int task, List<Sent> delivered) {
      delivered.forEach(record -> topic.add(record.change));
      int stored = random.nextInt(delivered.size() + 1);
      if (stored > 0) {
        committed.put(task, write(task, delivered.get(stored - 1)));
      } else if (random.nextInt(10) == 0) {
        committed.remove(task);
        written.remove(task);
      }
    }

    private Offset write(int task, Sent record) {
      largestOffset = Math.max(largestOffset, JSON.valueToTree(record.offset).toString().length());
      Offset offset = Offsets.read(record.offset);
      written.put(task, offset);
      return offset;
    }
  }
}
