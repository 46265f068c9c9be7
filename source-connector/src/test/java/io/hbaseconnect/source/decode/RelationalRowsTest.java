package io.hbaseconnect.source.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.form.TopicFormKeeper;
import io.hbaseconnect.source.offset.TopicForm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationalRowsTest {
  private static final String DEBEZIUM = "output.format=debezium";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          id :key string, v d:v string;             {id=k|1};  {id=k|1,v=x};          {id=k|1}
          a :key string, b :key int text, v d:v;    {a=k,b=1}; {a=k,b=1,v=x};         {a=k,b=1}
          v d:v string;                             {key=k|1}; {key=k|1,v=x};         {key=k|1}
          kafka.key.id :key string, id d:v string;  {id=k|1};  {id=k|1,id_2=x};       {id=k|1}
          id :key string, kafka.value d:v string;   {id=k|1};  {id=k|1,value=x};      {id=k|1}
          at.id :key string, at.v d:v string;       {at={id=k|1}}; {at={id=k|1,v=x}}; {at={id=k|1}}
          """)
  void keyIsAStructOfRequiredFieldsThatTheRowHasToo(
      String mapping, String key, String value, String keyOnly) {
    DecodedRow row =
        decoder("mapping.columns=" + mapping)
            .decode(Examples.row("k|1", "d:v=x"), System.nanoTime());

    assertThat(text(row.key())).isEqualTo(key);
    assertThat(text(row.value())).isEqualTo(value);
    assertThat(text(new SchemaAndValue(row.value().schema(), row.keyOnly()))).isEqualTo(keyOnly);
    assertThat(row.key().schema().name()).isEqualTo("hbase.default.t.Key");
    assertRequired(row.key().schema());
  }

  @Test
  void keyFieldThatIsNotChosenIsStillInTheRow() {
    DecodedRow row =
        decoder("mapping.columns=id :key string, v d:v string", "mapping.fields=v")
            .decode(Examples.row("k", "d:v=x"), 0);

    assertThat(text(row.value())).isEqualTo("{id=k,v=x}");
  }

  @Test
  void rowThatTheFilterDropsShowsNoneOfItsCells() {
    DecodedRow row =
        decoder("mapping.columns=id :key string, v d:v string", "filter.conditions=v = 'y'")
            .decode(Examples.row("k", "d:v=x"), 0);

    assertThat(row.value()).isNull();
    assertThat(row.keyOnly()).hasToString("Struct{id=k}");
  }

  @Test
  void keyWithAnEmptyPartIsUnreadable() {
    TableDecoder decoder = decoder("mapping.columns=a :key string, b :key int text, v d:v string");

    assertThatThrownBy(() -> decoder.decode(Examples.row("k|", "d:v=x"), 0))
        .isInstanceOf(UnreadableRow.class)
        .hasMessageContaining("the row key has a part that holds no value");
  }

  @Test
  void deletedFamilyOfASubTableHasNoKeyAndIsNoError() {
    TableDecoder decoder =
        decoder("mapping.columns=id :key string, q :qualifier string, v :value string");
    byte[] row = Bytes.toBytes("k");
    byte[] family = Bytes.toBytes("d");

    assertThat(decoder.decode(RawRow.deleted(row, family, null, 7), 0)).isNull();
    assertThat(decoder.decode(RawRow.deleted(row, family, Bytes.toBytes("c"), 7), 0).keyOnly())
        .hasToString("Struct{id=k,q=c}");
    assertThat(decoder.errors()).isZero();
  }

  @Test
  void keyKeepsItsFieldWhenTheCatalogNamesOthers() {
    AtomicReference<CatalogEntry> catalog = new AtomicReference<>(CatalogEntry.EMPTY);
    List<TopicForm> stored = new ArrayList<>();
    TableDecoder first = Examples.decoder(catalog::get, DEBEZIUM, "mapping.default.type=string");
    TopicFormKeeper.hold(first, List.of(), false, stored::add, compiled -> {});
    SchemaAndValue key = first.decode(Examples.row("k|1", "d:v=x"), 0).key();

    catalog.set(
        Examples.catalog(
            "a :key, b :key", "a :key string text; b :key long text; v d:v string text"));
    TableDecoder next = Examples.decoder(catalog::get, DEBEZIUM, "mapping.default.type=string");
    TopicFormKeeper.hold(next, stored, true, form -> {}, compiled -> {});
    DecodedRow row = next.decode(Examples.row("k|1", "d:v=x"), 0);

    assertThat(row.key()).isEqualTo(key);
    assertThat(row.keyOnly()).hasToString("Struct{key=k|1,a=k,b=1}");
  }

  private static TableDecoder decoder(String... settings) {
    return Examples.decoder(() -> CatalogEntry.EMPTY, ObjectArrays.concat(DEBEZIUM, settings));
  }

  private static String text(SchemaAndValue data) {
    ConnectSchema.validateValue(data.schema(), data.value());
    return data.value().toString().replace("Struct", "");
  }

  private static void assertRequired(Schema schema) {
    assertThat(schema.isOptional()).isFalse();
    if (schema.type() == Schema.Type.STRUCT) {
      schema.fields().forEach(field -> assertRequired(field.schema()));
    }
  }
}
