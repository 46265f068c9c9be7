package io.hbaseconnect.source.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.emit.CheckedRow;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.emit.RowValidator;
import io.hbaseconnect.source.offset.CellPosition;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.read.ColumnVersions;
import io.hbaseconnect.source.read.ResultStream;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.sweep.SweptTable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Sends one record for each cell version: a row's deletes first, then its cells by column, oldest
 * first. It holds one column at a time, however wide the row.
 */
record SubTableReader(TableScans scans, RowValidator validator, RecordEmitter emitter)
    implements ChunkReader {
  /** A batch of gets has no bound on the size of its answer. */
  private static final int CELLS_PER_CALL = 32;

  @Override
  public void read(ScanChunk chunk, KeyRange range, TimeWindow window, Interlude interlude) {
    try (ResultStream markers = scans.markers(range, window, emitter::flush);
        ResultStream cells = scans.cells(range, window, emitter::flush)) {
      for (RowKey next = cells.leastRow(markers.nextRow());
          next != null;
          next = cells.leastRow(markers.nextRow())) {
        RowKey row = next;
        forEachColumn(
            markers,
            row,
            this::isDelete,
            column -> sendDeletes(chunk, row, column.held(), markers.readAt()));
        forEachColumn(
            cells,
            row,
            cell -> true,
            column -> sendVersions(chunk, row, column, cells.readAt(), !window.isSnapshot()));
      }
    }
  }

  /** Within a wide row it goes on by family, so that no step reads that row from its start. */
  @Override
  public @Nullable StateKey scan(StateRange range, SweptTable.Visitor visitor) {
    RowKey first = range.start().row();
    Column from = range.start().column();
    if (from == null) {
      return scan(scans.pausing().newestCells(range.rows(), null), range, visitor);
    }
    if (scans.decoder().description().families()
        == null) { // They cannot be listed, so the row is read from its start.
      return requireNonNullElse(
          scan(scans.pausing().newestCells(KeyRange.of(first), null), range, visitor),
          StateKey.of(first.next()));
    }
    List<byte[]> families = scans.decoder().families();
    StateKey stopped =
        families.stream().anyMatch(family -> Arrays.equals(family, from.family()))
            ? scan(scans.pausing().newestCells(KeyRange.of(first), from), range, visitor)
            : null;
    return stopped != null
        ? stopped
        : families.stream()
            .filter(family -> Bytes.compareTo(family, from.family()) > 0)
            .min(Bytes.BYTES_COMPARATOR)
            .map(family -> StateKey.of(first.bytes(), new Column(family, new byte[0])))
            .orElse(StateKey.of(first.next()));
  }

  @Override
  public void repair(List<StateKey> keys, Set<StateKey> sent) {
    Set<List<?>> withdrawn = new HashSet<>();
    for (List<StateKey> some : Lists.partition(keys, CELLS_PER_CALL)) {
      List<Result> cells =
          scans
              .gets()
              .getAll(
                  Lists.transform(
                      some, key -> scans.gets().cell(key.row(), requireNonNull(key.column()))));
      long readAt = System.nanoTime();
      for (int i = 0; i < some.size(); i++) {
        StateKey key = some.get(i);
        RowKey row = key.row();
        Column column = requireNonNull(key.column());
        Cell cell = cells.get(i).isEmpty() ? null : cells.get(i).rawCells()[0];
        if (cell != null && scans.decoder().concerns(cell)) {
          emitter.send(
              validator.check(row, RawRow.cell(row.bytes(), column, cell), readAt),
              sent.contains(key),
              () -> RangeWatermarks.NONE);
        } else if (withdraws(row, column, withdrawn)) {
          emitter.send(
              validator.check(
                  row, RawRow.deleted(row.bytes(), column.family(), column.qualifier(), 0), readAt),
              sent.contains(key),
              () -> RangeWatermarks.NONE);
        } else {
          emitter.forget(key);
        }
      }
    }
  }

  /**
   * A record key that lacks the family or the qualifier is shared by several cells, and goes only
   * with the last of them.
   */
  private boolean withdraws(RowKey row, Column gone, Set<List<?>> withdrawn) {
    TableMapping mapping = scans.decoder().tableMapping();
    byte[] family =
        mapping.written().at(Place.Role.FAMILY).isPresent()
            ? gone.family()
            : Bytes.toBytes(mapping.family());
    boolean hasQualifier = scans.decoder().keyHasQualifier();
    if (hasQualifier && Arrays.equals(family, gone.family())) {
      return true;
    }
    return (hasQualifier || withdrawn.add(List.of(row, gone.familyName())))
        && scans
            .gets()
            .getAll(
                List.of(scans.gets().probe(row, family, hasQualifier ? gone.qualifier() : null)))
            .get(0)
            .isEmpty();
  }

  private @Nullable StateKey scan(
      ResultStream cells, StateRange range, SweptTable.Visitor visitor) {
    try (cells) {
      for (Result part = cells.peek(); part != null; cells.skip(), part = cells.peek()) {
        for (Cell cell : part.rawCells()) {
          Column column = Column.of(cell);
          StateKey key = StateKey.of(part.getRow(), column);
          if (!key.isBefore(range.start())
              && !(key.isBefore(range.stop())
                  && visitor.visit(
                      key,
                      validator
                          .digests()
                          .of(scans.decoder(), RawRow.cell(part.getRow(), column, cell))))) {
            return key;
          }
        }
      }
    } catch (ResultStream.Paused paused) {
      return StateKey.of(paused.row());
    }
    return null;
  }

  /** Gives the mapped cells of each of a row's columns, newest first. */
  private void forEachColumn(
      ResultStream stream, RowKey row, Predicate<Cell> wanted, Consumer<ColumnVersions> action) {
    ColumnVersions column = new ColumnVersions(scans.settings().maxHeldBytes());
    stream.takeRow(
        row,
        cell -> {
          if (!column.isEmpty() && !CellUtil.matchingColumn(cell, column.newest())) {
            action.accept(column);
            column.clear();
          }
          boolean repeatedMarker =
              !column.isEmpty()
                  && CellUtil.isDelete(cell)
                  && column.held().stream().anyMatch(newer -> newer.getType() == cell.getType());
          if (!repeatedMarker && wanted.test(cell) && scans.decoder().concerns(cell)) {
            column.add(cell);
          }
        });
    if (!column.isEmpty()) {
      action.accept(column);
    }
  }

  private boolean isDelete(Cell cell) {
    return switch (cell.getType()) {
      case DeleteFamily -> true;
      case Delete, DeleteColumn -> scans.decoder().keyHasQualifier();
      case Put, DeleteFamilyVersion -> false;
    };
  }

  private void sendDeletes(ScanChunk chunk, RowKey row, List<Cell> markers, long readAt) {
    SortedMap<CellPosition, Cell> ordered = new TreeMap<>();
    for (Cell marker : markers) {
      CellPosition.Step step =
          marker.getType() == Cell.Type.DeleteFamily
              ? CellPosition.Step.DELETED_FAMILY
              : CellPosition.Step.DELETED_COLUMN;
      ordered.putIfAbsent(new CellPosition(step, Column.of(marker), marker.getTimestamp()), marker);
    }
    ordered.forEach(
        (position, marker) -> {
          if (!chunk.hasSent(row, position)) {
            sendDelete(chunk, row, position, marker.getType(), readAt);
          }
        });
  }

  /** The delete of one version can bring an older one to light. */
  private void sendDelete(
      ScanChunk chunk, RowKey row, CellPosition position, Cell.Type type, long readAt) {
    Column column = position.column();
    Optional<Cell> survivor =
        type == Cell.Type.Delete ? scans.newest(row, column) : Optional.empty();
    byte[] qualifier = type == Cell.Type.DeleteFamily ? null : column.qualifier();
    RawRow raw =
        survivor
            .map(cell -> RawRow.cell(row.bytes(), column, cell))
            .orElseGet(
                () ->
                    RawRow.deleted(row.bytes(), column.family(), qualifier, position.timestamp()));
    emitter.send(
        validator.check(row, raw, survivor.isPresent() ? System.nanoTime() : readAt),
        true,
        () -> chunk.through(row, position));
  }

  private void sendVersions(
      ScanChunk chunk, RowKey row, ColumnVersions versions, long heldAt, boolean changed) {
    Column column = Column.of(versions.newest());
    // A version that does not match the filter withdraws an older one that did.
    boolean withdraws = changed;
    for (Cell cell : versions.oldestFirst(timestamp -> scans.version(row, column, timestamp))) {
      CellPosition position = new CellPosition(CellPosition.Step.CELL, column, cell.getTimestamp());
      if (chunk.hasSent(row, position)) {
        withdraws = true;
      } else {
        long readAt = versions.areAllHeld() ? heldAt : System.nanoTime();
        RawRow raw = RawRow.cell(row.bytes(), position.column(), cell);
        CheckedRow checked = validator.check(row, raw, readAt);
        DecodedRow decoded = checked.decoded();
        emitter.send(
            checked, withdraws && scans.settings().follows(), () -> chunk.through(row, position));
        withdraws |= decoded != null && decoded.value() != null;
      }
    }
  }
}
