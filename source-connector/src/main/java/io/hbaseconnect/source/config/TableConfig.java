package io.hbaseconnect.source.config;

import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.source.filter.FilterConditions;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that apply to one table, its overrides included. */
public record TableConfig(
    TableName table,
    String topicFormat,
    OutputSettings output,
    ReadSettings reading,
    DecodeSettings decoding,
    FilterConditions conditions,
    Converters converters) {
  public static final String TOPIC_FORMAT = "topic.name.format";

  private static final String TABLE = "${table}";
  private static final Pattern LEGAL_TOPIC = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

  static TableConfig read(TableName table, Settings settings) {
    OutputSettings output = OutputSettings.read(settings);
    TableConfig config =
        new TableConfig(
            table,
            settings.text(TOPIC_FORMAT).orElse(""),
            output,
            new ReadSettings(settings),
            DecodeSettings.read(settings, output.isRelational()),
            FilterConditions.read(settings),
            new Converters(settings.given()));
    try {
      legalTopic(config.topic());
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(
          TOPIC_FORMAT, e.getMessage() + " The only variable is " + TABLE + ".");
    }
    return config;
  }

  static String legalTopic(String name) {
    if (!LEGAL_TOPIC.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "\""
              + name
              + "\" cannot name a topic, which has 1 to 249 ASCII letters, digits and ._- in it.");
    }
    return name;
  }

  static ConfigDef define(ConfigDef definition) {
    OutputSettings.define(
        new ConfigGroup(definition, "Topics")
            .text(
                TOPIC_FORMAT,
                TABLE,
                "The topic for a table's rows. `${table}` is `name`, or `namespace.name`."));
    return FilterConditions.define(DecodeSettings.define(ReadSettings.define(definition)));
  }

  /** The same fault, with the table that it concerns. */
  public static InvalidSetting about(TableName table, InvalidSetting fault) {
    return new InvalidSetting(fault.key(), "For table " + table + ": " + fault.reason());
  }

  public String topic() {
    return topicFormat.replace(TABLE, dotted(table));
  }

  public Route route() {
    return converters.route(topic());
  }

  /** Whether the topic is meant for this table alone. */
  boolean hasOwnTopic() {
    return topicFormat.contains(TABLE);
  }

  static String dotted(TableName table) {
    return table.getNameAsString().replace(':', '.');
  }
}
