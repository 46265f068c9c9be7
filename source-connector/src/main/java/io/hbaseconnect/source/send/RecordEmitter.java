package io.hbaseconnect.source.send;

import io.hbaseconnect.common.catalog.Lineage;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.Converters;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.sent.SentRows;
import io.hbaseconnect.source.table.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes one split's records, each with the offset that holds once it is sent, and hands them on in
 * batches.
 */
public final class RecordEmitter {
  private final TableName table;
  private final String topic;
  private final OutputFormat format;
  private final Converters converters;
  private final boolean sendsTombstones;
  private final Map<String, String> partition;
  private final SplitProgress progress;
  private final SentRows sent;
  private final ChangeEventQueue queue;
  private final SourceMetrics metrics;
  private final Supplier<String> lineage;

  private final List<SourceRecord> batch = new ArrayList<>();
  private final List<Headers> withoutLineage = new ArrayList<>();
  private int rows;
  private long bytes;
  private @Nullable Schema carriedKey;
  private @Nullable Schema carriedValue;

  public RecordEmitter(
      TableConfig config,
      SourcePartition slot,
      SplitProgress progress,
      SentRows sent,
      ChangeEventQueue queue,
      SourceMetrics metrics,
      Supplier<String> lineage) {
    table = config.table();
    topic = config.topic();
    format = OutputFormat.of(config);
    converters = config.converters();
    sendsTombstones = config.reading().deletes() != ReadSettings.Deletes.IGNORE;
    partition = slot.partition();
    this.progress = progress;
    this.sent = sent;
    this.queue = queue;
    this.metrics = metrics;
    this.lineage = lineage;
  }

  /**
   * Adds a row's records to the batch, if it has any.
   *
   * @param chunk which is then covered up to this row
   */
  void send(CheckedRow row, Origin origin, @Nullable ScanChunk chunk, SentRows.Hint hint) {
    StoredRow stored = row.stored();
    DecodedRow decoded = row.decoded();
    if (decoded == null || (decoded.value() == null && !(stored.withdraws() && sendsTombstones))) {
      if (stored.withdraws()
          || row.digest() != RowDigest.ABSENT
          || (stored.isMissing() && chunk == null)) {
        note(row, origin, hint).accept(Ack.NO_RECORD);
        bytes += stored.raw().row().length;
      }
      advance(chunk, stored);
      return;
    }
    requireCarried(decoded);
    SchemaAndValue value = format.value(decoded, origin);
    Consumer<Ack> receipt = note(row, origin, hint);
    if (value != null && decoded.value() == null) {
      // A delete event and its tombstone share a batch, and so a transaction. The event's offset
      // stops short of its row, so a crash between the two repeats both.
      receipt = new JointAnswer(receipt);
      add(decoded.withValue(value), origin, receipt);
    }
    advance(chunk, stored);
    add(
        value == null || decoded.value() == null ? decoded : decoded.withValue(value),
        origin,
        receipt);
    bytes += stored.raw().weight() + format.addedBytes(stored.raw());
    metrics.sent(decoded.value() == null, origin);
  }

  /** Adds a record that carries only the progress. */
  void send(Heartbeat heartbeat) {
    batch.add(heartbeat.toRecord(partition, progress.offset(ack -> {})));
  }

  /** The rows in the batch, with those that gave no record and are only noted. */
  int rows() {
    return rows;
  }

  long bytes() {
    return bytes;
  }

  /**
   * Hands the batch on, once the journal has its keys. If that fails, the batch stays. Its last
   * record takes the progress past the rows that gave none.
   */
  void flush() {
    addLineage();
    sent.seal().ifPresent(progress::sealed);
    if (!batch.isEmpty()) {
      SourceRecord last = batch.remove(batch.size() - 1);
      batch.add(
          new SourceRecord(
              partition,
              progress.offset(((RecordOffset) last.sourceOffset())::answered),
              last.topic(),
              null,
              last.keySchema(),
              last.key(),
              last.valueSchema(),
              last.value(),
              last.timestamp(),
              last.headers()));
      queue.add(batch, bytes);
      batch.clear();
    }
    rows = 0;
    bytes = 0;
  }

  private Consumer<Ack> note(CheckedRow row, Origin origin, SentRows.Hint hint) {
    rows++;
    return origin == Origin.SNAPSHOT
        ? sent.addSnapshot(row.stored(), row.digest())
        : sent.add(row.stored(), row.digest(), hint);
  }

  private void advance(@Nullable ScanChunk chunk, StoredRow row) {
    if (chunk != null) {
      progress.advance(chunk, row.row(), row.position());
    }
  }

  private void add(DecodedRow row, Origin origin, Consumer<Ack> onAnswer) {
    SourceRecord record =
        row.toRecord(table, topic, partition, progress.offset(onAnswer), origin.header());
    batch.add(record);
    withoutLineage.add(record.headers());
  }

  /**
   * A sink notes a record's tables before it writes the row. So a lineage that is asked for after
   * the rows were read cannot lack one.
   */
  private void addLineage() {
    if (!withoutLineage.isEmpty()) {
      String tables = lineage.get();
      withoutLineage.forEach(headers -> headers.add(Lineage.HEADER, tables, Schema.STRING_SCHEMA));
      withoutLineage.clear();
    }
  }

  /**
   * Tables and catalog entries can be newer than the config, and so have escaped its validation.
   */
  @SuppressWarnings("ReferenceEquality") // The records of one decoder share their schemas.
  private void requireCarried(DecodedRow decoded) {
    SchemaAndValue value = decoded.value();
    try {
      if (decoded.key().schema() != carriedKey) {
        converters.checkKey(decoded.key().schema());
        carriedKey = decoded.key().schema();
      }
      if (value != null && value.schema() != carriedValue) {
        converters.checkValue(value.schema());
        carriedValue = value.schema();
      }
    } catch (InvalidSetting e) {
      throw TableConfig.about(table, e);
    }
  }
}
