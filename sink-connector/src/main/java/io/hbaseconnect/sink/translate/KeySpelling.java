package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Conversions;
import io.hbaseconnect.common.codec.Numbers;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.change.BadRecord;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Spells a key part as the table's first keys were, whatever its type has become since. Otherwise
 * 1.5 and 1.50 would be two rows, and so would a date and its midnight.
 *
 * <p>A spelling is named by a type, and {@link Type#STRING} leaves each value its own. So does a
 * task without a catalog, as the next one would start from another first key.
 */
final class KeySpelling {
  private static final Type DOUBLE = Type.of(Kind.DOUBLE);
  private static final int DIGITS = 38;

  private final InferredTypes inferred;

  /** A part's value, and the type that it is written as. */
  record Spelled(ConnectValue value, Type type) {}

  KeySpelling(InferredTypes inferred) {
    this.inferred = inferred;
  }

  /** The value is not null. Throws {@link KeyChange} if the table has no spelling for it. */
  Spelled of(int index, Entry part, ConnectValue value) {
    Type seen = requireNonNull(value.type());
    KeyForm known = inferred.entry().key();
    if (known == null || seen.kind() == Kind.STRING || !inferred.isLasting()) {
      return new Spelled(value, seen);
    }
    Type first = first(index, part, known);
    Type own = spelling(seen);
    if (first.equals(own) || first.equals(Type.STRING) || own.equals(Type.STRING)) {
      return new Spelled(value, seen);
    } else if (first.equals(Type.LONG) || first.size() > 0) {
      if (own.kind().isNumber()) {
        return atScale(first.scale(), value, seen);
      }
    } else if (isDay(first) && isDay(own)) {
      return converted(first, value, seen);
    } else if (first.kind() == Kind.DECIMAL && isWhole(own)) {
      return new Spelled(value, seen); // Without a scale, a whole number has had no zeros.
    }
    // Without a schema, 5 and 5.5 may come in any order, and each has always had its own text.
    boolean lostItsZeros = first.kind() == Kind.DECIMAL && own.equals(DOUBLE);
    if (part.type() != null
        || (value.schema() == null && !first.kind().isTemporal() && !lostItsZeros)) {
      return new Spelled(value, seen);
    } else if (first.equals(DOUBLE) && own.kind().isNumber()) {
      return converted(first, value, seen);
    }
    throw new KeyChange(
        BadRecord.name(part.field())
            + " is now "
            + seen
            + ", but the table's row keys were made from "
            + first
            + ", so it would miss its row. Give it its old type with a converter or a transform,"
            + " or fill a new table.");
  }

  /** Records the first spellings, if the form that is about to be recorded does not show them. */
  void keep(List<Entry> parts, List<ConnectValue> values, KeyForm next) {
    KeyForm known = inferred.entry().key();
    List<Type> firsts = new ArrayList<>();
    boolean shown = true;
    for (int i = 0; i < parts.size(); i++) {
      Entry part = parts.get(i);
      Type inForm = inForm(part, next.parts().get(i).format());
      Type first = known != null ? first(i, part, known) : ofFirstKey(values.get(i), inForm);
      firsts.add(first);
      shown &= first.equals(inForm) || !isOpen(part, next.parts().get(i).format());
    }
    if (!shown) {
      inferred.infer(inferred.entry().keyOrigin().withTypes(firsts));
    }
  }

  private Type first(int index, Entry part, KeyForm known) {
    Format format = known.parts().get(index).format();
    List<Type> recorded = inferred.entry().keyOrigin().types();
    return recorded.isEmpty() || !isOpen(part, format) ? inForm(part, format) : recorded.get(index);
  }

  /** A decimal without a schema shows its column's scale by its digits. */
  private static Type ofFirstKey(ConnectValue value, Type inForm) {
    Type own = spelling(requireNonNull(value.type()));
    if (value.schema() == null && value.value() instanceof BigDecimal number) {
      return decimal(Math.max(0, number.scale()));
    }
    return own.kind() == Kind.DECIMAL ? own : inForm;
  }

  private static Type inForm(Entry part, Format format) {
    return isOpen(part, format) ? spelling(format.type()) : Type.STRING;
  }

  /** Whether the bytes follow the value's own spelling, and not a type that it is converted to. */
  private static boolean isOpen(Entry part, Format format) {
    Type type = format.type();
    return type.equals(Type.STRING)
        || type.equals(Type.of(Kind.DECIMAL))
        || (part.type() == null && (format.isPlainText() || format.equals(Format.RAW)));
  }

  /** One type for all those that spell their values alike. */
  private static Type spelling(Type type) {
    return switch (type.kind()) {
      case BYTE, SHORT, INT, LONG -> Type.LONG;
      case FLOAT, DOUBLE -> DOUBLE;
      case DECIMAL -> type.size() == 0 ? type : decimal(type.scale());
      case BOOLEAN, DATE, TIME, TIMESTAMP -> Type.of(type.kind());
      case STRING, BINARY, ENUM, JSON, AVRO, ARRAY, MAP, STRUCT -> Type.STRING;
    };
  }

  /** A number that needs more digits than the first keys had gets those, and no zeros after. */
  private static Spelled atScale(int scale, ConnectValue value, Type seen) {
    Object plain = requireNonNull(value.plain());
    if (seen.kind().isFloating() && !Double.isFinite(((Number) plain).doubleValue())) {
      return new Spelled(value, seen);
    }
    BigDecimal number = Numbers.exact(plain).stripTrailingZeros();
    if (seen.kind().isFloating() && number.scale() > scale) {
      return new Spelled(value, seen);
    }
    number = number.setScale(Math.max(scale, number.scale()));
    return new Spelled(
        ConnectValue.of(number),
        seen.equals(Type.of(Kind.DECIMAL))
            ? seen
            : Type.decimal(
                Math.max(DIGITS, Math.max(number.precision(), number.scale())), number.scale()));
  }

  /** A value that the first type cannot hold has had no row under that type. */
  private static Spelled converted(Type first, ConnectValue value, Type seen) {
    try {
      return new Spelled(
          ConnectValue.of(Conversions.to(first, requireNonNull(value.plain()))), first);
    } catch (BadValue doesNotFit) {
      return new Spelled(value, seen);
    }
  }

  private static Type decimal(int scale) {
    return Type.decimal(Math.max(DIGITS, scale), scale);
  }

  private static boolean isWhole(Type spelling) {
    return spelling.equals(Type.LONG) || spelling.equals(decimal(0));
  }

  private static boolean isDay(Type type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP;
  }
}
