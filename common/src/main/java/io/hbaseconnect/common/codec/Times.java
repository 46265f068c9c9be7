package io.hbaseconnect.common.codec;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions to the date and time types. Zones are UTC unless the text has one. */
public final class Times {
  private static final Instant FIRST = Instant.parse("-9999-01-01T00:00:00Z");
  private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  /** Eight or fourteen digits are more likely a date without separators than milliseconds. */
  private static final Pattern MILLIS = Pattern.compile("-?(?!\\d{8}$|\\d{14}$)\\d{1,19}");

  private static final Pattern ZERO = Pattern.compile("0000-00-00([ T]00:00:00(\\.0+)?)?");

  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ][:]") // GoldenGate writes the colon.
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalEnd()
          .appendPattern("[ ][XXXXX][XX][X]['['VV']'][VV]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Times() {}

  /** Milliseconds since the epoch, or since midnight for a time of day. */
  public static long millis(Temporal time) {
    try {
      return time instanceof LocalTime day
          ? NANOSECONDS.toMillis(day.toNanoOfDay())
          : toInstant(time).toEpochMilli();
    } catch (ArithmeticException e) {
      throw tooFar();
    }
  }

  /** As {@link #millis}, in microseconds or nanoseconds, for any time, date or timestamp. */
  public static long count(Object time, ChronoUnit unit) {
    Infinity infinity = Infinity.of(time);
    if (infinity != null && unit == ChronoUnit.NANOS) {
      return infinity.nanos();
    }
    Duration since =
        TimesOfDay.is(time)
            ? TimesOfDay.sinceMidnight(time)
            : sinceEpoch(infinity != null ? infinity.instant() : toInstant(time));
    long nanos = unit.getDuration().toNanos();
    try {
      return Math.addExact(
          Math.multiplyExact(since.getSeconds(), SECONDS.toNanos(1) / nanos),
          since.getNano() / nanos);
    } catch (ArithmeticException e) {
      throw new BadValue(
          "holds a time too far from 1970 to count in "
              + (unit == ChronoUnit.NANOS ? "nanoseconds" : "microseconds"),
          "Map it as timestamp.");
    }
  }

  static Duration sinceEpoch(Instant time) {
    return Duration.ofSeconds(time.getEpochSecond(), time.getNano());
  }

  /** The instant that lies so many units after the epoch. */
  public static Instant ofCount(long count, ChronoUnit unit) {
    Infinity infinity = unit == ChronoUnit.NANOS ? Infinity.ofNanos(count) : null;
    return infinity != null ? infinity.instant() : Instant.EPOCH.plus(count, unit);
  }

  static BadValue tooFar() {
    return new BadValue("holds a time too far from 1970", "Map it as string.");
  }

  public static Instant toInstant(Object value) {
    return toInstant(value, ChronoUnit.MILLIS);
  }

  /** A number counts the unit. */
  static Instant toInstant(Object value, ChronoUnit unit) {
    if (value instanceof Instant instant) {
      return instant;
    } else if (value instanceof LocalDate date) {
      Infinity infinity = Infinity.of(date);
      return (infinity != null ? infinity.date() : date).atStartOfDay(ZoneOffset.UTC).toInstant();
    } else if (isCount(value)) {
      return ofCount(Numbers.toLong(value), unit);
    } else if (value instanceof String text) {
      try {
        return Infinity.parse(text.strip())
            .map(Infinity::instant)
            .orElseGet(() -> instant(ISO.parse(text.strip())));
      } catch (DateTimeException e) {
        throw new BadValue(
            "holds text that is no ISO date or time",
            "Write it as 2024-02-29T12:34:56Z, or give a mask, as in format 'dd/MM/yyyy'.");
      }
    }
    throw BadValue.mismatch(value);
  }

  static LocalDate toDate(Object value) {
    Instant instant = toInstant(value);
    Infinity infinity = Infinity.of(instant);
    if (infinity != null) {
      return infinity.date();
    } else if (!instant.truncatedTo(ChronoUnit.DAYS).equals(instant)) {
      throw new BadValue(
          "holds a time of day", "Map it as timestamp. A number counts as milliseconds.");
    }
    return LocalDate.ofInstant(instant, ZoneOffset.UTC);
  }

  /** Whether this is what MySQL has for a date or timestamp that is not known. */
  public static boolean isZeroDate(@Nullable Object value) {
    return value instanceof String text && text.startsWith("0000-") && ZERO.matcher(text).matches();
  }

  /** Whether a value that stands for a time counts some unit, which it does not name. */
  private static boolean isCount(Object value) {
    return value instanceof Number
        || (value instanceof String text && MILLIS.matcher(text.strip()).matches());
  }

  /**
   * Returns a time that is fit to be stored. A far one that was given as a count most likely counts
   * another unit. Any other must only fit the microseconds that readers may get it in.
   */
  public static Instant requireNear(Instant time, Object given) {
    if ((!time.isBefore(FIRST) && time.isBefore(END)) || Infinity.of(time) != null) {
      return time;
    } else if (isCount(given)) {
      throw new BadValue(
          "holds a time outside the years -9999 to 9999",
          "If it is a number of microseconds or nanoseconds, map it as timestamp(6) or"
              + " timestamp(9).");
    } else if (Math.abs(time.getEpochSecond()) >= MICROSECONDS.toSeconds(Long.MAX_VALUE)) {
      throw new BadValue("holds a time outside the years -290000 to 290000", "Map it as string.");
    }
    return time;
  }

  /** The instant of parsed text, which may lack its day, time or zone. */
  static Instant instant(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    if (date == null) {
      int month =
          parsed.isSupported(ChronoField.MONTH_OF_YEAR) ? parsed.get(ChronoField.MONTH_OF_YEAR) : 1;
      date = LocalDate.of(parsed.get(ChronoField.YEAR), month, 1);
    }
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && (parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
            || parsed.isSupported(ChronoField.HOUR_OF_AMPM))) {
      throw new DateTimeException("the hour is missing, or lacks AM or PM");
    }
    ZoneId zone =
        requireNonNullElse(
            parsed.query(TemporalQueries.offset()),
            requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC));
    // The step to UTC refuses an instant that has no date there, and so could not be printed.
    return date.atTime(requireNonNullElse(time, LocalTime.MIDNIGHT))
        .atZone(zone)
        .withZoneSameInstant(ZoneOffset.UTC)
        .toInstant();
  }
}
