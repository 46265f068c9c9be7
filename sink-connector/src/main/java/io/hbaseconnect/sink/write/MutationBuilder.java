package io.hbaseconnect.sink.write;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Builds the mutations of one row, which HBase applies together or not at all. */
final class MutationBuilder {
  private final byte[] row;
  private final Durability durability;
  private final long clock;
  private final Predicate<Column> versioned;
  private final ToLongFunction<Column> stored;
  private long ttl = RowChange.FOREVER;
  private boolean undated;
  private @Nullable Put put;
  private @Nullable Put marker;

  private byte @Nullable [] family;
  private List<Cell> cells = List.of();
  private @Nullable Delete delete;
  private @Nullable Mutation accumulation;

  /**
   * @param clock the timestamp for changes without one, or leaves that to the server
   * @param stored the timestamp of a column's cell as it was read, or -1
   */
  MutationBuilder(
      byte[] row,
      Durability durability,
      long clock,
      Predicate<Column> versioned,
      ToLongFunction<Column> stored) {
    this.stored = stored;
    this.clock = clock;
    this.versioned = versioned;
    this.row = row;
    this.durability = durability;
  }

  /**
   * The change has its final timestamp, and lists every cell that it deletes. All changes have one
   * time to live.
   */
  void add(RowChange change) {
    long timestamp = change.timestamp() == RowChange.CLOCK ? clock : change.timestamp();
    ttl = change.ttl();
    undated |= timestamp == RowChange.CLOCK;
    switch (change.action()) {
      case EDIT, REPLACE -> change.edits().forEach(edit -> edit(edit, timestamp, change.exact()));
      case APPEND -> {
        Append append = new Append(row).setTimestamp(timestamp).setReturnResults(false);
        change
            .edits()
            .forEach(
                edit ->
                    append.addColumn(
                        edit.column().family(), edit.column().qualifier(), edit.value()));
        accumulate(append, change);
      }
      case INCREMENT -> {
        Increment increment = new Increment(row).setTimestamp(timestamp).setReturnResults(false);
        change
            .edits()
            .forEach(
                edit ->
                    increment.addColumn(
                        edit.column().family(),
                        edit.column().qualifier(),
                        Bytes.toLong(edit.value())));
        accumulate(increment, change);
      }
      case DELETE_FAMILIES -> {
        for (CellEdit edit : change.edits()) {
          if (change.exact()) {
            delete().addFamilyVersion(edit.column().family(), timestamp);
          } else {
            delete().addFamily(edit.column().family(), timestamp);
          }
        }
      }
      case DELETE_ROW -> throw new IllegalArgumentException("a row is deleted by its families");
    }
  }

  /** Deletes all up to the timestamp in each family that the change writes to. */
  void deleteWrittenFamilies(RowChange change, long timestamp) {
    for (CellEdit edit : change.edits()) {
      byte[] name = edit.column().family();
      if (edit.op() == CellEdit.Op.WRITE && !delete().getFamilyCellMap().containsKey(name)) {
        delete().addFamily(name, timestamp);
      }
    }
  }

  /** Comes after the changes. A put has one time to live, which the marker must not share. */
  void mark(Column column, byte[] value) {
    if (ttl == RowChange.FOREVER) {
      put(column, RowChange.CLOCK, value);
    } else {
      marker = new Put(row, true).addColumn(column.family(), column.qualifier(), value);
    }
  }

  private void put(Column column, long timestamp, byte[] value) {
    if (put == null) {
      put = new Put(row, true);
    }
    // Put.addColumn would search its map of families for each cell.
    if (!Arrays.equals(column.family(), family)) {
      family = column.family();
      cells = put.getFamilyCellMap().computeIfAbsent(family, name -> new ArrayList<>());
    }
    cells.add(new SharingCell(row, column, timestamp, value));
  }

  boolean isEmpty() {
    return put == null && marker == null && delete == null && accumulation == null;
  }

  Row build() {
    List<Mutation> parts = parts();
    return parts.size() == 1 ? parts.get(0) : together(parts);
  }

  CheckAndMutate build(CheckAndMutate.Builder condition) {
    List<Mutation> parts = parts();
    return parts.size() == 1 && put != null
        ? condition.build(put)
        : condition.build(together(parts));
  }

  private void edit(CellEdit edit, long timestamp, boolean exact) {
    Column column = edit.column();
    if (edit.op() == CellEdit.Op.WRITE) {
      put(column, timestamp, edit.value());
      if (ttl != RowChange.FOREVER && timestamp != RowChange.CLOCK) {
        deleteCovered(column, timestamp - 1);
      } else if (ttl != RowChange.FOREVER && deleteCovered(column, stored.applyAsLong(column))) {
        // The server's time may not be past that delete, which would then hide the put.
        put(column, stored.applyAsLong(column) + 1, edit.value());
      }
    } else if (edit.op() == CellEdit.Op.DELETE && exact) {
      delete().addColumn(column.family(), column.qualifier(), timestamp);
    } else if (edit.op() == CellEdit.Op.DELETE) {
      delete().addColumns(column.family(), column.qualifier(), timestamp);
    }
  }

  /** The server adds to the cell as it was before the delete, and dates the result after it. */
  private void accumulate(Mutation mutation, RowChange change) {
    accumulation = mutation;
    if (ttl != RowChange.FOREVER) {
      change
          .edits()
          .forEach(edit -> deleteCovered(edit.column(), stored.applyAsLong(edit.column())));
    }
  }

  /**
   * When a cell expires, HBase shows the version below it, even in a family that keeps one. Returns
   * whether there is such a version to delete.
   */
  private boolean deleteCovered(Column column, long upTo) {
    boolean covers = upTo >= 0 && !versioned.test(column);
    if (covers) {
      delete().addColumns(column.family(), column.qualifier(), upTo);
    }
    return covers;
  }

  private Delete delete() {
    if (delete == null) {
      delete = new Delete(row);
    }
    return delete;
  }

  private List<Mutation> parts() {
    foldDeleteIntoPut();
    List<Mutation> parts = new ArrayList<>(2);
    for (Mutation part : new @Nullable Mutation[] {delete, put, accumulation}) {
      if (part != null) {
        parts.add(ttl == RowChange.FOREVER || part instanceof Delete ? part : part.setTTL(ttl));
      }
    }
    if (marker != null) {
      parts.add(marker);
    }
    parts.forEach(part -> part.setDurability(durability));
    return parts;
  }

  /**
   * A put can carry delete markers. HBase logs it with the rest of its batch, but a {@link
   * RowMutations} alone. The markers must not get the put's time to live, nor the checked cell's
   * time, which a server gives to a conditional put's undated cells.
   */
  private void foldDeleteIntoPut() {
    if (put != null && delete != null && ttl == RowChange.FOREVER && !undated) {
      Map<byte[], List<Cell>> families = put.getFamilyCellMap();
      delete
          .getFamilyCellMap()
          .forEach(
              (name, markers) ->
                  families.computeIfAbsent(name, same -> new ArrayList<>()).addAll(markers));
      delete = null;
    }
  }

  private static RowMutations together(List<Mutation> parts) {
    try {
      return RowMutations.of(parts);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
