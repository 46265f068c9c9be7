package io.hbaseconnect.common.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Numbers;
import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.codec.Times;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions of expressions. Row keys are built from their results, which must never change. */
public final class Functions {
  static final List<String> NAMES =
      List.of(
          "md5", "sha256", "bucket", "lpad", "rpad", "reverse", "string", "number", "millis",
          "year", "month", "day", "hour", "format");

  private static final int MAX_PADDING = 1000;

  Functions() {}

  /** In lower-case hex. It spreads keys, and protects nothing. */
  @SuppressWarnings("deprecation")
  public String md5(Object value) {
    return Hashing.md5().hashBytes(bytes(value)).toString();
  }

  public String sha256(Object value) {
    return Hashing.sha256().hashBytes(bytes(value)).toString();
  }

  /** A number from 0 to {@code buckets - 1}, by Murmur3. */
  public long bucket(Object value, Object buckets) {
    return Math.floorMod(
        Hashing.murmur3_32_fixed().hashBytes(bytes(value)).asInt(), Numbers.toLong(buckets));
  }

  public String lpad(Object value, Object width, Object filler) {
    return Strings.padStart(string(value), width(width), string(filler).charAt(0));
  }

  public String rpad(Object value, Object width, Object filler) {
    return Strings.padEnd(string(value), width(width), string(filler).charAt(0));
  }

  public String reverse(Object value) {
    return new StringBuilder(string(value)).reverse().toString();
  }

  public String string(@Nullable Object value) {
    if (value == null) {
      throw new BadValue(
          "gives null to a function", "Give the field a default, as in (name ?? 'none').");
    }
    return value instanceof Character ? value.toString() : Texts.of(value);
  }

  public Number number(Object value) {
    BigDecimal number = Numbers.exact(string(value));
    return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE
        ? (Number) number.longValue()
        : number;
  }

  public long millis(Object time) {
    return Times.millis(instant(time));
  }

  public String year(Object time) {
    return format(time, "uuuu");
  }

  public String month(Object time) {
    return format(time, "uuuu-MM");
  }

  public String day(Object time) {
    return format(time, "uuuu-MM-dd");
  }

  public String hour(Object time) {
    return format(time, "uuuu-MM-dd'T'HH");
  }

  public String format(Object time, String mask) {
    return DateTimeFormatter.ofPattern(mask, Locale.ENGLISH)
        .format(instant(time).atZone(ZoneOffset.UTC));
  }

  static List<Object> list(Object array) {
    return IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toList();
  }

  private Instant instant(@Nullable Object time) {
    Object given = time == null ? string(null) : time;
    return Times.requireNear(Times.toInstant(given), given);
  }

  private byte[] bytes(Object value) {
    return value instanceof byte[] raw ? raw : string(value).getBytes(UTF_8);
  }

  private static int width(Object width) {
    long wanted = Numbers.toLong(width);
    if (wanted > MAX_PADDING) {
      throw new BadValue(
          "pads to more than " + MAX_PADDING + " characters", "Use a smaller width.");
    }
    return (int) Math.max(0, wanted);
  }
}
