package io.hbaseconnect.sink.config;

import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.mapping.GuardFamily;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.kafka.common.config.ConfigDef;

/** The names, defaults and descriptions of the sink's own settings. */
public final class SinkKeys {
  public static final String TABLE_FORMAT = "table.name.format";
  public static final String TABLE_EXPRESSION = "table.name.expression";
  public static final String MODE = "write.mode";
  public static final String MODE_EXPRESSION = "write.mode.expression";
  public static final String KEY_EXPRESSION = "row.key.expression";
  public static final String FAMILY_EXPRESSION = "column.family.expression";
  public static final String DURABILITY = "durability";
  public static final String NULL_VALUES = "behavior.on.null.values";
  public static final String NULL_FIELDS = "behavior.on.null.fields";
  public static final String LOOPS = "behavior.on.loop";
  public static final String NESTED = "nested.fields";
  public static final String DELETE_VERSIONS = "delete.versions";
  public static final String DUPLICATES = "timestamp.duplicates";
  public static final String INPUT_FORMAT = "input.format";
  public static final String INPUT_TABLES = "input.tables";
  public static final String MERGE_TABLES = "input.tables.merge";
  public static final String TRUNCATES = "on.truncate";
  public static final String DROPPED_COLUMNS = "behavior.on.dropped.column";
  public static final String KEYLESS_TABLES = "behavior.on.keyless.table";
  public static final String PLACEHOLDER = "unavailable.value.placeholder";
  public static final String CHECK_COLUMN = "check.column";
  public static final String CHECK_COLUMN_EXPRESSION = "check.column.expression";
  public static final String CHECK_VALUE = "check.value.expression";
  public static final String CHECK_OPERATOR = "check.operator";
  public static final String CHECK_FAILURE = "check.on.failure";
  public static final String OUTCOME_TOPIC = "outcome.topic";
  public static final String OUTCOME_PRODUCER = "outcome.producer.";
  public static final String GUARD = "replay.guard";
  public static final String GUARD_ID = "replay.guard.id";
  public static final String GUARD_FAMILY = "replay.guard.family";
  public static final String CREATE_TABLES = "auto.create.tables";
  public static final String CREATE_FAMILIES = "auto.create.column.families";
  public static final String REGIONS = "auto.create.regions";
  public static final String SPLIT_KEYS = "auto.create.split.keys";
  public static final String FAMILY_ATTRIBUTE = "auto.create.family.";
  public static final String AUTOFLUSH = "autoflush";
  public static final String LINGER = "linger.ms";
  public static final String OVERRIDE = "topic.override.";

  static final String DEFAULT_PLACEHOLDER = "__debezium_unavailable_value";

  private SinkKeys() {}

  public static ConfigDef all() {
    ConfigDef definition = forTopic(ConnectionSettings.define(new ConfigDef()));
    new ConfigGroup(definition, "Buffering")
        .flag(
            AUTOFLUSH,
            false,
            "`true`: HBase has acknowledged the records of each poll before the next. `false`: they"
                + " gather up to `hbase.client.write.buffer` or `linger.ms`. Neither can lose a"
                + " record.")
        .millis(
            LINGER,
            50,
            0,
            "How long a record waits for others to share its batch. While the task is behind its"
                + " topic, a batch that is not full can wait ten times as long.");
    return BulkLoadConfig.define(definition);
  }

