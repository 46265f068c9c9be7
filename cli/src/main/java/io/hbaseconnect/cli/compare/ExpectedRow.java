package io.hbaseconnect.cli.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.RowTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's records leave in one row, as far as the records alone can tell. A column that no
 * record writes or deletes may be another program's, and is not judged. Nor is one that the sink
 * never writes, as it may be newer than a delete of its row.
 */
public final class ExpectedRow {
  /** A busy row's partial deletes repeat one another, so the newest stand for all. */
  private static final int MAX_DELETIONS = 1000;

  /** A row whose cells would take more of the heap is not judged. */
  public static final long MAX_BYTES = 32 << 20;

  /** About what a cell takes there beyond its bytes. */
  public static final int CELL_OVERHEAD = 150;

  private final Map<Column, Expected> cells = new HashMap<>();
  private final List<Deletion> deletions = new ArrayList<>();
  private final Map<TopicPartition, RowTimes> partitions = new HashMap<>();
  private @Nullable Verdict unknowable;
  private long added;

  /**
   * The last word on a column. Records without a time of their own all have the same, the greatest,
   * so their order decides.
   *
   * @param value null if it is deleted, or has been added to
   * @param madeAt when the cell's time to live began, or a little before
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  private record Expected(
      byte @Nullable [] value, long timestamp, long madeAt, boolean accumulated) {
    boolean lives() {
      return value != null || accumulated;
    }
  }

  /**
   * A delete of whichever of some columns the row had.
   *
   * @param hidesLatePuts whether it also hides a later record with an earlier time. A sweep leaves
   *     delete markers only for the cells that it finds, which {@link #cells} then holds
   */
  private record Deletion(Predicate<Column> columns, long timestamp, boolean hidesLatePuts) {}

  /**
   * A column that is not as the records leave it.
   *
   * @param expected null if it should have no cell
   * @param timestamp of the record that says so, or {@link RowChange#CLOCK}
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  public record WrongCell(
      Column column, byte @Nullable [] expected, long timestamp, @Nullable StoredCell stored) {}

  /** The verdict on a row, and its wrong cells if that is a difference. */
  public record Judgement(Verdict verdict, List<WrongCell> wrong) {}

  /** Whether any record names the row. */
  public boolean isNamed() {
    return !partitions.isEmpty();
  }

  /** Takes the next change, which has neither a check nor an exact time. */
  public void apply(RowChange change, RecordPosition position) {
    TopicPartition partition = new TopicPartition(position.topic(), position.partition());
    RowTimes times = partitions.getOrDefault(partition, RowTimes.NONE);
    long timestamp =
        change.timestamp() == RowChange.NEWEST
            ? newest(change)
            : change.followsLog() ? times.inLogOrder(change) : change.timestamp();
    if (change.followsLog()) {
      times = change.deletes() ? times.withDelete(timestamp) : times;
      // A tombstone takes the time of what it finds, which can be before the row's last write.
      times = change.hasTimestamp() ? times.withRun(timestamp, timestamp) : times;
    }
    partitions.put(partition, times);
    if (change.sweeps()
        || change.action() == RowChange.Action.DELETE_ROW
        || change.action() == RowChange.Action.DELETE_FAMILIES) {
      delete(change, timestamp);
    }
    boolean accumulates =
        change.action() == RowChange.Action.APPEND || change.action() == RowChange.Action.INCREMENT;
    for (CellEdit edit :
        change.action() == RowChange.Action.DELETE_FAMILIES
            ? List.<CellEdit>of()
            : change.edits()) {
      if (edit.op() != CellEdit.Op.KEEP && timestamp >= earliestVisible(edit.column())) {
        cells.put(
            edit.column(),
            new Expected(
                edit.op() == CellEdit.Op.WRITE && !accumulates ? edit.value() : null,
                timestamp,
                change.hasTimestamp() ? timestamp : position.timestamp(),
                accumulates));
        added += CELL_OVERHEAD + edit.column().qualifier().length + edit.value().length;
      }
    }
    if (added > MAX_BYTES) {
      weigh();
    }
  }

  private void weigh() {
    added = 0;
    long bytes = 0;
    for (Map.Entry<Column, Expected> cell : cells.entrySet()) {
      byte[] value = cell.getValue().value;
      bytes +=
          CELL_OVERHEAD + cell.getKey().qualifier().length + (value == null ? 0 : value.length);
    }
    if (bytes > MAX_BYTES) {
      unknowable = Verdict.UNREADABLE;
      cells.clear();
    }
  }

  /** Takes a change whose effect depends on what the row held. */
  public void applyUnknowable(Verdict reason, RecordPosition position) {
    partitions.putIfAbsent(
        new TopicPartition(position.topic(), position.partition()), RowTimes.NONE);
    unknowable = reason;
  }

