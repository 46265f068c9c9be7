package io.hbaseconnect.cli.compare;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.cli.compare.ExpectedRow.WrongCell;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.RowChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The writes that bring one row back to what its records say. None has a later timestamp than its
 * record, or than the moment before the topic was last read. So HBase hides it behind any newer
 * write, whenever that arrives.
 *
 * @param writes each with its final timestamp
 * @param spared the columns that already have a newer write
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Repairs are never compared, and their bytes never changed.
public record RowRepair(TableName table, byte[] row, List<WrongCell> writes, List<Column> spared) {
  /** The time is one that the region servers had reached before the topic was last read. */
  public static RowRepair of(TableName table, byte[] row, List<WrongCell> wrong, long lookedAt) {
    List<WrongCell> writes = new ArrayList<>();
    List<Column> spared = new ArrayList<>();
    for (WrongCell cell : wrong) {
      long timestamp = cell.timestamp() == RowChange.CLOCK ? lookedAt : cell.timestamp();
      StoredCell stored = cell.stored();
      if (stored != null && stored.timestamp() > timestamp) {
        spared.add(cell.column());
      } else {
        writes.add(new WrongCell(cell.column(), cell.expected(), timestamp, stored));
      }
    }
    return new RowRepair(table, row, writes, spared);
  }

  /**
   * Removes a row that no record names. Each delete has the time of the cell that was seen, so it
   * hides no later one. A row with a cell that is newer than the look is spared whole.
   */
  public static RowRepair removal(
      TableName table, byte[] row, Map<Column, StoredCell> stored, long lookedAt) {
    List<Column> columns = stored.keySet().stream().sorted().toList();
    if (stored.values().stream().anyMatch(cell -> cell.timestamp() > lookedAt)) {
      return new RowRepair(table, row, List.of(), columns);
    }
    List<WrongCell> deletes = new ArrayList<>();
    new TreeMap<>(stored)
        .forEach(
            (column, cell) -> deletes.add(new WrongCell(column, null, cell.timestamp(), cell)));
    return new RowRepair(table, row, deletes, List.of());
  }

  /** Of different columns, so their order does not matter. */
  public List<Mutation> mutations() {
    Put put = new Put(row);
    Delete delete = new Delete(row);
    for (WrongCell cell : writes) {
      Column column = cell.column();
      if (cell.expected() == null) {
        delete.addColumns(column.family(), column.qualifier(), cell.timestamp());
      } else {
        put.addColumn(column.family(), column.qualifier(), cell.timestamp(), cell.expected());
      }
    }
    return Stream.of(delete, put)
        .filter(mutation -> !mutation.isEmpty())
        .map(Mutation.class::cast)
        .toList();
  }

  public String text(CellFormats formats) {
    StringBuilder text =
        new StringBuilder(
            "repair: " + Words.line(Bytes.toStringBinary(row), 200) + " of table " + table);
    for (WrongCell cell : writes) {
      String value = value(cell, formats);
      text.append(
          String.format(
              "%n  %-20s %s",
              cell.column(), value == null ? "deleted" : '"' + Words.line(value, 60) + '"'));
    }
    spared.forEach(column -> text.append(String.format("%n  %-20s kept, as it is newer", column)));
    return text.toString();
  }

  public String json(CellFormats formats) {
    Map<String, @Nullable String> cells = new LinkedHashMap<>();
    writes.forEach(cell -> cells.put(cell.column().toString(), value(cell, formats)));
    return Json.text(
        ImmutableMap.of(
            "repair",
            Bytes.toStringBinary(row),
            "table",
            table.getNameAsString(),
            "cells",
            cells,
            "kept",
            spared.stream().map(Column::toString).toList()));
  }

  private static @Nullable String value(WrongCell cell, CellFormats formats) {
    byte[] expected = cell.expected();
    return expected == null ? null : formats.text(cell.column(), expected);
  }
}
