package io.hbaseconnect.source.send;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.offset.CellPosition;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.sent.SentRows;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.table.TableReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Works through a split's {@link KeyQueue}: it fetches each key's row, asks {@link SentRows}
 * whether the topic lacks it, and has the {@link RecordEmitter} send it. There is one sender for a
 * split, so a key's records are in the order of their fetches.
 *
 * <p>Work that has failed is begun again. The progress, or else the state, says what is left of it.
 */
public final class Sender {
  /** Records wait no longer than this for further work to fill their batch. */
  private static final Duration LINGER = Duration.ofSeconds(1);

  /** How soon the journal is looked at again while it awaits answers. */
  private static final long CONFIRM_MILLIS = 100;

  private static final long LARGE_BATCH_BYTES = 1 << 20;
  private static final long SMALL_BATCH_BYTES = 32 << 10;

  private final FeedContext split;
  private final SentRows sent;
  private final RowValidator validator;
  private final RecordEmitter emitter;
  private final SnapshotProgress snapshot;
  private final Heartbeats heartbeats;
  private final Semaphore largeReads;
  private final int batchRows;
  private boolean large;

  /** Nothing else tells how many rows of the first work an earlier attempt has sent again. */
  private int resent;

  private @Nullable RowDecoder lastMapping;
  private volatile HandedOn handedOn = new HandedOn(-1, () -> true);
  private volatile long deliveredUpTo = -1;
  private volatile boolean hasSnapshot;

  /** Every change before a time has been handed on. */
  private record HandedOn(long upTo, BooleanSupplier delivered) {}

  /**
   * A task's senders share the permits. One that gets none goes on in small portions, so that
   * memory is bounded and yet no table waits for another.
   */
  public Sender(
      FeedContext split,
      SentRows sent,
      RowValidator validator,
      RecordEmitter emitter,
      SnapshotProgress snapshot,
      Heartbeats heartbeats,
      Semaphore largeReads,
      int batchRows) {
    this.split = split;
    this.sent = sent;
    this.validator = validator;
    this.emitter = emitter;
    this.snapshot = snapshot;
    this.heartbeats = heartbeats;
    this.largeReads = largeReads;
    this.batchRows = batchRows;
  }

  /** As {@link Feed#step}. */
  public long step() {
    emitter.flush();
    large = largeReads.tryAcquire();
    try {
      long start = split.ticker().read();
      for (Work work = split.queue().first();
          work != null && split.ticker().read() - start < LINGER.toNanos() && serve(work);
          work = split.queue().first()) {
        split.queue().removeFirst();
        resent = 0;
      }
    } catch (KafkaException e) {
      if (!(e instanceof HBaseFailure)) {
        // The rows before one that fails the task are sent.
        emitter.flush();
      }
      throw e;
    } finally {
      largeReads.release(large ? 1 : 0);
    }
    return endStep();
  }

  /**
   * Kafka has every change that a poll can find before this time; negative during the snapshot. Any
   * thread may ask.
   */
  public long deliveredUpTo() {
    return deliveredUpTo;
  }

  /** Whether the last record of the snapshot is ready for Connect. Any thread may ask. */
  public boolean hasSnapshot() {
    return hasSnapshot;
  }

  private long endStep() {
    boolean idle = split.queue().first() == null;
    Watermark least = split.progress().known().least(split.split());
    heartbeats
        .due(least.done(), split.progress().isFinished(split.split()))
        .ifPresent(emitter::send);
    emitter.flush();
    if (!least.needsSnapshot()) {
      hasSnapshot = true;
      snapshot.end();
    }
    BooleanSupplier delivered = sent.whenDelivered();
    if (handedOn.delivered.getAsBoolean()) {
      deliveredUpTo = delivered.getAsBoolean() ? least.done() : handedOn.upTo;
      handedOn = new HandedOn(least.done(), delivered);
    }
    return !idle ? 0 : delivered.getAsBoolean() ? Feed.NEVER : CONFIRM_MILLIS;
  }

  /** Returns whether it is done. */
  private boolean serve(Work work) {
    if (work instanceof Work.Snapshot rows) {
      return sendSnapshot(rows.chunk());
    } else if (work instanceof Work.Keys keys) {
      send(keys);
    } else if (work instanceof Work.Mark mark) {
      emitter.flush();
      mark.reach(split.ticker().read(), sent.whenDelivered());
    }
    return true;
  }

