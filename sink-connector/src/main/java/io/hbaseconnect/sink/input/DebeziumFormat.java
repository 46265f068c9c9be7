package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;

import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Opens the change envelopes of one of Debezium's topics. */
final class DebeziumFormat extends EnvelopeFormat {
  private static final Set<String> HEARTBEAT_FIELDS = Set.of("ts_ms", "ts_us", "ts_ns");
  private static final List<String> TABLE_NAME = List.of("db", "schema", "table");

  private final UnavailableValue placeholder;
  private boolean updatesHaveDocuments;

  DebeziumFormat(UnavailableValue placeholder) {
    this.placeholder = placeholder;
  }

  /** Whether this is the insert that, after a delete, stands for a change of the primary key. */
  static boolean hasChangedKey(RecordView view) {
    return view.record().headers().lastWithName("__debezium.oldkey") != null;
  }

  @Override
  boolean createsRow(ChangeEvent event) {
    return super.createsRow(event) || hasChangedKey(event.view());
  }

  @Override
  List<ChangeEvent> tombstone(RecordView view) {
    ConnectValue key = columns(view.key());
    return List.of(
        new DebeziumEvent(
            Operation.DELETE, view.with(key), ConnectValue.NULL, key, false, "", placeholder));
  }

  @Override
  List<ChangeEvent> changes(RecordView view) {
    ConnectValue envelope = view.envelope();
    return switch (field(envelope, "op").value() instanceof String letter ? letter : "") {
      case "c" -> change(Operation.CREATE, view);
      case "r" -> change(Operation.SNAPSHOT, view);
      case "u" -> change(Operation.UPDATE, view);
      case "d" -> change(Operation.DELETE, view);
      case "m", "t" -> List.of();
      default -> {
        if (isMetadata(envelope)) {
          yield List.of();
        }
        throw Envelopes.mismatch(
            Options.Envelope.DEBEZIUM,
            "field \"op\" is missing or none of c, r, u, d, t, m, so the value is no Debezium"
                + " envelope.",
            envelope);
      }
    };
  }

  /**
   * A schema change comes in a topic of its own, whose name begins those of the tables. A snapshot
   * begins by dropping each table, which the database has not done.
   */
  @Override
  List<? extends Part> removals(RecordView view) {
    ConnectValue envelope = view.envelope();
    if ("t".equals(field(envelope, "op").value())) {
      return List.of(new Removal(Truncation.Kind.TRUNCATE, table(view), view));
    }
    List<Part> parts = new ArrayList<>();
    Object snapshot = field(field(envelope, "source"), "snapshot").value();
    if (snapshot == null || snapshot.toString().equals("false")) {
      parts.addAll(
          MySqlDdl.parts(
              field(envelope, "ddl").value(),
              field(envelope, "databaseName").value(),
              (kind, table) -> List.of(new Removal(kind, table.full(), inTopicOf(table, view)))));
    }
    // DROP DATABASE names no tables, and can be read before their first rows.
    for (ConnectValue change : field(envelope, "tableChanges").elements()) {
      if (BinlogPosition.of(view) != 0
          && !Envelopes.word(change, "type").equals("drop")
          && field(change, "id").value() instanceof String id) {
        MySqlDdl.names(id, null)
            .forEach(
                table -> parts.add(new Definition(table.full(), Set.of(), inTopicOf(table, view))));
      }
    }
    return parts;
  }

  /** As {@link ChangeEvent#table}. */
  static String table(RecordView view) {
    ConnectValue source = field(view.envelope(), "source");
    if (field(source, "table").value() == null) {
      return view.record().topic();
    }
    StringJoiner name = new StringJoiner(".");
    for (String part : TABLE_NAME) {
      if (field(source, part).value() instanceof String text && !text.isEmpty()) {
        name.add(text);
      }
    }
    return name.toString();
  }

  private static RecordView inTopicOf(MySqlDdl.Name table, RecordView view) {
    String topic = view.record().topic() + "." + table.full().replaceAll("[^\\w.-]", "_");
    Map<String, @Nullable Object> source = new HashMap<>();
    field(view.envelope(), "source").forEachField((name, part) -> source.put(name, part.value()));
    source.put("db", table.database());
    source.put("table", table.table());
    return RecordView.of(new SinkRecord(topic, 0, null, null, null, Map.of("source", source), 0));
  }

  private List<ChangeEvent> change(Operation operation, RecordView view) {
    ConnectValue envelope = view.envelope();
    ConnectValue before = field(envelope, "before");
    ConnectValue after =
        operation == Operation.DELETE ? ConnectValue.NULL : field(envelope, "after");
    String connector = Envelopes.word(field(envelope, "source"), "connector");
    boolean mongo = "mongodb".equals(connector);
    if (mongo && operation == Operation.UPDATE) {
      updatesHaveDocuments |= after.value() != null;
      if (after.value() == null && updatesHaveDocuments) {
        return List.of(); // MongoDB looked the document up after its delete, which follows.
      }
    }
    if (operation != Operation.DELETE && after.value() == null) {
      throw new BadRecord(
          "field \"after\" of the change is missing. "
              + (mongo
                  ? "Set capture.mode=change_streams_update_full on Debezium's connector. If it is"
                      + " set, the document had been deleted since: pass over this record, as its"
                      + " delete follows."
                  : "Send Debezium's envelopes unchanged."));
    }
    ConnectValue key = columns(view.key());
    boolean document = mongo || after.value() instanceof String || before.value() instanceof String;
    if (document) {
      before = document("before", before);
      after = document("after", after);
      key = documentKey(key);
    }
    ConnectValue row = after.value() != null ? after : before.value() != null ? before : key;

    return List.of(
        new DebeziumEvent(
            operation, view.with(row), before, key, document, connector, placeholder));
  }

  /** A heartbeat, a transaction's boundary or a schema change, each told by its own fields. */
  private static boolean isMetadata(ConnectValue value) {
    Set<String> names = new HashSet<>();
    RecordFields.forEach(Field.Kafka.VALUE, value, (name, field) -> names.add(name));
    Object status = field(value, "status").value();
    boolean heartbeat = names.contains("ts_ms") && HEARTBEAT_FIELDS.containsAll(names);
    boolean transaction = ("BEGIN".equals(status) || "END".equals(status)) && names.contains("id");
    boolean schemaChange =
        names.contains("source") && (names.contains("ddl") || names.contains("tableChanges"));
    return !names.contains("op") && (heartbeat || transaction || schemaChange);
  }

  private static ConnectValue columns(ConnectValue key) {
    ConnectValue document = RecordFields.opened(Field.Kafka.KEY, key);
    ConnectValue columns =
        RecordFields.isWrappedWithSchema(document) ? field(document, "payload") : document;
    return columns.hasFields() ? columns : ConnectValue.NULL;
  }

  private static ConnectValue document(String name, ConnectValue state) {
    if (!(state.value() instanceof String text)) {
      return state;
    }
    ConnectValue document = ConnectValue.of(ExtendedJson.parse("field \"" + name + "\"", text));
    if (!document.hasFields()) {
      throw new BadRecord(
          "field \"" + name + "\" holds no document. Send Debezium's envelopes unchanged.");
    }
    return document;
  }

  /** The key's one field, {@code id}, holds the JSON text of the document's {@code _id}. */
  private static ConnectValue documentKey(ConnectValue key) {
    if (!(field(key, "id").value() instanceof String id)) {
      return key;
    }
    try {
      return ConnectValue.of(Collections.singletonMap("_id", ExtendedJson.parse("the key", id)));
    } catch (BadRecord e) {
      return key; // A transform has made a key of its own.
    }
  }
}
