package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.sink.change.RowChange;
import java.math.BigDecimal;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What databases ordinarily hold, and their tools send. */
class DatabaseValuesTest {
  private static SinkRecord typed(Schema field, Object value) {
    Schema schema = SchemaBuilder.struct().field("v", field).build();
    return new SinkRecord("t", 0, null, "k", schema, new Struct(schema).put("v", value), 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0000-00-00", "0000-00-00 00:00:00", "0000-00-00 00:00:00.000000"})
  void zeroDateIsNullInATypedColumnAndTextInAnyOther(String zero) {
    assertThat(
            Trial.mapping("a d:a date, b d:b timestamp, c d:c")
                .show("k", "{a: '%1$s', b: '%1$s', c: '%1$s'}".formatted(zero)))
        .isEqualTo("EDIT k -d:a -d:b d:c=" + zero);
  }

  @Test
  void plainNumberOfOracleLosesItsPadding() {
    Trial trial = new Trial("mapping.encoding=text");

    assertThat(trial.show(typed(Decimal.schema(127), new BigDecimal("1900").setScale(127))))
        .isEqualTo("EDIT k d:v=1900");
    assertThat(trial.show(typed(Decimal.schema(127), new BigDecimal("0.5").setScale(127))))
        .isEqualTo("EDIT k d:v=0.5");
  }

  @Test
  void decimalWithoutAPrecisionTakesAnyDigits() {
    Trial trial = new Trial();
    BigDecimal large = new BigDecimal("1e50").setScale(2);
    trial.show(typed(Decimal.schema(2), new BigDecimal("1.50")));

    assertThat(trial.change(typed(Decimal.schema(2), large)).edits().get(0).value())
        .isEqualTo(Bytes.toBytes(large));
  }

  @Test
  void typedTimeMayPassTheYear9999() {
    Schema zoned = SchemaBuilder.string().name("io.debezium.time.ZonedTimestamp").build();

    assertThat(new Trial("mapping.encoding=text").show(typed(zoned, "9999-12-31T23:59:59-05:00")))
        .isEqualTo("EDIT k d:v=+10000-01-01 04:59:59");
  }

  @Test
  void goldenGatesDateIsATimestamp() {
    assertThat(
            Trial.mapping("v d:v timestamp text").show("k", "{v: '2024-02-29:10:15:00.250000000'}"))
        .isEqualTo("EDIT k d:v=2024-02-29 10:15:00.25");
  }

  @Test
  void maxwellsKeyFindsItsColumnInCamelCase() {
    assertThat(
            new Trial("input.format=maxwell")
                .show("{\"pk.order_id\":5}", "{type: 'insert', data: {orderId: 5}}"))
        .isEqualTo("EDIT 5 d:orderId=5");
  }

  @Test
  void deleteWithoutARecordKeyHasAWholeRow() {
    assertThat(
            Trial.mapping("cart :key, line :key", "input.format=debezium")
                .show(null, "{op: 'd', before: {cart: 7, line: 0}}"))
        .isEqualTo("DELETE_ROW 7|0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"debezium", "maxwell", "goldengate"})
  void tableWithoutAKeyIsLeftOutByTheSettingThatItsRefusalNames(String format) {
    String insert =
        "{op: 'c', op_type: 'I', type: 'insert', table: 'log', after: {v: 1}, data: {v: 1}}";
    Trial trial = new Trial("input.format=" + format);
    trial.assertBad(null, insert, "behavior.on.keyless.table=skip", "unique and never null");

    Trial skipping = trial.restarted("behavior.on.keyless.table=skip");
    assertThat(skipping.show(null, insert)).isEqualTo("nothing");
    assertThat(skipping.advice).singleElement().asString().contains("no primary key");
    assertThat(skipping.restarted("mapping.columns=v :key").show(null, insert))
        .startsWith("EDIT 1");
  }

  @Test
  void timeToLiveIsMillisecondsOrNone() {
    Trial trial = Trial.mapping("left :ttl");

    assertThat(trial.show("k", "{v: 1, left: 500}")).isEqualTo("EDIT k d:v=1");
    assertThat(trial.restarted().change(Trial.record("k", "{v: 1, left: '500'}")).ttl())
        .isEqualTo(500);
    assertThat(trial.change(Trial.record("k", "{v: 1, left: null}")).ttl())
        .isEqualTo(RowChange.FOREVER);
    trial.assertBad("k", "{v: 1, left: 0}", "whole milliseconds");
    trial.assertBad("k", "{v: 1, left: 'soon'}", "whole milliseconds");
  }
}
