package io.hbaseconnect.source.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.ManualTicker;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.OffsetFormat;
import io.hbaseconnect.source.offset.RecordOffset;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.sent.RecentRows;
import io.hbaseconnect.source.sent.RecordDigests;
import io.hbaseconnect.source.sent.RecordedRows;
import io.hbaseconnect.source.sent.SentRows;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.state.MemoryStore;
import io.hbaseconnect.source.state.SentState;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateLimits;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.table.ServerClock;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.task.ConnectWorker;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** A deleted row gives two records, and a task can end between them. */
class DeleteEventTest {
  private static final String[] SETTINGS = {
    "mapping.columns=id :key string, v d:v string", "output.format=debezium", "key.converter=Json"
  };
  private static final ScanChunk CHUNK = new ScanChunk(KeyRange.ALL, Watermark.at(10), 20);

  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final TableDecoder decoder = Examples.decoder(() -> CatalogEntry.EMPTY, SETTINGS);
  private final Random random = new Random(1);
  private final SentState state =
      new SentState(
          new MemoryStore(random),
          new StateRows("c", "t"),
          StateLimits.DEFAULT,
          InstantSource.system(),
          random);
  private SplitState split;

  @Test
  void onlyTheTombstonesOffsetCoversTheRowAndItsBatch() throws InterruptedException {
    List<SourceRecord> records = delete(emitter(), "a", "b");

    assertThat(records)
        .map(
            record -> record.key() + " " + (record.value() instanceof Struct e ? e.get("op") : "-"))
        .containsExactly("Struct{id=a} d", "Struct{id=a} -", "Struct{id=b} d", "Struct{id=b} -");
    assertThat(records).map(record -> covers(record, "a")).containsExactly(false, true, true, true);
    assertThat(records)
        .map(record -> covers(record, "b"))
        .containsExactly(false, false, false, true);
    assertThat(records)
        .map(record -> record.sourceOffset().containsKey("journal.sequence"))
        .containsExactly(false, false, false, true);
  }

  @Test
  void journalKeepsTheKeyUntilKafkaHasTheTombstone() throws InterruptedException {
    List<SourceRecord> records = delete(emitter(), "a");

    assertThat(confirms(records.get(0), 5)).isFalse();
    assertThat(confirms(records.get(1), 6)).isTrue();
  }

  @Test
  void tombstoneThatATransformDropsDoesNotStandForItsEvent() throws InterruptedException {
    List<SourceRecord> records = delete(emitter(), "a");

    assertThat(confirms(records.get(1), -1)).isFalse();
    assertThat(confirms(records.get(0), 5)).isTrue();
  }

  @Test
  void ignoredDeleteGivesNeitherRecord() throws InterruptedException {
    assertThat(delete(emitter("deletes=ignore"), "a")).isEmpty();
  }

  @Test
  void keyOfOnePartNeedsAConverterForStructs() {
    assertThatThrownBy(() -> delete(emitter("key.converter=StringConverter"), "a"))
        .hasMessageContaining("key is of type struct. StringConverter cannot carry that.");
  }

  private RecordEmitter emitter(String... settings) {
    TableConfig config = Examples.config(ObjectArrays.concat(SETTINGS, settings, String.class));
    SplitProgress progress = new SplitProgress(0, StoredOffsets.NONE, config.reading());
    split =
        new SplitState(
            KeyRange.ALL,
            config,
            progress,
            state,
            List.of(),
            new ConnectWorker(Map.of(), 0),
            decoder::current,
            new ManualTicker());
    ServerClock clock =
        new ServerClock() {
          @Override
          public long millis() {
            return 0;
          }

          @Override
          public long latestMillis() {
            return 0;
          }
        };
    return new RecordEmitter(
        config,
        new SourcePartition(Examples.TABLE, 0),
        progress,
        new RecordedRows(split, new RecentRows(0), new RecordDigests(config), progress, clock),
        queue,
        new SourceMetrics(),
        () -> "");
  }

  private List<SourceRecord> delete(RecordEmitter emitter, String... keys)
      throws InterruptedException {

    for (String key : keys) {
      RawRow row = RawRow.missingRow(Bytes.toBytes(key), 15);
      emitter.send(
          new CheckedRow(
              StoredRow.of(StateKey.of(RowKey.parse(key)), row, true, 0),
              decoder.decode(row, 0),
              RowDigest.ABSENT),
          Origin.POLL,
          CHUNK,
          SentRows.Hint.SETTLED);
    }
    emitter.flush();
    return queue.take();
  }

  private static boolean covers(SourceRecord record, String key) {
    return OffsetFormat.read(record.sourceOffset()).covered().at(RowKey.parse(key)).done() == 20;
  }

  private boolean confirms(SourceRecord record, long kafkaOffset) {
    ((RecordOffset) record.sourceOffset())
        .answered(
            kafkaOffset < 0
                ? Ack.DROPPED
                : new Ack(new TopicPartition("t", 0), kafkaOffset, false));
    split.journal().confirm();
    return split.journal().whenDelivered().getAsBoolean();
  }
}
