package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The source with {@code output.format=debezium}. Other consumers are in {@link DebeziumOutputIT}.
 */
@EndToEnd
class SourceEnvelopeIT {
  @Test
  @Tag("long")
  void ourSinkKeepsACopy(Scenario scenario) {
    Table orders =
        scenario
            .table()
            .create("d")
            .put(
                """
                {'1': {'d:customer': 'Zoë', 'd:total': '12.50'}, '2': {'d:customer': 'Bo'}}
                """);
    Table copy = scenario.table(scenario.output().name());
    DebeziumOutputIT.source(scenario).deploy();
    Sink sink =
        scenario
            .sink(ConfigFiles.readJson(Project.current().config("hbase-sink-debezium.json")))
            .without("topics.regex")
            .with("topics", scenario.output().name())
            .deploy();
    sink.await().until(() -> copy.exists() && copy.rows().size() == 2);

    orders.delete("2").delete("1", "d:total").put("{'3': {'d:placed': '2024-02-29 12:34:56.789'}}");

    sink.await()
        .untilAsserted(
            () ->
                copy.assertRows(
                    """
                    {'1': {'d:id': '1', 'd:customer': 'Zoë'},
                     '3': {'d:id': '3', 'd:placed': '2024-02-29 12:34:56.789'}}
                    """));
  }

  @Test
  void newFormatSendsEveryCellAgainAndADeletedRowWithdrawsEach(Scenario scenario) {
    Table table = scenario.table().create("d").put("{a: {'d:x@9': '1', 'd:y@9': '2'}}");
    Config<Source> plain =
        scenario
            .source()
            .with("mapping.columns", "id :key string, q :qualifier string, v :value string")
            .withJsonKeys(false);
    plain.deploy().awaitMessages(2);

    Source source = plain.with("output.format", "debezium").deploy();
    source.awaitMessages(4);
    table.delete("a");

    List<Message> messages = source.awaitMessages(8);
    assertThat(messages.subList(2, messages.size()))
        .map(SourceEnvelopeIT::change)
        .containsExactly(
            "{id:a,q:x} u {id:a,q:x,v:null} {id:a,q:x,v:1}",
            "{id:a,q:y} u {id:a,q:y,v:null} {id:a,q:y,v:2}",
            "{id:a,q:x} d {id:a,q:x,v:null} null",
            "{id:a,q:x} tombstone",
            "{id:a,q:y} d {id:a,q:y,v:null} null",
            "{id:a,q:y} tombstone");
  }

  @Test
  void keyOfOnePartIsNotLeftToTheWorkersConverter(Scenario scenario) {
    scenario.table().create("d");

    assertThat(
            scenario
                .source()
                .with("mapping.columns", "id :key string, v d:v string")
                .with("output.format", "debezium")
                .errors())
        .containsOnlyKeys("key.converter");
  }

  private static String change(Message message) {
    JsonNode value = message.valueAsJson();
    String change =
        value.isNull()
            ? "tombstone"
            : value.get("op") + " " + value.get("before") + " " + value.get("after");
    return (Json.parse(message.key()) + " " + change).replace("\"", "");
  }
}
