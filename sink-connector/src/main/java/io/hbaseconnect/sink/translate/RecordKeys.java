package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.input.RecordFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a record key apart where the mapping does not say how. The catalog knows what the table's
 * keys were made from, and each later key is held to that.
 */
final class RecordKeys {
  private static final String KEEP_TEXT =
      " If the whole text is meant as the row key, put \"kafka.key :key\" in "
          + MappingSettings.COLUMNS
          + ".";

  /** The layout of a topic whose keys are documents, but whose row keys are their fields. */
  private static final String FIELDS = "fields";

  private final InferredTypes inferred;
  private final boolean holdsColumns;

  /**
   * @param holdsColumns whether a key that is a JSON object is a database's primary key
   */
  RecordKeys(InferredTypes inferred, boolean holdsColumns) {
    this.inferred = inferred;
    this.holdsColumns = holdsColumns;
  }

  /** The parts of the row key, in their order. Throws {@link BadRecord} or {@link KeyChange}. */
  Map<Field, ConnectValue> parts(RecordView view, boolean infers) {
    ConnectValue key = read(view, infers);
    if (!key.hasFields()) {
      return Map.of(Field.Kafka.KEY, key);
    }
    // Only an envelope's list of key columns is a sorted map. Other maps have no order.
    boolean unordered = key.value() instanceof Map && !(key.value() instanceof SortedMap);
    Map<String, ConnectValue> fields = unordered ? new TreeMap<>() : new LinkedHashMap<>();
    RecordFields.forEach(Field.Kafka.KEY, key, fields::put);
    if (fields.isEmpty()) {
      throw new BadRecord(
          "the record's key has no fields, so it names no row. Send a key with a field.");
    }
    Map<Field, ConnectValue> parts = new LinkedHashMap<>();
    for (String name : inStoredOrder(List.copyOf(fields.keySet()))) {
      parts.put(keyField(name), requireNonNull(fields.get(name)));
    }
    return parts;
  }

  /**
   * The value of the one {@code :key} field. A record key of JSON text would stand for that field
   * as a whole. Once the topic has given the field itself, it is read from within that text.
   */
  ConnectValue soleField(RecordView view, Field field, ConnectValue found, boolean infers) {
    String name = nameOf(field);
    boolean standsIn = found.equals(view.key());
    String layout = layout(view);
    if (name == null || view.key().hasFields() || (!standsIn && (!infers || layout != null))) {
      return found;
    }
    ConnectValue within = RecordFields.opened(Field.Kafka.KEY, view.key()).field(name);
    if (!standsIn) {
      if (within != null) {
        noteLayout(view, FIELDS);
      }
    } else if (within != null && FIELDS.equals(layout)) {
      return holdsColumns || view.value().value() != null ? within : found;
    } else if (infers) {
      checkStandIn(view, field);
    }
    return found;
  }

  /** For a write whose whole record key stands for the one {@code :key} field. */
  private void checkStandIn(RecordView view, Field field) {
    ConnectValue document = RecordFields.opened(Field.Kafka.KEY, view.key());
    String name = nameOf(field);
    boolean wrapped = RecordFields.isWrappedWithSchema(document);
    if (name == null || !(wrapped || document.field(name) != null)) {
      return;
    }
    KeyForm known = inferred.entry().key();
    if (known == null || !mayBeDocument(known.parts().get(0))) {
      throw new BadRecord(
          BadRecord.name(field)
              + " is within the record's key, which came as JSON text. "
              + RecordFields.converterFor("key", document)
              + KEEP_TEXT);
    } else if (wrapped) {
      requireLayout(view, document, true);
    }
  }

  /** A key that is a JSON document is read as its fields, unless the table holds such documents. */
  private ConnectValue read(RecordView view, boolean infers) {
    ConnectValue key = view.key();
    ConnectValue document = RecordFields.opened(Field.Kafka.KEY, key);
    boolean wrapped = RecordFields.isWrappedWithSchema(document);
    if (!wrapped && (key.hasFields() || !document.hasFields())) {
      return key;
    }
    KeyForm known = inferred.entry().key();
    boolean madeOfFields = known != null && isMadeOfFields(known);
    if (wrapped && (known == null || madeOfFields)) {
      throw new BadRecord(
          "the record's key is JSON with its schema, which would become part of the row key. "
              + RecordFields.converterFor("key", document)
              + KEEP_TEXT);
    }
    // Without a lasting catalog, nothing says that the table is new.
    if (madeOfFields || (known == null && holdsColumns && inferred.isLasting())) {
      if (infers && layout(view) == null) {
        noteLayout(view, FIELDS);
      }
      return document;
    } else if (wrapped || holdsColumns) {
      requireLayout(view, document, infers);
    }
    return key;
  }

