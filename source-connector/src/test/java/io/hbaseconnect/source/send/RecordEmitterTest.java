package io.hbaseconnect.source.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.OffsetFormat;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.sent.SentRows;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.StoredRow;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class RecordEmitterTest {
  private static final String MAPPING = "mapping.columns=id :key string, v d:v string";
  private static final ScanChunk CHUNK = new ScanChunk(KeyRange.ALL, Watermark.at(10), 20);

  private final ChangeEventQueue queue = new ChangeEventQueue();
  private final TableDecoder decoder = Examples.decoder(() -> CatalogEntry.EMPTY, MAPPING);
  private final SplitProgress progress =
      new SplitProgress(0, StoredOffsets.NONE, Examples.config().reading());
  private Supplier<String> lineage = () -> "hbase://east/t";

  @Test
  void rowsAndTombstonesWaitForALineageThatIsNewerThanThey() throws InterruptedException {
    RecordEmitter emitter = emitter();
    send(emitter, "a", Examples.row("a", "d:v=1"), true);
    send(emitter, "b", RawRow.missingRow(Bytes.toBytes("b"), 15), true);
    lineage =
        () -> {
          throw new IllegalStateException("outage");
        };
    assertThatThrownBy(emitter::flush).hasMessage("outage");

    lineage = () -> "hbase://east/other,t";
    emitter.flush();

    assertThat(queue.take())
        .flatMap(record -> Lists.newArrayList(record.headers().allWithName("hbase.lineage")))
        .map(Header::value)
        .containsExactly("hbase://east/other,t", "hbase://east/other,t");
  }

  @Test
  void eachOffsetCoversItsRowAndTheLastOneTheWholeChunk() throws InterruptedException {
    RecordEmitter emitter = emitter();
    send(emitter, "a", Examples.row("a", "d:v=1"), true);
    send(emitter, "b", Examples.row("b", "d:v=2"), true);
    progress.advance(CHUNK.whole());
    emitter.flush();

    assertThat(queue.take())
        .map(record -> OffsetFormat.read(record.sourceOffset()).covered())
        .containsExactly(
            RangeWatermarks.of(
                new KeyRange(RowKey.FIRST, RowKey.parse("a\\x00")), Watermark.at(20)),
            CHUNK.whole());
  }

  @Test
  void onlyARowThatMayHaveBeenSentIsWithdrawn() throws InterruptedException {
    RecordEmitter emitter = emitter();
    send(emitter, "a", RawRow.missingRow(Bytes.toBytes("a"), 15), false);
    send(emitter, "b", RawRow.missingRow(Bytes.toBytes("b"), 15), true);
    emitter.flush();

    assertThat(queue.take())
        .extracting(SourceRecord::key, SourceRecord::value)
        .containsExactly(tuple("b", null));
  }

  @Test
  void ignoredDeleteGivesNoRecordButStillAdvances() throws InterruptedException {
    RecordEmitter emitter = emitter("deletes=ignore");
    send(emitter, "a", RawRow.missingRow(Bytes.toBytes("a"), 15), true);
    emitter.flush();

    assertThat(queue.take()).isEmpty();
    assertThat(progress.known().at(RowKey.parse("a"))).isEqualTo(Watermark.at(20));
  }

  @Test
  void keyThatItsConverterCannotCarryIsRefused() {
    RecordEmitter emitter =
        emitter("key.converter=org.apache.kafka.connect.converters.LongConverter");

    assertThatThrownBy(() -> send(emitter, "a", Examples.row("a", "d:v=1"), true))
        .hasMessageContaining("LongConverter cannot carry");
  }

  private RecordEmitter emitter(String... settings) {

    return new RecordEmitter(
        Examples.config(ObjectArrays.concat(MAPPING, settings)),
        new SourcePartition(Examples.TABLE, 0),
        progress,
        SentRows.UNRECORDED,
        queue,
        new SourceMetrics(),
        () -> lineage.get());
  }

  private void send(RecordEmitter emitter, String key, RawRow row, boolean withdraws) {
    emitter.send(
        new CheckedRow(
            StoredRow.of(StateKey.of(RowKey.parse(key)), row, withdraws, 0),
            decoder.decode(row, System.nanoTime()),
            RowDigest.ABSENT),
        Origin.POLL,
        CHUNK,
        SentRows.Hint.SETTLED);
  }
}
