package io.hbaseconnect.cli.verify;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.RecordRouter;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.Routing;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.translate.InferredTypes;
import io.hbaseconnect.sink.translate.LoopGuard;
import io.hbaseconnect.sink.translate.RecordTranslator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
  private final RecordConverters converters;
  private final HBaseClient client;

  /**
   * Each partition's last record that the sink may have read, although a converter fails on it
   * here.
   */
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

  /** How one topic is written to one table. */
  record Lane(
      TableName table,
      TopicConfig config,
      RecordTranslator translator,
      InferredTypes inferred,
      LoopGuard loops) {
    CellFormats formats() {
      return new CellFormats(inferred.entry());
    }
  }

  record Change(Lane lane, RowChange change) {}

  SinkTranslation(SinkConfig config, RecordConverters converters, HBaseClient client) {
    this.config = config;
    this.converters = converters;
    this.client = client;
  }

  /** A refusal is of the record or of one of its rows, as the sink would make it. */
  List<Change> of(ConsumerRecord<byte[], byte[]> record, Consumer<RuntimeException> refusals) {
    RecordRouter router =
        routers.computeIfAbsent(
            record.topic(),
            topic -> new RecordRouter(config.topics().of(topic), topic, advice -> {}));
    List<Change> changes = new ArrayList<>(1);
    try {
      Routing routing = router.route(convert(record));
      routing.truncations().forEach(truncation -> note(truncation, record));
      routing.forEachRow(
          routed -> translate(routed, lane(routed.table(), record.topic()), changes),
          refusals::accept,
          (routed, refusal) -> refusals.accept(refusal));
    } catch (BadRecord e) {
      refusals.accept(e);
    } catch (FatalRecord e) {
      halted.add(record.topic());
      refusals.accept(e);
    }
    return changes;
  }

  private static void translate(RoutedRecord routed, Lane lane, List<Change> changes) {
    if (lane.loops.admits(routed.record())) {
      lane.translator
          .translateInMemory(routed)
          .forEach(change -> changes.add(new Change(lane, change)));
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
      repeats = new SinkTranslation(config, converters, client);
    }
    return repeats;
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

  private SinkRecord convert(ConsumerRecord<byte[], byte[]> record) {
    try {
      return converters.toSinkRecord(record);
    } catch (RuntimeException e) {
      if (!converters.key().isBundled() || !converters.value().isBundled()) {
        unknown.merge(
            new TopicPartition(record.topic(), record.partition()), record.offset(), Math::max);
      }
      throw new BadRecord("a converter cannot read it. " + e.getMessage());
    }
  }
}
