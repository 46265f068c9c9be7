package io.hbaseconnect.source.offset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.assignment.RegionAssignor;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.ReadSettings;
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
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;

/** Drives tasks through random histories of regions, task counts, crashes and commits. */
class SplitProgressTest {
  private static final TableName TABLE = TableName.valueOf("t");
  private static final Column COLUMN = Column.of("d", "q");

  private static final ReadSettings SETTINGS = Examples.config().reading();
  private static final JsonMapper JSON = new JsonMapper();

  private record Change(RowKey row, long time) {}

  private record Sent(Change change, RecordOffset offset) {}

  private enum Workers {
    TRANSACTIONAL,
    PLAIN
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

  @Property(tries = 4, seed = "3")
  void offsetsStaySmallWithAThousandRegions(@ForAll long seed) {
    assertThat(new History(seed, 1000, Workers.TRANSACTIONAL).play().largestOffset)
        .isLessThan(4096);
  }

  @Test
  void factIsDroppedOnlyForAStrictlyLaterOne() {
    KeyRange low = new KeyRange(RowKey.FIRST, RowKey.parse("m"));
    KeyRange high = new KeyRange(RowKey.parse("m"), null);
    RangeWatermarks other =
        RangeWatermarks.of(low, Watermark.at(5)).merge(RangeWatermarks.of(high, Watermark.at(6)));

    SplitProgress progress =
        resume(Map.of(0, SourceOffset.of(allAt(5)), 1, SourceOffset.of(other)));

    assertThat(Map.copyOf(progress.offset(answer -> {})))
        .isEqualTo(Map.of("version", 3L, "0.from", "", "0.done", 5L, "1.from", "m"));
  }

  @Test
  void lastTransactionOfVersionTwoIsReadAgain() {
    SourceOffset stored =
        OffsetFormat.read(
            Map.of("version", 2L, "0.from", "", "0.done", 6L, "c0.from", "", "c0.done", 5L));

    assertThat(resume(Map.of(0, stored)).known()).isEqualTo(allAt(5));
  }

  @Test
  void chunkThatWasPlannedBeforeItsKeysGotAnIdLeavesThemThatId() {
    SplitProgress progress = resume(Map.of(0, SourceOffset.of(allAt(5))));
    ScanChunk planned = progress.behind(KeyRange.ALL, 9, true).get(0);

    progress.adopt(KeyRange.ALL, 7);
    progress.advance(planned.whole());

    assertThat(progress.known())
        .isEqualTo(RangeWatermarks.of(KeyRange.ALL, Watermark.at(9).withState(7)));
  }

  @Test
  void sourceThatDoesNotReconcileLetsGoOfItsState() {
    StoredOffsets stored =
        new StoredOffsets(
            Map.of(
                0,
                SourceOffset.of(RangeWatermarks.of(KeyRange.ALL, Watermark.at(5).withState(7)))));
    assertThat(new SplitProgress(0, stored, Examples.config("reconcile=false").reading()).known())
        .isEqualTo(allAt(5));
  }

  @Test
  void chunkIsCutWhereRegionsStart() {
    NavigableSet<RowKey> cuts = new TreeSet<>(Stream.of("b", "d", "f").map(RowKey::parse).toList());

    assertThat(
            new ScanChunk(new KeyRange(RowKey.parse("b"), null), Watermark.UNREAD, 9).cutAt(cuts))
        .map(chunk -> chunk.range().toString())
        .containsExactly("[b, d)", "[d, f)", "[f, )");
    assertThat(
            new ScanChunk(new KeyRange(RowKey.parse("d"), RowKey.parse("e")), Watermark.UNREAD, 9)
                .cutAt(cuts))
        .map(chunk -> chunk.range().toString())
        .containsExactly("[d, e)");
  }

