package io.hbaseconnect.common.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as JSON and back. Times are ISO text, bytes are Base64, and numbers keep their digits. */
public final class Json {
  /** How deep structs, maps and arrays can lie within each other, in a record or in a cell. */
  public static final int MAX_DEPTH = 64;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Json() {}

  public static BadValue tooDeep() {
    return new BadValue(
        "is nested more than " + MAX_DEPTH + " levels deep", "Send it as JSON text in a string.");
  }

  public static String text(@Nullable Object value) {
    return new String(bytes(value), UTF_8);
  }

  public static byte[] bytes(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    try (JsonGenerator out = MAPPER.getFactory().createGenerator(bytes)) {
      write(out, value, 0);
    } catch (IOException e) {
      throw new BadValue("holds text that JSON cannot carry", "Mend the broken Unicode in it.");
    }
    return bytes.toByteArray();
  }

  /** The document as maps, lists, strings, booleans and numbers. */
  public static @Nullable Object parse(byte[] bytes, int offset, int length) {
    try {
      return MAPPER.readValue(bytes, offset, length, Object.class);
    } catch (IOException | NumberFormatException e) {
      throw new BadValue("is not JSON of at most " + MAX_DEPTH + " levels", "Map it as string.");
    }
  }

  public static @Nullable Object parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parse(bytes, 0, bytes.length);
  }

  /** Returns null for bytes that are no JSON object. Throws for one that is past the limits. */
  public static @Nullable Map<?, ?> object(byte[] bytes) {
    int first = 0;
    while (first < bytes.length && Character.isWhitespace(bytes[first])) {
      first++;
    }
    try {
      return first < bytes.length && bytes[first] == '{'
          ? MAPPER.readValue(bytes, Map.class)
          : null;
    } catch (StreamConstraintsException | NumberFormatException e) {
      throw new BadValue(
          "holds JSON of more than " + MAX_DEPTH + " levels, or with too long a number",
          "Map the whole text as string.");
    } catch (IOException e) {
      return null;
    }
  }

  static boolean isDocument(String text) {
    try {
      return !MAPPER.readTree(text).isMissingNode();
    } catch (JsonProcessingException | NumberFormatException e) {
      return false;
    }
  }

  private static void write(JsonGenerator out, @Nullable Object value, int depth)
      throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Number number) {
      if (number instanceof BigDecimal
          || number instanceof BigInteger
          || Double.isFinite(number.doubleValue())) {
        out.writeNumber(Texts.of(number));
      } else {
        out.writeString(number.toString());
      }
    } else if (value instanceof byte[] bytes) {
      out.writeBinary(bytes);
    } else if (value instanceof Temporal || TimesOfDay.is(value)) {
      out.writeString(
          value instanceof Instant && Infinity.of(value) == null
              ? value.toString()
              : Texts.inCell(value));
    } else if (depth == MAX_DEPTH) {
      throw tooDeep();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object item : list) {
        write(out, item, depth + 1);
      }
      out.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        out.writeFieldName(String.valueOf(field.getKey()));
        write(out, field.getValue(), depth + 1);
      }
      out.writeEndObject();
    } else {
      throw BadValue.mismatch(value);
    }
  }
}
