package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.EntryFormat;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.MappingParser;
import io.hbaseconnect.sink.change.RowChange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellMapperTest {
  private static final String NESTED = "{a: {b: 1, c: {d: 2}}, e: [3]}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          json     | d:a={"b":1,"c":{"d":2}} d:e=[3]
          flatten  | d:a.b=1 d:a.c.d=2 d:e=[3]
          families | a:b=1 a:c={"d":2} d:e=[3]
          spread   | d:b=1 d:c={"d":2} d:e=[3]
          """)
  void nestedValuesFollowTheirSetting(String nesting, String cells) {
    assertThat(new Trial("nested.fields=" + nesting).show("k", NESTED))
        .isEqualTo("EDIT k " + cells);
  }

  @Test
  void nullStructDeletesTheColumnsOfItsMembers() {
    Trial trial = new Trial("nested.fields=flatten");
    trial.show("k", NESTED);
    assertThat(trial.show("k", "{a: null}")).isEqualTo("EDIT k -d:a -d:a.b -d:a.c.d");
  }

  @Test
  void twoFieldsForOneCellAreRefused() {
    new Trial("nested.fields=spread").assertBad("k", "{b: 1, a: {b: 2}}", "two fields", "d:b");
    Trial.mapping("name d:n, * d:*").assertBad("k", "{name: 'x', n: 1}", "\"n\"", "d:n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "flatten"})
  void nestingPastTheLimitIsRefused(String nesting) {
    new Trial("nested.fields=" + nesting)
        .assertBad("k", "{a:".repeat(80) + "1" + "}".repeat(80), "64 levels");
  }

  @Test
  void cellPastTheLimitIsRefused() {
    new Trial()
        .assertBad(
            "k", "{a: '" + "x".repeat(1000) + "'}", "\"a\"", "hbase.client.keyvalue.maxsize");
  }

  @Test
  void nullMapSweepsItsColumnsAndNoOthers() {
    RowChange change =
        Trial.mapping("tags d:t*, title d:title").change(Trial.record("k", "{tags: null}"));
    assertThat(
            Stream.of("d:tx", "d:title", "d:other", "e:tx")
                .filter(column -> change.touches(Column.parse(column))))
        .containsExactly("d:tx");
  }

  @Test
  void elementsOwnTypeWinsAndThenHoldsForItsColumn() {
    Trial trial = Trial.mapping("all d:* string");
    assertThat(
            trial.show(
                "k", "{all: [{field: 'n', value: '1', type: ' Short '}, {field: 's', value: 1}]}"))
        .isEqualTo("EDIT k d:n=\\x00\\x01 d:s=1");
    assertThat(trial.show("k", "{all: {n: 2}}")).isEqualTo("EDIT k d:n=\\x00\\x02");
    trial.assertBad("k", "{all: [{field: 'n', value: 1, type: 'double'}]}", "d:n", "short");
    trial.assertBad("k", "{all: [{field: 'x', value: 1, type: 'huge'}]}", "unknown type");
    trial.assertBad("k", "{all: 5}", "neither a map nor an array");
  }

  @Test
  void packedCellNeedsAllItsFields() {
    Trial trial = Trial.mapping("(a, b) d:p json");
    assertThat(trial.show("k", "{a: 1, b: null}")).isEqualTo("EDIT k d:p={\"a\":1,\"b\":null}");
    trial.assertBad("k", "{a: 1}", "\"b\"", "missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro"})
  void packedCellStaysReadableAsItsShapeGrows(String packing) {
    Trial trial = Trial.mapping("* d:p " + packing);
    List<byte[]> cells =
        Stream.of("{a: null}", "{a: 1}", "{a: 1.5, b: 'x'}")
            .map(json -> trial.change(Trial.record("k", json)).edits().get(0).value())
            .toList();
    CatalogEntry reloaded = EntryFormat.read(EntryFormat.write(trial.inferred.entry()));
    Codec reader = Codec.of(reloaded.columns().get(Column.parse("d:p")).format());
    assertThat(
            cells.stream()
                .map(
                    cell ->
                        (Object)
                            Maps.filterValues((Map<?, ?>) reader.decode(cell), Objects::nonNull)))
        .containsExactly(Map.of(), Map.of("a", 1.0), Map.of("a", 1.5, "b", "x"));
  }

  @Test
  void packedCellThatHoldsUnionsAsStructsGoesOnSo() {
    Schema union =
        SchemaBuilder.struct()
            .name("io.confluent.connect.avro.Union")
            .field("int", Schema.OPTIONAL_INT32_SCHEMA)
            .field("string", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    Schema schema = SchemaBuilder.struct().field("a", union).build();
    Struct value = new Struct(schema).put("a", new Struct(union).put("int", 7));
    SinkRecord record = new SinkRecord("t", 0, null, "k", schema, value, 0);
    Trial old = Trial.mapping("* d:p json");
    old.inferred.reset(
        CatalogEntry.EMPTY.with(
            MappingParser.parseEntry("* d:p json<struct<a:struct<int:int,string:string>>> text")));

    assertThat(old.show(record)).isEqualTo("EDIT k d:p={\"a\":{\"int\":7,\"string\":null}}");
    assertThat(Trial.mapping("* d:p json").show(record)).isEqualTo("EDIT k d:p={\"a\":7}");
  }

  @Test
  void bareValueGoesToTheValueColumn() {
    assertThat(new Trial().show("k", "'text'")).isEqualTo("EDIT k d:value=text");
    assertThat(Trial.mapping("{kafka.offset} :key").show("k", "5")).isEqualTo("EDIT 7 d:value=5");
    assertThat(Trial.mapping("a d:a, * d:*").show("k", "5")).isEqualTo("EDIT k d:value=5");
    assertThat(Trial.mapping("kafka.value d:raw").show("k", "5")).isEqualTo("EDIT k d:raw=5");
  }

  @Test
  void onlyARecordOfKeyFieldsAndNullsGetsThePresenceCell() {
    Trial trial = Trial.mapping("id :key, a d:a");
    assertThat(trial.show(null, "{id: 1, a: null}")).isEqualTo("EDIT 1 d:_0=x -d:a");
    assertThat(trial.show(null, "{id: 1, unmapped: 2}")).isEqualTo("nothing");
    assertThat(new Trial().show("k", "{}")).isEqualTo("nothing");
  }

  @Test
  void subTableTombstoneDeletesWhatItsKeyNames() {
    Trial trial = Trial.mapping("r :key, f :family, q :qualifier, v :value");
    assertThat(trial.show(Trial.parse("{r: 1, f: 'e', q: 'x'}"), null)).isEqualTo("EDIT 1 -e:x");
    assertThat(trial.show(Trial.parse("{r: 1, f: 'e', q: null}"), null))
        .isEqualTo("DELETE_FAMILIES 1 -e:");
    assertThat(trial.show(Trial.parse("{r: 1, f: null, q: null}"), null)).isEqualTo("DELETE_ROW 1");
  }

  @Test
  void mappedTombstoneTakesOnlyColumnsThatWereLearned() {
    Trial trial = new Trial("behavior.on.null.values=delete-mapped");
    trial.show("k", "{mine: 1}");
    trial.inferred.infer(Entry.of(Field.Named.of("other"), Column.parse("e:other")), Format.TEXT);
    RowChange change = trial.change(Trial.record("k", null));
    assertThat(change.touches(Column.parse("d:mine"))).isTrue();
    assertThat(change.touches(Column.parse("d:theirs"))).isFalse();
    assertThat(change.touches(Column.parse("e:other"))).isFalse();
    trial.inferred.setLasting(false);
    assertThat(trial.change(Trial.record("k", null)).touches(Column.parse("d:theirs"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hbase:meta", "connect_catalog"})
  void dataCannotChooseTheCatalogOrASystemTable(String table) {
    new Trial("table.name.expression=t")
        .assertBad("k", "{t: '" + table + "'}", "table.name.expression", "Choose another");
  }

  @Test
  void onlyChosenFieldsAreWritten() {
    assertThat(new Trial("mapping.fields=a, c,").show("k", "{a: 1, b: 2, c: 3}"))
        .isEqualTo("EDIT k d:a=1 d:c=3");
  }

  @Test
  void charsetHoldsInMapsAndForElementsWithTheirOwnType() {
    Trial trial = Trial.mapping("m d:* string charset latin1");
    assertThat(trial.show("k", "{m: {a: 'ë'}}")).isEqualTo("EDIT k d:a=\\xEB");
    assertThat(trial.show("k", "{m: [{field: 'b', value: 'ë', type: 'string'}]}"))
        .isEqualTo("EDIT k d:b=\\xEB");
    assertThat(trial.show("k", "{m: {b: 'ö'}}")).isEqualTo("EDIT k d:b=\\xF6");
  }
}
