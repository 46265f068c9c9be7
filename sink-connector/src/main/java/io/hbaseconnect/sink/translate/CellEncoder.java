package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.Numbers;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.WriteMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values for their places. A place's format is chosen again only when a value's type
 * changes.
 */
final class CellEncoder {
  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final Codec TEXT = Codec.of(Format.TEXT);

  private final TableMapping tableMapping;
  private final InferredTypes inferredTypes;
  private final Map<Place, Slot> slots = new HashMap<>();
  private int generation;

  private record Slot(
      @Nullable Type declared, Type seen, boolean hasSchema, WriteMode mode, Codec codec) {}

  CellEncoder(TableMapping tableMapping, InferredTypes inferredTypes) {
    this.tableMapping = tableMapping;
    this.inferredTypes = inferredTypes;
    generation = inferredTypes.generation();
  }

  /** The value is not null. Throws {@link BadRecord}. */
  byte[] encode(Entry entry, ConnectValue given, WriteMode mode) {
    try {
      boolean nested = given.schema() != null && !given.schema().type().isPrimitive();
      ConnectValue data = nested ? given.storedAs(storedType(entry)) : given;
      Type seen = requireNonNull(data.type());
      Codec codec = codec(entry, seen, data.schema() != null, mode);
      if (data.value() instanceof Long number
          && (number > EXACT_IN_DOUBLE || number < -EXACT_IN_DOUBLE)
          && data.schema() == null
          && entry.type() == null) {
        inferredTypes.noteLongInteger(entry.place());
      }
      return encodeCell(entry, codec, seen, plainFor(entry, codec, data), mode);
    } catch (BadValue e) {
      throw BadRecord.of(BadRecord.name(entry.field()), e);
    }
  }

  /** Text is Base64 only where the entry says binary, and not where a place has begun as bytes. */
  static Object plainFor(Entry entry, Codec codec, ConnectValue data) {
    Type type = codec.format().type();
    Object value = requireNonNull(data.plainFor(type));
    return entry.type() == null && type.kind() == Kind.BINARY && value instanceof String text
        ? TEXT.encode(text)
        : value;
  }

  /** The type that the entry declares or, where that leaves it open, the one that was inferred. */
  @Nullable Type storedType(Entry entry) {
    Format known = inferredTypes.format(entry.place());
    Type declared = entry.type();
    return known == null || (declared != null && !declared.children().isEmpty())
        ? declared
        : known.type();
  }

  private byte[] encodeCell(Entry entry, Codec codec, Type seen, Object value, WriteMode mode) {
    Format format = codec.format();
    boolean inferred = entry.type() == null && !mode.accumulates();
    try {
      // Nobody has said that this text is a number: the column only happens to have begun as one.
      if (inferred
          && value instanceof String text
          && format.type().kind().isNumber()
          && !Numbers.keepsSpelling(text, codec.convert(text))) {
        throw new BadValue(
            "holds text that would lose its spelling as a number", "Map it as string.");
      }
      return inferred ? codec.encodeExactly(value) : codec.encode(value);
    } catch (BadValue e) {
      if (mode.accumulates()
          || !inferredTypes.isStored(entry.place())
          || (inferred && format.isPlainText())) {
        throw BadRecord.of(entry, format, e);
      }
      TypeAdvice advice = new TypeAdvice(tableMapping, entry);
      String remedy =
          inferred
              ? advice.remedy(format, seen, value)
              : e.remedy()
                  + " A type that cannot read the stored cells is refused, though. "
                  + advice.newColumn();
      throw BadRecord.of(entry, format, new BadValue(e.problem(), remedy));
    }
  }

  /** For several fields that share a cell. */
  byte[] encode(Entry entry, Type shape, Object fields, WriteMode mode) {
    return encode(entry, codec(entry, shape, false, mode), fields);
  }

  static byte[] encode(Entry entry, Codec codec, Object value) {
    try {
      return codec.encode(value);
    } catch (BadValue e) {
      boolean fixed = entry.place() == Place.Role.KEY && !codec.format().isPlainText();
      throw BadRecord.of(
          entry,
          codec.format(),
          fixed
              ? new BadValue(
                  e.problem(),
                  e.remedy() + " Once rows are stored, another type of key needs another table.")
              : e);
    }
  }

