package io.hbaseconnect.sink.input;

import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A change of a {@link JsonRowFormat}. Its states may lack columns, but are never filled up. The
 * row's key is made of its key columns, whatever the record key is.
 *
 * @param oldRow null for a row that is new
 */
record JsonRowEvent(
    Heading heading,
    Operation operation,
    @Nullable Map<String, @Nullable Object> oldRow,
    RecordView view,
    @Nullable Set<String> tableColumns,
    boolean isWhole)
    implements ChangeEvent {
  /** What messages tell the user to set on the tool or its database. */
  record Remedies(String keyColumns, String wholeRows) {}

  /**
   * What holds for all the rows of a record.
   *
   * @param keyColumns in the order of the row key's parts
   */
  record Heading(
      RecordView record,
      @Nullable String sourceTable,
      List<String> keyColumns,
      @Nullable Object transaction,
      Remedies remedies,
      Set<String> labelled) {
    Heading withLabelled(Set<String> columns) {
      return new Heading(record, sourceTable, keyColumns, transaction, remedies, columns);
    }

    RecordView viewOf(ConnectValue row) {
      SortedMap<String, @Nullable Object> key =
          new TreeMap<>(Comparator.comparingInt(keyColumns::indexOf));
      keyColumns.forEach(name -> key.put(name, Envelopes.field(row, name).value()));
      return record.with(ConnectValue.of(key), row);
    }
  }

  @Override
  public ConnectValue before() {
    return ConnectValue.of(oldRow);
  }

  @Override
  public RecordView viewOf(ConnectValue row) {
    return heading.viewOf(row);
  }

  @Override
  public Set<String> primaryKey() {
    return Set.copyOf(heading.keyColumns);
  }

  @Override
  public boolean hasKey() {
    return !heading.keyColumns.isEmpty();
  }

  @Override
  public String keySetting() {
    return heading.remedies.keyColumns;
  }

  @Override
  public boolean mayLackLargeColumns() {
    return operation != Operation.SNAPSHOT;
  }

  @Override
  public Set<String> labelled() {
    return heading.labelled;
  }

  @Override
  public String table() {
    return requireNonNullElse(heading.sourceTable, view.record().topic());
  }

  @Override
  public boolean changesKey() {
    return oldRow != null && !viewOf(before()).key().equals(view.key());
  }

  @Override
  public Set<String> certainColumns() {
    return oldRow == null ? Set.of() : oldRow.keySet();
  }

  @Override
  public boolean isBeforeWhole() {
    return false;
  }

  @Override
  public boolean isDocument() {
    return false;
  }

  @Override
  public boolean repeatsDelete() {
    return false;
  }

  @Override
  public @Nullable String sourceTable() {
    return heading.sourceTable;
  }

  @Override
  public RecordView viewFrom(String sourceTable) {
    Map<String, @Nullable Object> envelope = new HashMap<>();
    view.envelope().forEachField((name, field) -> envelope.put(name, field.value()));
    int dot = envelope.get("database") == null ? -1 : sourceTable.indexOf('.');
    if (dot >= 0) {
      envelope.put("database", sourceTable.substring(0, dot));
    }
    envelope.put("table", sourceTable.substring(dot + 1));
    return view.withEnvelope(ConnectValue.of(envelope));
  }

  @Override
  public @Nullable Object transaction() {
    return heading.transaction;
  }

  @Override
  public String wholeRowsSetting() {
    return "(" + heading.remedies.wholeRows + ")";
  }
}