  private void send(Work.Keys keys) {
    Work.Window window = keys.window();
    if (!keys.changes().isEmpty()) {
      TableReader table = reader();
      List<Change> changes = left(keys.changes(), table.bounds(), window);
      if (window != null && table.decoder().isSubTable()) {
        sendInOrder(
            sent.hidingKeys(
                table.versions(
                    Lists.transform(changes, change -> change.key().row()), window.times()),
                table.decoder()),
            keys.origin(),
            window.chunk());
      } else {
        fetch(
            table,
            changes.subList(Math.min(resent, changes.size()), changes.size()),
            keys.origin(),
            window == null ? null : window.chunk());
      }
    }
    if (window != null) {
      split.progress().advance(window.chunk().whole());
    }
  }

  /** The changes that the config chooses, and that no earlier attempt has sent. */
  private List<Change> left(
      List<Change> changes, List<KeyRange> bounds, Work.@Nullable Window window) {
    RangeWatermarks progress = split.progress().known();
    return changes.stream()
        .filter(
            change -> {
              RowKey row = change.key().row();
              return bounds.stream().anyMatch(bound -> bound.contains(row))
                  && (window == null || progress.at(row).done() < window.chunk().end());
            })
        .toList();
  }

  private void fetch(
      TableReader table, List<Change> changes, Origin origin, @Nullable ScanChunk chunk) {
    try (Cursor<StoredRow> rows = table.fetch(changes)) {
      for (Iterator<Change> each = changes.iterator(); each.hasNext(); ) {
        List<SentRows.Fetched> portion = new ArrayList<>();
        for (long bytes = 0;
            each.hasNext() && portion.size() < batchRows && bytes < batchBytes(); ) {
          StoredRow row = requireNonNull(rows.next());
          portion.add(
              new SentRows.Fetched(
                  each.next(),
                  row,
                  new SentRows.Hint(chunk != null && row.raw().newest() < chunk.end(), 0)));
          bytes += row.raw().weight();
        }
        for (SentRows.Fetched fetched :
            origin == Origin.RESEND
                ? portion
                : sent.lacking(portion, split.table().tableDecoder().current())) {
          emit(fetched.row(), origin, chunk, fetched.hint());
          resent += origin == Origin.RESEND ? 1 : 0;
        }
      }
    }
  }

  private boolean sendSnapshot(ScanChunk chunk) {
    TableReader table = reader();
    List<ScanChunk> unread = split.progress().behind(chunk.range(), chunk.end(), false);
    for (KeyRange bound : unread.isEmpty() ? List.<KeyRange>of() : table.bounds()) {
      KeyRange range =
          bound.intersect(new KeyRange(unread.get(0).range().start(), chunk.range().stop()));
      if (!range.isEmpty() && !sendInOrder(table.snapshot(range), Origin.SNAPSHOT, chunk)) {
        return false;
      }
    }
    split.progress().advance(chunk.whole());
    return true;
  }

  /**
   * Sends all that a scan gives. Returns false if a snapshot has stopped, to go on in large
   * portions.
   */
  private boolean sendInOrder(Cursor<StoredRow> rows, Origin origin, ScanChunk chunk) {
    try (rows) {
      RangeWatermarks before = split.progress().known();
      for (StoredRow row = rows.next(); row != null; row = rows.next()) {
        CellPosition position = row.position();
        if (position != null && before.at(row.row()).hasSent(position)) {
          continue;
        }
        boolean waited = origin == Origin.SNAPSHOT && snapshot.awaitRow();
        emit(row, origin, chunk, SentRows.Hint.SETTLED);
        if (origin == Origin.SNAPSHOT && !large && largeReads.availablePermits() > 0) {
          return false;
        } else if (waited || !rows.awaitNext()) {
          emitter.flush();
        }
      }
    }
    return true;
  }

  /**
   * A batch leaves before the next row joins it, so that a chunk's last record is still there to
   * take its offset.
   */
  private void emit(StoredRow row, Origin origin, @Nullable ScanChunk chunk, SentRows.Hint hint) {
    TableDecoder decoder = split.table().tableDecoder();
    CheckedRow checked = validator.check(row, decoder);
    if (!decoder.current().equals(lastMapping) && checked.decoded() != null && row.key() != null) {
      emitter.flush();
      lastMapping = decoder.current();
      sent.sends(lastMapping, row.key());
    }
    if (emitter.rows() >= batchRows || emitter.bytes() >= batchBytes()) {
      emitter.flush();
    }
    emitter.send(checked, origin, chunk, hint);
  }

  private TableReader reader() {
    return large ? split.table().reader() : split.table().reader().inSmallAnswers();
  }

  private long batchBytes() {
    return large ? LARGE_BATCH_BYTES : SMALL_BATCH_BYTES;
  }
}