  /**
   * Infers a column from the schema of a null, so that readers know the field before it has a
   * value.
   */
  void expect(Entry entry, ConnectValue data, WriteMode mode) {
    if (data.schema() != null
        && inferredTypes.format(entry.place()) == null
        && !inferredTypes.isFull()) {
      codec(
          entry,
          requireNonNull(BadRecord.about(BadRecord.name(entry.field()), data::type)),
          true,
          mode);
    }
  }

  boolean knows(Column column) {
    return inferredTypes.format(column) != null;
  }

  private Codec codec(Entry entry, Type seen, boolean hasSchema, WriteMode mode) {
    if (generation != inferredTypes.generation()) {
      generation = inferredTypes.generation();
      slots.clear();
    }
    Slot slot = slots.get(entry.place());
    if (slot != null
        && slot.mode == mode
        && slot.hasSchema == hasSchema
        && Objects.equals(slot.seen, seen)
        && Objects.equals(slot.declared, entry.type())) {
      return slot.codec;
    }
    Format known = inferredTypes.format(entry.place());
    if (known == null
        && inferredTypes.isFull()
        && entry.place() instanceof Column column
        && tableMapping.written().at(column).isEmpty()) {
      return overflow(entry, column, seen, mode);
    }
    FormatChoice choice =
        switch (mode) {
          case INCREMENT -> FormatChoice.counter(tableMapping, entry, known);
          case APPEND -> FormatChoice.appended(tableMapping, entry, known, seen);
          default ->
              entry.field() instanceof Field.Rest && entry.place() instanceof Place.Dynamic
                  ? FormatChoice.verbatim(tableMapping, entry, known, seen)
                  : FormatChoice.of(tableMapping, entry, known, seen, hasSchema);
        };
    inferredTypes.infer(entry, choice.recorded());
    Codec codec =
        slot != null && slot.codec.format().equals(choice.written())
            ? slot.codec
            : Codec.of(choice.written());
    slots.put(entry.place(), new Slot(entry.type(), seen, hasSchema, mode, codec));
    return codec;
  }

  /** The columns past the catalog's limit share one entry for their family, so they are text. */
  private Codec overflow(Entry entry, Column column, Type seen, WriteMode mode) {
    Entry rest = tableMapping.mapping().rest().orElse(null);
    Place family = new Place.Dynamic(new Column(column.family(), new byte[0]));
    if (entry.type() != null && (rest == null || !entry.type().equals(rest.type()))) {
      Format own = tableMapping.format(entry, seen, true);
      requireReadable(entry, own, sharedEntry(column, family));
      return Codec.of(own);
    }
    Entry shared = entry.with(Field.REST, family);
    if (entry.type() == null && seen.kind() != Kind.BINARY) {
      shared = Entry.of(shared.field(), shared.place(), Encoding.TEXT);
    }
    return codec(shared, seen, false, mode);
  }

  /** The entry by which readers decode a column that the catalog does not list. */
  private Entry sharedEntry(Column column, Place family) {
    return tableMapping.mapping().cells().stream()
        .filter(entry -> entry.place() instanceof Place.Dynamic map && map.covers(column))
        .max(
            Comparator.comparingInt(
                entry -> ((Place.Dynamic) entry.place()).prefix().qualifier().length))
        .orElseGet(() -> Entry.of(Field.REST, family));
  }

  /** An element that brought its own type, which the full entry cannot record. */
  private void requireReadable(Entry element, Format own, Entry shared) {
    Format known = inferredTypes.format(shared.place());
    Format read = tableMapping.declaredFormat(shared).orElse(known);
    if (shared.type() == null && (known == null || known.isPlainText()) && Format.TEXT.reads(own)) {
      inferredTypes.infer(shared, Format.TEXT);
    } else if (read == null || !read.reads(own)) {
      throw new BadRecord(
          BadRecord.name(element.field())
              + " brings the type "
              + own.type()
              + ", but the catalog's entry is full at "
              + CatalogEntry.MAX_COLUMNS
              + " columns, so readers would misread its cell. Send the element without a type, or"
              + " send the elements of that type in a field of their own, mapped as \"family:* "
              + own
              + "\".");
    }
  }
}
