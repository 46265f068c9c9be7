package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.sink.change.BadRecord;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mapping finds its fields, or the record is refused with the setting that hides them. */
class FieldReachTest {
  private static final String JSON = "{\"id\": 1, \"name\": \"Ann\"}";
  private static final String WRAPPED = "{schema: {type: 'struct'}, payload: {name: 'Ann'}}";

  private static SinkRecord of(Object value) {
    return new SinkRecord("t", 0, null, "k", null, value, 0);
  }

  @Test
  void pathAndMapGoIntoJsonText() {
    Trial trial = Trial.mapping("home.city d:city, home.geo.lat d:lat, tags t:*");

    assertThat(
            trial.show(
                of(
                    Map.of(
                        "home",
                        " {\"city\": \"Oslo\", \"geo\": {\"lat\": 59.91390000000000000001}}",
                        "tags",
                        "{\"a\": 1}".getBytes(UTF_8)))))
        .isEqualTo("EDIT k d:city=Oslo d:lat=59.91390000000000000001 t:a=1");
    assertThat(trial.show(of(Map.of("home", "{unknown}")))).isEqualTo("nothing");
  }

  @Test
  void jsonTextPastTheLimitIsRefused() {
    String deep = "{\"a\":".repeat(100) + 1 + "}".repeat(100);
    assertThatThrownBy(() -> Trial.mapping("home.a d:a").show(of(Map.of("home", deep))))
        .isInstanceOf(BadRecord.class)
        .hasMessageContainingAll("home.a", "64 levels");
  }

  @Test
  void fieldWithinAColumnSharesThatColumnsFate() {
    Trial trial = Trial.mapping("v d:v, home.city d:city", "input.format=debezium");
    String update = "{op: 'u', after: {v: 1%s}}";

    assertThat(trial.show("k", update.formatted(", home: '{}'"))).isEqualTo("EDIT k -d:city d:v=1");
    assertThat(trial.show("k", update.formatted(", home: '__debezium_unavailable_value'")))
        .isEqualTo("EDIT k d:v=1");
    assertThat(trial.show("k", update.formatted(""))).isEqualTo("EDIT k d:v=1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name d:name",
        "id :key",
        "name d:name, * d:*",
        "name :value",
        "kafka.value d:raw, name d:name"
      })
  void jsonValueThatCameAsTextOrBytesNamesTheConverter(String mapping) {
    for (Object value : new Object[] {JSON, JSON.getBytes(UTF_8)}) {
      assertThatThrownBy(() -> Trial.mapping(mapping).show(of(value)))
          .isInstanceOf(BadRecord.class)
          .hasMessageContaining("value.converter=io.hbaseconnect.sink.ExactJsonConverter");
    }
  }

  @Test
  void valueWithoutFieldsNeedsAPlace() {
    assertThatThrownBy(() -> Trial.mapping("name d:name").show(of("Ann")))
        .hasMessageContainingAll("value.converter", "kafka.value");

    assertThat(new Trial().show(of(JSON))).isEqualTo("EDIT k d:value=" + JSON);
    assertThat(Trial.mapping("id :key, kafka.value d:raw").show(of(JSON)))
        .isEqualTo("EDIT k d:raw=" + JSON);
    assertThat(Trial.mapping("id :key").show(of("Ann"))).isEqualTo("EDIT k d:value=Ann");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "name d:name", "id :key"})
  void valueWithItsSchemaNamesTheSetting(String mapping) {
    Trial.mapping(mapping).assertBad("k", WRAPPED, "value.converter.schemas.enable=true");
  }

  @Test
  void mappingMayOpenThePayloadItself() {
    assertThat(Trial.mapping("payload.name d:name").show("k", WRAPPED))
        .isEqualTo("EDIT k d:name=Ann");
    assertThat(new Trial().show("k", "{schema: 'shop', payload: 1}"))
        .isEqualTo("EDIT k d:payload=1 d:schema=shop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "text", "ordered", "phoenix"})
  void textInAColumnThatBeganAsBinaryStaysText(String encoding) {
    Trial trial = new Trial("mapping.encoding=" + encoding);
    trial.show(new byte[] {1}, "{v: 1}");
    trial.show(of(Map.of("nick", new byte[] {-1})));

    assertThat(trial.restarted().show("bert", "{nick: 'bert'}"))
        .startsWith("EDIT bert ")
        .endsWith(" d:nick=bert");
    assertThat(Trial.mapping("nick d:nick binary").show("k", "{nick: 'AP8='}"))
        .isEqualTo("EDIT k d:nick=\\x00\\xFF");
  }

  @Test
  void longIntegersAndFractionsInOneColumnAreReadAsDecimals() {
    Trial trial = new Trial();
    trial.show("k", "{a: 9007199254740993, b: 1.5, c: 3}");
    assertThat(trial.columns()).contains("a d:a long text");

    trial = trial.restarted();
    trial.show("k", "{a: 1.5, b: -9007199254740993, c: 1.5}");
    assertThat(trial.columns())
        .containsExactly("a d:a decimal text", "b d:b decimal text", "c d:c double text");
  }
}
