package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No record comes round to a table that it has left, unless that is meant. */
@EndToEnd
class LoopIT {
  private static final String MAPPING = "kafka.key :key string, v d:v string";

  @TempDir static Path folder;

  private static CommandLine commandLine;

  @BeforeAll
  static void unpack() throws Exception {
    commandLine = new CommandLine(folder, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  @Test
  void sinkAndSourceWithDefaultNamesStopAndGoOnAfterTheRemedy(Scenario scenario) throws Exception {
    scenario.topic().send("page", "{n: 1}");
    Config<Sink> counting =
        scenario.sink().with("write.mode", "increment").with("errors.tolerance", "all");
    Sink sink = counting.deploy().awaitCommitted();
    Config<Source> reading = scenario.source().without("topic.name.format");
    assertThat(strictCheck(reading)).contains("loop", "topic.name.format");

    reading.deploy();

    assertThat(sink.awaitFailure()).contains("loop", "behavior.on.loop=ignore");
    assertThat(strictCheck(counting)).contains("loop", "topic.name.format");

    Source source = scenario.source().deploy();
    scenario.topic().send("page", "{n: 10}");
    sink.delete();
    counting.with("behavior.on.loop", "ignore").deploy().awaitCommitted();
    source.awaitLatest("{page: {n: 11}}");
  }

  /** The sinks know nothing of the mappings' names that the sources use. */
  @Test
  @Tag("long")
  void ringOfThreeTablesStopsUntilItIsAllowed(Scenario scenario) throws Exception {
    Table first = table(scenario, "a").put("{r: {'d:v': 'one'}}");
    Table second = table(scenario, "b");
    Table third = table(scenario, "c");
    Topic last = send(scenario, third);
    sink(scenario, send(scenario, first), second).deploy();
    Sink middle = sink(scenario, send(scenario, second), third).deploy();
    middle.await().until(() -> !last.messages().isEmpty());
    first.delete("r");
    third.put("{s: {'d:v': 'meant'}}");
    middle.await().until(() -> last.latest().path("r").isNull() && last.latest().has("s"));
    assertThat(last.messages())
        .allSatisfy(
            message ->
                assertThat(message.headers().get("hbase.lineage"))
                    .matches("hbase://[0-9a-f-]{36}/.*")
                    .endsWith("/" + String.join(",", first.name(), second.name(), third.name())));
    Config<Sink> closing = sink(scenario, last, first);
    assertThat(strictCheck(closing)).contains("whose records reach table " + third.name());

    Sink sink = closing.deploy();

    assertThat(sink.awaitFailure()).contains("names table " + first.name());
    first.assertRows("{}");
    new Verifier(commandLine, scenario).verify(closing, "--repair", "--yes", "--wait", "1");
    first.assertRows("{}");

    sink.delete();
    Config<Sink> allowed = closing.with("behavior.on.loop", "write");
    allowed.deploy().await().until(() -> first.rows().containsKey("s"));
    commandLine.succeed("check", commandLine.file(allowed), "--strict");
  }

  @Test
  @Tag("long")
  void pipelineIsTurnedRoundOnceItsNotesAreDeleted(Scenario scenario) throws Exception {
    Table first = table(scenario, "a").put("{r: {'d:v': 'one'}}");
    Table second = table(scenario, "b");
    Topic topic = scenario.createTopic(first.name(), 1);
    Source source = source(scenario, first, topic).deploy();
    source.awaitMessages(topic, 1);
    sink(scenario, topic, second).deploy().awaitTransactionsCommitted().delete();
    source.delete();
    assertThat(strictCheck(source(scenario, second, topic)))
        .contains("deleteall 'connect_catalog', '" + second.name() + "'");

    scenario.table("connect_catalog").delete(second.name());

    commandLine.succeed("check", commandLine.file(source(scenario, second, topic)), "--strict");
    second.put("{s: {'d:v': 'back'}}");
    sink(scenario, send(scenario, second), first)
        .deploy()
        .await()
        .until(() -> first.rows().keySet().containsAll(List.of("r", "s")));
  }

  private static String strictCheck(Config<?> config) throws Exception {
    CommandLine.Run run = commandLine.run("check", commandLine.file(config), "--strict");
    assertThat(run.code()).as(run.out() + run.err()).isEqualTo(1);
    return run.out();
  }

  private static Table table(Scenario scenario, String suffix) {
    return scenario.table(scenario.name() + "_" + suffix).create("d");
  }

  private static Topic send(Scenario scenario, Table table) {
    Topic topic = scenario.createTopic(table.name(), 1);
    source(scenario, table, topic).deploy();
    return topic;
  }

  private static Config<Source> source(Scenario scenario, Table table, Topic topic) {
    return scenario
        .source()
        .with("name", table.name() + "-source")
        .with("tables", table.name())
        .with("topic.name.format", topic.name())
        .with("mapping.name", "read")
        .with("mapping.columns", MAPPING);
  }

  private static Config<Sink> sink(Scenario scenario, Topic topic, Table table) {
    return scenario
        .sink()
        .with("name", table.name() + "-sink")
        .with("topics", topic.name())
        .with("table.name.format", table.name())
        .with("mapping.columns", MAPPING);
  }
}
