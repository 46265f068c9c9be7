package io.hbaseconnect.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Place;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads a sink's cells by the formats in its catalog entry. */
public record CellFormats(CatalogEntry catalog) {
  /** The column's own format, else that of the narrowest place around it. */
  public Format of(Column column) {
    return entry(column).map(Entry::format).orElse(Format.TEXT);
  }

  /** Whether the sink writes such a column. Any may be its own while it has recorded none. */
  boolean isOwn(Column column) {
    return catalog.columns().isEmpty()
        || entry(column).isPresent()
        || Arrays.equals(column.qualifier(), Column.PRESENCE.getBytes(UTF_8));
  }

  private Optional<Entry> entry(Column column) {
    return Optional.ofNullable(catalog.columns().get(column))
        .or(() -> Optional.ofNullable(catalog.columns().get(Place.Role.VALUE)))
        .filter(entry -> !(entry.place() instanceof Place.Dynamic))
        .or(
            () ->
                Arrays.equals(column.qualifier(), Column.PRESENCE.getBytes(UTF_8))
                    ? Optional.empty()
                    : catalog.columns().values().stream()
                        .filter(
                            entry ->
                                entry.place() instanceof Place.Dynamic place
                                    && place.covers(column))
                        .max(Comparator.comparingInt(entry -> entry.place().toString().length())));
  }

  /** A cell that was written before its column widened has other bytes for the same value. */
  boolean isSame(Column column, byte[] expected, byte[] stored) {
    if (Arrays.equals(expected, stored)) {
      return true;
    }
    Format format = of(column);
    Optional<String> value = decoded(format, expected);
    return value.isPresent()
        && value.equals(decoded(format, stored))
        && isReadExactly(format, expected, stored);
  }

  /** A reader is lenient: it rounds to a double, drops a date's time, and skips unknown fields. */
  private static boolean isReadExactly(Format format, byte[] expected, byte[] stored) {
    return switch (format.type().kind()) {
      case STRING, ENUM, BINARY, ARRAY, MAP, STRUCT -> false;
      case DECIMAL, AVRO -> true;
      case JSON -> convertsWithoutLoss(format, stored);
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP ->
          format.encoding() == Encoding.TEXT
              ? convertsWithoutLoss(format, stored)
              : stored.length != expected.length;
    };
  }

  private static boolean convertsWithoutLoss(Format format, byte[] text) {
    try {
      Codec.of(format).convert(new String(text, format.charset()));
      return true;
    } catch (BadValue lossy) {
      return false;
    }
  }

  /** The value, or the bytes if they are not of the column's format. */
  public String text(Column column, byte[] cell) {
    return decoded(of(column), cell).orElseGet(() -> Bytes.toStringBinary(cell));
  }

  private static Optional<String> decoded(Format format, byte[] cell) {
    try {
      return Optional.ofNullable(Codec.of(format).decode(cell)).map(RowFields::text);
    } catch (BadValue otherFormat) {
      return Optional.empty();
    }
  }
}
