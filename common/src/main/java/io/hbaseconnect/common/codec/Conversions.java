package io.hbaseconnect.common.codec;

import com.google.common.base.CharMatcher;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value into one of another type when nothing is lost, and else throws {@link BadValue}.
 */
public final class Conversions {
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

  private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[+-]?0\\d");

  private enum Purpose {
    COMPARE,
    WRITE,
    READ
  }

  private Conversions() {}

  /** The value in the class that {@link Kind} names for the type. */
  public static Object to(Type type, Object value) {
    return convert(type, value, Purpose.COMPARE);
  }

  /** As {@link #to}, for what is about to be stored. It refuses leading zeros and far times. */
  static Object storable(Type type, Object value) {
    return convert(type, value, Purpose.WRITE);
  }

  /**
   * As {@link #to}, for what was read from a cell. A floating type rounds, as the cell may be an
   * integer from before its column widened, and a struct leaves out fields that it does not name.
   */
  public static Object stored(Type type, Object value) {
    return convert(type, value, Purpose.READ);
  }

  /** Whether some values of one type convert to the other. */
  public static boolean possible(Type from, Type to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (a == b || a == Kind.STRING || b == Kind.STRING || b == Kind.ENUM || b.isDocument()) {
      return true;
    } else if (a.isNumber()) {
      return b.isNumber() || b.isTemporal() || b == Kind.BOOLEAN;
    } else if (a.isTemporal()) {
      return b.isInteger() || (b.isTemporal() && a != Kind.TIME && b != Kind.TIME);
    }
    return b.isNested() && (a == Kind.JSON || (a.isNested() && a != Kind.ARRAY && b != Kind.ARRAY));
  }

  private static Object convert(Type type, Object value, Purpose purpose) {
    Kind kind = type.kind();
    Object converted =
        switch (kind) {
          case STRING -> Texts.of(value);
          case BOOLEAN -> toBoolean(value);
          case BYTE, SHORT, INT, LONG -> Numbers.toInteger(kind, value);
          case FLOAT, DOUBLE -> Numbers.toFloating(kind, value, purpose == Purpose.READ);
          case DECIMAL -> Numbers.toDecimal(type, value);
          case DATE -> Times.toDate(value);
          case TIME -> TimesOfDay.convert(value, type.unit());
          case TIMESTAMP -> Times.toInstant(value, type.unit());
          case BINARY -> toBinary(value);
          case ENUM -> toSymbol(type, value);
          case JSON, AVRO -> toDocument(type, value, purpose);
          case ARRAY -> toArray(type.element(), value, purpose);
          case MAP, STRUCT -> toFields(type, value, purpose);
        };
    if (purpose == Purpose.WRITE) {
      if (kind == Kind.DATE || kind == Kind.TIMESTAMP) {
        Times.requireNear(Times.toInstant(converted), value);
      } else if (kind.isNumber()
          && value instanceof String text
          && LEADING_ZERO.matcher(text).lookingAt()) {
        throw new BadValue(
            "holds text with leading zeros, which a number would lose",
            "Map it as string, or give a mask such as format '00000' if it is a number.");
      }
    }
    return converted;
  }

  private static Boolean toBoolean(Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    } else if (!(value instanceof String || value instanceof Number)) {
      throw BadValue.mismatch(value);
    }
    String word = value.toString().strip().toLowerCase(Locale.ROOT);
    if (!TRUE.contains(word) && !FALSE.contains(word)) {
      throw new BadValue(
          "holds neither true nor false",
          "Use true/false, yes/no, t/f, y/n or 1/0, or map it as string.");
    }
    return TRUE.contains(word);
  }

  private static byte[] toBinary(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    } else if (value instanceof String text) {
      try {
        return Base64.getDecoder().decode(CharMatcher.whitespace().removeFrom(text));
      } catch (IllegalArgumentException e) {
        throw new BadValue("holds text that is not Base64", "Map it as string.");
      }
    }
    throw BadValue.mismatch(value);
  }

  private static String toSymbol(Type type, Object value) {
    String symbol = Texts.of(value);
    if (!type.names().contains(symbol)) {
      throw new BadValue(
          "holds none of the enum's symbols",
          "Add the symbol to the mapping, or map it as string.");
    }
    return symbol;
  }

  /** Text that is JSON is the document itself, because that is how a source gives such a cell. */
  private static Object toDocument(Type type, Object value, Purpose purpose) {
    Type shape = type.shape();
    if (shape == null) {
      return value instanceof String text && Json.isDocument(text) ? text : Json.text(value);
    }
    Object content =
        shape.kind().isNested() && value instanceof String text && Json.isDocument(text)
            ? Json.parse(text)
            : null;
    return convert(shape, content != null ? content : value, purpose);
  }

  private static List<@Nullable Object> toArray(Type element, Object value, Purpose purpose) {
    if (!(value instanceof List<?> list)) {
      throw BadValue.mismatch(value);
    }
    List<@Nullable Object> converted = new ArrayList<>(list.size());
    for (Object item : list) {
      converted.add(member(element, item, purpose));
    }
    return converted;
  }

  private static Map<String, @Nullable Object> toFields(Type type, Object value, Purpose purpose) {
    if (!(value instanceof Map<?, ?> map)) {
      throw BadValue.mismatch(value);
    }
    Map<String, @Nullable Object> converted = new LinkedHashMap<>();
    for (Map.Entry<?, ?> field : map.entrySet()) {
      String name = String.valueOf(field.getKey());
      int index = type.kind() == Kind.MAP ? 0 : type.names().indexOf(name);
      if (index >= 0) {
        converted.put(name, member(type.children().get(index), field.getValue(), purpose));
      } else if (purpose != Purpose.READ && field.getValue() != null) {
        throw new BadValue(
            "has a field that its type does not name",
            "Add the field to the struct in the mapping.");
      }
    }
    return converted;
  }

  private static @Nullable Object member(Type type, @Nullable Object value, Purpose purpose) {
    if (value instanceof byte[] bytes && type.kind() == Kind.STRING) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value == null ? null : convert(type, value, purpose);
  }
}
