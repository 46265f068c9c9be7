package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.EntryFormat;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import java.math.BigDecimal;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.StringConverter;
import org.apache.kafka.connect.transforms.HoistField;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two different keys never share a row, and one key never has two rows. */
class KeyIdentityTest {
  private static final String DEBEZIUM = "input.format=debezium";
  private static final String INSERT = "{op: 'c', after: {v: 1}}";
  private static final String WITH_SCHEMA =
      "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"field\":\"id\",\"type\":\"int32\"%s}]},\"payload\":{\"id\":4}}";

  /** An insert whose key is a struct. The arguments are each field's name, schema and value. */
  private static SinkRecord keyed(Object... fields) {
    SchemaBuilder schema = SchemaBuilder.struct();
    for (int i = 0; i < fields.length; i += 3) {
      schema.field((String) fields[i], (Schema) fields[i + 1]);
    }
    Struct key = new Struct(schema);
    for (int i = 0; i < fields.length; i += 3) {
      key.put((String) fields[i], fields[i + 2]);
    }
    return new SinkRecord("t", 0, schema, key, null, Trial.parse(INSERT), 0);
  }

  private static SinkRecord decimal(String number) {
    BigDecimal value = new BigDecimal(number);
    return keyed("rate", Decimal.schema(value.scale()), value);
  }

  private static String row(Trial trial, SinkRecord record) {
    return new String(trial.change(record).row(), UTF_8);
  }

  private static String row(Trial trial, @Nullable Object key, String value) {
    return row(trial, Trial.record(key, value));
  }

  /** A task on a table whose entry the last release has written. */
  private static Trial released(String parts, String... settings) {
    Trial trial = new Trial(settings);
    trial.inferred.reset(
        EntryFormat.read(
            """
            {"version":1,"revision":2,"learned":{"key":{"parts":[%s],"delimiter":"|","saltBuckets":0},"columns":[]}}
            """
                .formatted(parts)
                .getBytes(UTF_8)));
    return trial;
  }

  @Test
  void newPrimaryKeyStopsTheTaskAndARenamedOneCanBeDeclared() {
    Trial trial = new Trial(DEBEZIUM);
    trial.show(keyed("id", Schema.INT32_SCHEMA, 2));
    SinkRecord other = keyed("code", Schema.INT32_SCHEMA, 2);

    assertThatThrownBy(() -> trial.restarted().show(other))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContainingAll("[code]", "[kafka.key.id]", "\"kafka.key.code :key\"");
    assertThatThrownBy(
            () -> trial.show(keyed("id", Schema.INT32_SCHEMA, 2, "n", Schema.INT32_SCHEMA, 1)))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("fill a new table");
    assertThatThrownBy(() -> trial.show(Trial.parse("{code: 2}"), null))
        .isInstanceOf(FatalRecord.class);
    assertThat(row(trial.restarted("mapping.columns=kafka.key.code :key"), other)).isEqualTo("2");
  }

  @Test
  void renamedFieldOfAKeyThatComesAsTextFindsItsRow() {
    Trial trial = new Trial(DEBEZIUM);
    assertThat(row(trial, "{\"id\":\"A1\"}", INSERT)).isEqualTo("A1");

    Trial renamed = trial.restarted("mapping.columns=kafka.key.code :key");

    assertThat(row(renamed, "{\"code\":\"A1\"}", INSERT)).isEqualTo("A1");
    assertThat(renamed.show("{\"code\":\"A1\"}", "{op: 'd', before: {code: 'A1'}}"))
        .isEqualTo("DELETE_ROW A1");
  }

  @Test
  void valueThatLacksTheKeyFieldTakesItFromTheKeysText() {
    Trial trial = Trial.mapping("id :key");

    assertThat(row(trial, "{\"id\":\"A1\"}", "{id: 'A1', v: 1}")).isEqualTo("A1");
    assertThat(row(trial.restarted(), "{\"id\":\"A1\"}", "{v: 2}")).isEqualTo("A1");
  }

  @Test
  void canalDecimalStaysTextWhereANumberWouldGiveOtherBytes() {
    String insert =
        "{table: 'p', type: 'INSERT', pkNames: ['r'], sqlType: {r: 3}, data: [{r: '1.50'}]}";

    assertThat(row(new Trial("input.format=canal", "mapping.encoding=bytes"), null, insert))
        .isEqualTo("1.50");
  }

