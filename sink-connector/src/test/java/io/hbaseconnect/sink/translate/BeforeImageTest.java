package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.sink.ManualTicker;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Updates, deletes and tombstones find what earlier records wrote, or are refused. */
class BeforeImageTest {
  private static final String DEBEZIUM = "input.format=debezium";
  private static final Object KEY = Map.of("id", 1L);
  private static final String RENAME =
      "{op: 'u', before: {id: 1, login: 'ann', v: 'x', at: 5}, after: {id: 1, login: 'anna', v:"
          + " 'x', at: 9}}";
  private static final String UNKNOWN = "does not tell where its row was";

  @Test
  void updateOfTheKeyFieldMovesTheRow() {
    assertThat(Trial.mapping("login :key, v d:v", DEBEZIUM).show(KEY, RENAME))
        .isEqualTo("DELETE_ROW ann; EDIT anna d:v=x");
    assertThat(Trial.mapping("v d:v", DEBEZIUM, "row.key.expression=login + id").show(KEY, RENAME))
        .isEqualTo("DELETE_ROW ann1; EDIT anna1 d:v=x");
    assertThat(Trial.mapping("login :key, v d:v", DEBEZIUM).show(null, RENAME))
        .isEqualTo("DELETE_ROW ann; EDIT anna d:v=x");
    assertThat(Trial.mapping("v :key, login d:l", DEBEZIUM).show(KEY, RENAME))
        .isEqualTo("EDIT x d:l=anna");
  }

  @Test
  void oldRowGoesAsByADeleteAtTheUpdatesTime() {
    assertThat(
            Trial.mapping(
                    "login :key, at :timestamp, v d:v",
                    DEBEZIUM,
                    "behavior.on.null.values=delete-mapped")
                .show(KEY, RENAME))
        .isEqualTo("EDIT ann@9 -d:_0 -d:v; EDIT anna@9 d:v=x");
  }

  @Test
  void updateMovesACellOfASubTable() {
    assertThat(Trial.mapping("id :key, login :qualifier, v :value", DEBEZIUM).show(KEY, RENAME))
        .isEqualTo("EDIT 1 -d:ann d:anna=x");
    assertThat(Trial.mapping("login :key, id :qualifier, v :value", DEBEZIUM).show(KEY, RENAME))
        .isEqualTo("EDIT ann -d:1; EDIT anna d:1=x");
  }

  @Test
  void counterOfTheOldKeyStays() {
    assertThat(
            Trial.mapping("login :key, {1} d:n", DEBEZIUM, "write.mode=increment")
                .show(KEY, RENAME))
        .startsWith("INCREMENT anna");
  }

