package io.hbaseconnect.sink.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.TableNames;
import io.hbaseconnect.common.mapping.Type;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** How the records of one topic are mapped and written. */
public record TopicConfig(
    MappingSettings mapping,
    String tableFormat,
    @Nullable Expression tableExpression,
    WriteMode mode,
    @Nullable Expression modeExpression,
    @Nullable Expression keyExpression,
    @Nullable Expression familyExpression,
    Durability durability,
    Options.NullValues nullValues,
    Options.NullFields nullFields,
    Options.Loops loops,
    Options.Nesting nesting,
    boolean deletesExactly,
    boolean advances,
    Options.Envelope envelope,
    SourceTables sourceTables,
    Options.Truncates truncates,
    Options.DroppedColumns droppedColumns,
    Options.KeylessTables keylessTables,
    ByteBuffer placeholder,
    @Nullable CheckConfig check,
    Options.Guard guard,
    String guardId,
    String guardFamily,
    CreationConfig creation,
    String headerConverter) {
  static final String HEADER_CONVERTER = "header.converter";
  private static final String TOPIC = "${topic}";

  static TopicConfig read(Map<String, String> given) {
    Settings settings = new Settings(SinkKeys.forTopic(new ConfigDef()), given);
    TopicConfig config =
        new TopicConfig(
            new MappingSettings(settings),
            settings.getString(SinkKeys.TABLE_FORMAT),
            expression(settings, SinkKeys.TABLE_EXPRESSION),
            settings.choice(SinkKeys.MODE, WriteMode.class),
            expression(settings, SinkKeys.MODE_EXPRESSION),
            expression(settings, SinkKeys.KEY_EXPRESSION),
            expression(settings, SinkKeys.FAMILY_EXPRESSION),
            settings.choice(SinkKeys.DURABILITY, Durability.class),
            settings.choice(SinkKeys.NULL_VALUES, Options.NullValues.class),
            settings.choice(SinkKeys.NULL_FIELDS, Options.NullFields.class),
            settings.choice(SinkKeys.LOOPS, Options.Loops.class),
            settings.choice(SinkKeys.NESTED, Options.Nesting.class),
            settings.choice(SinkKeys.DELETE_VERSIONS, Options.DeleteVersions.class)
                == Options.DeleteVersions.EXACT,
            settings.choice(SinkKeys.DUPLICATES, Options.Duplicates.class)
                == Options.Duplicates.ADVANCE,
            settings.choice(SinkKeys.INPUT_FORMAT, Options.Envelope.class),
            SourceTables.read(settings),
            settings.choice(SinkKeys.TRUNCATES, Options.Truncates.class),
            settings.choice(SinkKeys.DROPPED_COLUMNS, Options.DroppedColumns.class),
            settings.choice(SinkKeys.KEYLESS_TABLES, Options.KeylessTables.class),
            settings
                .parsed(SinkKeys.PLACEHOLDER, TopicConfig::placeholder)
                .orElseGet(() -> placeholder(SinkKeys.DEFAULT_PLACEHOLDER)),
            CheckConfig.read(settings),
            settings.choice(SinkKeys.GUARD, Options.Guard.class),
            settings.text(SinkKeys.GUARD_ID).orElse(settings.given().getOrDefault("name", "")),
            settings
                .parsed(SinkKeys.GUARD_FAMILY, Column::legalFamily)
                .orElseThrow(
                    () -> new InvalidSetting(SinkKeys.GUARD_FAMILY, "The family needs a name.")),
            CreationConfig.read(settings),
            settings.given().getOrDefault(HEADER_CONVERTER, "").strip());
    TopicRules.check(config);
    return config;
  }

  /** The table that {@code table.name.format} gives. */
  public TableName table(String topic) {
    try {
      return dataTable(tableFormat.replace(TOPIC, topic));
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(
          SinkKeys.TABLE_FORMAT,
          "It gives no table for the topic \"" + topic + "\". " + e.getMessage());
    }
  }

  /** Throws an {@link IllegalArgumentException} for a name that records must not go to. */
  public TableName dataTable(String name) {
    TableName table = TableNames.parse(name);
    if (table.isSystemTable() || mapping.catalogTable().equals(Optional.of(table))) {
      throw new IllegalArgumentException(
          "That table is the catalog or one of HBase's own. Choose another.");
    }
    return table;
  }

  /** Whether each record is a change event of another database's row. */
  public boolean readsChangeEvents() {
    return envelope != Options.Envelope.PLAIN;
  }

  /** Whether this is the mode of every record that has a value. */
  public boolean isAlways(WriteMode wanted) {
    return modeExpression == null && mode == wanted;
  }

  /** What is declared about a table, checked against the writing settings. */
  public TableMapping tableMapping(@Nullable TableMapping stored, String topic) {
    // An entry without a mapping holds just another topic's or sink's settings.
    TableMapping tableMapping =
        mapping.tableMapping(
            stored == null || stored.written().entries().isEmpty() ? null : stored, topic);
    tableMapping = isAlways(WriteMode.INCREMENT) ? withCounters(tableMapping) : tableMapping;
    TopicRules.check(this, tableMapping);
    return tableMapping;
  }

  /**
   * Whether a partition's order must win over the times of this {@code :timestamp} entry. A tool's
   * times are not in the order of its log, and a truncate has its place only in that order.
   */
  public boolean followsLog(Entry timestamp) {
    boolean toolsTime =
        timestamp.field() instanceof Field.Computed computed
            ? Expression.compile(computed.expression()).reads("kafka")
            : timestamp.field() instanceof Field.Kafka;
    return readsChangeEvents() && !deletesExactly && (toolsTime || appliesTruncates());
  }

  public boolean appliesTruncates() {
    return readsChangeEvents() && truncates == Options.Truncates.APPLY;
  }

  /** Whether the config reads a header, other than as a time, where its spelling cannot matter. */
  boolean readsHeaderText(Mapping entries) {
    Stream<@Nullable Expression> ofCheck =
        check == null ? Stream.empty() : Stream.of(check.columnExpression(), check.value());
    return Stream.concat(
                Stream.of(tableExpression, modeExpression, keyExpression, familyExpression),
                ofCheck)
            .anyMatch(expression -> expression != null && readsHeader(expression))
        || entries.entries().stream()
            .filter(
                entry -> entry.place() != Place.Role.TIMESTAMP && entry.place() != Place.Role.TTL)
            .filter(entry -> keyExpression == null || entry.place() != Place.Role.KEY)
            .map(Entry::field)
            .anyMatch(
                field ->
                    field instanceof Field.Computed computed
                        ? readsHeader(Expression.compile(computed.expression()))
                        : field instanceof Field.Kafka kafka && kafka.part() == Field.Part.HEADERS);
  }

  private static boolean readsHeader(Expression expression) {
    return expression.reads("kafka", "headers");
  }

  public boolean risksAcknowledgedData() {
    return durability == Durability.ASYNC_WAL || durability == Durability.SKIP_WAL;
  }

  /** Whether some record could have another effect when it is applied twice. */
  public boolean needsGuard() {
    return mode.accumulates() || modeExpression != null || check != null || advances;
  }

  /** A counter's bytes do not follow {@code mapping.encoding}, and readers must be told so. */
  private static TableMapping withCounters(TableMapping tableMapping) {
    List<Entry> entries =
        tableMapping.written().entries().stream()
            .map(
                entry ->
                    entry.holdsCells() && Type.LONG.equals(entry.type()) && entry.encoding() == null
                        ? entry.with(Format.COUNTER)
                        : entry)
            .toList();
    return new TableMapping(
        new Mapping(entries),
        tableMapping.encoding(),
        tableMapping.family(),
        tableMapping.delimiter(),
        tableMapping.saltBuckets(),
        tableMapping.fields());
  }

  private static ByteBuffer placeholder(String text) {
    String hex = "hex:";
    if (text.startsWith(hex) && !text.matches(hex + "(\\p{XDigit}{2})++")) {
      throw new IllegalArgumentException(
          "After hex: come two digits for each byte, as in hex:ff00.");
    }
    return ByteBuffer.wrap(
            text.startsWith(hex)
                ? HexFormat.of().parseHex(text.substring(hex.length()))
                : text.getBytes(UTF_8))
        .asReadOnlyBuffer();
  }

  private static @Nullable Expression expression(Settings settings, String key) {
    return settings.parsed(key, Expression::compile).orElse(null);
  }
}
