package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.codec.Times;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.WriteMode;
import io.hbaseconnect.sink.input.ChangeEvent;
import io.hbaseconnect.sink.input.RecordFields;
import io.hbaseconnect.sink.input.RoutedRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the edits of one record, and applies its mode and the rules for nulls to each field. */
final class RowChangeBuilder {
  private final RoutedRecord routed;
  private final boolean moves;
  private final Set<String> dropped;
  private final Predicate<@Nullable Object> placeholder;
  private final WriteMode mode;
  private final Options.NullFields nulls;
  private final CellEncoder encoder;
  private final List<CellEdit> edits = new ArrayList<>();
  private @Nullable Predicate<Column> swept;
  private @Nullable Predicate<Column> kept;

  /**
   * @param moves whether the record takes its row to another key
   * @param dropped the columns that the row's table no longer has
   */
  RowChangeBuilder(
      RoutedRecord routed,
      boolean moves,
      Set<String> dropped,
      Options.NullFields nulls,
      CellEncoder encoder,
      Predicate<@Nullable Object> placeholder) {
    this.routed = routed;
    this.moves = moves;
    this.dropped = dropped;
    this.nulls = nulls;
    this.encoder = encoder;
    this.placeholder = placeholder;
    mode = routed.mode();
  }

  WriteMode mode() {
    return mode;
  }

  CellEncoder encoder() {
    return encoder;
  }

  List<CellEdit> edits() {
    return edits;
  }

  /**
   * An entry's field, or null if it is absent. A field within a column shares that column's fate:
   * it is unchanged if the column is, and null if a new state of the column lacks it.
   */
  @Nullable ConnectValue read(Entry entry, Function<RecordView, @Nullable ConnectValue> reader) {
    RecordView view = routed.view();
    ConnectValue data = RecordFields.read(entry, reader, view);
    if (data != null || !(entry.field() instanceof Field.Named field) || field.path().size() == 1) {
      return data;
    }
    ConnectValue column = view.value().at(field.path().subList(0, 1), view.anyCase());
    if (column == null || isUnchanged(column)) {
      return column;
    }
    return dropsAbsentEntries() ? ConnectValue.NULL : null;
  }

  /**
   * Adds a field that is there. The entry's place is where the catalog keeps the column's format.
   */
  void add(Entry entry, Column column, ConnectValue given) {
    ConnectValue data =
        Times.isZeroDate(given.value()) && holdsDays(entry) ? ConnectValue.NULL : given;
    if (isUnchanged(data)) {
      addUnchanged(entry.field(), column);
    } else if (mode.onlyDeletes()) {
      edits.add(CellEdit.delete(column));
    } else if (data.value() != null) {
      edits.add(CellEdit.write(column, encoder.encode(entry, data, mode), entry.field()));
    } else if (!mode.accumulates()) {
      encoder.expect(entry, data, mode);
      switch (nulls) {
        case DELETE -> edits.add(CellEdit.delete(column));
        case EMPTY -> edits.add(CellEdit.write(column, new byte[0], entry.field()));
        case IGNORE -> {}
      }
    }
  }

  private boolean holdsDays(Entry entry) {
    Type type = encoder.storedType(entry);
    return type != null && (type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP);
  }

  /** The former columns of the row's table, if the record is to delete their cells. */
  Set<String> droppedColumns() {
    return mode == WriteMode.PUT && nulls != Options.NullFields.IGNORE ? dropped : Set.of();
  }

  /** Adds a null that stands for columns which only the stored row can list. */
  void addNull(Column prefix, Predicate<Column> columns) {
    if (mode == WriteMode.DELETE_FAMILY) {
      edits.add(CellEdit.delete(prefix));
    } else if (mode.onlyDeletes() || (!mode.accumulates() && nulls == Options.NullFields.DELETE)) {
      addSweep(columns);
    }
  }

  /** Whether the entries that a map does not list have left it, and lose their cells. */
  boolean dropsAbsentEntries() {
    return routed.restatesRow() && nulls != Options.NullFields.IGNORE;
  }

  /** Whether the same holds for the row's own fields. */
  boolean dropsAbsentFields() {
    return isDocument() && dropsAbsentEntries();
  }

  boolean isDocument() {
    ChangeEvent event = routed.event();
    return event != null && event.isDocument();
  }

  /** Deletes those of these columns that the row has and that get no edit. */
  void addSweep(Predicate<Column> columns) {
    swept = swept == null ? columns : swept.or(columns);
  }

  /** Whether a field holds the input format's placeholder. */
  boolean isUnchanged(ConnectValue data) {
    return placeholder.test(data.value());
  }

  /** Adds the placeholder for one cell. */
  void addUnchanged(Field field, Column column) {
    requireOldCells(field);
    if (mode == WriteMode.DELETE_THEN_PUT) {
      edits.add(CellEdit.keep(column));
    }
  }

  /** Adds the placeholder for columns which only the stored row can list. */
  void addUnchanged(Field field, Predicate<Column> columns) {
    requireOldCells(field);
    kept = kept == null ? columns : kept.or(columns);
  }

  private void requireOldCells(Field field) {
    if (!mode.onlyDeletes() && (moves || routed.createsRow())) {
      throw new BadRecord(
          BadRecord.name(field)
              + " is Debezium's placeholder for an unchanged value, but the row's key is new, so"
              + " there is no cell to keep. Set REPLICA IDENTITY FULL on the source table, pass"
              + " over this record, and update its row there once more.");
    }
  }

  boolean isEmpty() {
    return edits.isEmpty() && swept == null;
  }

  boolean writes() {
    for (CellEdit edit : edits) {
      if (edit.op() != CellEdit.Op.DELETE) {
        return true;
      }
    }
    return false;
  }

  /** As {@link RowChange#sweep}. */
  @Nullable Predicate<Column> sweep() {
    return mode != WriteMode.DELETE_THEN_PUT ? swept : kept == null ? null : kept.negate();
  }

  /** Leaves one edit for each column. A value wins over a null, and two values are refused. */
  void resolveCollisions() {
    Map<Column, CellEdit> byColumn = new LinkedHashMap<>();
    for (CellEdit edit : edits) {
      CellEdit other = byColumn.putIfAbsent(edit.column(), edit);
      if (other != null && other.op() == CellEdit.Op.WRITE && edit.op() == CellEdit.Op.WRITE) {
        throw new BadRecord(
            "two fields go to the cell "
                + BadRecord.brief(edit.column())
                + ". Give one of them another place in "
                + MappingSettings.COLUMNS
                + ".");
      } else if (other != null
          && other.op() != CellEdit.Op.WRITE
          && edit.op() != CellEdit.Op.DELETE) {
        byColumn.put(edit.column(), edit);
      }
    }
    edits.clear();
    edits.addAll(byColumn.values());
  }
}
