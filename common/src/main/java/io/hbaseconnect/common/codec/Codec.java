package io.hbaseconnect.common.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Turns values into a format's bytes, and back. Both ways throw {@link BadValue}. Thread-safe. */
public final class Codec {
  private final Format format;
  private final @Nullable Mask mask;
  private final Storage storage;
  private final boolean packsAnyJson;
  private final boolean cutsTimes;
  private final boolean inKey;

  private Codec(Format format, @Nullable Mask mask, Storage storage, boolean inKey) {
    this.format = format;
    this.inKey = inKey;
    cutsTimes = format.type().size() == 0 && !inKey;
    this.mask = mask;
    this.storage = storage;
    packsAnyJson = storage instanceof JsonStorage && format.type().shape() == null;
  }

  /** Throws an {@link IllegalArgumentException} if type, encoding and mask do not go together. */
  public static Codec of(Format format) {
    return of(format, false);
  }

  /** A key part holds an infinite time as the far time that Debezium sends for it. */
  static Codec of(Format format, boolean inKey) {
    if (format.isTranscoded()) {
      return transcoded(format, inKey);
    } else if (format.type().kind().isNested() && format.encoding() != Encoding.PHOENIX) {
      return new Codec(format, null, new DelimitedStorage(format.type(), format.mask()), inKey);
    }
    Mask mask = format.mask() == null ? null : Mask.of(format.type().kind(), format.mask());
    return new Codec(format, mask, storage(format.type(), format.encoding(), mask, inKey), inKey);
  }

  private static Codec transcoded(Format format, boolean inKey) {
    Type type = format.type();
    boolean string = type.kind() == Kind.STRING;
    Codec utf8 = of(format.with(UTF_8).with(string ? Type.STRING : type), inKey);
    if (!(utf8.storage instanceof StringStorage || utf8.storage instanceof TextStorage)) {
      throw new IllegalArgumentException(
          "A character set is for a string, an enum, or a single value with the text encoding.");
    } else if (format.encoding() == Encoding.PHOENIX) {
      throw new IllegalArgumentException(
          "Phoenix has only UTF-8. Give this entry the text encoding.");
    }
    return new Codec(
        format,
        utf8.mask,
        new Transcoded(utf8.storage, format.charset(), string ? type.size() : 0),
        inKey);
  }

  private static Storage storage(Type type, Encoding encoding, @Nullable Mask mask, boolean inKey) {
    Kind kind = type.kind();
    return switch (kind) {
      case STRING, ENUM -> new StringStorage(type, encoding == Encoding.PHOENIX);
      case JSON -> new JsonStorage(type);
      case AVRO -> new AvroStorage(type);
      case ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException(
              "Phoenix's arrays are not supported. Store it as json<" + type + ">, or as text.");
      case BINARY ->
          encoding == Encoding.TEXT
              ? new TextStorage(type, null, inKey)
              : new RawStorage(type.size());
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP ->
          encoding == Encoding.TEXT
              ? new TextStorage(type, mask, inKey)
              : new FixedStorage(type, encoding);
      case DECIMAL ->
          encoding == Encoding.TEXT
              ? new TextStorage(type, mask, inKey)
              : encoding == Encoding.PHOENIX
                  ? new PhoenixDecimal(type)
                  : new DecimalStorage(type, encoding == Encoding.UNSIGNED);
    };
  }

  /** This codec with bytes that sort in the opposite order. */
  Codec reversed() {
    return new Codec(format, mask, Reversed.of(format, storage), inKey);
  }

  public Format format() {
    return format;
  }

  /** The number of bytes of every value, or 0 if it varies. */
  public int width() {
    return storage.width();
  }

  /** The input as a value of this format's type, as {@link Kind} describes, if nothing is lost. */
  public Object convert(Object input) {
    return convert(input, Conversions::to);
  }

  private Object convert(Object input, BiFunction<Type, Object, Object> conversion) {
    if (mask == null || !(input instanceof String text)) {
      return conversion.apply(format.type(), storage.respelled(input));
    }
    Object masked = mask.parse(text.strip());
    try {
      return conversion.apply(format.type(), masked != null ? masked : text);
    } catch (BadValue e) {
      throw masked != null
          ? e
          : new BadValue(
              "holds text that does not follow the mask '" + format.mask() + "'",
              "Correct the text or the mask.");
    }
  }

  /**
   * Converts the input and encodes it. A time that came typed is cut to milliseconds where a cell's
   * type names no precision. Any other that the bytes cannot hold is refused: in a key, two would
   * be one row.
   */
  public byte[] encode(Object input) {
    return encode(input, cutsTimes);
  }

  /** As {@link #encode(Object)}, but no time is cut. */
  public byte[] encodeExactly(Object input) {
    return encode(input, false);
  }

  private byte[] encode(Object input, boolean cuts) {
    if (packsAnyJson && input instanceof Map) {
      return Json.bytes(
          input); // The general way would make text of the bytes, and bytes of the text.
    }
    Object value = convert(input, Conversions::storable);
    if ((input instanceof String || !cuts) && storage.narrows(value)) {
      boolean phoenix = format.encoding() == Encoding.PHOENIX;
      throw new BadValue(
          "holds a time finer than "
              + (format.type().isFinerThanMillis() && !phoenix ? "microseconds" : "milliseconds"),
          phoenix
              ? "Map it with the text encoding, which keeps every digit."
              : "Map it as " + Type.of(format.type().kind(), ChronoUnit.NANOS) + ".");
    }
    Infinity infinity = inKey && value instanceof LocalDate ? Infinity.of(value) : null;
    return storage.write(infinity != null ? infinity.debeziumDate() : value);
  }

  /** Returns null for an empty cell, unless the type has an empty value. */
  public @Nullable Object decode(byte[] bytes, int offset, int length) {
    Kind kind = format.type().kind();
    return length == 0
            && kind != Kind.STRING
            && kind != Kind.BINARY
            && kind != Kind.ARRAY
            && kind != Kind.MAP
        ? null
        : storage.read(bytes, offset, length);
  }

  public @Nullable Object decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }
}