  /** A document finds its row only while its schema and its fields' names stay as they were. */
  private void requireLayout(RecordView view, ConnectValue document, boolean infers) {
    List<@Nullable Object> layout = new ArrayList<>();
    if (RecordFields.isWrappedWithSchema(document)) {
      layout.add(requireNonNull(document.field("schema")).value());
    } else {
      document.forEachField((name, value) -> layout.add(name));
    }
    String digest = Hashing.murmur3_32_fixed().hashString(Json.text(layout), UTF_8).toString();
    String first = layout(view);
    if (first == null && infers) {
      noteLayout(view, digest);
    } else if (first != null && !first.equals(digest)) {
      throw new KeyChange(
          "the table's row keys are whole JSON documents, and this key has another schema or other"
              + " fields, so it would miss its row. Fill a new table. "
              + RecordFields.converterFor("key", document));
    }
  }

  private @Nullable String layout(RecordView view) {
    return inferred.entry().keyOrigin().layouts().get(view.record().topic());
  }

  private void noteLayout(RecordView view, String layout) {
    inferred.infer(inferred.entry().keyOrigin().withLayout(view.record().topic(), layout));
  }

  /** A key may come to list its fields in another order, or in other letter case. */
  private List<String> inStoredOrder(List<String> names) {
    KeyForm known = inferred.entry().key();
    if (known == null) {
      return names;
    }
    List<String> left = new ArrayList<>(names);
    List<String> ordered = new ArrayList<>(names.size());
    for (Entry part : known.parts()) {
      String stored = nameOf(part.field());
      int index = stored == null ? -1 : left.indexOf(stored);
      for (int i = 0; index < 0 && i < left.size(); i++) {
        boolean matches =
            stored != null
                ? stored.equalsIgnoreCase(left.get(i))
                : names.size() == 1 && !mayBeDocument(part);
        index = matches ? i : -1;
      }
      if (index < 0) {
        throw otherFields(names, known);
      }
      ordered.add(left.remove(index));
    }
    if (!left.isEmpty()) {
      throw otherFields(names, known);
    }
    return ordered;
  }

  private static KeyChange otherFields(List<String> names, KeyForm known) {
    String entries = names.stream().map(name -> keyField(name) + " :key").collect(joining(", "));
    return new KeyChange(
        "the key has the fields "
            + BadRecord.brief(names)
            + ", but the table's row keys are made of "
            + BadRecord.brief(known.parts().stream().map(Entry::field).toList())
            + ", so it could overwrite another row. For a new primary key, fill a new table."
            + (names.size() != known.parts().size()
                ? ""
                : " If only the names are new, put \""
                    + BadRecord.brief(entries)
                    + "\" in "
                    + MappingSettings.COLUMNS
                    + ", in the order of the old ones."));
  }

  private static boolean isMadeOfFields(KeyForm form) {
    List<@Nullable String> names = new ArrayList<>();
    form.parts().forEach(part -> names.add(nameOf(part.field())));
    return !names.contains(null) && !names.equals(List.of("payload", "schema"));
  }

  private static boolean mayBeDocument(Entry part) {
    Kind kind = part.format().type().kind();
    return kind == Kind.STRING || kind == Kind.BINARY;
  }

  /** Null for a part that is no field, such as a whole key. */
  static @Nullable String nameOf(Field field) {
    List<String> path =
        field instanceof Field.Named named
            ? named.path()
            : field instanceof Field.Kafka kafka && kafka.part() == Field.Part.KEY
                ? kafka.path()
                : List.of();
    return path.isEmpty() ? null : path.get(0);
  }

  private static Field keyField(String name) {
    return new Field.Kafka(Field.Part.KEY, List.of(name));
  }
}
