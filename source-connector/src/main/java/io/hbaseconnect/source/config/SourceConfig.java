package io.hbaseconnect.source.config;

import io.hbaseconnect.common.catalog.hive.HCatalog;
import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.config.Overrides;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.mapping.TableNames;
import io.hbaseconnect.common.text.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.config.ConfigDef;

/** A source's whole config. Making one checks all that can be checked without a cluster. */
public final class SourceConfig {
  public static final String TABLES = "tables";
  public static final String TABLES_REGEX = "tables.regex";
  public static final String DISCOVERY_INTERVAL = "tables.check.interval.ms";
  public static final String HEARTBEAT_TOPIC = "heartbeat.topic";
  public static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";

  public static final String STATE_TABLE = "reconcile.table";
  public static final String SWEEP_LOAD = "reconcile.load.percent";
  public static final String SNAPSHOT_RATE = "snapshot.rows.per.second";

  private static final String DEFAULT_STATE_TABLE = "connect_state";

  /** Below this, tasks get a copy of each mapping that HCatalog gave, and not the user. */
  static final String FROM_HCATALOG = "task.hcatalog.";

  private static final String OVERRIDE = "table.override.";
  private static final ConfigDef PER_TABLE = TableConfig.define(new ConfigDef());

  private final Settings settings;
  private final ConnectionSettings connection;
  private final List<TableName> listed;
  private final Optional<Pattern> pattern;
  private final Overrides overrides;
  private final TableName stateTable;
  private final Optional<LogSettings> log;

  public SourceConfig(Map<String, String> given) {
    settings = new Settings(definition(), given);
    connection = new ConnectionSettings(settings);
    listed =
        settings.items(TABLES).stream().map(name -> tableName(TABLES, name)).distinct().toList();
    pattern = settings.parsed(TABLES_REGEX, Pattern::compile);
    stateTable = stateTable(settings);
    if (stateTable.isSystemTable() || listed.contains(stateTable) || isCatalog(stateTable)) {
      throw new InvalidSetting(
          STATE_TABLE,
          "The state needs a table of its own, which is not read and is not the catalog.");
    }
    if (listed.isEmpty() == pattern.isEmpty()) {
      throw new InvalidSetting(
          TABLES,
          listed.isEmpty()
              ? "No table is named. Set " + TABLES + " or " + TABLES_REGEX + "."
              : "Set either " + TABLES + " or " + TABLES_REGEX + ", not both.");
    }
    settings.parsed(HEARTBEAT_TOPIC, TableConfig::legalTopic);
    overrides = new Overrides(OVERRIDE, PER_TABLE.names(), settings.given());
    overrides.subjects().forEach(this::checkOverride);
    log = LogSettings.read(settings, connection);
    List<TableConfig> tables =
        listed.isEmpty()
            ? List.of(TableConfig.read(TableName.valueOf("table"), settings))
            : listed.stream().map(this::table).toList();
    if (log.isPresent() && tables.stream().noneMatch(table -> table.reading().reconciles())) {
      throw new InvalidSetting(
          LogSettings.CAPTURE,
          "The log is for a source that follows changes and reconciles. Drop "
              + ReadSettings.MODE
              + "=once, "
              + ReadSettings.TIME_END
              + " and "
              + ReadSettings.RECONCILE
              + "=false, or use poll.");
    }
    requireDistinctTopics(listed);
  }

  /** The settings for tasks: completed from HCatalog, and marked where they are. */
  public static Map<String, String> resolve(Map<String, String> given) {
    Map<String, String> resolved = HCatalog.resolve(given, TABLES);
    Map<String, String> marked = new HashMap<>(resolved);
    resolved.forEach(
        (key, value) -> {
          if (key.endsWith(MappingSettings.COLUMNS) && !Objects.equals(value, given.get(key))) {
            marked.put(FROM_HCATALOG + key, value);
          }
        });
    return marked;
  }

  public static ConfigDef definition() {
    ConfigDef definition =
        new ConfigGroup(new ConfigDef(), "Tables")
            .list(
                TABLES,
                "The tables to read, as `name` or `namespace:name`."
                    + " `table.override.<table>.<setting>` changes a mapping or reading setting for"
                    + " one of them.")
            .text(
                TABLES_REGEX,
                null,
                "Read the tables whose whole name matches, new ones too, but never system tables,"
                    + " the catalog or the state table.")
            .millis(
                DISCOVERY_INTERVAL,
                10_000,
                100,
                "How often to look for new tables and regions. The regions of 20 tables are looked"
                    + " at each time.")
            .text(
                HEARTBEAT_TOPIC,
                null,
                "A topic for small records that say how far each task has read. They also store its"
                    + " offset while a table does not change.")
            .millis(
                HEARTBEAT_INTERVAL,
                60_000,
                0,
                "The least time between a task's heartbeats for a table.")
            .text(
                STATE_TABLE,
                DEFAULT_STATE_TABLE,
                "The HBase table in which the source records what it has sent. It holds row keys,"
                    + " so it needs the same protection as the tables that are read.")
            .count(
                SWEEP_LOAD,
                10,
                1,
                100,
                "The share of a task's time that sweeps may spend scanning.")
            .count(
                SNAPSHOT_RATE,
                0,
                0,
                Integer.MAX_VALUE,
                "The most rows that each task reads in a second of a snapshot. 0 means no limit.")
            .done();
    return LogSettings.define(TableConfig.define(ConnectionSettings.define(definition)));
  }

