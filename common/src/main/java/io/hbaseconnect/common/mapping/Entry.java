package io.hbaseconnect.common.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.charset.Charset;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a mapping. {@code toString} is text that parses to an equal entry. */
public record Entry(
    Field field,
    Place place,
    @Nullable Type type,
    @Nullable Encoding encoding,
    boolean descending,
    boolean salted,
    @Nullable String mask,
    Charset charset) {

  public static Entry of(Field field, Place place) {
    return of(field, place, null);
  }

  /** An entry that leaves the type to the values. */
  public static Entry of(Field field, Place place, @Nullable Encoding encoding) {
    return new Entry(field, place, null, encoding, false, false, null, UTF_8);
  }

  public Entry with(Format format) {
    return new Entry(
        field,
        place,
        format.type(),
        format.encoding(),
        descending,
        salted,
        format.mask(),
        format.charset());
  }

  public Entry with(Field otherField, Place otherPlace) {
    return new Entry(otherField, otherPlace, type, encoding, descending, salted, mask, charset);
  }

  public Entry withSalt() {
    return new Entry(field, place, type, encoding, descending, true, mask, charset);
  }

  /** The format of an entry that has both type and encoding, as all inferred entries have. */
  public Format format() {
    return new Format(requireNonNull(type), requireNonNull(encoding), mask, charset);
  }

  /** Whether it names another character set than UTF-8. */
  public boolean isTranscoded() {
    return !charset.equals(UTF_8);
  }

  /** Whether the entry stores a value, and not a part of a cell's address. */
  public boolean holdsCells() {
    return !(place instanceof Place.Role) || place == Place.Role.VALUE;
  }

  /** Whether the entry says which row or column a record goes to. */
  public boolean isAddress() {
    return place == Place.Role.KEY || place == Place.Role.FAMILY || place == Place.Role.QUALIFIER;
  }

  /** Whether the entry puts several fields into one cell. */
  public boolean isPacked() {
    return field instanceof Field.Packed
        || (field instanceof Field.Rest && !(place instanceof Place.Dynamic));
  }

  @Override
  public String toString() {
    return Stream.of(
            field,
            place,
            type,
            encoding,
            descending ? "desc" : null,
            salted ? "salted" : null,
            mask == null ? null : "format " + MappingScanner.quote(mask, '\''),
            isTranscoded() ? "charset " + charset : null)
        .filter(Objects::nonNull)
        .map(Object::toString)
        .collect(joining(" "));
  }
}
