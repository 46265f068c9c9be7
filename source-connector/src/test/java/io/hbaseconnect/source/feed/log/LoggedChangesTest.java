package io.hbaseconnect.source.feed.log;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LoggedChangesTest {
  private static final long DELAY = 5000;
  private static final RowKey MIDDLE = RowKey.parse("m");
  private static final KeyRange LOW = new KeyRange(RowKey.FIRST, MIDDLE);
  private static final KeyRange HIGH = new KeyRange(MIDDLE, null);
  private static final Regions REGIONS =
      new Regions(List.of(new Region("low", "one", LOW), new Region("high", "other", HIGH)));

  private LoggedChanges changes = new LoggedChanges(KeyRange.ALL, DELAY, 1 << 20, () -> {});
  private long now;

  @Test
  void logAnswersForAServerUpToItsLatestWrite() {
    arrive(10_000, 5000, put("a", 10_000));
    arrive(30_000, 20_000, put("b", 22_000));

    assertThat(answer(chunk(LOW, 20_000, 25_000))).map(ScanChunk::end).contains(22_001L);
    assertThat(answer(chunk(LOW, 20_000, 21_000))).map(ScanChunk::end).contains(21_000L);
    assertThat(answer(chunk(LOW, 22_001, 25_000))).isEmpty();
    assertThat(answer(chunk(HIGH, 20_000, 25_000))).isEmpty();
    assertThat(
            changes
                .answer(
                    chunk(HIGH, 20_000, 25_000), Optional.of(new Region("high", "one", HIGH)), now)
                .completeUpTo())
        .isEqualTo(22_001);
  }

  @Test
  void timeBeforeTheStartOrAnInterruptionIsScanned() {
    arrive(30_000, 1000, put("a", 30_000));
    assertThat(answer(chunk(LOW, 1000, 25_000))).isEmpty();

    changes.interrupt();
    arrive(60_000, 50_000, put("a", 60_000));
    assertThat(answer(chunk(LOW, 50_000, 55_000))).isEmpty();
  }

  @Test
  void firstEditAfterAQuietTimeCostsNoScan() {
    arrive(10_000, 5000);
    arrive(70_000, 65_000, put("a", 70_000));

    assertThat(answer(chunk(LOW, 65_000, 66_000))).isPresent();
  }

  @Test
  void editFromTheFutureSilencesNoScanForLong() {
    arrive(10_000, 5000, put("a", 9_000_000));

    assertThat(answer(chunk(LOW, 20_000, 25_000))).isEmpty();
  }

  @Test
  void rowIsDueAgainWithTheWindowOfItsWrite() {
    arrive(10_000, 5000, put("a", 10_000));
    assertThat(arrive(10_000, 5000)).isEmpty();

    assertThat(ask(chunk(LOW, 5000, 10_000)).changes()).isEmpty();
    assertThat(ask(chunk(LOW, 10_000, 11_000)).changes()).hasSize(1);
    assertThat(ask(chunk(LOW, 11_000, 12_000)).changes()).isEmpty();
  }

  @Test
  void busySplitNamesARowOnlyWithItsWindow() {
    changes = new LoggedChanges(KeyRange.ALL, DELAY, 600, () -> {});

    assertThat(arrive(10_000, 5000, put("a", 10_000), put("b", 10_000))).hasSize(1);
    assertThat(ask(chunk(LOW, 5000, 11_000)).changes()).hasSize(2);
  }

  @Test
  void onlyEditsThatNoScanHasSeenAreFetched() {
    arrive(10_000, 5000);
    List<LoggedChanges.Named> fresh =
        arrive(
            60_000,
            55_000,
            new LogEdit(RowKey.parse("before the task"), 4000, 1, 1, false),
            put("scanned", 20_000),
            new LogEdit(RowKey.parse("dated back"), 20_000, 1, 1, false));

    assertThat(fresh).map(row -> row.edits().row()).containsExactly(RowKey.parse("dated back"));
  }

  @Test
  void editThatComesAfterItsWindowWasAnsweredIsFetched() {
    arrive(10_000, 5000, put("a", 10_000));
    arrive(30_000, 20_000, put("b", 30_000));
    assertThat(answer(chunk(LOW, 20_000, 25_000))).isPresent();

    assertThat(arrive(31_000, 25_000, put("c", 22_000)))
        .map(row -> row.edits().row())
        .containsExactly(RowKey.parse("c"));
  }

  /**
   * Edits come late, twice, out of order, or not at all where the queue is interrupted or memory is
   * short.
   */
  @Property(tries = 300, seed = "15")
  void everyWriteIsScannedOrFetchedOnceItIsVisible(@ForAll long seed) {
    Random random = new Random(seed);
    changes =
        new LoggedChanges(KeyRange.ALL, DELAY, random.nextBoolean() ? 1 << 20 : 2000, () -> {});
    Set<LogEdit> unread = new HashSet<>();
    List<LogEdit> underWay = new ArrayList<>();
    long done = 1000;
    for (long now = 10_000; now < 120_000; now += 500) {
      if (now < 100_000) {
        for (int writes = random.nextInt(3); writes > 0; writes--) {
          LogEdit edit =
              put(Character.toString('a' + random.nextInt(26)), now - random.nextInt(500));
          unread.add(edit);
          underWay.add(edit);
        }
      }
      if (random.nextInt(100) == 0 && now < 100_000) {
        underWay.clear();
        changes.interrupt();
      } else if (random.nextInt(3) > 0 || now >= 100_000) {
        changes.offer(underWay);
        underWay.removeIf(edit -> random.nextInt(10) > 0);
      }
      arrive(now, done);
      for (KeyRange region : List.of(LOW, HIGH)) {
        read(chunk(region, done, now - DELAY), unread);
      }
      done = now - DELAY;
    }
    assertThat(unread).isEmpty();
  }

  private void read(ScanChunk whole, Set<LogEdit> unread) {
    ChangeIndex.Answer answer = ask(whole);
    Optional<ScanChunk> answered = answered(whole, answer);
    ScanChunk chunk = answered.orElse(whole);
    Set<RowKey> due = answer.changes().stream().map(row -> row.key().row()).collect(toSet());
    unread.removeIf(
        edit ->
            edit.written() < chunk.end()
                && (due.contains(edit.row())
                    || (answered.isEmpty()
                        && chunk.range().contains(edit.row())
                        && edit.written() >= chunk.from().done())));

    if (chunk.end() < whole.end()) {
      read(chunk(whole.range(), chunk.end(), whole.end()), unread);
    }
  }

  private List<LoggedChanges.Named> arrive(long time, long done, LogEdit... edits) {
    now = time;
    changes.offer(List.of(edits));
    return changes.accept(now, RangeWatermarks.of(KeyRange.ALL, Watermark.at(done)), REGIONS);
  }

  private static LogEdit put(String row, long time) {
    return new LogEdit(RowKey.parse(row), time, time, time, false);
  }

  private static ScanChunk chunk(KeyRange range, long from, long end) {
    return new ScanChunk(range, Watermark.at(from), end);
  }

  private Optional<ScanChunk> answer(ScanChunk chunk) {
    return answered(chunk, ask(chunk));
  }

  private ChangeIndex.Answer ask(ScanChunk chunk) {
    return changes.answer(chunk, REGIONS.at(chunk.range().start()), now);
  }

  private static Optional<ScanChunk> answered(ScanChunk chunk, ChangeIndex.Answer answer) {
    return Optional.of(new ScanChunk(chunk.range(), chunk.from(), answer.completeUpTo()))
        .filter(part -> part.end() > part.from().done());
  }
}