  /** Adds the settings that {@code topic.override.<topic>.} can change. */
  static ConfigDef forTopic(ConfigDef definition) {
    MappingSettings.define(definition);
    new ConfigGroup(definition, "Writing")
        .text(
            TABLE_FORMAT,
            "${topic}",
            "The table's name. It may hold `${topic}` and a namespace, as in `sales:${topic}`.")
        .text(
            TABLE_EXPRESSION,
            null,
            "An expression that gives each record's table, in place of `table.name.format`.")
        .choice(MODE, WriteMode.PUT, "What a record does to its row.")
        .text(
            MODE_EXPRESSION,
            null,
            "An expression that gives each record's mode, in place of `write.mode`, or `skip`.")
        .text(
            KEY_EXPRESSION,
            null,
            "An expression that gives the row key. Without it the mapping's `:key` entries do, else"
                + " the record key.")
        .text(
            FAMILY_EXPRESSION,
            null,
            "An expression that gives the family of `*` or of a sub-table, in place of"
                + " `column.family`.")
        .choice(
            DURABILITY,
            Durability.USE_DEFAULT,
            "How the servers log a write. `async-wal` and `skip-wal` can lose acknowledged data.")
        .choice(
            NULL_VALUES,
            Options.NullValues.DELETE_ROW,
            "What a tombstone does. `delete-mapped` spares the columns that the mapping does not"
                + " name.")
        .choice(
            NULL_FIELDS,
            Options.NullFields.DELETE,
            "What a field that is there and null does to its cell. An absent field leaves its cell"
                + " alone.")
        .choice(
            LOOPS,
            Options.Loops.FAIL,
            "What a record does whose header `hbase.lineage` names the table that it is to be"
                + " written to.")
        .choice(
            NESTED,
            Options.Nesting.JSON,
            "What `*` does with a struct, map or array: one JSON cell, columns such as"
                + " `address.city`, a family for each top-level name, or dynamic columns.")
        .choice(
            DELETE_VERSIONS,
            Options.DeleteVersions.ALL,
            "Whether a delete removes all versions up to its timestamp, or exactly the one of the"
                + " `:timestamp` entry.")
        .choice(
            DUPLICATES,
            Options.Duplicates.OVERWRITE,
            "`advance` moves a write whose timestamp the cell or a delete marker already has to the"
                + " next free millisecond.")
        .choice(
            INPUT_FORMAT,
            Options.Envelope.PLAIN,
            "Any but `plain` reads each value as that tool's change envelope.")
        .list(
            INPUT_TABLES,
            "The tables of Maxwell, Canal or GoldenGate whose changes are applied, as in"
                + " `shop.parts, shop.orders_*`. By default all.")
        .flag(
            MERGE_TABLES,
            false,
            "Whether several of those tables may share one HBase table, where equal keys are one"
                + " row. Otherwise the second fails the task.")
        .choice(
            TRUNCATES,
            Options.Truncates.FAIL,
            "What a database's `TRUNCATE` or `DROP TABLE` does. `apply` deletes the cells that came"
                + " from that table, and fails where that cannot be exact.")
        .choice(
            DROPPED_COLUMNS,
            Options.DroppedColumns.DELETE,
            "What a whole row does to the cell of a column that its table in the database no longer"
                + " has.")
        .choice(
            KEYLESS_TABLES,
            Options.KeylessTables.FAIL,
            "Whether the changes of a table without a primary key are bad records or are left out,"
                + " unless the config builds the row key.")
        .text(
            PLACEHOLDER,
            DEFAULT_PLACEHOLDER,
            "What Debezium sends for a large value that has not changed, as in its setting of this"
                + " name: text, or `hex:` and bytes. Such a field leaves its cell alone.");
    new ConfigGroup(definition, "Checks")
        .text(
            CHECK_COLUMN, null, "Write only if this cell, as `family:qualifier`, passes the check.")
        .text(
            CHECK_COLUMN_EXPRESSION, null, "An expression that gives each record's `check.column`.")
        .text(
            CHECK_VALUE,
            null,
            "An expression that gives the value to compare the cell with. Without one, or if it is"
                + " null, the cell must be absent.")
        .text(
            CHECK_OPERATOR,
            "=",
            "One of `= != < <= > >=`, with the stored value on its left. A missing cell fails `=`"
                + " and passes the others.")
        .choice(
            CHECK_FAILURE,
            Options.CheckFailure.SKIP,
            "Whether a record that fails its check is skipped, or is a bad record.")
        .text(
            OUTCOME_TOPIC,
            null,
            "A topic that gets each checked record's key, position and success. Its producer is set"
                + " up by `outcome.producer.*`.");
    new ConfigGroup(definition, "Replay guard")
        .choice(
            GUARD,
            Options.Guard.AUTO,
            "Whether a guard marker in each row keeps records from being applied twice. `auto`: if"
                + " the config can append, increment, check or advance timestamps, for deletes"
                + " under a `:timestamp` entry, and if that entry is a change envelope's time.")
        .text(
            GUARD_ID,
            null,
            "Whose guard markers these are: by default the connector's name. A new id applies"
                + " replayed records again.")
        .text(
            GUARD_FAMILY,
            GuardFamily.DEFAULT_NAME,
            "The family that holds the guard markers, and nothing else.");
    return new ConfigGroup(definition, "Creating tables")
        .flag(
            CREATE_TABLES,
            true,
            "Create a missing table and its namespace. `auto.create.family.<ATTRIBUTE>` sets up its"
                + " families.")
        .flag(
            CREATE_FAMILIES,
            true,
            "Add a missing family. One that data names is added only while the table has fewer than"
                + " 16.")
        .define(
            REGIONS,
            ConfigDef.Type.INT,
            null,
            null,
            "The regions of a new table, 1 to 1,000: by default `tasks.max`, and at least 4.")
        .list(
            SPLIT_KEYS,
            "The split points of a new table, in which `\\xNN` spells a byte. Without them, points"
                + " that suit the first records' keys are chosen.")
        .done();
  }
}
