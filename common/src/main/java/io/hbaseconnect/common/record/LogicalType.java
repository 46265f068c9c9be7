package io.hbaseconnect.common.record;

import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.codec.Conversions;
import io.hbaseconnect.common.codec.Numbers;
import io.hbaseconnect.common.codec.Times;
import io.hbaseconnect.common.codec.TimesOfDay;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Connect's and Debezium's logical types, which only a schema's name marks. */
record LogicalType(Type type, UnaryOperator<Object> plain) {
  private static final String DEBEZIUM_TIME = "io.debezium.time.";

  /** What Hive and Phoenix allow. A schema's own precision may grow, so it is only a floor. */
  private static final int PRECISION = 38;

  /** The scale that the JDBC source gives Oracle's plain NUMBER, which has none. */
  static final int ANY_SCALE = 127;

  private static final Pattern NANOS = Pattern.compile("\\.\\d{6}0*[1-9]");

  private static final Map<String, LogicalType> BY_NAME =
      Map.ofEntries(
          Map.entry(
              Date.LOGICAL_NAME,
              date(value -> LocalDate.ofInstant(instant(value), ZoneOffset.UTC))),
          Map.entry(
              Time.LOGICAL_NAME,
              new LogicalType(Type.of(Kind.TIME, ChronoUnit.MILLIS), LogicalType::connectTime)),
          Map.entry(
              Timestamp.LOGICAL_NAME,
              new LogicalType(Type.of(Kind.TIMESTAMP, ChronoUnit.MILLIS), LogicalType::instant)),
          Map.entry(
              DEBEZIUM_TIME + "Date", date(value -> LocalDate.ofEpochDay(Numbers.toLong(value)))),
          Map.entry(DEBEZIUM_TIME + "Time", time(ChronoUnit.MILLIS)),
          Map.entry(DEBEZIUM_TIME + "MicroTime", time(ChronoUnit.MICROS)),
          Map.entry(DEBEZIUM_TIME + "NanoTime", time(ChronoUnit.NANOS)),
          Map.entry(DEBEZIUM_TIME + "Timestamp", timestamp(ChronoUnit.MILLIS)),
          Map.entry(DEBEZIUM_TIME + "MicroTimestamp", timestamp(ChronoUnit.MICROS)),
          Map.entry(DEBEZIUM_TIME + "NanoTimestamp", timestamp(ChronoUnit.NANOS)),
          Map.entry(DEBEZIUM_TIME + "ZonedTimestamp", iso(Kind.TIMESTAMP)),
          Map.entry(DEBEZIUM_TIME + "IsoTimestamp", iso(Kind.TIMESTAMP)),
          Map.entry(DEBEZIUM_TIME + "IsoDate", iso(Kind.DATE)),
          Map.entry(DEBEZIUM_TIME + "IsoTime", iso(Kind.TIME)),
          Map.entry(DEBEZIUM_TIME + "ZonedTime", iso(Kind.TIME)),
          Map.entry(
              "io.debezium.data.VariableScaleDecimal",
              new LogicalType(Type.of(Kind.DECIMAL), LogicalType::variableDecimal)));

  static @Nullable LogicalType of(@Nullable Schema schema) {
    String name = schema == null ? null : schema.name();
    if (schema == null || name == null) {
      return null;
    }
    return name.equals(Decimal.LOGICAL_NAME)
        ? new LogicalType(decimal(schema), LogicalType::withoutPadding)
        : BY_NAME.get(name);
  }

  /** The type, or a wider one for a value with more digits than its schema has told. */
  Type typeOf(@Nullable Object value) {
    if (value instanceof BigDecimal number && type.size() > 0 && number.precision() > type.size()) {
      return Type.of(Kind.DECIMAL);
    }
    return type.isFinerThanMillis() && value instanceof String text && NANOS.matcher(text).find()
        ? Type.of(type.kind(), ChronoUnit.NANOS)
        : type;
  }

  static Instant instant(Object date) {
    return date instanceof java.sql.Timestamp precise
        ? precise.toInstant()
        : Instant.ofEpochMilli(millis((java.util.Date) date));
  }

  @SuppressWarnings(
      "JavaUtilDate") // Connect's class for times; its SQL subclasses refuse toInstant.
  private static long millis(java.util.Date date) {
    return date.getTime();
  }

  private static Type decimal(Schema schema) {
    Map<String, String> parameters = requireNonNullElse(schema.parameters(), Map.of());
    long scale = Numbers.toLong(parameters.getOrDefault(Decimal.SCALE_FIELD, "-1"));
    long precision =
        Math.max(
            Math.max(PRECISION, scale),
            Numbers.toLong(parameters.getOrDefault("connect.decimal.precision", "0")));
    return scale < 0 || scale == ANY_SCALE || precision > Short.MAX_VALUE
        ? Type.of(Kind.DECIMAL)
        : Type.decimal((int) precision, (int) scale);
  }

  private static Object withoutPadding(Object value) {
    if (!(value instanceof BigDecimal number) || number.scale() != ANY_SCALE) {
      return value;
    }
    BigDecimal digits = number.stripTrailingZeros();
    return digits.setScale(Math.max(0, digits.scale()));
  }

  /** Connect allows 24:00:00. What other converters put in the date is not part of the time. */
  private static Object connectTime(Object value) {
    Instant instant = instant(value);
    return instant.equals(Instant.EPOCH.plus(Duration.ofDays(1)))
        ? Duration.ofDays(1)
        : LocalTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static LogicalType date(Function<Object, LocalDate> day) {
    Type type = Type.of(Kind.DATE);
    return new LogicalType(type, value -> Conversions.to(type, day.apply(value)));
  }

  private static LogicalType timestamp(ChronoUnit unit) {
    return new LogicalType(
        Type.of(Kind.TIMESTAMP, unit), value -> Times.ofCount(Numbers.toLong(value), unit));
  }

  private static LogicalType time(ChronoUnit unit) {
    return new LogicalType(
        Type.of(Kind.TIME, unit), value -> TimesOfDay.of(Duration.of(Numbers.toLong(value), unit)));
  }

  /** The schema of ISO text does not say its precision. Few databases go beyond microseconds. */
  private static LogicalType iso(Kind kind) {
    Type type = kind == Kind.DATE ? Type.of(kind) : Type.of(kind, ChronoUnit.MICROS);
    return new LogicalType(type, value -> Conversions.to(type, value));
  }

  private static Object variableDecimal(Object value) {
    Struct struct = (Struct) value;
    return new BigDecimal(new BigInteger(struct.getBytes("value")), struct.getInt32("scale"));
  }
}
