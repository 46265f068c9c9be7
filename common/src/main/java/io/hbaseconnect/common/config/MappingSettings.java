package io.hbaseconnect.common.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Escapes;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.TableNames;
import io.hbaseconnect.common.text.Choices;
import io.hbaseconnect.common.text.Suggestions;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The mapping settings of the sink, the source and the lookup. */
public final class MappingSettings {
  public static final String COLUMNS = "mapping.columns";
  public static final String ENCODING = "mapping.encoding";
  public static final String FIELDS = "mapping.fields";
  public static final String NAME = "mapping.name";
  public static final String FAMILY = "column.family";
  public static final String DELIMITER = "row.key.delimiter";
  public static final String SALT_BUCKETS = "row.key.salt.buckets";
  public static final String CATALOG_TABLE = "catalog.table";

  public static final String IGNORE_CASE = "mapping.ignore.case";
  public static final String HCATALOG_URIS = "hcatalog.uris";
  public static final String HCATALOG_DATABASE = "hcatalog.database";
  public static final String HCATALOG_TABLE = "hcatalog.table";

  private static final String TOPIC = "${topic}";

  private final Settings settings;
  private final Optional<Mapping> mapping;
  private final Optional<TableName> catalogTable;
  private final boolean ignoresCase;

  /** Reads and checks the settings. */
  public MappingSettings(Settings settings) {
    this.settings = settings;
    mapping =
        settings.parsed(COLUMNS, Mapping::parse).filter(parsed -> !parsed.entries().isEmpty());
    catalogTable = settings.parsed(CATALOG_TABLE, TableNames::parse);
    ignoresCase = settings.getBoolean(IGNORE_CASE);
    settings.parsed(DELIMITER, Escapes::parse);
    if (settings.text(NAME).isEmpty()) {
      throw new InvalidSetting(
          NAME, "A mapping needs a name. Leave the setting out for \"default\".");
    }
    check(build(mapping.orElse(Mapping.EMPTY), null, "topic"));
  }

  public static ConfigDef define(ConfigDef definition) {
    return new ConfigGroup(definition, "Mapping")
        .text(
            COLUMNS,
            null,
            "The mapping: entries of the form `<field> <place> [<type>] [<encoding>]`, separated by"
                + " commas or line ends. Without it the catalog's mapping is used, else the"
                + " default.")
        .oneOf(
            ENCODING,
            Stream.concat(Stream.of("auto"), Choices.names(Encoding.class).stream()).toList(),
            "The encoding of entries that name none. `auto` is `bytes` where the entry or the"
                + " record's schema gives a type, and `text` for schemaless values and untyped key"
                + " parts.")
        .list(FIELDS, "Use only these fields of the mapping. Empty means all.")
        .flag(
            IGNORE_CASE,
            false,
            "Whether an entry also takes a field whose name differs only in letter case. Unless it"
                + " is set, it is true for a mapping from HCatalog.")
        .text(
            FAMILY,
            "d",
            "The family for fields that the mapping gives no place. It may hold `${topic}`.")
        .text(
            DELIMITER,
            null,
            "Follows each variable-width key part but the last: by default `|`, or `\\x00` for the"
                + " `phoenix` encoding. `\\xNN` spells a byte. Empty joins the parts unchecked.")
        .count(
            SALT_BUCKETS,
            0,
            0,
            256,
            "Puts a salt byte before each row key, computed as Phoenix does. 0 means no salt.")
        .text(
            CATALOG_TABLE,
            "connect_catalog",
            "The HBase table of named mappings and inferred columns. Empty turns the catalog off.")
        .text(NAME, "default", "Which of the table's mappings in the catalog to use and add to.")
        .list(
            HCATALOG_URIS,
            "Hive's metastores, as `thrift://host:port`. Without them, `hive.metastore.uris` of the"
                + " settings or site files.")
        .text(HCATALOG_DATABASE, "default", "The database of `hcatalog.table`.")
        .text(
            HCATALOG_TABLE,
            null,
            "An HCatalog entry, which gives the HBase table and its mapping. A sink with a mapping"
                + " of its own registers a missing entry.")
        .done();
  }

  /** The keys that {@link #define} declares. */
  public static Set<String> keys() {
    return define(new ConfigDef()).names();
  }