  @Test
  void oneOffReadLeavesKeysThatWereRead() {
    KeyRange low = new KeyRange(RowKey.FIRST, RowKey.parse("m"));
    SplitProgress progress =
        resume(Map.of(7, SourceOffset.of(RangeWatermarks.of(low, Watermark.at(5)))));

    assertThat(progress.behind(KeyRange.ALL, 9, false))
        .containsExactly(new ScanChunk(new KeyRange(RowKey.parse("m"), null), Watermark.UNREAD, 9));
    assertThat(progress.behind(KeyRange.ALL, 9, true))
        .startsWith(new ScanChunk(low, Watermark.at(5), 9));
  }

  private static SplitProgress resume(Map<Integer, SourceOffset> stored) {
    return new SplitProgress(0, new StoredOffsets(stored), SETTINGS);
  }

  private static RangeWatermarks allAt(long time) {
    return RangeWatermarks.of(KeyRange.ALL, Watermark.at(time));
  }

  private static final class History {
    private static final int RESTARTS = 25;
    private static final long LAST_CHANGE = 200;

    final List<Change> changes = new ArrayList<>();
    final List<Change> topic = new ArrayList<>();
    int largestOffset;
    private final NavigableMap<RowKey, NavigableSet<Long>> rows = new TreeMap<>();
    private final Map<Integer, SourceOffset> committed = new HashMap<>();
    private final Map<Integer, SourceOffset> written = new HashMap<>();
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
      List<List<TableSplit>> assignments =
          new RegionAssignor(Map.of(TABLE, cuts))
              .assign(1 + random.nextInt(random.nextBoolean() ? 4 : 40));
      boolean transactional = workers == Workers.TRANSACTIONAL;
      for (int task = 0; task < assignments.size(); task++) {
        KeyRange split = assignments.get(task).get(0).range();
        StoredOffsets stored = new StoredOffsets(transactional ? committed : written);

        SplitProgress progress = new SplitProgress(task, stored, SETTINGS);

        List<Sent> sent = new ArrayList<>();
        for (int reader = crash ? random.nextInt(3) : 1; reader > 0; reader--) {
          // A pass can also end before one that has been made: clocks go back, and delays grow.
          pass(progress, split, clock + random.nextInt(12), sent);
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

    private void pass(SplitProgress progress, KeyRange split, long end, List<Sent> sent) {
      NavigableSet<RowKey> cuts =
          new TreeSet<>(
              rows.keySet().stream().filter(row -> random.nextInt(rows.size()) < 10).toList());
      for (var next = progress.behind(split, end, true);
          !next.isEmpty();
          next = progress.behind(split, end, true)) {
        ScanChunk chunk = next.get(0).cutAt(cuts).get(0);
        for (RowKey row :
            rows.tailMap(chunk.range().start()).keySet().stream()
                .takeWhile(chunk.range()::contains)
                .toList()) {
          NavigableSet<Long> times =
              rows.get(row).subSet(chunk.from().done(), true, chunk.end(), false);
          for (long time : times) {
            CellPosition position = new CellPosition(CellPosition.Step.CELL, COLUMN, time);
            boolean wholeRow = time == times.last() && random.nextBoolean();
            if (!chunk.from().hasSent(position)) {
              progress.advance(chunk, row, wholeRow ? null : position);
              sent.add(new Sent(new Change(row, time), progress.offset(answer -> {})));
            }
          }
        }
        progress.advance(chunk.whole());
      }
    }

    /** The transaction after the delivered records is aborted, once its offset is written. */
    private void sendInTransactions(int task, List<Sent> sent, int delivered) {
      for (List<Sent> records :
          Lists.partition(sent.subList(0, delivered), 1 + random.nextInt(9))) {
        committed.put(task, write(task, Iterables.getLast(records)));
        records.forEach(record -> topic.add(record.change));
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

    private SourceOffset write(int task, Sent record) {
      largestOffset = Math.max(largestOffset, JSON.valueToTree(record.offset).toString().length());
      SourceOffset offset = OffsetFormat.read(record.offset);
      written.put(task, offset);
      return offset;
    }
  }
}
