package io.hbaseconnect.source.capture;

import com.google.common.collect.Lists;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.emit.RowValidator;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.read.ResultStream;
import io.hbaseconnect.source.read.RowFetcher;
import io.hbaseconnect.source.read.SnapshotRows;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.read.WholeRow;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.sweep.SweptTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Sends one record for each row. */
record RowReader(TableScans scans, RowValidator validator, RecordEmitter emitter)
    implements ChunkReader {
  private static final int BATCH_ROWS = 2000;
  private static final int BATCH_KEY_BYTES = 1 << 20;

  @Override
  public void read(ScanChunk chunk, KeyRange range, TimeWindow window, Interlude interlude) {
    Batch batch = new Batch(chunk::through, !window.isSnapshot());
    if (!window.isSnapshot()) {
      Runnable whileWaiting =
          () -> {
            batch.flush();
            interlude.work().run();
          };
      batch.sendAll(
          new ChangedRows(
              scans.changes(range, window, whileWaiting).hurriedBy(interlude.isDue()),
              scans.decoder()));
    } else if (scans.filtersOnServer()) {
      batch.sendAll(new MatchingRows(scans.matchingKeys(range, batch::flush)));
    } else {
      try (SnapshotRows rows = new SnapshotRows(scans, range, emitter::flush)) {
        for (RowKey row = rows.nextRow(); row != null; row = rows.nextRow()) {
          send(new ChangeFeed.Change(row, 0, false), rows.take(row), rows.readAt(), chunk::through);
        }
      }
    }
  }

  @Override
  public @Nullable StateKey scan(StateRange range, SweptTable.Visitor visitor) {
    try (SnapshotRows rows = new SnapshotRows(scans.pausing(), range.rows(), () -> {})) {
      for (RowKey row = rows.nextRow(); row != null; row = rows.nextRow()) {
        StateKey key = StateKey.of(row);
        WholeRow cells = rows.take(row);
        Result result = cells.result();
        long digest =
            result != null
                ? validator.digests().of(scans.decoder(), RawRow.row(result, 0))
                : cells.isTooLarge() && mayMatch(row) ? RowDigest.TOO_LARGE : RowDigest.ABSENT;
        if (range.contains(key) && !visitor.visit(key, digest)) {
          return key;
        }
      }
    } catch (ResultStream.Paused paused) {
      return StateKey.of(paused.row());
    }
    return null;
  }

  @Override
  public void repair(List<StateKey> keys, Set<StateKey> sent) {
    fetch(
        Lists.transform(keys, key -> new ChangeFeed.Change(key.row(), 0, sent.contains(key))),
        false);
  }

  /** Sends rows as they stand, apart from any window. They are in key order. */
  void fetch(List<ChangeFeed.Change> changes, boolean cachesBlocks) {
    Batch batch = new Batch(row -> RangeWatermarks.NONE, cachesBlocks);
    changes.forEach(batch::add);
    batch.fetch();
  }

  /** As far as the region server can tell, which is what a snapshot goes by. */
  private boolean mayMatch(RowKey row) {
    if (!scans.filtersOnServer()) {
      return true;
    }
    try (ResultStream keys = scans.matchingKeys(KeyRange.of(row), () -> {})) {
      return keys.nextRow() != null;
    }
  }

  private void send(
      ChangeFeed.Change change,
      WholeRow cells,
      long readAt,
      Function<RowKey, RangeWatermarks> gained) {
    RowKey row = change.row();
    Result result = cells.result();
    RawRow raw =
        result == null
            ? RawRow.missingRow(row.bytes(), change.time())
            : RawRow.row(result, change.time());
    if (cells.isTooLarge()
        || change.notBefore() == ChangeFeed.ANY_TIME
        || raw.newest() >= change.notBefore()) {
      emitter.send(
          cells.isTooLarge()
              ? validator.tooLarge(row, cells.bytes(), readAt)
              : validator.check(row, raw, readAt),
          change.withdraws(),
          () -> gained.apply(row));
    }
  }

  /** Gathers keys, so that their rows are fetched together. */
  private final class Batch {
    private final Function<RowKey, RangeWatermarks> gained;
    private final RowFetcher fetcher;
    private final List<ChangeFeed.Change> changes = new ArrayList<>();
    private long keyBytes;

    Batch(Function<RowKey, RangeWatermarks> gained, boolean cachesBlocks) {
      this.gained = gained;
      fetcher = new RowFetcher(scans, cachesBlocks, emitter::flush);
    }

    void sendAll(ChangeFeed feed) {
      try (feed) {
        for (ChangeFeed.Change change = feed.next(); change != null; change = feed.next()) {
          add(change);
        }
      }
      fetch();
    }

    void add(ChangeFeed.Change change) {
      changes.add(change);
      keyBytes += change.row().bytes().length;
      if (changes.size() == BATCH_ROWS || keyBytes > BATCH_KEY_BYTES) {
        fetch();
      }
    }

    void flush() {
      fetch();
      emitter.flush();
    }

    void fetch() {
      fetcher.fetch(
          Lists.transform(changes, ChangeFeed.Change::row),
          (index, cells, readAt) -> send(changes.get(index), cells, readAt, gained));
      changes.clear();
      keyBytes = 0;
    }
  }
}
