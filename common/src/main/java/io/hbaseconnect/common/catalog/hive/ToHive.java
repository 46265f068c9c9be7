package io.hbaseconnect.common.catalog.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hbaseconnect.common.codec.AvroSchemas;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Escapes;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.text.Choices;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;

/**
 * Describes a mapping to Hive. Hive reads wrong bytes as NULL or 0 without a word, so whatever it
 * would misread is refused, with an {@link IllegalArgumentException}.
 */
final class ToHive {
  private static final int MAX_PRECISION = 38;
  private static final Pattern SPELLABLE =
      Pattern.compile(
          "[^\\s,#:\\p{Cntrl}\uFFFD]([^,#:\\p{Cntrl}\uFFFD]*[^\\s,#:\\p{Cntrl}\uFFFD])?");

  private ToHive() {}

  static HiveEntry entry(TableName table, TableMapping tableMapping) {
    if (tableMapping.mapping().isSubTable()) {
      throw new IllegalArgumentException(
          "Hive has no form for a sub-table. Map its cells as a map, as in \"cells d:* string\".");
    }
    String separators = separators(tableMapping);
    List<HiveColumn> columns = new ArrayList<>(List.of(key(tableMapping)));
    for (Entry entry : entries(tableMapping)) {
      requireSeparators(tableMapping, entry, separators);
      requireAlone(tableMapping, entry);
      HiveColumn column = column(tableMapping, entry);
      if (columns.stream().anyMatch(other -> other.name().equals(column.name()))) {
        throw refusal(
            entry,
            "It would be the second column named "
                + column.name()
                + ". Leave one out with "
                + MappingSettings.FIELDS
                + ".");
      }
      columns.add(column);
    }
    return new HiveEntry(table, List.copyOf(columns), separators);
  }

