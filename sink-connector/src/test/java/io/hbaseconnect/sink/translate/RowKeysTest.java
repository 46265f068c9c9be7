package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Mapping;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class RowKeysTest {
  @Test
  void recordKeyIsTextOrItsOwnBytes() {
    Trial trial = new Trial();
    assertThat(trial.show(42L, "{a: 1}")).isEqualTo("EDIT 42 d:a=1");
    assertThat(trial.show(new byte[] {0, -1}, "{a: 1}")).isEqualTo("EDIT \\x00\\xFF d:a=1");
    assertThat(trial.show("QUJD", "{a: 1}")).isEqualTo("EDIT QUJD d:a=1");
  }

  @Test
  void recordKeyIsTypedUnderAnExplicitEncoding() {
    assertThat(new Trial("mapping.encoding=ordered").show(1L, "{a: 'x'}"))
        .isEqualTo("EDIT \\x80\\x00\\x00\\x00\\x00\\x00\\x00\\x01 d:a=x");
  }

  @Test
  void structKeyKeepsItsSchemasOrderAndMapKeyGoesByName() {
    Schema schema =
        SchemaBuilder.struct()
            .field("z", Schema.INT32_SCHEMA)
            .field("a", Schema.STRING_SCHEMA)
            .build();
    Struct key = new Struct(schema).put("z", 1).put("a", "x");
    assertThat(new Trial().show(new SinkRecord("t", 0, schema, key, null, Map.of("v", 1), 0)))
        .isEqualTo("EDIT 1|x d:v=1");
    assertThat(new Trial().show(Trial.parse("{z: 1, a: 'x'}"), "{v: 1}"))
        .isEqualTo("EDIT x|1 d:v=1");
  }

  /** The digits are the first 32 of {@code printf t/0/7/5000 | sha256sum}. */
  @Test
  void generatedKeyKeepsItsForm() {
    assertThat(new Trial().show(null, "{a: 1}"))
        .isEqualTo("EDIT e129676744083e85221d4330409bfa75 d:a=1");
  }

  /** The last digits are the first 12 of {@code printf t/0 | sha256sum}. */
  @Test
  void generatedQualifierKeepsItsForm() {
    assertThat(Trial.mapping("v :value").show("k", "{v: 1}"))
        .isEqualTo("EDIT k d:0000000005000-0000000000000007-9735c3deaf6b=1");
  }

  @Test
  void keyFromAnExpressionIsInTheCharsetOfItsParts() {
    Trial trial =
        Trial.mapping(
            "a :key string charset latin1, b :key int text", "row.key.expression=a + '|' + b");
    assertThat(trial.show(null, "{a: 'Zoë', b: 1, c: 2}"))
        .isEqualTo("EDIT Zo\\xEB|1 d:a=Zo\\xC3\\xAB d:b=1 d:c=2");
    trial.assertBad(null, "{a: '€', b: 1}", "ISO-8859-1 lacks");
  }

  @Test
  void deleteNeverGetsAGeneratedKey() {
    new Trial("write.mode=delete-row").assertBad(null, "{}", "no key");
    new Trial().assertBad(null, null, "no key");
  }

  @Test
  void tombstoneWithATextKeyDoesNotWidenTheKeysType() {
    Trial trial = Trial.mapping("id :key");
    trial.show(null, "{id: 7, a: 1}");
    assertThat(trial.show("7", null)).isEqualTo("DELETE_ROW 7");
    assertThat(trial.inferred.entry().key()).hasToString("id :key long text");
  }

  @Test
  void keyThatHBaseWouldRefuseNamesItsField() {
    Trial trial = Trial.mapping("a :key, b :key");
    trial.assertBad(null, "{a: 'x'}", "\"b\"", "missing");
    trial.assertBad(null, "{a: 'x', b: '" + "y".repeat(40_000) + "'}", "32767");
  }

  @Test
  void partMayHoldTheDelimiter() {
    Trial trial = Trial.mapping("a :key, b :key, v d:v");
    assertThat(trial.show(null, "{a: 'x|y', b: 'z', v: 1}")).isEqualTo("EDIT x~1y~;z d:v=1");
    assertThat(trial.show(null, "{a: 'x', b: 'y|z', v: 1}")).isEqualTo("EDIT x|y|z d:v=1");
  }

  @Test
  void keysOfAnotherFormAreRefused() {
    Trial trial = new Trial();
    trial.show(Trial.parse("{a: 1, b: 2}"), "{v: 1}");
    trial.assertBad("1|2", "{v: 1}", "1 parts", "have 2");
  }

  @Test
  void keyThatHoldsUnionsAsStructsGoesOnSo() {
    Schema union =
        SchemaBuilder.struct()
            .name("io.confluent.connect.avro.Union")
            .field("int", Schema.OPTIONAL_INT32_SCHEMA)
            .field("string", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    Schema schema = SchemaBuilder.struct().field("a", union).build();
    Struct value = new Struct(schema).put("a", new Struct(union).put("int", 7));
    Mapping stored = Mapping.parse("a :key json<struct<int:int,string:string>> text");
    Trial trial = Trial.mapping("a :key");
    trial.inferred.reset(CatalogEntry.EMPTY.with(new KeyForm(stored.entries(), "|", 0)));

    assertThat(trial.show(new SinkRecord("t", 0, null, null, schema, value, 0)))
        .startsWith("EDIT {\"int\":7,\"string\":null} ");
  }

  @Test
  void keyExpressionLeavesTheKeyFieldsToBeStored() {
    Trial trial = Trial.mapping("id :key string", "row.key.expression=id + '!'");
    assertThat(trial.show(null, "{id: 'a'}")).isEqualTo("EDIT a! d:id=a");
    trial.assertBad(null, "{other: 1}", "row.key.expression", "\"id\"");
  }
}
