package io.hbaseconnect.source.decode;

import io.hbaseconnect.common.mapping.Column;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** What one record is made from: a row or a sub-table's cell, or the absence of one. */
public final class RawRow {
  private static final Cell[] NO_CELLS = {};

  private final byte[] row;
  private final byte @Nullable [] family;
  private final byte @Nullable [] qualifier;
  private final Cell[] cells;
  private final long changedAt;

  private RawRow(
      byte[] row,
      byte @Nullable [] family,
      byte @Nullable [] qualifier,
      Cell[] cells,
      long changedAt) {
    this.row = row;
    this.family = family;
    this.qualifier = qualifier;
    this.cells = cells;
    this.changedAt = changedAt;
  }

  /**
   * A row with the newest version of its cells.
   *
   * @param changedAt the time of a change that may have left no cell, or 0
   */
  public static RawRow row(Result row, long changedAt) {
    return new RawRow(row.getRow(), null, null, row.rawCells(), changedAt);
  }

  public static RawRow missingRow(byte[] row, long changedAt) {
    return new RawRow(row, null, null, NO_CELLS, changedAt);
  }

  public static RawRow cell(byte[] row, Column column, Cell cell) {
    return new RawRow(row, column.family(), column.qualifier(), new Cell[] {cell}, 0);
  }

  /** A deleted cell, or without a qualifier a deleted family. */
  public static RawRow deleted(
      byte[] row, byte[] family, byte @Nullable [] qualifier, long deletedAt) {
    return new RawRow(row, family, qualifier, NO_CELLS, deletedAt);
  }

  /** Only its address. */
  public RawRow withoutCells() {
    return new RawRow(row, family, qualifier, NO_CELLS, 0);
  }

  public boolean hasCells() {
    return cells.length > 0;
  }

  /** The greatest timestamp of its cells; negative if it has none. */
  public long newest() {
    long newest = -1;
    for (Cell cell : cells) {
      newest = Math.max(newest, cell.getTimestamp());
    }
    return newest;
  }

  /** About how many bytes the record will hold on to. */
  public long weight() {
    long bytes = row.length;
    for (Cell cell : cells) {
      bytes += Long.SIZE + cell.getQualifierLength() + cell.getValueLength();
    }
    return bytes;
  }

  public byte[] row() {
    return row;
  }

  public byte @Nullable [] family() {
    return family;
  }

  public byte @Nullable [] qualifier() {
    return qualifier;
  }

  Cell[] cells() {
    return cells;
  }

  long changedAt() {
    return changedAt;
  }
}
