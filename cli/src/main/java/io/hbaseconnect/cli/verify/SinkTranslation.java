package io.hbaseconnect.cli.verify;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.RecordRouter;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.Routing;
import io.hbaseconnect.sink.input.SchemaChange;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.translate.InferredTypes;
import io.hbaseconnect.sink.translate.LoopGuard;
import io.hbaseconnect.sink.translate.RecordTranslator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns records into changes as a sink's task does. It reads the catalog, and never writes it. */
final class SinkTranslation {
  private final SinkConfig config;
  private final SinkRecords records;
  private final HBaseClient client;

  /** Each partition's last record that the sink may have read, although it gives no change here. */
  private final Map<TopicPartition, Long> unknown = new HashMap<>();

  /**
   * The topics with a record that stops the sink, such as a truncate, after which an operator has
   * acted.
   */
  private final Set<String> halted = new HashSet<>();

  private final Map<String, RecordRouter> routers = new HashMap<>();
  private final Map<TableName, Map<String, Lane>> lanes = new HashMap<>();

  /** For each table and partition, the offset of its last truncate. */
  private final Table<TableName, TopicPartition, Long> truncates = HashBasedTable.create();

  private @Nullable SinkTranslation repeats;

  /** How one topic, by its name after the transforms, is written to one table. */
  record Lane(
      TableName table,
      String topic,
      TopicConfig config,
      RecordTranslator translator,
      InferredTypes inferred,
      LoopGuard loops) {
    CellFormats formats() {
      return new CellFormats(inferred.entry());
    }
  }

  record Change(Lane lane, RowChange change) {}

  /**
   * Of a record or of one of its rows.
   *
   * @param table null if it is not known
   * @param certain whether a sink with this config refuses it too, and can go on
   */
  record Refusal(RuntimeException cause, @Nullable TableName table, boolean certain) {}

  SinkTranslation(SinkConfig config, SinkRecords records, HBaseClient client) {
    this.config = config;
    this.records = records;
    this.client = client;
  }

  List<Change> of(ConsumerRecord<byte[], byte[]> record, Consumer<Refusal> refusals) {
    List<Change> changes = new ArrayList<>(1);
    SinkRecord handed = read(record, refusals);
    if (handed == null) {
      return changes;
    }
    RecordRouter router = router(handed.topic());
    boolean certain = records.refusalsRepeat();
    try {
      Routing routing = router.route(handed);
      routing.followSchema(this::note, () -> sourceTables(handed.topic()));
      routing.truncations().forEach(truncation -> note(truncation, record));
      routing.forEachRow(
          routed -> translate(routed, lane(routed.table(), handed.topic()), changes),
          cause -> refuse(record, new Refusal(cause, router.fixedTable(), certain), refusals),
          (routed, cause) -> refuse(record, new Refusal(cause, routed.table(), certain), refusals));
    } catch (FatalRecord e) {
      halted.add(record.topic());
      refusals.accept(new Refusal(e, router.fixedTable(), false));
    }
    return changes;
  }

  /** The lanes that need no record to name their table, for these topics and those routed to. */
  List<Lane> fixedLanes(Set<String> topics) {
    if (records.keepsTopics()) {
      topics.forEach(this::router);
    }
    List<Lane> fixed = new ArrayList<>();
    routers.forEach(
        (topic, router) ->
            Optional.ofNullable(router.fixedTable())
                .ifPresent(table -> fixed.add(lane(table, topic))));
    return fixed;
  }

  private RecordRouter router(String topic) {
    return routers.computeIfAbsent(
        topic, unused -> new RecordRouter(config.topics().of(topic), topic, advice -> {}));
  }

  private static void translate(RoutedRecord routed, Lane lane, List<Change> changes) {
    if (lane.loops.admits(routed.record()) && !lane.translator.precedesDrop(routed)) {
      lane.translator
          .translateInMemory(routed)
          .forEach(change -> changes.add(new Change(lane, change)));
    }
  }

  /** Those that the catalog knows, and those that this run has met. */
  private Set<String> sourceTables(String topic) {
    MappingSettings mapping = config.topics().of(topic).mapping();
    Set<String> names =
        new HashSet<>(new Catalog(client, mapping.catalogTable()).mirroredTables(mapping.name()));
    lanes.values().stream()
        .flatMap(ofTable -> ofTable.values().stream())
        .forEach(lane -> names.addAll(lane.inferred.entry().mirrored().keySet()));
    return names;
  }

  private void note(SchemaChange change) {
    for (Lane lane : lanes.getOrDefault(change.table(), Map.of()).values()) {
      lane.inferred.note(change);
      lane.inferred.storeInMemory();
    }
  }

  private void note(Truncation truncation, ConsumerRecord<byte[], byte[]> record) {
    truncates.put(
        truncation.table(),
        new TopicPartition(record.topic(), record.partition()),
        record.offset());
  }

  /** Whether a truncate, or a record that could not be translated, may have undone this one. */
  boolean mayBeUndone(TableName table, RecordPosition record) {
    TopicPartition own = new TopicPartition(record.topic(), record.partition());
    return truncates.row(table).entrySet().stream()
            .anyMatch(
                truncate -> !truncate.getKey().equals(own) || record.offset() < truncate.getValue())
        || halted.contains(record.topic())
        || record.offset() < unknown.getOrDefault(own, -1L);
  }

  /**
   * One for records that are translated again, out of their order. It leaves this one's memory of
   * earlier records alone.
   */
  SinkTranslation forRepeats() {
    if (repeats == null) {
      repeats = fresh();
    }
    return repeats;
  }

  /** One that has seen no record yet. */
  SinkTranslation fresh() {
    return new SinkTranslation(config, records, client);
  }

  Lane lane(TableName table, String topic) {
    return lanes
        .computeIfAbsent(table, unused -> new HashMap<>())
        .computeIfAbsent(
            topic,
            unused -> {
              TopicConfig own = config.topics().of(topic);
              InferredTypes inferred = new InferredTypes(stored(table, own));
              inferred.setLasting(own.mapping().catalogTable().isPresent());
              return new Lane(
                  table,
                  topic,
                  own,
                  new RecordTranslator(
                      own,
                      own.tableMapping(inferred.entry().declared(), topic),
                      inferred,
                      config.cellLimit()),
                  inferred,
                  new LoopGuard(
                      own.loops(), () -> TableId.of(client.clusterId(), table), inflow -> {}));
            });
  }

  /** The entry as the catalog has it now. */
  CatalogEntry stored(TableName table, TopicConfig topic) {
    return new Catalog(client, topic.mapping().catalogTable()).load(table, topic.mapping().name());
  }

  private @Nullable SinkRecord read(
      ConsumerRecord<byte[], byte[]> record, Consumer<Refusal> refusals) {
    try {
      return records.of(record);
    } catch (SinkRecords.Unreadable e) {
      TableName table = records.keepsTopics() ? router(record.topic()).fixedTable() : null;
      refuse(record, new Refusal(e, table, e.certain), refusals);
      return null;
    }
  }

  private void refuse(ConsumerRecord<?, ?> record, Refusal refusal, Consumer<Refusal> refusals) {
    if (!refusal.certain) {
      unknown.merge(
          new TopicPartition(record.topic(), record.partition()), record.offset(), Math::max);
    }
    refusals.accept(refusal);
  }
}