  /**
   * Holds the stored cells against the records.
   *
   * @param expiredBefore the time before which a column's cells have expired
   * @param leftOut the columns that do not count in a row that both sides have
   */
  public Judgement judge(
      Map<Column, StoredCell> stored,
      CellFormats formats,
      ToLongFunction<Column> expiredBefore,
      Set<Column> leftOut) {
    if (unknowable != null || !isNamed()) {
      return new Judgement(
          unknowable != null ? unknowable : stored.isEmpty() ? Verdict.GONE : Verdict.EXTRA,
          List.of());
    }
    List<WrongCell> wrong = new ArrayList<>();
    Verdict doubt = null;
    boolean lives = cells.values().stream().anyMatch(Expected::lives);
    Set<Column> columns = new TreeSet<>(Sets.union(cells.keySet(), stored.keySet()));
    if (lives && !stored.isEmpty()) {
      columns.removeAll(leftOut);
    }
    for (Column column : columns) {
      Expected expected = cells.get(column);
      byte[] value = expected == null ? null : expected.value;
      StoredCell cell = stored.get(column);
      if (expected != null && expected.accumulated) {
        doubt = Verdict.ACCUMULATED;
      } else if (value != null
          && cell == null
          && requireNonNull(expected).madeAt < expiredBefore.applyAsLong(column)) {
        doubt = Verdict.EXPIRED;
      } else if (value == null
          ? cell != null && timestamp(column) >= 0 && (expected != null || formats.isOwn(column))
          : cell == null || !formats.isSame(column, value, cell.value())) {
        wrong.add(new WrongCell(column, value, timestamp(column), cell));
      }
    }
    if (wrong.isEmpty()) {
      return new Judgement(doubt != null ? doubt : lives ? Verdict.EQUAL : Verdict.GONE, wrong);
    }
    return new Judgement(
        partitions.size() > 1
            ? Verdict.UNORDERED
            : stored.isEmpty() ? Verdict.MISSING : lives ? Verdict.DIFFERENT : Verdict.EXTRA,
        wrong);
  }

  private void delete(RowChange change, long timestamp) {
    // Where the records' order decides, no put is late.
    boolean hidesLatePuts = !change.sweeps() || timestamp == RowChange.CLOCK || change.followsLog();
    BiPredicate<Column, Expected> deleted =
        (column, cell) -> change.touches(column) && cell.timestamp <= timestamp;
    if (hidesLatePuts) {
      cells.entrySet().removeIf(cell -> deleted.test(cell.getKey(), cell.getValue()));
    } else {
      Expected marker = new Expected(null, timestamp, timestamp, false);
      cells.replaceAll(
          (column, cell) -> cell.lives() && deleted.test(column, cell) ? marker : cell);
    }
    if (change.sweep() == null
        && change.action() != RowChange.Action.DELETE_FAMILIES
        && change.edits().stream().noneMatch(edit -> edit.op() == CellEdit.Op.KEEP)) {
      deletions.removeIf(
          older -> older.timestamp <= timestamp && (hidesLatePuts || !older.hidesLatePuts));
    } else if (deletions.size() >= MAX_DELETIONS) {
      deletions.remove(0);
    }
    // The change is kept for its columns alone, so its values are let go.
    List<CellEdit> named =
        change.edits().stream()
            .map(edit -> edit.op() == CellEdit.Op.WRITE ? CellEdit.delete(edit.column()) : edit)
            .toList();
    deletions.add(new Deletion(change.with(named)::touches, timestamp, hidesLatePuts));
  }

  /** Of the last record that has written or deleted a column; negative if none has. */
  private long timestamp(Column column) {
    Expected expected = cells.get(column);
    return expected != null && expected.lives()
        ? expected.timestamp
        : Math.max(earliestVisible(column), deletedAt(column, deletion -> true));
  }

  /** The time that a record must have to change a column. */
  private long earliestVisible(Column column) {
    Expected expected = cells.get(column);
    return expected != null ? expected.timestamp : deletedAt(column, Deletion::hidesLatePuts);
  }

  private long deletedAt(Column column, Predicate<Deletion> counts) {
    return deletions.stream()
        .filter(deletion -> counts.test(deletion) && deletion.columns.test(column))
        .mapToLong(Deletion::timestamp)
        .max()
        .orElse(-1);
  }

  /** A tombstone without a time deletes what it finds. */
  private long newest(RowChange change) {
    return cells.entrySet().stream()
        .filter(cell -> cell.getValue().value != null && change.touches(cell.getKey()))
        .mapToLong(cell -> cell.getValue().timestamp)
        .max()
        .orElse(0);
  }
}
