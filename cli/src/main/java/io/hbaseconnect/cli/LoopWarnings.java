package io.hbaseconnect.cli;

import com.google.common.base.Splitter;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.config.Transforms;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.inspect.RunningTopics;
import io.hbaseconnect.source.state.DamagedState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;

/**
 * Finds the loops that a config would close with the connectors that its cluster knows of. They are
 * warnings, as the other connector's topic may be in another Kafka cluster.
 */
final class LoopWarnings {
  private LoopWarnings() {}

  /** The config must be valid. The notes say what could not be looked at. */
  static List<String> of(ConfigFile config, Consumer<String> notes) {
    if (!Transforms.keepTopics(config.settings())) {
      return List.of();
    }
    try (HBaseClient client = config.connect()) {
      return config.isSink()
          ? ofSink(config.settings(), client, notes)
          : ofSource(new SourceConfig(config.settings()), client);
    }
  }

  private static List<String> ofSource(SourceConfig config, HBaseClient client) {
    List<String> warnings = new ArrayList<>();
    for (TableName table : TableDiscovery.find(config, client)) {
      TableConfig own = config.table(table);
      Catalog catalog = new Catalog(client, own.decoding().mapping().catalogTable());
      for (TableId earlier : lineage(table, catalog, client)) {
        if (earlier.cluster().equals(client.clusterId())
            && catalog.inflow(earlier).topics().getOrDefault(own.topic(), false)) {
          warnings.add(
              loop(earlier.name(), own.topic(), table)
                  + " If that sink is gone, run in the HBase shell: deleteall '"
                  + own.decoding().mapping().catalogTable().orElseThrow()
                  + "', '"
                  + earlier.name()
                  + "'");
        }
      }
    }
    return warnings;
  }

  private static List<String> ofSink(
      Map<String, String> settings, HBaseClient client, Consumer<String> notes) {
    List<String> warnings = new ArrayList<>();
    TopicConfigs topics = new TopicConfigs(settings);
    for (Map.Entry<String, TableName> sent : runningSources(settings, client, notes)) {
      String topic = sent.getKey();
      TopicConfig own = topics.of(topic);
      if (subscribes(settings, topic)
          && own.loops() == Options.Loops.FAIL
          && own.tableExpression() == null) {
        TableId target = TableId.of(client.clusterId(), own.table(topic));
        Catalog catalog = new Catalog(client, own.mapping().catalogTable());
        if (lineage(sent.getValue(), catalog, client).contains(target)) {
          warnings.add(loop(target.name(), topic, sent.getValue()));
        }
      }
    }
    return warnings;
  }

  /** A sink's user needs no right to the state table. */
  private static Collection<Map.Entry<String, TableName>> runningSources(
      Map<String, String> settings, HBaseClient client, Consumer<String> notes) {
    TableName state = SourceConfig.stateTable(new Settings(SourceConfig.definition(), settings));
    try {
      return RunningTopics.read(client, state).entries();
    } catch (InvalidSetting | DamagedState | HBaseFailure e) {
      notes.accept("Loops were not looked for, as table " + state + " cannot be read.");
      return List.of();
    }
  }

  private static boolean subscribes(Map<String, String> settings, String topic) {
    String pattern = settings.getOrDefault("topics.regex", "").strip();
    return pattern.isEmpty()
        ? Splitter.on(',')
            .trimResults()
            .splitToList(settings.getOrDefault("topics", ""))
            .contains(topic)
        : topic.matches(pattern);
  }

  private static Set<TableId> lineage(TableName table, Catalog catalog, HBaseClient client) {
    TableId own = TableId.of(client.clusterId(), table);
    return catalog.inflow(own).lineage(own);
  }

  private static String loop(String target, String topic, TableName sent) {
    return "Records would go round in a loop, which fails the sink: it writes topic "
        + topic
        + " to table "
        + target
        + (target.equals(sent.getNameAsString()) ? "" : ", whose records reach table " + sent)
        + ", and a source sends table "
        + sent
        + " to that topic. Give the source another "
        + TableConfig.TOPIC_FORMAT
        + ". If the loop is meant, set "
        + SinkKeys.LOOPS
        + "=write in the sink.";
  }
}
