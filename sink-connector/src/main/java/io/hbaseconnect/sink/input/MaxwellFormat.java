package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;

import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SourceTables;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import io.hbaseconnect.sink.input.JsonRowEvent.Heading;
import io.hbaseconnect.sink.input.JsonRowEvent.Remedies;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the records of Maxwell's daemon. */
final class MaxwellFormat extends JsonRowFormat {
  private static final Remedies REMEDIES =
      new Remedies("keep Maxwell's record keys", "binlog_row_image=FULL");

  private static final String KEY_PREFIX = "pk.";

  MaxwellFormat(SourceTables tables, Consumer<String> advice) {
    super(tables, REMEDIES, advice);
  }

  @Override
  List<ChangeEvent> changes(RecordView view) {
    return switch (Envelopes.word(view.envelope(), "type")) {
      case "insert" -> change(Operation.CREATE, view);
      case "bootstrap-insert" -> change(Operation.SNAPSHOT, view);
      case "update" -> change(Operation.UPDATE, view);
      case "delete" -> change(Operation.DELETE, view);
      case "table-create", "table-alter", "table-drop" -> {
        forgetColumns(view);
        yield List.of();
      }
      case "bootstrap-start",
          "bootstrap-complete",
          "heartbeat",
          "database-create",
          "database-alter",
          "database-drop" ->
          List.of();
      default -> throw mismatch(view);
    };
  }

  @Override
  List<? extends Part> removals(RecordView view) {
    return switch (Envelopes.word(view.envelope(), "type")) {
      case "table-drop" -> removal(Truncation.Kind.DROP, view);
      case "table-create", "table-alter", "database-drop" -> mysqlRemovals(view);
      default -> List.of();
    };
  }

  @Override
  List<ChangeEvent> tombstone(RecordView view) {
    ConnectValue key = Envelopes.parsed(view.key());
    Map<String, @Nullable Object> columns = keyColumns(key);
    if (columns.isEmpty()) {
      return super.tombstone(view);
    }
    List<ConnectValue> parts = key.elements();
    Map<String, @Nullable Object> envelope = new LinkedHashMap<>();
    envelope.put("database", (parts.isEmpty() ? field(key, "database") : parts.get(0)).value());
    envelope.put("table", (parts.isEmpty() ? field(key, "table") : parts.get(1)).value());
    RecordView named = view.withEnvelope(ConnectValue.of(envelope));
    return skips(named)
        ? List.of()
        : List.of(
            whole(Operation.DELETE, heading(named, List.copyOf(columns.keySet()), null), columns));
  }

  private List<ChangeEvent> change(Operation operation, RecordView view) {
    ConnectValue envelope = view.envelope();
    if (field(envelope, "data").value() instanceof List) {
      throw mismatch(view);
    } else if (isMaxwellsOwn(envelope) || skips(view)) {
      return List.of();
    }
    Map<String, @Nullable Object> data = row("data", field(envelope, "data"));
    Heading heading =
        heading(withTime(view), keyNames(view, data.keySet()), field(envelope, "xid").value());
    if (operation != Operation.UPDATE) {
      return List.of(whole(operation, heading, data));
    }
    Map<String, @Nullable Object> old = optionalRow("old", field(envelope, "old"));
    // With output_nulls=false, only its old value shows that a column has become null.
    old.keySet().forEach(name -> data.putIfAbsent(name, null));
    return List.of(mysqlUpdate(heading, old.keySet(), overlay(data, old), data));
  }

  /** Maxwell passes on each request for a bootstrap, which is a row in its own database. */
  private static boolean isMaxwellsOwn(ConnectValue envelope) {
    ConnectValue data = field(envelope, "data");
    return switch (Envelopes.word(envelope, "table")) {
      case "bootstrap" -> data.field("database_name") != null && data.field("table_name") != null;
      case "heartbeats" -> data.field("server_id") != null && data.field("heartbeat") != null;
      default -> false;
    };
  }

  /** {@code ts} counts seconds, and the sink takes a bare number for milliseconds. */
  private static RecordView withTime(RecordView view) {
    if (!(field(view.envelope(), "ts").value() instanceof Number seconds)) {
      return view;
    }
    Map<String, @Nullable Object> envelope = new LinkedHashMap<>();
    view.envelope().forEachField((name, field) -> envelope.put(name, field.value()));
    envelope.put("ts", Instant.ofEpochMilli(TimeUnit.SECONDS.toMillis(seconds.longValue())));
    return view.withEnvelope(ConnectValue.of(envelope));
  }

  /**
   * The names as the row spells them. The record key has them in lower case, and keeps the
   * underscores that {@code output_naming_strategy} takes out of the row.
   */
  private static List<String> keyNames(RecordView view, Set<String> columns) {
    List<String> listed = names(view.envelope(), "primary_key_columns");
    List<String> names =
        listed.isEmpty() ? List.copyOf(keyColumns(Envelopes.parsed(view.key())).keySet()) : listed;
    return names.stream()
        .map(
            name ->
                columns.stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .or(
                        () ->
                            columns.stream()
                                .filter(column -> isRespelling(column, name))
                                .findFirst())
                    .orElse(name))
        .toList();
  }

  static boolean isRespelling(String column, String name) {
    return column.replace("_", "").equalsIgnoreCase(name.replace("_", ""));
  }

  /**
   * Reads either {@code kafka_key_format}. An object's columns are sorted by name, because
   * JsonConverter loses their order.
   */
  private static Map<String, @Nullable Object> keyColumns(ConnectValue key) {
    List<ConnectValue> parts = key.elements();
    if (parts.size() == 3) {
      Map<String, @Nullable Object> columns = new LinkedHashMap<>();
      for (ConnectValue column : parts.get(2).elements()) {
        column.forEachField((name, value) -> columns.put(name, value.value()));
      }
      return columns;
    }
    Map<String, @Nullable Object> columns = new TreeMap<>();
    key.forEachField(
        (name, value) -> {
          if (name.startsWith(KEY_PREFIX)) {
            columns.put(name.substring(KEY_PREFIX.length()), value.value());
          }
        });
    return columns;
  }

  private static BadRecord mismatch(RecordView view) {
    return Envelopes.mismatch(
        Options.Envelope.MAXWELL,
        "the fields \"type\" and \"data\" are missing or not as in a Maxwell envelope.",
        view.envelope());
  }
}