  @Test
  void keysWithoutAScaleTakeWholeNumbersAndRefuseDoubles() {
    Trial trial = released("\"kafka.key.rate :key decimal text\"", DEBEZIUM);

    assertThat(row(trial, keyed("rate", Schema.INT64_SCHEMA, 5L))).isEqualTo("5");
    assertThat(row(trial, decimal("5"))).isEqualTo("5");
    assertThatThrownBy(() -> trial.show(Trial.parse("{rate: 1.5}"), INSERT))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("converter");
  }

  @Test
  void plainKeyWithOtherFieldsIsABadRecord() {
    Trial trial = new Trial();
    trial.show(Trial.parse("{id: 2}"), "{v: 1}");
    trial.assertBad(Trial.parse("{code: 2}"), "{v: 1}", "[code]");
  }

  @Test
  void newKeyColumnsInAnEnvelopeStopTheTask() {
    String insert =
        "{table: 'p', type: 'insert', primary_key_columns: ['%s'], data: {id: 1, code: 2}}";
    Trial trial = new Trial("input.format=maxwell");
    trial.show(null, insert.formatted("id"));

    assertThatThrownBy(() -> trial.show(null, insert.formatted("code")))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("[code]");
  }

  @Test
  void reorderedKeyFindsItsRowWithOrWithoutItsSchema() {
    Schema n = Schema.INT32_SCHEMA;
    Trial trial = new Trial(DEBEZIUM);

    assertThat(row(trial, keyed("z", n, 1, "a", n, 2))).isEqualTo("1|2");
    assertThat(row(trial.restarted(), keyed("A", n, 2, "z", n, 1))).isEqualTo("1|2");
    assertThat(row(trial, Trial.parse("{a: 2, z: 1}"), INSERT)).isEqualTo("1|2");
    assertThat(row(trial, "{\"a\":2,\"z\":1}", INSERT)).isEqualTo("1|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "rate :key", "rate :key string", "rate :key decimal text", "rate :key text"})
  void decimalKeepsItsRowAtAnyScale(String mapping) {
    Trial trial = new Trial(DEBEZIUM, "mapping.columns=" + mapping);

    assertThat(row(trial, decimal("1.5"))).isEqualTo("1.5");
    assertThat(row(trial, decimal("1.50"))).isEqualTo("1.5");
    assertThat(row(trial, decimal("1.55"))).isEqualTo("1.55");
    trial = trial.restarted();
    assertThat(row(trial, decimal("1.500"))).isEqualTo("1.5");
    assertThat(row(trial, decimal("1.550"))).isEqualTo("1.55");
    assertThat(row(trial, decimal("20.000"))).isEqualTo("20.0");
    assertThat(row(trial, keyed("rate", Schema.INT64_SCHEMA, 20L))).isEqualTo("20.0");
  }

  @Test
  void decimalInAnEnvelopeKeepsItsRowAtAnyScale() {
    Map.of(
            "maxwell",
            "{\"table\":\"p\",\"type\":\"insert\",\"primary_key_columns\":[\"r\"],\"data\":{\"r\":%s}}",
            "canal",
            "{\"table\":\"p\",\"type\":\"INSERT\",\"pkNames\":[\"r\"],\"sqlType\":{\"r\":3},\"data\":[{\"r\":\"%s\"}]}")
        .forEach(
            (format, insert) -> {
              Trial trial = new Trial("input.format=" + format);
              assertThat(row(trial, text(insert.formatted("1.50")))).isEqualTo("1.50");
              assertThat(row(trial.restarted(), text(insert.formatted("1.5000"))))
                  .isEqualTo("1.50");
            });
  }

  private static SinkRecord text(String value) {
    return new SinkRecord("t", 0, null, null, Schema.OPTIONAL_STRING_SCHEMA, value, 0);
  }

  @Test
  void integerAndDateKeepTheirRowsWhenTheyWiden() {
    Schema date = SchemaBuilder.int32().name("io.debezium.time.Date").build();
    Schema time = SchemaBuilder.int64().name("io.debezium.time.Timestamp").build();
    Trial numbers = new Trial(DEBEZIUM);
    Trial days = new Trial(DEBEZIUM);

    assertThat(row(numbers, keyed("rate", Schema.INT32_SCHEMA, 50))).isEqualTo("50");
    assertThat(row(numbers, decimal("5.50"))).isEqualTo("5.5");
    assertThat(row(numbers.restarted(), decimal("50.00"))).isEqualTo("50");
    assertThat(row(days, keyed("at", date, 1))).isEqualTo("1970-01-02");
    assertThat(row(days, keyed("at", time, 86_401_000L))).isEqualTo("1970-01-02 00:00:01");
    assertThat(row(days.restarted(), keyed("at", time, 86_400_000L))).isEqualTo("1970-01-02");
    assertThatThrownBy(() -> days.show(Trial.parse("{at: 1}"), INSERT))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("were made from date");
  }

  @Test
  void releasedTablesKeepTheirKeys() {
    assertThat(
            row(released("\"kafka.key.rate :key decimal(38,2) text\"", DEBEZIUM), decimal("1.5")))
        .isEqualTo("1.50");
    Trial mixed = released("\"kafka.key :key double text\"");
    assertThat(row(mixed, 5L, "{v: 1}")).isEqualTo("5");
    assertThat(row(mixed, 5.0, "{v: 1}")).isEqualTo("5.0");
    Trial anyScale = released("\"kafka.key :key decimal text\"");
    assertThat(row(anyScale, new BigDecimal("1.50"), "{v: 1}")).isEqualTo("1.50");
    assertThat(row(anyScale, new BigDecimal("2.5"), "{v: 1}")).isEqualTo("2.5");
    assertThat(row(released("\"kafka.key :key string text\"", DEBEZIUM), "{\"id\":4}", INSERT))
        .isEqualTo("{\"id\":4}");
  }

  @Test
  void withoutACatalogEachTaskSpellsAKeyAlike() {
    Trial trial = new Trial(DEBEZIUM);
    trial.inferred.setLasting(false);
    trial.show(new BigDecimal("1.25"), INSERT);
    assertThat(row(trial, new BigDecimal("1.5"), INSERT)).isEqualTo("1.5");

    Trial texts = new Trial(DEBEZIUM);
    texts.inferred.setLasting(false);
    assertThat(row(texts, "{\"id\":4}", INSERT)).isEqualTo("{\"id\":4}");
  }

  @Test
  void debeziumKeyThatCameAsTextGivesItsColumns() {
    Trial trial = new Trial(DEBEZIUM);
    assertThat(row(trial, "{\"id\":4}", INSERT)).isEqualTo("4");
    assertThat(trial.restarted().show("{\"id\":4}".getBytes(UTF_8), null))
        .isEqualTo("DELETE_ROW 4");
    assertThat(row(new Trial(), "{\"id\":4}", "{v: 1}")).isEqualTo("{\"id\":4}");
  }

  @ParameterizedTest
  @ValueSource(strings = {DEBEZIUM, "input.format=plain"})
  void keyWithItsSchemaIsRefusedUnlessItsTextIsMeant(String format) {
    String key = WITH_SCHEMA.formatted("");

    new Trial(format).assertBad(key, INSERT, "key.converter.schemas.enable=true");
    new Trial(format).assertBad(Trial.parse(key), INSERT, "key.converter.schemas.enable=true");
    Trial.mapping("id :key", format).assertBad(key, INSERT, "key.converter.schemas.enable=true");
    assertThat(row(Trial.mapping("kafka.key :key", format), key, INSERT)).isEqualTo(key);
  }

  @Test
  void keyFieldWithinJsonTextIsNotReplacedByThatText() {
    Trial.mapping("id :key").assertBad("{\"id\":4}", "{v: 1}", "key.converter=", "ExactJson");
  }

  @Test
  void releasedTableOfJsonKeysGoesOnUntilTheirLayoutChanges() {
    String key = WITH_SCHEMA.formatted("");
    String changed = WITH_SCHEMA.formatted(",\"default\":0");
    Trial texts = released("\"kafka.key :key string text\"", DEBEZIUM);
    Trial maps =
        released(
            "\"kafka.key.payload :key json text\",\"kafka.key.schema :key json text\"", DEBEZIUM);

    assertThat(row(texts, key, INSERT)).isEqualTo(key);
    assertThat(row(maps, Trial.parse(key), INSERT)).startsWith("{\"id\":4}|{\"type\":\"struct\"");
    for (Runnable other :
        new Runnable[] {
          () -> texts.restarted().show(changed, INSERT),
          () -> texts.restarted().show("{\"id\":4}", INSERT),
          () -> texts.restarted().show(keyed("id", Schema.INT32_SCHEMA, 4)),
          () -> maps.restarted().show(Trial.parse(changed), INSERT)
        }) {
      assertThatThrownBy(other::run)
          .isInstanceOf(FatalRecord.class)
          .hasMessageContaining("new table");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mapping.columns=",
        "mapping.columns=id :key",
        "mapping.columns=kafka.key :key string",
        "row.key.expression=md5(kafka.key)"
      })
  void binaryKeyThatWasReadAsTextIsRefused(String setting) {
    byte[] key = {0, 0, 0, 0, 0, 0, 0, (byte) 200};

    assertThatThrownBy(() -> new Trial(setting).show(throughStringConverter(key)))
        .isInstanceOf(BadRecord.class)
        .hasMessageContainingAll("key.converter", "ByteArrayConverter");
  }

  @Test
  void damagedKeyCountsOnlyWhereItIsUsed() {
    SinkRecord record = throughStringConverter(new byte[] {-1});
    try (HoistField<SinkRecord> hoist = new HoistField.Key<>()) {
      hoist.configure(Map.of("field", "id"));
      assertThatThrownBy(() -> new Trial().show(hoist.apply(record))).hasMessageContaining("UTF-8");
    }
    assertThat(row(Trial.mapping("v :key"), record)).isEqualTo("1");
    assertThat(row(new Trial("row.key.expression=v + '!'"), record)).isEqualTo("1!");
    assertThat(row(new Trial(), "\uFFFD", "{v: 1}")).isEqualTo("\uFFFD");
  }

  private static SinkRecord throughStringConverter(byte[] key) {
    SchemaAndValue read = new StringConverter().toConnectData("t", key);
    return new SinkRecord("t", 0, read.schema(), read.value(), null, Map.of("v", 1L), 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mapping.columns=kafka.headers.site :key",
        "mapping.columns={kafka.headers.site} :key",
        "mapping.columns=kafka.headers.site :qualifier, v :value",
        "row.key.expression=kafka.headers['site']",
        "table.name.expression='t' + kafka.headers.site",
        "mapping.columns=kafka.headers.site d:site, v d:v",
        "mapping.columns={kafka.headers.site} d:site, v d:v",
        "write.mode.expression=kafka.headers.site == '00501' ? 'put' : 'skip'",
        "check.column.expression='d:' + kafka.headers.site"
      })
  void headerNeedsAConverterThatKeepsItsText(String setting) {
    assertThatThrownBy(() -> new Trial(setting))
        .isInstanceOf(InvalidSetting.class)
        .hasMessageContaining("header.converter=org.apache.kafka.connect.storage.StringConverter");

    SinkRecord record = Trial.record("k", "{v: 1}");
    record.headers().addString("site", "00501");
    assertThat(new Trial(setting, "header.converter=StringConverter").show(record)).contains("=1");
  }

  @Test
  void binaryHeaderThatWasReadAsTextIsRefused() {
    SinkRecord record = Trial.record("k", "{v: 1}");
    record.headers().addString("site", "\uFFFD");

    for (String setting :
        new String[] {
          "mapping.columns=kafka.headers.site :key", "row.key.expression=md5(kafka.headers.site)"
        }) {
      assertThatThrownBy(() -> new Trial(setting, "header.converter=StringConverter").show(record))
          .hasMessageContaining("Set header.converter");
    }
  }

  @Test
  void headerThatIsATimeNeedsNoConverter() {
    SinkRecord record = Trial.record("k", "{v: 1}");
    record.headers().addLong("at", 1234);

    assertThat(Trial.mapping("kafka.headers.at :timestamp").show(record))
        .isEqualTo("EDIT k@1234 d:v=1");
  }
}
