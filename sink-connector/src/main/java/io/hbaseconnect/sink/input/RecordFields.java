package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a record's fields, and names the field if that fails. */
public final class RecordFields {
  private RecordFields() {}

  /** Returns null where the field is absent. */
  public static @Nullable ConnectValue read(
      Entry entry, Function<RecordView, @Nullable ConnectValue> reader, RecordView view) {
    try {
      return reader.apply(view);
    } catch (BadValue e) {
      throw BadRecord.of(BadRecord.name(entry.field()), e);
    }
  }

  /** As {@link ConnectValue#opened}. */
  public static ConnectValue opened(Field owner, ConnectValue data) {
    try {
      return data.opened();
    } catch (BadValue e) {
      throw BadRecord.of(BadRecord.name(owner), e);
    }
  }

  /** Whether this is what Connect's JSON converter writes with schemas, read without them. */
  public static boolean isWrappedWithSchema(ConnectValue data) {
    return data.schema() == null
        && data.value() instanceof Map<?, ?> map
        && map.size() == 2
        && map.containsKey("payload")
        && (map.get("schema") instanceof Map<?, ?> schema
            ? schema.containsKey("type")
            : map.containsKey("schema") && map.get("schema") == null);
  }

  /**
   * The sentence that names the settings which read such a document.
   *
   * @param part {@code key} or {@code value}
   */
  public static String converterFor(String part, ConnectValue document) {
    String setting = part + ".converter";
    if (isWrappedWithSchema(document)) {
      return "Set %s=org.apache.kafka.connect.json.JsonConverter and %s.schemas.enable=true."
          .formatted(setting, setting);
    }
    return document.hasFields()
        ? "Set " + setting + "=io.hbaseconnect.sink.ExactJsonConverter."
        : "Send a struct or a JSON object, and set " + setting + " to read it.";
  }

  public static void forEach(
      Field owner, ConnectValue data, BiConsumer<String, ConnectValue> visitor) {
    try {
      data.forEachField(visitor);
    } catch (BadValue e) {
      throw BadRecord.of(BadRecord.name(owner), e);
    }
  }
}
