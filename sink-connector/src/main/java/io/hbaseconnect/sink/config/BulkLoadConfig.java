package io.hbaseconnect.sink.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;

/**
 * How a task that is far behind loads files in place of puts.
 *
 * @param minLag the records by which it must be behind
 * @param spillBytes the most that it keeps on its worker's disk
 */
public record BulkLoadConfig(URI stagingDirectory, long minLag, long spillBytes) {
  public static final String ENABLED = "bulk.load.enabled";
  public static final String STAGING_DIRECTORY = "bulk.load.staging.dir";
  public static final String MIN_LAG = "bulk.load.min.lag.records";
  public static final String SPILL_BYTES = "bulk.load.spill.bytes";

  static ConfigDef define(ConfigDef definition) {
    return new ConfigGroup(definition, "Bulk loading")
        .flag(
            ENABLED,
            false,
            "A task that is far behind its topic writes HFiles and loads them. They bypass"
                + " replication and coprocessors.")
        .text(
            STAGING_DIRECTORY,
            null,
            "A directory that the region servers can read, in which those files are written, such"
                + " as `hdfs://namenode:8020/user/connect/staging`.")
        .count(
            MIN_LAG,
            100_000,
            1,
            Integer.MAX_VALUE,
            "By how many records a task must be behind to begin a load.")
        .define(
            SPILL_BYTES,
            ConfigDef.Type.LONG,
            2L << 30,
            ConfigDef.Range.atLeast(1 << 20),
            "The most that a task keeps in the worker's temporary directory. One load has up to"
                + " half of it.")
        .done();
  }

  /** Nothing unless bulk loading is enabled. */
  static Optional<BulkLoadConfig> read(Settings settings, TopicConfigs topics) {
    if (!settings.getBoolean(ENABLED)) {
      return Optional.empty();
    }
    URI directory =
        settings
            .parsed(STAGING_DIRECTORY, BulkLoadConfig::directory)
            .orElseThrow(
                () ->
                    new InvalidSetting(
                        STAGING_DIRECTORY,
                        "Bulk loading needs a directory that the region servers can read."));
    if (settings.getBoolean(SinkKeys.AUTOFLUSH)) {
      throw new InvalidSetting(
          ENABLED,
          "A bulk load gathers the records of many polls, which "
              + SinkKeys.AUTOFLUSH
              + "=true forbids. Drop one of the two.");
    }
    topics.all().stream()
        .flatMap(topic -> readingSetting(topic).stream())
        .findFirst()
        .ifPresent(
            setting -> {
              throw new InvalidSetting(
                  ENABLED,
                  "A bulk load cannot read a row before it writes it, as this "
                      + setting
                      + " needs. Change that, or drop bulk loading.");
            });
    return Optional.of(
        new BulkLoadConfig(directory, settings.getInt(MIN_LAG), settings.getLong(SPILL_BYTES)));
  }

  private static Optional<String> readingSetting(TopicConfig topic) {
    Map<String, Boolean> reading =
        ImmutableMap.of(
            SinkKeys.MODE,
            topic.mode().accumulates() || topic.mode() == WriteMode.DELETE_THEN_PUT,
            SinkKeys.MODE_EXPRESSION,
            topic.modeExpression() != null,
            SinkKeys.CHECK_COLUMN,
            topic.check() != null,
            SinkKeys.DUPLICATES,
            topic.advances(),
            SinkKeys.GUARD,
            topic.guard() == Options.Guard.ALWAYS);
    return Maps.filterValues(reading, Boolean.TRUE::equals).keySet().stream().findFirst();
  }

  private static URI directory(String text) {
    URI directory = new org.apache.hadoop.fs.Path(text.strip()).toUri();
    if (!directory.getPath().startsWith("/")) {
      throw new IllegalArgumentException(
          "Expected a whole path, such as hdfs://namenode:8020/user/connect/staging.");
    }
    return directory;
  }
}
