package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.SourceTables;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import io.hbaseconnect.sink.input.JsonRowEvent.Heading;
import io.hbaseconnect.sink.input.JsonRowEvent.Remedies;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the tools that write rows as JSON objects, name their table and key columns in the
 * envelope, and may send many tables to one topic.
 */
abstract class JsonRowFormat extends EnvelopeFormat {
  private final SourceTables tables;
  private final Remedies remedies;
  private final Consumer<String> advice;
  private final Map<String, Boolean> chosen = new HashMap<>();

  /** For each source table, the columns of its last whole row and of the updates since. */
  private final Map<@Nullable String, Set<String>> columns = new HashMap<>();

  /** How much of its row an update has, if no earlier row tells. */
  enum Image {
    WHOLE,
    LIKELY_WHOLE,
    DOUBTFUL
  }

  JsonRowFormat(SourceTables tables, Remedies remedies, Consumer<String> advice) {
    this.tables = tables;
    this.remedies = remedies;
    this.advice = advice;
  }

  /** Only a record key in a tool's own form could tell more. */
  @Override
  List<ChangeEvent> tombstone(RecordView view) {
    return List.of(whole(Operation.DELETE, heading(view, List.of(), null), Map.of()));
  }

  /** Whether {@code input.tables} leaves the record's table out. */
  final boolean skips(RecordView view) {
    String table = sourceTable(view.envelope());
    if (table == null && !tables.choosesAll()) {
      throw new BadRecord(
          "field \"table\" is missing, so "
              + SinkKeys.INPUT_TABLES
              + " cannot be applied. Have the envelopes name their table, or drop that setting.");
    }
    return table != null && !chosen.computeIfAbsent(table, this::chooses);
  }

  final Heading heading(RecordView view, List<String> keyColumns, @Nullable Object transaction) {
    return new Heading(
        view, sourceTable(view.envelope()), keyColumns, transaction, remedies, Set.of());
  }

  /** A change with one state, which has all the table's columns unless it is a delete's. */
  final ChangeEvent whole(Operation operation, Heading heading, Map<String, @Nullable Object> row) {
    boolean deletes = operation == Operation.DELETE;
    if (!deletes) {
      noteWhole(heading, row);
    }
    return new JsonRowEvent(
        heading,
        operation,
        deletes ? row : null,
        heading.viewOf(ConnectValue.of(row)),
        Set.of(),
        // Under binlog_row_image=MINIMAL an insert lacks the columns that have their defaults.
        operation == Operation.SNAPSHOT);
  }

  /**
   * An update from MySQL's log, which gives the new row and the old values of what has changed.
   * With {@code binlog_row_image=MINIMAL} it lacks the other columns, and has only the key's old
   * values.
   */
  final ChangeEvent mysqlUpdate(
      Heading heading,
      Set<String> changed,
      Map<String, @Nullable Object> before,
      Map<String, @Nullable Object> after) {
    List<String> key = heading.keyColumns();
    boolean whole = !key.isEmpty() && !key.containsAll(changed);
    if (whole) {
      noteWhole(heading, after);
    }
    boolean bare = key.isEmpty() ? after.size() == changed.size() : key.containsAll(after.keySet());
    return update(
        heading, before, after, whole ? Image.WHOLE : bare ? Image.DOUBTFUL : Image.LIKELY_WHOLE);
  }

  final ChangeEvent update(
      Heading heading,
      Map<String, @Nullable Object> before,
      Map<String, @Nullable Object> after,
      Image image) {
    Set<String> known =
        columns.computeIfPresent(
            heading.sourceTable(),
            (table, names) ->
                names.containsAll(after.keySet())
                    ? names
                    : Sets.union(names, after.keySet()).immutableCopy());
    return new JsonRowEvent(
        heading,
        Operation.UPDATE,
        before,
        heading.viewOf(ConnectValue.of(after)),
        known != null || image == Image.DOUBTFUL ? known : Set.of(),
        image == Image.WHOLE);
  }

  /** The table's definition has changed. */
  final void forgetColumns(RecordView view) {
    columns.remove(sourceTable(view.envelope()));
  }

  /** Of the table that the envelope names, unless that is left out. */
  final List<Removal> removal(Truncation.Kind kind, RecordView view) {
    String source = requireNonNullElse(sourceTable(view.envelope()), view.record().topic());
    return skips(view) ? List.of() : List.of(new Removal(kind, source, view));
  }

  /** Of the tables that the envelope's statement names. */
  final List<Part> mysqlRemovals(RecordView view) {
    ConnectValue envelope = view.envelope();
    Object sql = field(envelope, "sql").value();
    Set<String> dropped = MySqlDdl.droppedColumns(sql);
    String source = sourceTable(envelope);
    if (!dropped.isEmpty() && source != null && !skips(view)) {
      return List.of(new Definition(source, dropped, view));
    }
    return MySqlDdl.parts(
        sql,
        field(envelope, "database").value(),
        (kind, table) -> {
          Map<String, @Nullable Object> named = new HashMap<>();
          envelope.forEachField((name, field) -> named.put(name, field.value()));
          named.put("database", table.database());
          named.put("table", table.table());
          return removal(kind, view.withEnvelope(ConnectValue.of(named)));
        });
  }

  /** A row's columns, in a map of their own. */
  static Map<String, @Nullable Object> row(String name, ConnectValue state) {
    if (!state.hasFields()) {
      throw new BadRecord(
          "field \""
              + name
              + "\" of the change holds no row. Send the envelopes unchanged and unencrypted.");
    } else if (state.schema() != null) {
      throw new BadRecord(
          "field \""
              + name
              + "\" has a schema, under which a column that was left out looks like a null. Have"
              + " the changes sent as JSON, and read them with StringConverter.");
    }
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    state.forEachField((column, value) -> row.put(column, value.value()));
    return row;
  }

  /** As {@link #row}, for a state that may be left out. */
  static Map<String, @Nullable Object> optionalRow(String name, ConnectValue state) {
    return state.value() == null ? new LinkedHashMap<>() : row(name, state);
  }

  static Map<String, @Nullable Object> overlay(
      Map<String, @Nullable Object> below, Map<String, @Nullable Object> above) {
    Map<String, @Nullable Object> both = new LinkedHashMap<>(below);
    both.putAll(above);
    return both;
  }

  /** The column names in an envelope's array. */
  static List<String> names(ConnectValue envelope, String array) {
    return field(envelope, array).elements().stream()
        .map(name -> String.valueOf(name.value()))
        .toList();
  }

  private void noteWhole(Heading heading, Map<String, @Nullable Object> row) {
    if (!row.keySet().equals(columns.get(heading.sourceTable()))) {
      columns.put(heading.sourceTable(), Set.copyOf(row.keySet()));
    }
  }

  private boolean chooses(String table) {
    boolean wanted = tables.chooses(table);
    if (!wanted) {
      advice.accept(
          "The changes of "
              + BadRecord.brief(table)
              + " are skipped, as "
              + SinkKeys.INPUT_TABLES
              + " does not name it.");
    }
    return wanted;
  }

  private static @Nullable String sourceTable(ConnectValue envelope) {
    if (!(field(envelope, "table").value() instanceof String table)) {
      return null;
    }
    return field(envelope, "database").value() instanceof String database
        ? database + "." + table
        : table;
  }
}
