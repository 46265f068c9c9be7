package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.sink.change.FatalRecord;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class InferredTypesTest {
  @Test
  void textColumnWidensAndEachValueKeepsItsSpelling() {
    Trial trial = new Trial();
    assertThat(trial.show("k", "{a: 10.5}")).endsWith("=10.5");
    assertThat(trial.show("k", "{a: 10}")).endsWith("=10");
    assertThat(trial.columns()).containsExactly("a d:a double text");
    trial.show("k", "{a: true}");
    assertThat(trial.columns()).containsExactly("a d:a string text");
  }

  @Test
  void valueIsConvertedToAColumnOfBytes() {
    Trial trial = new Trial();
    trial.show(typed(Schema.INT16_SCHEMA, (short) 1));
    assertThat(trial.show(typed(Schema.FLOAT64_SCHEMA, 2.0))).isEqualTo("EDIT k d:a=\\x00\\x02");
    trial.assertBad("k", "{a: 1.5}", "field \"a\" holds a fraction, but d:a is mapped as short");
    assertThatThrownBy(() -> trial.show(typed(Schema.BYTES_SCHEMA, new byte[1])))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("another column");
  }

  @Test
  void nullWithASchemaTeachesItsColumn() {
    Trial trial = new Trial();
    assertThat(trial.show(typed(Schema.OPTIONAL_INT32_SCHEMA, null))).isEqualTo("EDIT k -d:a");
    assertThat(trial.columns()).containsExactly("a d:a int bytes");
  }

  @Test
  void badRecordTeachesNothing() {
    Trial trial = Trial.mapping("a d:a, b d:b int");
    trial.assertBad("k", "{a: 'x', b: 'many'}", "\"b\"");
    trial.show("k", "{a: 1}");
    assertThat(trial.columns()).containsExactly("a d:a long text");
  }

  @Test
  void columnsPastTheLimitAreWrittenAndShareOneEntry() {
    Trial trial = new Trial();
    IntStream.range(0, 1000).forEach(i -> trial.show("k", "{c" + i + ": 1}"));
    assertThat(trial.show("k", "{more: 1, still: 'x'}")).isEqualTo("EDIT k d:more=1 d:still=x");
    assertThat(trial.columns()).hasSize(1001).endsWith("* d:* string text");
  }

  @Test
  void counterIsLongBytesWhateverTheEncoding() {
    Trial trial =
        Trial.mapping("a d:a long, * d:*", "write.mode=increment", "mapping.encoding=text");
    assertThat(trial.show("k", "{a: '1', b: 2.0, c: null}"))
        .isEqualTo(
            "INCREMENT k d:a=\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x01"
                + " d:b=\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x02");
  }

  @Test
  void textColumnCannotBeIncremented() {
    Trial trial = new Trial("write.mode.expression=kafka.key");
    trial.show("put", "{a: 1}");
    trial.assertBad("increment", "{a: 1}", "d:a", "long bytes");
    trial.assertBad("upsert", "{a: 1}", "write.mode.expression", "delete-then-put");
  }

  @Test
  void appendedNumbersAreText() {
    Trial trial = new Trial("write.mode=append");
    assertThat(trial.show("k", "{a: 12}")).isEqualTo("APPEND k d:a=12");
    assertThat(trial.columns()).containsExactly("a d:a string text");
  }

  private static SinkRecord typed(Schema field, @Nullable Object value) {
    Schema schema = SchemaBuilder.struct().field("a", field).build();
    return new SinkRecord("t", 0, null, "k", schema, new Struct(schema).put("a", value), 0);
  }

  @Test
  void elementsOwnTypePastTheLimitMustBeOneThatReadersKnow() {
    Trial trial = Trial.mapping("all d:*, counts n:* long bytes");
    String element = "{%s: [{field: '%s', value: 1, type: '%s'}]}";
    IntStream.range(0, 1000)
        .forEach(i -> trial.show("k", element.formatted("all", "c" + i, "int")));

    trial.assertBad("k", element.formatted("all", "more", "int"), "1000 columns", "without a type");
    assertThat(trial.show("k", element.formatted("all", "c7", "int"))).endsWith("\\x00\\x01");
    assertThat(trial.show("k", element.formatted("counts", "more", "long"))).endsWith("\\x00\\x01");
    assertThat(trial.show("k", element.formatted("all", "more", "string")))
        .isEqualTo("EDIT k d:more=1");
    assertThat(trial.columns()).contains("all d:* string text");
  }
}