  @Test
  void moveThatCannotBeMadeIsRefused() {
    new Trial(DEBEZIUM, "table.name.expression=login").assertBad(KEY, RENAME, "another table");
    Trial.mapping("login :key", DEBEZIUM, "check.column=d:v").assertBad(KEY, RENAME, "two rows");
    Trial.mapping("login :key", DEBEZIUM)
        .assertBad(
            KEY, RENAME.replace("'x'", "'__debezium_unavailable_value'"), "\"v\"", "no cell");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{id: 1}", "1", "'1'", "'{\"id\":1}'"})
  void updateWithoutTheOldRowNeedsTheRowKeyToBeThePrimaryKey(String key) {
    String update = "{op: 'u', before: null, after: {id: 1, login: 'anna'}}";
    assertThat(Trial.mapping("id :key", DEBEZIUM).show(Trial.parse(key), update))
        .isEqualTo("EDIT 1 d:login=anna");
    Trial.mapping("login :key", DEBEZIUM).assertBad(Trial.parse(key), update, UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{id: 2}", "2", "'{\"id\":2}'", "'Struct{id=2}'", "null"})
  void zeroFilledDeleteNamesOnlyItsPrimaryKey(String key) {
    String delete =
        "{op: 'd', before: {id: 2, desk: 0, v: '', ok: false, at: '1970-01-01T00:00:00Z', tags:"
            + " []}, source: {connector: 'postgresql'}}";
    assertThat(Trial.mapping("id :key", DEBEZIUM).show(Trial.parse(key), delete))
        .isEqualTo("DELETE_ROW 2");
    for (Trial trial :
        new Trial[] {
          Trial.mapping("desk :key", DEBEZIUM),
          Trial.mapping("id :key, ok :key", DEBEZIUM),
          Trial.mapping("id :key, desk :qualifier, v :value", DEBEZIUM),
          new Trial(DEBEZIUM, "row.key.expression='desk' + desk"),
          Trial.mapping("id :key", DEBEZIUM, "table.name.expression='t' + desk")
        }) {
      trial.assertBad(Trial.parse(key), delete, UNKNOWN, "REPLICA IDENTITY FULL");
    }
  }

  @Test
  void realZerosAreDeleted() {
    assertThat(
            Trial.mapping("desk :key", DEBEZIUM)
                .show(KEY, "{op: 'd', before: {id: 1, desk: 0, v: 'reception'}}"))
        .isEqualTo("DELETE_ROW 0");
    assertThat(
            Trial.mapping("id :key", DEBEZIUM)
                .show(Map.of("id", 0L), "{op: 'd', before: {id: 0, v: ''}}"))
        .isEqualTo("DELETE_ROW 0");
  }

  @Test
  void columnsDefaultIsNoSignOfAWholeRow() {
    Schema row =
        SchemaBuilder.struct()
            .field("id", Schema.INT64_SCHEMA)
            .field("desk", SchemaBuilder.int32().defaultValue(5).build())
            .build();
    Schema envelope =
        SchemaBuilder.struct().field("op", Schema.STRING_SCHEMA).field("before", row).build();
    Struct delete =
        new Struct(envelope)
            .put("op", "d")
            .put("before", new Struct(row).put("id", 1L).put("desk", 5));
    SinkRecord record = new SinkRecord("t", 0, null, KEY, envelope, delete, 0);
    assertThat(Trial.mapping("id :key", DEBEZIUM).show(record)).isEqualTo("DELETE_ROW 1");
    assertThatThrownBy(() -> Trial.mapping("desk :key", DEBEZIUM).show(record))
        .hasMessageContaining(UNKNOWN);
    Trial.mapping("desk :key", DEBEZIUM)
        .assertBad(
            KEY,
            "{op: 'd', before: {id: 1, desk: 0, stock: 7}, source: {connector: 'postgresql'}}",
            UNKNOWN);
  }

  @Test
  void deleteDoesNotFallBackOnAnExpressionsDefault() {
    Trial trial = new Trial(DEBEZIUM, "row.key.expression=(shop ?? 'none') + id");
    trial.show(KEY, "{op: 'c', after: {id: 1, shop: 'oslo'}}");
    trial.assertBad(KEY, "{op: 'd', before: {id: 1, shop: null}}", UNKNOWN);
  }

  @Test
  void deleteOfOneCellNeverTakesItsFamily() {
    Trial trial = Trial.mapping("id :key, q :qualifier, v :value", DEBEZIUM);
    trial.assertBad(KEY, null, "\"q\"", "missing");
    trial.assertBad(KEY, "{op: 'd', before: {id: 1, q: null, v: null}}", UNKNOWN);
  }

  @Test
  void debeziumsTombstoneIsSkippedOnlyAfterItsDelete() {
    Trial trial = Trial.mapping("login :key", DEBEZIUM);
    assertThat(trial.show(KEY, "{op: 'd', before: {id: 1, login: 'ann'}}"))
        .isEqualTo("DELETE_ROW ann");
    assertThat(trial.show(KEY, null)).isEqualTo("nothing");
    trial.show(KEY, "{op: 'c', after: {id: 1, login: 'bo'}}");
    trial.assertBad(KEY, null, "\"login\"", "missing");
    assertThat(Trial.mapping("id :key", DEBEZIUM).show("{\"id\":1}", null))
        .isEqualTo("DELETE_ROW 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mapping.columns=id :key                  | 'user-a'
          mapping.columns=id :key                  | {id: 'b'}
          row.key.expression=id + (shop ?? '')     | {id: 'a'}
          row.key.expression=kafka.offset          | 'a'
          """)
  void tombstoneIsRefusedWhereKeysDoNotGiveTheRows(String setting, String key) {
    Trial trial = new Trial(setting);
    trial.show(Trial.parse(key), "{id: 'a', shop: 's'}");
    trial.assertBad(Trial.parse(key), null, "cannot find its row");
    trial.restarted().assertBad(Trial.parse(key), null, "cannot find its row");
  }

  @Test
  void tombstoneIsRefusedByWhatAnotherTaskHasLearnedMeanwhile() {
    Trial trial = Trial.mapping("id :key");
    Trial other = trial.restarted();
    other.show("7", "{id: 1, v: 'x'}");

    assertThatThrownBy(() -> trial.showBehind(other, new ManualTicker(), Trial.record("1", null)))
        .hasMessageContaining("cannot find its row");
  }

  @Test
  void tombstonesWorkAgainOnceTheKeysAreMended() {
    Trial trial = Trial.mapping("id :key");
    trial.show("user-1", "{id: 1, v: 'x'}");
    Trial mended = trial.restarted();
    mended.show("1", "{id: 1, v: 'x'}");
    assertThat(mended.show("1", null)).isEqualTo("DELETE_ROW 1");
    assertThat(mended.restarted().show("1", null)).isEqualTo("DELETE_ROW 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"n\":1}", "\"a\"", "Struct{id=1}"})
  void serializedKeyStandsForAFieldOnlyWherePutsShowThat(String key) {
    Trial trial = Trial.mapping("id :key");
    trial.assertBad(key, null, "key.converter");
    trial.show(key, "{v: 'x'}");
    assertThat(trial.show(key, null)).isEqualTo("DELETE_ROW " + key);
    assertThat(Trial.mapping("kafka.key :key").show(key, null)).isEqualTo("DELETE_ROW " + key);
  }
}