  /** The entries beside the key. With chosen fields, {@code *} stands for a cell of each. */
  static List<Entry> entries(TableMapping tableMapping) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : tableMapping.mapping().entries()) {
      if (entry.field() instanceof Field.Rest
          && entry.place() instanceof Place.Dynamic family
          && !tableMapping.fields().isEmpty()) {
        new TreeSet<>(tableMapping.fields())
            .stream()
                .filter(
                    name ->
                        tableMapping.written().namedFields().stream()
                            .noneMatch(named -> (named.name() + ".").startsWith(name + ".")))
                .forEach(
                    name -> entries.add(entry.with(Field.Named.of(name), family.column(name))));
      } else if (entry.place() != Place.Role.KEY && entry.place() != Place.Role.TTL) {
        entries.add(entry);
      }
    }
    return entries;
  }

  static HiveColumn key(TableMapping tableMapping) {
    List<Entry> parts = tableMapping.mapping().keyParts();
    if (tableMapping.saltBuckets() > 0 || parts.stream().anyMatch(Entry::descending)) {
      throw new IllegalArgumentException(
          "Hive would misread a salted or reversed row key. Use a plain key.");
    } else if (parts.size() < 2) {
      return column(
          tableMapping, parts.isEmpty() ? Entry.of(Field.Kafka.KEY, Place.Role.KEY) : parts.get(0));
    }
    Map<String, Type> fields = new LinkedHashMap<>();
    for (Entry part : parts) {
      Format format = format(tableMapping, part);
      if (format.type().kind() == Kind.STRING
          ? format.type().size() > 0
          : (format.encoding() != Encoding.TEXT || format.mask() != null)) {
        throw refusal(
            part,
            "Hive reads the parts of a key only as text with a delimiter after each. Give it the"
                + " text encoding, and no width or mask.");
      }
      fields.put(name(part), format.type());
    }
    return new HiveColumn("key", type(Type.struct(fields)), HiveColumn.KEY, false, false);
  }

  /** Hive has one separator for a key's parts and for the members of arrays, maps and structs. */
  static String separators(TableMapping tableMapping) {
    byte[] delimiter = Escapes.parse(tableMapping.delimiter());
    if (tableMapping.mapping().keyParts().size() < 2) {
      return HiveEntry.USUAL_SEPARATORS;
    } else if (delimiter.length != 1 || delimiter[0] < 0) {
      throw new IllegalArgumentException(
          "Hive needs one ASCII character between the parts of a key. Set "
              + MappingSettings.DELIMITER
              + "=\\x02.");
    }
    return (char) delimiter[0] + HiveEntry.USUAL_SEPARATORS.substring(1);
  }

  static HiveColumn column(TableMapping tableMapping, Entry entry) {
    if (entry.place() == Place.Role.TIMESTAMP) {
      return new HiveColumn(
          name(entry),
          Type.LONG.equals(entry.type()) ? "bigint" : "timestamp",
          HiveColumn.TIMESTAMP,
          false,
          false);
    }
    Format format = format(tableMapping, entry);
    String type = type(format.type());
    return new HiveColumn(
        name(entry),
        entry.place() instanceof Place.Dynamic ? "map<string," + type + ">" : type,
        place(entry),
        isBinary(entry, format),
        false);
  }

  static Format format(TableMapping tableMapping, Entry entry) {
    Format format = tableMapping.format(entry, entry.isPacked() ? Type.JSON : Type.STRING, true);
    if (entry.type() == null && !entry.isPacked() && format.encoding() != Encoding.TEXT) {
      throw refusal(
          entry,
          "Its bytes depend on each record's type. Give it a type, or set "
              + MappingSettings.ENCODING
              + "=text.");
    } else if (format.isTranscoded()) {
      throw refusal(
          entry, "Hive reads HBase's text only as UTF-8. Drop the charset, or map it as binary.");
    }
    return format;
  }

  private static boolean isBinary(Entry entry, Format format) {
    Kind kind = format.type().kind();
    Encoding encoding = format.encoding();
    boolean signed = kind.isInteger() || kind.isFloating();
    if (kind == Kind.STRING || kind == Kind.ENUM || kind == Kind.JSON || kind.isNested()) {
      return false;
    } else if (encoding == Encoding.TEXT && kind != Kind.AVRO) {
      if (format.mask() != null) {
        throw refusal(entry, "Hive knows no masks. Drop the mask, or map it as string.");
      }
      return false;
    } else if (kind == Kind.DECIMAL || kind.isTemporal()) {
      throw refusal(entry, "Hive reads a " + kind + " only from text. Give it the text encoding.");
    } else if (signed && (encoding == Encoding.ORDERED || encoding == Encoding.PHOENIX)) {
      throw refusal(
          entry, "Hive does not know the " + encoding + " encoding. Use bytes, unsigned or text.");
    }
    return true;
  }

  private static void requireSeparators(TableMapping tableMapping, Entry entry, String separators) {
    Type type = entry.type();
    if (type != null
        && type.kind().isNested()
        && (entry.mask() != null || entry.place() instanceof Place.Dynamic)) {
      throw refusal(
          entry,
          "Hive would expect other separators. Give it one cell and no mask, or map it as json.");
    } else if (type != null
        && type.kind().isNested()
        && !separators.equals(HiveEntry.USUAL_SEPARATORS)) {
      throw refusal(
          entry,
          "Hive would split it at the key's delimiter "
              + tableMapping.delimiter()
              + ". Set "
              + MappingSettings.DELIMITER
              + "=\\x02.");
    }
  }

  /** Hive's map takes every cell under its prefix, also those of other entries. */
  private static void requireAlone(TableMapping tableMapping, Entry entry) {
    if (entry.place() instanceof Place.Dynamic map) {
      for (Entry other : tableMapping.written().cells()) {
        Column column =
            other.place() instanceof Place.Dynamic dynamic
                ? dynamic.prefix()
                : (Column) other.place();
        if (!other.equals(entry)
            && map.covers(column)
            && !isShownAsText(format(tableMapping, entry), format(tableMapping, other))) {
          throw refusal(
              entry,
              "Hive's map would also take "
                  + other.place()
                  + ", which has other bytes. Give the map a family or prefix of its own.");
        }
      }
    }
  }

  private static boolean isShownAsText(Format map, Format other) {
    return map.type().equals(Type.STRING) && map.reads(other);
  }

  private static String type(Type type) {
    return switch (type.kind()) {
      case STRING, ENUM, JSON, TIME -> "string";
      case BYTE -> "tinyint";
      case SHORT -> "smallint";
      case LONG -> "bigint";
      case BINARY, AVRO -> "binary";
      case BOOLEAN, INT, FLOAT, DOUBLE, DATE, TIMESTAMP -> type.kind().toString();
      case DECIMAL -> type.size() == 0 || type.size() > MAX_PRECISION ? "string" : type.toString();
      case ARRAY -> "array<" + type(type.element()) + ">";
      case MAP -> "map<string," + type(type.element()) + ">";
      case STRUCT ->
          type.fields().entrySet().stream()
              .map(field -> legal(field.getKey()) + ":" + type(field.getValue()))
              .collect(joining(",", "struct<", ">"));
    };
  }

  private static String place(Entry entry) {
    if (entry.place() == Place.Role.KEY) {
      return HiveColumn.KEY;
    }
    boolean map = entry.place() instanceof Place.Dynamic;
    Column column = map ? ((Place.Dynamic) entry.place()).prefix() : (Column) entry.place();
    String qualifier = new String(column.qualifier(), UTF_8);
    if (!SPELLABLE.matcher(column.familyName()).matches()
        || !((map && qualifier.isEmpty()) || SPELLABLE.matcher(qualifier).matches())
        || qualifier.endsWith(HiveColumn.PREFIX_END)) {
      throw refusal(
          entry, "Hive cannot spell this column. Use a name of printable text without , # or :.");
    }
    return column.familyName()
        + ":"
        + qualifier
        + (map && !qualifier.isEmpty() ? HiveColumn.PREFIX_END : "");
  }

  private static String name(Entry entry) {
    if (entry.field() instanceof Field.Named named) {
      return legal(named.name());
    } else if (entry.place() instanceof Column column) {
      return legal(new String(column.qualifier(), UTF_8));
    } else if (entry.place() instanceof Place.Dynamic map) {
      return legal(map.prefix().familyName());
    }
    return entry.field() instanceof Field.Kafka kafka
        ? legal(
            kafka.path().isEmpty() ? Choices.name(kafka.part()) : String.join("_", kafka.path()))
        : Choices.name((Place.Role) entry.place());
  }

  private static String legal(String name) {
    return AvroSchemas.legalName(name).toLowerCase(Locale.ROOT);
  }

  static IllegalArgumentException refusal(Entry entry, String reason) {
    return new IllegalArgumentException("Hive would misread \"" + entry + "\". " + reason);
  }
}
