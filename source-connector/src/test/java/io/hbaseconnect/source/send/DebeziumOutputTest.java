package io.hbaseconnect.source.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.hbaseconnect.common.Version;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.sent.RecordDigests;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.StoredRow;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

class DebeziumOutputTest {
  private static final String[] PLAIN = {"mapping.columns=id :key string, v d:v string"};
  private static final String[] DEBEZIUM = ObjectArrays.concat(PLAIN, "output.format= Debezium");
  private static final RawRow ROW = Examples.row("a", "d:v=1");

  private final TableDecoder decoder = Examples.decoder(() -> CatalogEntry.EMPTY, DEBEZIUM);
  private final OutputFormat format =
      new DebeziumOutput(Examples.TABLE, "c", InstantSource.fixed(Instant.ofEpochMilli(99)));

  @Test
  void rowOfASnapshotIsARead() {
    Struct envelope = envelope(ROW, Origin.SNAPSHOT);

    assertThat(envelope.schema().name()).isEqualTo("hbase.default.t.Envelope");
    assertThat(envelope)
        .hasToString(
            "Struct{after=Struct{id=a,v=1},source=Struct{version="
                + Version.CURRENT
                + ",connector=hbase,name=c,"
                + "ts_ms=7,snapshot=true,db=default,table=t},op=r,ts_ms=99}");
  }

  @Test
  void changedRowIsAnUpdateFromItsKey() {
    assertThat(envelope(ROW, Origin.POLL).toString())
        .startsWith("Struct{before=Struct{id=a},after=Struct{id=a,v=1},")
        .contains("snapshot=false", "op=u");
  }

  @Test
  void deleteHasItsMarkersTimeOrThatOfTheSweep() {
    assertThat(envelope(RawRow.missingRow(Bytes.toBytes("a"), 15), Origin.POLL).toString())
        .startsWith("Struct{before=Struct{id=a},source=")
        .contains("ts_ms=15", "op=d");
    assertThat(
            envelope(RawRow.missingRow(Bytes.toBytes("a"), 0), Origin.SWEEP)
                .getStruct("source")
                .get("ts_ms"))
        .isEqualTo(99L);
  }

  @Test
  void envelopeOpensWithAndWithoutItsSchema() {
    Map<String, String> row = Map.of("id", "a");

    assertThat(format.open(envelope(ROW, Origin.POLL))).hasToString("Struct{id=a,v=1}");
    assertThat(format.open(Map.of("op", "u", "source", Map.of(), "after", row))).isEqualTo(row);
    assertThat(format.open(Map.of("op", "d", "source", Map.of(), "before", row))).isNull();
    assertThat(format.open(null)).isNull();
    assertThatThrownBy(() -> format.open(row)).isInstanceOf(DataException.class);
  }

  @Test
  void envelopeChangesTheDigestAndPlainOutputDoesNot() {
    long cells = decoder.current().digest(ROW);

    assertThat(digest(PLAIN)).isEqualTo(RowDigest.with(cells, RowDigest.of("t")));
    assertThat(digest(DEBEZIUM)).isEqualTo(RowDigest.with(cells, RowDigest.of("t DEBEZIUM")));
  }

  @Test
  void envelopeCountsTowardsTheSizeLimit() {
    assertThat(check(PLAIN).decoded()).isNotNull();
    assertThatThrownBy(() -> check(DEBEZIUM)).hasMessageContaining("record.max.bytes is 100");
  }

  private Struct envelope(RawRow row, Origin origin) {
    Struct envelope = (Struct) format.value(decoder.decode(row, 0), origin).value();
    envelope.validate();
    return envelope;
  }

  private static long digest(String[] settings) {
    return new RecordDigests(Examples.config(settings))
        .ofMatching(Examples.decoder(() -> CatalogEntry.EMPTY, settings).current(), ROW);
  }

  private CheckedRow check(String[] settings) {
    TableConfig config = Examples.config(ObjectArrays.concat(settings, "record.max.bytes=100"));
    return new RowValidator(config, new RecordDigests(config), new SourceMetrics())
        .check(StoredRow.of(StateKey.of(RowKey.parse("a")), ROW, true, 0), decoder);
  }
}
