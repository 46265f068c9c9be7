package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import org.junit.jupiter.api.Test;

/** Keys that real converters change, or that change themselves. Each refusal's remedy is tried. */
@EndToEnd
class RowKeyIT {
  private static final String TEXT = "org.apache.kafka.connect.storage.StringConverter";
  private static final String INSERT = "{op: 'c', after: {v: '%s'}}";

  private static String decimalKey(String field, int scale, String number) {
    return Json.withSchema(
        "{%s: {type: 'bytes', name: 'org.apache.kafka.connect.data.Decimal', parameters: {scale: '%d'}}}"
            .formatted(field, scale),
        "{%s: %s}".formatted(field, number));
  }

  @Test
  void primaryKeyFindsItsRowsThroughChangesOfScaleAndName(Scenario scenario) {
    scenario
        .topic()
        .send(decimalKey("rate", 1, "'Dw=='"), INSERT.formatted("a"))
        .send(decimalKey("rate", 1, "'GQ=='"), INSERT.formatted("b"))
        .send(decimalKey("rate", 2, "'AJs='"), INSERT.formatted("c"))
        .send(decimalKey("rate", 2, "'APo='"), "{op: 'd', before: {v: 'b'}}")
        .send(decimalKey("price", 2, "'AJY='"), INSERT.formatted("d"));
    Config<Sink> config = scenario.sink().with("input.format", "debezium");

    Sink sink = config.deploy();
    assertThat(sink.awaitFailure()).contains("at offset 0", "key.converter.schemas.enable=true");
    sink.delete();

    sink = config.withJsonKeys(true).deploy();
    assertThat(sink.awaitFailure()).contains("at offset 4", "\"kafka.key.price :key\"");
    scenario.table().assertRows("{'1.5': {'d:v': 'a'}, '1.55': {'d:v': 'c'}}");
    sink.delete();

    config
        .withJsonKeys(true)
        .with("mapping.columns", "kafka.key.price :key")
        .withDeadLetters()
        .deploy()
        .awaitCommitted();
    scenario.table().assertRows("{'1.5': {'d:v': 'd'}, '1.55': {'d:v': 'c'}}");
  }

  @Test
  void binaryKeysGetTheirOwnRowsOnlyAsBytes(Scenario scenario) {
    scenario.topic().send("a", "{v: 1}").send("\\xC8", "{v: 2}").send("\\xC9", "{v: 3}");

    Sink sink = scenario.sink().deploy();
    assertThat(sink.awaitFailure()).contains("at offset 1", "ByteArrayConverter");
    sink.delete();

    scenario
        .sink()
        .with("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .deploy()
        .awaitCommitted();
    scenario.table().assertRows("{a: {'d:v': '1'}, '\\xC8': {'d:v': '2'}, '\\xC9': {'d:v': '3'}}");
  }

  @Test
  void headersKeepTheirTextInAKeyAndAnyPartComesBack(Scenario scenario) {
    for (String site : new String[] {"00501", "501", "7|9"}) {
      scenario.topic().send(Message.json(null, "{id: 1, v: 'x'}").withHeader("site", site));
    }
    Config<Sink> config =
        scenario.sink().with("mapping.columns", "kafka.headers.site :key, id :key");
    assertThat(config.errors().get("header.converter")).contains(TEXT);

    config.with("header.converter", TEXT).deploy().awaitCommitted();

    assertThat(scenario.table().rows()).containsOnlyKeys("00501|1", "501|1", "7~19~;1");
    assertThat(scenario.source().withJsonKeys(false).deploy().awaitMessages(3))
        .map(message -> message.headers().get("site"))
        .containsExactlyInAnyOrder("00501", "501", "7|9");
  }

  @Test
  void jsonThatCameAsTextIsReadByTheConverterThatTheRefusalNames(Scenario scenario) {
    scenario.topic().send("k", "{name: 'Ann', home: '{\"city\": \"Oslo\"}'}");
    Config<Sink> config = scenario.sink().with("mapping.columns", "name d:name, home.city d:city");
    String exact = "io.hbaseconnect.sink.ExactJsonConverter";

    Sink sink = config.with("value.converter", TEXT).deploy();
    assertThat(sink.awaitFailure()).contains("value.converter=" + exact);
    sink.delete();

    config.with("value.converter", exact).deploy().awaitCommitted();
    scenario.table().assertRows("{k: {'d:name': 'Ann', 'd:city': 'Oslo'}}");
  }
}
