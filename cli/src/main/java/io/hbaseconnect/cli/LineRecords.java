package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.ExactJsonConverter;
import io.hbaseconnect.sink.change.BadRecord;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Makes records of JSON lines, as the config's JSON converters would. */
final class LineRecords {
  private final String topic;
  private final boolean keyed;
  private final @Nullable String keyField;
  private final boolean asText;
  private final Converter values;
  private final @Nullable Converter keys;
  private long offset;

  /**
   * @param keyed whether each line starts with its key and a tab
   * @param keyField the field whose text is the key otherwise
   * @param asText whether the sink gets each value as JSON text, and reads that itself
   */
  LineRecords(
      Map<String, String> settings,
      String topic,
      boolean keyed,
      @Nullable String keyField,
      boolean asText) {
    this.topic = topic;
    this.keyed = keyed;
    this.asText = asText;
    this.keyField = keyField;
    values = converter(settings, "value");
    keys =
        settings.getOrDefault("key.converter", "").contains("JsonConverter")
            ? converter(settings, "key")
            : null;
  }

  /** The line's number is the record's offset, if that is free. Throws {@link BadRecord}. */
  SinkRecord of(long number, String line) {
    offset = Math.max(number, offset + 1);
    int tab = keyed ? line.indexOf('\t') : -1;
    if (keyed && tab < 0) {
      throw new BadRecord("there is no tab between key and value.");
    }
    SchemaAndValue value =
        asText ? text(line.substring(tab + 1)) : parse(values, line.substring(tab + 1));
    SchemaAndValue key = SchemaAndValue.NULL;
    if (keyed) {
      key =
          keys != null
              ? parse(keys, line.substring(0, tab))
              : new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, line.substring(0, tab));
    } else if (keyField != null) {
      ConnectValue field = new ConnectValue(value.value(), value.schema()).field(keyField);
      if (field == null) {
        throw new BadRecord("the field \"" + keyField + "\" that --key names is missing.");
      }
      key = new SchemaAndValue(field.schema(), field.value());
    }
    return new SinkRecord(
        topic,
        0,
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        offset,
        0L,
        TimestampType.CREATE_TIME);
  }

  private static SchemaAndValue text(String line) {
    String json = JsonDocuments.only(line);
    return json.strip().equals("null")
        ? SchemaAndValue.NULL
        : new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, json);
  }

  private SchemaAndValue parse(Converter converter, String text) {
    String json = JsonDocuments.only(text);
    try {
      ConnectValue given = ConnectValue.of(Json.parse(json));
      if (given.value() == null) {
        return SchemaAndValue.NULL;
      }
      SchemaAndValue read = converter.toConnectData(topic, json.getBytes(UTF_8));
      requireSameNumbers(
          "the record",
          read.schema() == null ? given : given.field("payload"),
          new ConnectValue(read.value(), read.schema()));
      return read;
    } catch (BadValue e) {
      throw new BadRecord(
          "it is nested more than "
              + Json.MAX_DEPTH
              + " levels deep, or holds a number without bounds. Send that part as text.");
    } catch (DataException e) {
      throw new BadRecord(String.valueOf(e.getMessage()));
    }
  }

  /** The converter wraps an integer that its type cannot hold, and makes a fraction infinite. */
  private static void requireSameNumbers(
      String subject, @Nullable ConnectValue given, ConnectValue read) {
    if (given == null) {
      return;
    } else if (given.value() instanceof Number number && read.value() instanceof Number result) {
      if (overflows(number, result)) {
        throw new BadRecord(
            subject
                + " holds a number too large for Connect's JSON converter, which would hand the"
                + " sink another. Set value.converter="
                + ExactJsonConverter.class.getName()
                + ", or give the number a wider type in a schema.");
      }
    }
    read.forEachField(
        (name, field) ->
            requireSameNumbers(
                "field \"" + BadRecord.brief(name) + "\"", given.field(name), field));
    List<ConnectValue> elements = given.elements();
    for (int i = 0; i < Math.min(elements.size(), read.elements().size()); i++) {
      requireSameNumbers(subject, elements.get(i), read.elements().get(i));
    }
  }

  private static boolean overflows(Number given, Number read) {
    if (read instanceof Double || read instanceof Float) {
      return Double.isInfinite(read.doubleValue());
    } else if (read instanceof BigDecimal || given instanceof BigDecimal) {
      return false;
    }
    return given instanceof BigInteger || given.longValue() != read.longValue();
  }

  private static Converter converter(Map<String, String> settings, String part) {
    Converter converter =
        settings.getOrDefault(part + ".converter", "").contains("ExactJson")
            ? new ExactJsonConverter()
            : new JsonConverter();
    converter.configure(
        Map.of(
            "schemas.enable", settings.getOrDefault(part + ".converter.schemas.enable", "false")),
        part.equals("key"));
    return converter;
  }
}
