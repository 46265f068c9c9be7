package io.hbaseconnect.sink;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.hbaseconnect.common.Version;
import io.hbaseconnect.common.record.LongNumbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * Connect's JSON converter, except that it keeps every digit of the numbers that it reads without a
 * schema, and by default loses nothing that it writes.
 *
 * <p>Whatever Connect's {@code JsonConverter} reads without loss comes out the same here, down to
 * the order of a map's entries. So a sink that changes over writes the same keys and cells.
 */
public final class ExactJsonConverter implements Converter, Versioned {
  /** A double holds any number of so many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
          .build();

  private final JsonConverter connects = new JsonConverter();
  private final StreamedJson streamed = new StreamedJson(connects);
  private boolean hasSchemas;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "schemas.enable", "false",
                "decimal.format", "numeric",
                "replace.null.with.default", "false"));
    all.putAll(settings);
    connects.configure(all, isKey);
    hasSchemas = Boolean.parseBoolean(String.valueOf(all.get("schemas.enable")).strip());
  }

  @Override
  public ConfigDef config() {
    return connects.config();
  }

  @Override
  public byte[] fromConnectData(String topic, @Nullable Schema schema, @Nullable Object value) {
    return hasSchemas || schema == null || value == null
        ? connects.fromConnectData(topic, schema, value)
        : streamed.write(schema, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] bytes) {
    if (bytes == null || hasSchemas) {
      return connects.toConnectData(topic, bytes);
    }
    try (JsonParser parser = JSON.createParser(bytes)) {
      Object value = parser.nextToken() == null ? null : read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "A second document follows.");
      }
      return new SchemaAndValue(null, value);
    } catch (IOException | NumberFormatException e) {
      // Jackson's message and its exception quote the record.
      throw new DataException(
          "The record is not one JSON document of at most 1000 levels and 1000 digits"
              + (e instanceof JsonProcessingException json && json.getLocation() != null
                  ? ", near byte " + json.getLocation().getByteOffset()
                  : "")
              + ". Correct it, or set the converter that it was written with.");
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> fields = new HashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        fields.put(name, read(parser));
      }
      return fields;
    } else if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(parser));
      }
      return elements;
    } else if (token.isNumeric()) {
      return token == JsonToken.VALUE_NUMBER_INT ? integer(parser) : fraction(parser);
    } else if (token.isBoolean()) {
      return token == JsonToken.VALUE_TRUE;
    }
    return token == JsonToken.VALUE_NULL ? null : parser.getText();
  }

  private static Object integer(JsonParser parser) throws IOException {
    return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
        ? LongNumbers.carrier(parser.getDecimalValue())
        : (Object) parser.getLongValue();
  }

  /** A double, if the digits that it prints with are the number's. */
  private static Object fraction(JsonParser parser) throws IOException {
    String text = parser.getText();
    double nearest = parser.getDoubleValue();
    if (text.length() <= DOUBLE_DIGITS && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      return nearest;
    }
    BigDecimal exact = new BigDecimal(text);
    return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(exact) == 0
        ? (Object) nearest
        : LongNumbers.carrier(exact);
  }
}
