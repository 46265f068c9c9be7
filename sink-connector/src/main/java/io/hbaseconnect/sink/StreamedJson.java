package io.hbaseconnect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/**
 * Writes the bytes that Connect's converter would without schemas, but builds no tree first. All
 * but the common types are left to that converter.
 */
record StreamedJson(JsonConverter connects) {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int USUAL_BYTES = 512;

  byte[] write(Schema schema, Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(USUAL_BYTES);
    try (JsonGenerator out = JSON.createGenerator(bytes)) {
      write(schema, value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void write(Schema schema, @Nullable Object value, JsonGenerator out) throws IOException {
    Schema.Type type = schema.type();
    if (type == Schema.Type.STRING && value instanceof String text) {
      out.writeString(text);
    } else if (value == null && schema.isOptional() && schema.defaultValue() == null) {
      out.writeNull();
    } else if (type == Schema.Type.INT64 && value instanceof Long number) {
      out.writeNumber(number);
    } else if (type == Schema.Type.INT32 && value instanceof Integer number) {
      out.writeNumber(number);
    } else if (type == Schema.Type.FLOAT64 && value instanceof Double number) {
      out.writeNumber(number);
    } else if (type == Schema.Type.BOOLEAN && value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (type == Schema.Type.BYTES && value instanceof byte[] bytes) {
      out.writeBinary(bytes);
    } else if (value instanceof Struct struct && struct.schema().equals(schema)) {
      out.writeStartObject();
      for (Field field : schema.fields()) {
        out.writeFieldName(field.name());
        boolean hasDefault = field.schema().defaultValue() != null;
        write(
            field.schema(),
            hasDefault ? struct.getWithoutDefault(field.name()) : struct.get(field),
            out);
      }
      out.writeEndObject();
    } else if (type == Schema.Type.MAP
        && schema.keySchema().equals(Schema.STRING_SCHEMA)
        && value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName((String) entry.getKey());
        write(schema.valueSchema(), entry.getValue(), out);
      }
      out.writeEndObject();
    } else {
      out.writeRawValue(new String(connects.fromConnectData("", schema, value), UTF_8));
    }
  }
}