  public String connectorName() {
    return connectorName(settings);
  }

  static String connectorName(Settings settings) {
    return settings.given().getOrDefault("name", "unnamed");
  }

  public ConnectionSettings connection() {
    return connection;
  }

  /** Empty if the tables are chosen by pattern. */
  public List<TableName> listedTables() {
    return listed;
  }

  public boolean reads(TableName table) {
    return listed.contains(table)
        || (pattern.filter(names -> names.matcher(table.getNameAsString()).matches()).isPresent()
            && !table.isSystemTable()
            && !isCatalog(table)
            && !table.equals(stateTable)
            && !(table.getQualifierAsString() + "_").startsWith(DEFAULT_STATE_TABLE + "_"));
  }

  public TableName stateTable() {
    return stateTable;
  }

  public static TableName stateTable(Settings settings) {
    return settings
        .parsed(STATE_TABLE, TableNames::parse)
        .orElseThrow(
            () ->
                new InvalidSetting(
                    STATE_TABLE, "Name a table, or set " + ReadSettings.RECONCILE + "=false."));
  }

  /** Nothing for a source that only polls. */
  public Optional<LogSettings> log() {
    return log;
  }

  /** Whether a table's changes come by the log. */
  public boolean followsLog(TableName table) {
    return log.isPresent() && table(table).reading().reconciles();
  }

  public int sweepLoadPercent() {
    return settings.getInt(SWEEP_LOAD);
  }

  /** 0 means no limit. */
  public int snapshotRowsPerSecond() {
    return settings.getInt(SNAPSHOT_RATE);
  }

  public long discoveryIntervalMillis() {
    return settings.getLong(DISCOVERY_INTERVAL);
  }

  public Optional<String> heartbeatTopic() {
    return settings.text(HEARTBEAT_TOPIC);
  }

  public long heartbeatIntervalMillis() {
    return settings.getLong(HEARTBEAT_INTERVAL);
  }

  public TableConfig table(TableName table) {
    return withTable(table, Function.identity());
  }

  /** Works with a table's settings, and reports a fault on the override that caused it. */
  public <T> T withTable(TableName table, Function<TableConfig, T> work) {
    return overrides.read(
        spellings(table).filter(overrides.subjects()::contains).findFirst().orElse(""),
        merged -> work.apply(TableConfig.read(table, new Settings(PER_TABLE, merged))));
  }

  /** Refuses tables whose names differ and yet give one topic. To Kafka . and _ are the same. */
  public void requireDistinctTopics(Collection<TableName> tables) {
    Map<String, TableName> owners = new HashMap<>();
    for (TableName table : tables) {
      TableConfig config = table(table);
      TableName other =
          config.hasOwnTopic() ? owners.put(config.topic().replace('.', '_'), table) : null;
      if (other != null) {
        throw new InvalidSetting(
            TableConfig.TOPIC_FORMAT,
            "The tables "
                + other
                + " and "
                + table
                + " would collide in topic "
                + config.topic()
                + ". Give one its own with "
                + OVERRIDE
                + table
                + "."
                + TableConfig.TOPIC_FORMAT
                + ".");
      }
    }
  }

  private boolean isCatalog(TableName table) {
    return settings.given().entrySet().stream()
            .filter(setting -> setting.getKey().endsWith(MappingSettings.CATALOG_TABLE))
            .anyMatch(setting -> spellings(table).anyMatch(setting.getValue().strip()::equals))
        || table
            .getNameAsString()
            .equals(PER_TABLE.defaultValues().get(MappingSettings.CATALOG_TABLE));
  }

  private void checkOverride(String subject) {
    String key =
        settings.given().keySet().stream()
            .filter(name -> name.startsWith(OVERRIDE + subject + "."))
            .findFirst()
            .orElseThrow();
    TableName literal = tableName(key, subject);
    TableName table =
        Stream.concat(listed.stream(), Stream.of(literal, namespaced(subject).orElse(literal)))
            .filter(candidate -> reads(candidate) && spellings(candidate).anyMatch(subject::equals))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidSetting(
                        key,
                        "The connector does not read a table "
                            + subject
                            + "."
                            + Suggestions.hint(
                                subject,
                                listed.stream().map(TableName::getNameAsString).toList())));
    if (spellings(table).filter(overrides.subjects()::contains).count() > 1) {
      throw new InvalidSetting(
          key, "The overrides spell table " + table + " in two ways. Use one.");
    }
    table(table);
  }

  /** A colon ends a key in a properties file, so {@code namespace.name} is taken too. */
  private static Stream<String> spellings(TableName table) {
    return Stream.of(
            table.getNameAsString(),
            table.getNameWithNamespaceInclAsString(),
            TableConfig.dotted(table))
        .distinct();
  }

  private static Optional<TableName> namespaced(String subject) {
    return subject.matches("\\w+\\.\\w[\\w.-]*")
        ? Optional.of(TableName.valueOf(subject.replaceFirst("\\.", ":")))
        : Optional.empty();
  }

  private static TableName tableName(String key, String name) {
    try {
      return TableNames.parse(name);
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(key, "\"" + name + "\" cannot be a table. " + e.getMessage());
    }
  }
}
