package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.offset.CellPosition;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.jspecify.annotations.Nullable;

/**
 * A sub-table's records in their order: a row's deletes first, then its cells by column, oldest
 * version first. It holds one column at a time, however wide the row.
 */
final class CellVersions implements Cursor<StoredRow> {
  private final TableScans scans;
  private final @Nullable ResultStream markers;
  private final ResultStream cells;
  private final boolean changed;
  private @Nullable RowKey row;
  private Iterator<StoredRow> column = Collections.emptyIterator();

  /**
   * Reads two scans of the same rows.
   *
   * @param markers null if no deletes are wanted
   * @param changed false for a snapshot, before which the topic has no version
   */
  CellVersions(
      TableScans scans, @Nullable ResultStream markers, ResultStream cells, boolean changed) {
    this.scans = scans;
    this.markers = markers;
    this.cells = cells;
    this.changed = changed;
  }

  /** Throws {@link ScanContinuity.Broken} if a scanner is lost within a row. */
  @Override
  public @Nullable StoredRow next() {
    while (!column.hasNext()) {
      RowKey current = row == null ? nextRow() : row;
      if (current == null) {
        return null;
      }
      ColumnVersions deletes =
          markers == null ? null : nextColumn(markers, current, this::isDelete);
      ColumnVersions versions = deletes == null ? nextColumn(cells, current, cell -> true) : null;
      row = deletes == null && versions == null ? null : current;
      if (deletes != null) {
        column = deletes(current, deletes.held());
      } else if (versions != null) {
        column = versions(current, versions);
      }
    }
    return column.next();
  }

  @Override
  public boolean awaitNext() {
    return cells.awaitNext();
  }

  @Override
  public void close() {
    cells.close();
    if (markers != null) {
      markers.close();
    }
  }

  private @Nullable RowKey nextRow() {
    RowKey deleted = markers == null ? null : markers.nextRow();
    RowKey written = cells.nextRow();
    return written == null || (deleted != null && deleted.isBefore(written)) ? deleted : written;
  }

  /** The mapped cells of a row's next column that has any, newest first. */
  private @Nullable ColumnVersions nextColumn(
      ResultStream stream, RowKey of, Predicate<Cell> wanted) {
    ColumnVersions found = new ColumnVersions(scans.settings().maxHeldBytes());
    for (Cell cell = stream.peekCell(of);
        cell != null && (found.isEmpty() || CellUtil.matchingColumn(cell, found.newest()));
        cell = stream.peekCell(of)) {
      Cell.Type type = cell.getType();
      boolean repeatedMarker =
          CellUtil.isDelete(cell)
              && found.held().stream().anyMatch(newer -> newer.getType() == type);
      if (!repeatedMarker && wanted.test(cell) && scans.decoder().concerns(cell)) {
        found.add(cell);
      }
      stream.skipCell();
    }
    return found.isEmpty() ? null : found;
  }

  private boolean isDelete(Cell cell) {
    return switch (cell.getType()) {
      case DeleteFamily -> true;
      case Delete, DeleteColumn -> scans.decoder().keyHasQualifier();
      case Put, DeleteFamilyVersion -> false;
    };
  }

  private Iterator<StoredRow> deletes(RowKey of, List<Cell> found) {
    SortedMap<CellPosition, Cell.Type> ordered = new TreeMap<>();
    for (Cell marker : found) {
      CellPosition.Step step =
          marker.getType() == Cell.Type.DeleteFamily
              ? CellPosition.Step.DELETED_FAMILY
              : CellPosition.Step.DELETED_COLUMN;
      ordered.putIfAbsent(
          new CellPosition(step, Column.of(marker), marker.getTimestamp()), marker.getType());
    }
    return ordered.entrySet().stream()
        .map(marker -> delete(of, marker.getKey(), marker.getValue()))
        .toList()
        .iterator();
  }

  /** The delete of one version can bring an older one to light. */
  private StoredRow delete(RowKey of, CellPosition position, Cell.Type type) {
    Column deleted = position.column();
    Optional<Cell> survivor =
        type == Cell.Type.Delete ? scans.newest(of, deleted) : Optional.empty();
    boolean family = type == Cell.Type.DeleteFamily;
    RawRow raw =
        survivor
            .map(cell -> RawRow.cell(of.bytes(), deleted, cell))
            .orElseGet(
                () ->
                    RawRow.deleted(
                        of.bytes(),
                        deleted.family(),
                        family ? null : deleted.qualifier(),
                        position.timestamp()));
    return new StoredRow(
        family ? null : StateKey.of(of.bytes(), deleted),
        raw,
        0,
        true,
        position,
        survivor.isPresent() ? System.nanoTime() : requireNonNull(markers).readAt());
  }

  /** A version that does not match the filter withdraws an older one that did. */
  private Iterator<StoredRow> versions(RowKey of, ColumnVersions versions) {
    Column own = Column.of(versions.newest());
    StateKey key = StateKey.of(of.bytes(), own);
    long heldAt = cells.readAt();
    AtomicBoolean mayBeHeld = new AtomicBoolean(changed);
    return Iterators.transform(
        versions.oldestFirst(timestamp -> scans.version(of, own, timestamp)).iterator(),
        cell -> {
          RawRow raw = RawRow.cell(of.bytes(), own, cell);
          boolean withdraws = mayBeHeld.get() && scans.settings().follows();
          mayBeHeld.set(mayBeHeld.get() || scans.decoder().matches(raw));
          return new StoredRow(
              key,
              raw,
              0,
              withdraws,
              new CellPosition(CellPosition.Step.CELL, own, cell.getTimestamp()),
              versions.areAllHeld() ? heldAt : System.nanoTime());
        });
  }
}
