package io.hbaseconnect.source.emit;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.catalog.Lineage;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.Converters;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.state.Journal;
import io.hbaseconnect.source.state.StateEntry;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.validation.TableChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes one table's records, each with the offset that holds once it is sent, and hands them on in
 * batches. A batch leaves before the next record joins it, so the last record of a cycle is still
 * here to take the offset of the whole cycle.
 */
public final class RecordEmitter {
  private static final int BATCH_RECORDS = 512;
  private static final long BATCH_BYTES = 1 << 20;

  private final TableName table;
  private final String topic;
  private final OutputFormat format;
  private final Converters converters;
  private final boolean sendsTombstones;
  private final Map<String, String> partition;
  private final SplitProgress progress;

  private final ChangeEventQueue queue;
  private final SourceMetrics metrics;
  private final SnapshotProgress snapshot;
  private final Supplier<String> lineage;
  private final @Nullable Journal journal;
  private @Nullable RecentRows recent;
  private Origin origin = Origin.POLL;
  private long state;
  private final List<SourceRecord> batch = new ArrayList<>();
  private final List<Headers> withoutLineage = new ArrayList<>();
  private long batchBytes;
  private @Nullable Schema carriedKey;
  private @Nullable Schema carriedValue;
  private volatile Supplier<RangeWatermarks> reached = () -> RangeWatermarks.NONE;

  public RecordEmitter(
      TableConfig config,
      SourcePartition slot,
      SplitProgress progress,
      ChangeEventQueue queue,
      SourceMetrics metrics,
      SnapshotProgress snapshot,
      Supplier<String> lineage,
      @Nullable Journal journal) {
    this.lineage = lineage;
    this.journal = journal;
    table = config.table();
    topic = config.topic();
    format = OutputFormat.of(config);
    converters = config.converters();
    sendsTombstones = config.reading().deletes() != ReadSettings.Deletes.IGNORE;
    partition = slot.partition();
    this.progress = progress;
    this.snapshot = snapshot;
    this.queue = queue;
    this.metrics = metrics;
  }

  /** From now on, neither a poll nor the log sends a row as it has just been sent. */
  public void dropRepeats(RecentRows rows) {
    recent = rows;
  }

  /** Says what leads to the next records, and which id in the state has their keys, or 0. */
  public void begin(Origin cause, long stateId) {
    if (journal != null && !journal.takes(stateId, cause == Origin.SNAPSHOT)) {
      flush();
    }
    origin = cause;
    state = stateId;
  }

  /**
   * Sends a row's records, if it has any.
   *
   * @param withdraws whether it gives a tombstone if it has no value
   * @param gained what is covered once it is sent
   */
  public void send(CheckedRow row, boolean withdraws, Supplier<RangeWatermarks> gained) {
    if (recent != null
        && (origin == Origin.LOG || origin == Origin.POLL)
        && recent.repeats(row, state)) {
      reached = gained;
      return;
    }
    DecodedRow decoded = row.decoded();
    boolean overdue = origin == Origin.SNAPSHOT && snapshot.awaitRow();
    if (overdue
        || batch.size() >= BATCH_RECORDS
        || batchBytes >= BATCH_BYTES
        || (journal != null && journal.isFull())) {
      flush();
    }
    if (decoded != null && (decoded.value() != null || (withdraws && sendsTombstones))) {
      requireCarried(decoded);
      add(decoded, gained, track(row));
      batchBytes += row.raw().weight() + format.addedBytes(row.raw());
      metrics.sent(decoded.value() == null, origin);
    } else if (withdraws || row.digest() != RowDigest.ABSENT) {
      track(row).accept(StateEntry.NO_OFFSET);
      batchBytes += row.raw().row().length;
    }
    if (recent != null) {
      recent.add(row);
    }
    reached = gained;
  }

  /** Takes a key out of the state without a tombstone. */
  public void forget(StateKey key) {
    Journal known = requireNonNull(journal);
    if (known.isFull()) {
      flush();
    }
    known
        .add(state, false, key, RowDigest.ABSENT, System.nanoTime())
        .answered(StateEntry.NO_OFFSET);
  }

  /** Sends a record that carries only the progress. */
  public void send(Heartbeat heartbeat) {
    batch.add(
        heartbeat.toRecord(partition, progress.offset(() -> RangeWatermarks.NONE, offset -> {})));
  }

  /** Makes the progress so far the place from which the reader goes on. */
  public void advance() {
    progress.advance(reached.get());
    reached = () -> RangeWatermarks.NONE;
  }

  /** Hands on the last records, and with them the progress past rows that gave none. */
  public void finish() {
    advance();
    flush();
  }

  public boolean holdsRecords() {
    return !batch.isEmpty();
  }

  /** No record leaves before the journal has its key. If that fails, the batch stays. */
  public void flush() {
    addLineage();
    if (journal != null) {
      journal.confirm();
      journal.seal().ifPresent(progress::sealed);
    }
    if (!batch.isEmpty()) {
      SourceRecord last = batch.remove(batch.size() - 1);
      batch.add(
          new SourceRecord(
              partition,
              progress.offset(reached, ((RecordOffset) last.sourceOffset())::answered),
              last.topic(),
              null,
              last.keySchema(),
              last.key(),
              last.valueSchema(),
              last.value(),
              last.timestamp(),
              last.headers()));
      queue.add(batch, batchBytes);
      batch.clear();
    }
    batchBytes = 0;
    snapshot.report(this::covered);
  }

  /**
   * A delete event and its tombstone share a batch, and so a transaction. The event's offset stops
   * short of its row, so a crash between the two repeats both.
   */
  private void add(DecodedRow row, Supplier<RangeWatermarks> gained, LongConsumer receipt) {
    SchemaAndValue value = format.value(row, origin);
    if (value == null) {
      addRecord(row, gained, receipt);
    } else if (row.value() != null) {
      addRecord(row.withValue(value), gained, receipt);
    } else {
      JointAnswer both = new JointAnswer(receipt);
      addRecord(row.withValue(value), reached, both);
      addRecord(row, gained, both);
    }
  }

  private void addRecord(DecodedRow row, Supplier<RangeWatermarks> gained, LongConsumer onAnswer) {
    SourceRecord record =
        row.toRecord(table, topic, partition, progress.offset(gained, onAnswer), origin.header());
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

  private LongConsumer track(CheckedRow row) {
    StateKey key = state == 0 ? null : row.key();
    return journal == null || key == null
        ? offset -> {}
        : journal.add(state, origin == Origin.SNAPSHOT, key, row.digest(), row.readAt())::answered;
  }

  /** The progress with that of the chunk at hand. Any thread may ask. */
  public RangeWatermarks covered() {
    return reached.get().merge(progress.known());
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
      throw TableChecks.about(table, e);
    }
  }
}
