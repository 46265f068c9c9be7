package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.WorkerConfig;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicViewTest {
  private static final SourceRecord RECORD =
      new SourceRecord(
          Map.of(),
          Map.of(),
          "t",
          Schema.INT64_SCHEMA,
          7L,
          Decimal.schema(2),
          new BigDecimal("2898.88"));

  private final List<String> notes = new ArrayList<>();
  private WorkerConfig worker = WorkerConfig.NONE;

  @Test
  void recordIsShownAsTheConfigsConvertersWriteIt() {
    Map<String, String> config =
        Map.of(
            "key.converter", "org.apache.kafka.connect.storage.StringConverter",
            "value.converter", "org.apache.kafka.connect.json.JsonConverter",
            "value.converter.schemas.enable", "false");

    assertThat(view(config).line(RECORD))
        .isEqualTo("{\"topic\":\"t\",\"key\":\"7\",\"value\":\"BGxg\",\"headers\":{}}");
    assertThat(notes).isEmpty();
  }

  @Test
  void converterThatCannotBeRunIsNamed() {
    assertThat(view(Map.of("value.converter", "com.example.AvroConverter")).line(RECORD))
        .isEqualTo("{\"topic\":\"t\",\"key\":7,\"value\":2898.88,\"headers\":{}}");
    assertThat(notes)
        .containsExactly(
            "The config leaves key.converter to the worker, so each key is shown as plain JSON.",
            "com.example.AvroConverter is in no plugin.path of a --worker-config, so each value is"
                + " shown as plain JSON.");
  }

  @Test
  void workersConvertersHoldWhereTheConfigNamesNone() {
    worker =
        new WorkerConfig(
            Map.of(
                "key.converter", "org.apache.kafka.connect.converters.LongConverter",
                "value.converter", "StringConverter",
                "header.converter", "JsonConverter",
                "header.converter.schemas.enable", "false"));

    assertThat(
            view(Map.of())
                .line(person().newRecord("t", null, Schema.INT64_SCHEMA, 7L, null, 1, null)))
        .isEqualTo(
            "{'topic':'t','key':7,'value':'1','headers':{'card':'\\'4111\\''}}".replace('\'', '"'));
    assertThat(notes).isEmpty();
  }

  @Test
  void converterFromThePluginPathIsRunUnlessItUsesARegistry(@TempDir Path folder)
      throws IOException {
    worker = new WorkerConfig(Map.of("plugin.path", ForeignPlugins.install(folder).toString()));
    Map<String, String> config =
        Map.of(
            "key.converter", "com.example.Reversing",
            "key.converter.schema.registry.url", "mock://",
            "value.converter", "com.example.Reversing");

    assertThat(view(config).line(RECORD)).contains("\"key\":7,\"value\":\"88.8982\"");
    assertThat(notes).singleElement().asString().contains("could register schemas, so each key");
  }

  @Test
  void maskedKeysFieldsAndHeadersAreNotShown() throws IOException {
    String line =
        view("""
        transforms=value,key,header,route
        transforms.value.type=MaskField$Value
        transforms.value.fields=card
        transforms.key.type=MaskField$Key
        transforms.key.fields=card
        transforms.key.replacement=*
        transforms.header.type=DropHeaders
        transforms.header.headers=card
        transforms.route.type=RegexRouter
        transforms.route.regex=.*
        transforms.route.replacement=safe
        """)
            .line(person());

    assertThat(line)
        .isEqualTo(
            "{'topic':'safe','key':{'card':'*'},'value':{'card':''},'headers':{}}"
                .replace('\'', '"'));
  }

  @Test
  void predicateDecidesWhichRecordsAreDropped() throws IOException {
    TopicView view =
        view(
            """
            transforms=drop
            transforms.drop.type=Filter
            transforms.drop.predicate=card
            transforms.drop.negate=true
            predicates=card
            predicates.card.type=HasHeaderKey
            predicates.card.name=card
            """);

    assertThat(view.line(RECORD)).isNull();
    assertThat(view.line(person())).contains("4111");
  }

  @Test
  void failureBeforeTheMaskDoesNotQuoteTheField() throws IOException {
    String config =
        """
        transforms.time.type=TimestampConverter$Value
        transforms.time.field=card
        transforms.time.target.type=Timestamp
        transforms.time.format=yyyy-MM-dd
        transforms.mask.type=MaskField$Value
        transforms.mask.fields=card
        """;
    TopicView masked = view(config + "transforms=time,mask");
    TopicView clear = view(config + "transforms=time");

    assertThatThrownBy(() -> clear.line(person())).hasMessageContaining("4111");
    assertThatThrownBy(() -> masked.line(person()))
        .hasMessageStartingWith("the transform time fails")
        .hasMessageNotContaining("4111")
        .hasNoCause();
  }

  @ParameterizedTest
  @CsvSource({
    "MaskField$Value, ${file:secrets:fields}, transforms.mask.fields: No record is shown",
    "com.example.Mask, card, transforms.mask.type: Cannot load com.example.Mask"
  })
  void maskThatCannotBeSetUpShowsNothing(String type, String fields, String words) {
    Map<String, String> config =
        Map.of(
            "transforms", "mask", "transforms.mask.type", type, "transforms.mask.fields", fields);

    assertThatThrownBy(() -> view(config)).hasMessageStartingWith(words);
  }

  private static SourceRecord person() {
    Map<String, String> card = Map.of("card", "4111");
    SourceRecord record = new SourceRecord(Map.of(), Map.of(), "t", null, card, null, card);
    record.headers().addString("card", "4111");
    return record;
  }

  private TopicView view(String properties) throws IOException {
    return view(ConfigFile.parse("config", properties.getBytes(UTF_8)).settings());
  }

  private TopicView view(Map<String, String> config) {
    return new TopicView(worker, config, notes::add);
  }
}