  /** Whether the config brings its own mapping, which then wins over the catalog's. */
  public boolean hasMapping() {
    return mapping.isPresent();
  }

  public Optional<TableName> catalogTable() {
    return catalogTable;
  }

  /** Whether a value without a schema or a declared type is stored as text. */
  public boolean defaultsToText() {
    Encoding encoding = build(Mapping.EMPTY, null, "topic").encoding();
    return encoding == null || encoding == Encoding.TEXT;
  }

  public boolean ignoresCase() {
    return ignoresCase;
  }

  public String name() {
    return settings.getString(NAME);
  }

  /**
   * What is declared about a table: the config's mapping, else the catalog's, else the default.
   * Beside the catalog's mapping, the settings that the config gives win over the stored ones.
   */
  public TableMapping tableMapping(@Nullable TableMapping stored, String topic) {
    TableMapping tableMapping =
        mapping.isPresent() || stored == null
            ? build(mapping.orElse(Mapping.EMPTY), null, topic)
            : build(stored.written(), stored, topic);
    check(tableMapping);
    return tableMapping;
  }

  private TableMapping build(Mapping written, @Nullable TableMapping stored, String topic) {
    Encoding encoding =
        pick(
                ENCODING,
                Choices.find(Encoding.class, settings.getString(ENCODING)),
                stored,
                tableMapping -> Optional.ofNullable(tableMapping.encoding()))
            .orElse(null);
    boolean phoenix =
        encoding == Encoding.PHOENIX
            || written.keyParts().stream().anyMatch(part -> part.encoding() == Encoding.PHOENIX);
    return new TableMapping(
        written,
        encoding,
        pick(
            FAMILY, settings.getString(FAMILY).replace(TOPIC, topic), stored, TableMapping::family),
        pick(DELIMITER, delimiter(phoenix ? "\\x00" : "|"), stored, TableMapping::delimiter),
        pick(SALT_BUCKETS, settings.getInt(SALT_BUCKETS), stored, TableMapping::saltBuckets),
        Set.copyOf(settings.items(FIELDS)));
  }

  /** Kafka trims a setting, which would turn a blank, a tab or a control character into nothing. */
  private String delimiter(String fallback) {
    String given = settings.given().getOrDefault(DELIMITER, fallback);
    return given.trim().isEmpty() ? Escapes.print(given.getBytes(UTF_8)) : given.trim();
  }

  private <T> T pick(
      String key, T own, @Nullable TableMapping stored, Function<TableMapping, T> part) {
    return stored == null || settings.given().containsKey(key) ? own : part.apply(stored);
  }

  private static void check(TableMapping tableMapping) {
    try {
      Column.legalFamily(tableMapping.family());
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(FAMILY, String.valueOf(e.getMessage()));
    }
    for (Entry entry : tableMapping.written().entries()) {
      try {
        tableMapping.declaredFormat(entry).map(entry::with).ifPresent(KeyCodec::partCodec);
        if (entry.field() instanceof Field.Computed computed) {
          Expression.compile(computed.expression());
        }
      } catch (IllegalArgumentException e) {
        throw new InvalidSetting(COLUMNS, "In \"" + entry + "\": " + e.getMessage());
      }
      if (entry.salted() && tableMapping.saltBuckets() == 0) {
        throw new InvalidSetting(
            SALT_BUCKETS, "The mapping marks a key part as salted. Give the number of buckets.");
      }
    }
    checkFields(tableMapping);
  }

  /** With a {@code *} any name may turn up, so only a mapping without one can be checked. */
  private static void checkFields(TableMapping tableMapping) {
    Mapping all = tableMapping.written();
    if (all.cells().isEmpty() || all.rest().isPresent()) {
      return;
    }
    Set<String> known = new TreeSet<>();
    all.entries().forEach(entry -> known.add(entry.field().toString()));
    all.namedFields().forEach(field -> known.add(field.name()));
    for (String chosen : tableMapping.fields()) {
      if (known.stream().noneMatch(name -> (name + ".").startsWith(chosen + "."))) {
        throw new InvalidSetting(
            FIELDS,
            "The mapping has no field \"" + chosen + "\"." + Suggestions.hint(chosen, known));
      }
    }
  }
}
