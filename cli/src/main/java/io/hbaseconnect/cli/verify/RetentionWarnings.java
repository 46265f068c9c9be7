package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.compare.TopicRetention;
import io.hbaseconnect.cli.compare.TopicRetention.Need;
import io.hbaseconnect.cli.worker.TopicSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.inspect.SourceTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;

/** Finds a source's topics from which Kafka deletes what the source has sent. */
public final class RetentionWarnings {
  private RetentionWarnings() {}

  /** For the topics of some of all its tables. The notes say what could not be looked at. */
  public static List<String> of(
      Map<String, String> source,
      Collection<TableName> all,
      Collection<TableName> tables,
      HBaseClient client,
      WorkerConfig worker,
      Consumer<String> notes)
      throws InterruptedException {
    SourceConfig config = new SourceConfig(source);
    List<String> allTopics = all.stream().map(table -> config.table(table).topic()).toList();
    Map<String, Need> needs = new HashMap<>();
    for (TableName table : tables) {
      TableConfig own = config.table(table);
      String topic = own.topic();
      if (own.route().topic().isEmpty()) {
        notes.accept("No topic's retention was checked, as a transform may change the topic.");
        return List.of();
      } else if (needs.get(topic) != Need.EVERY_VERSION) {
        needs.put(
            topic, need(own, allTopics.indexOf(topic) != allTopics.lastIndexOf(topic), client));
      }
    }
    TopicSettings topics = TopicSettings.read(worker, source, needs.keySet());
    topics
        .unseen()
        .forEach(
            (topic, reason) ->
                notes.accept("The retention of topic " + topic + " was not checked. " + reason));
    for (String topic : topics.missing()) {
      if (needs.get(topic) == Need.LAST_OF_EACH_KEY && !choosesPolicy(source)) {
        notes.accept(
            "The topic "
                + topic
                + " will get the broker's cleanup.policy, which by default deletes its rows. Set"
                + " topic.creation.default.cleanup.policy=compact,"
                + " topic.creation.default.partitions=-1 and"
                + " topic.creation.default.replication.factor=-1.");
      }
    }
    List<String> warnings = new ArrayList<>();
    topics
        .described()
        .forEach(
            (topic, settings) ->
                new TopicRetention(topic, settings)
                    .danger(requireNonNull(needs.get(topic)), topics.address())
                    .ifPresent(warnings::add));
    return warnings;
  }

  private static Need need(TableConfig config, boolean sharesTopic, HBaseClient client) {
    RowDecoder decoder = new SourceTable(client, config).decoder();
    if (decoder.isSubTable() && config.reading().versions() > 1) {
      return Need.EVERY_VERSION;
    }
    return sharesTopic || (decoder.isSubTable() && !decoder.keyHasQualifier())
        ? Need.SHARED_KEYS
        : Need.LAST_OF_EACH_KEY;
  }

  private static boolean choosesPolicy(Map<String, String> source) {
    return source.keySet().stream()
        .anyMatch(key -> key.startsWith("topic.creation.") && key.endsWith(".cleanup.policy"));
  }
}
