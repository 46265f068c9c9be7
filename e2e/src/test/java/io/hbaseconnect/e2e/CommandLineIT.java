package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.CommandLine.Run;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The command line of the unpacked archive, run through a link from a folder with a blank in its
 * name.
 */
@EndToEnd
class CommandLineIT {
  @TempDir static Path folder;

  private static CommandLine commandLine;

  @BeforeAll
  static void unpack() throws Exception {
    commandLine = new CommandLine(folder, "");
  }

  @Test
  void previewShowsWhatTheShippedSinkWouldWrite() throws Exception {
    Files.writeString(folder.resolve("records.jsonl"), "{\"id\": \"u1\", \"name\": \"Zoë\"}\n");
    Run run =
        commandLine.run(
            "preview",
            Project.current().config("hbase-sink.json").toAbsolutePath().toString(),
            "records.jsonl");
    assertThat(run).matches(done -> done.code() == 0 && done.err().isEmpty());
    assertThat(run.out()).contains("put row u1 of table records", "\"Zoë\"", "5a6fc3ab");
  }

  @Test
  @Tag("long")
  void inferredMappingCanBeStoredScannedAndDeleted(Scenario scenario) throws Exception {
    scenario
        .table()
        .create(List.of(Table.family("d", 1)), "m")
        .put("{a: {'d:name': 'Åsa', 'd:age': '\\x00\\x00\\x00\\x1f'}, z: {'d:name': 'Zed'}}");
    String config = commandLine.file(scenario.source());

    Files.writeString(folder.resolve("proposed"), commandLine.succeed("mapping", "infer", config));
    commandLine.succeed("mapping", "put", config, "proposed");

    assertThat(commandLine.succeed("mapping", "list", config))
        .isEqualTo("default\t3 declared, 0 inferred\n");
    assertThat(commandLine.succeed("mapping", "get", config))
        .contains("id :key string\nage d:age int bytes\nname d:name string\n");
    assertThat(
            commandLine
                .succeed("scan", config)
                .lines()
                .map(line -> Json.parse(line).get("value"))
                .toList())
        .containsExactly(
            Json.parse("{id: 'a', age: 31, name: 'Åsa'}"),
            Json.parse("{id: 'z', age: null, name: 'Zed'}"));
    CommandLine.Run limited = commandLine.run("scan", config, "--limit", "1");
    assertThat(limited.code()).as(limited.err()).isZero();
    assertThat(limited.out().lines()).hasSize(1);
    assertThat(limited.err()).doesNotContain("delete markers");
    commandLine.succeed("mapping", "delete", config);
    assertThat(commandLine.run("mapping", "get", config))
        .matches(run -> run.code() == 1 && run.err().contains("no mapping \"default\""));
  }

  @Test
  void whatASinkHasLearnedIsProtected(Scenario scenario) throws Exception {
    scenario.topic().send("k", "{n: 1}");
    scenario.sink().deploy().awaitCommitted();
    String config = commandLine.file(scenario.sink().with("mapping.columns", "n d:n int"));

    assertThat(commandLine.run("mapping", "put", config))
        .matches(run -> run.code() == 1 && run.err().contains("would misread"));
    assertThat(commandLine.run("mapping", "delete", config))
        .matches(run -> run.code() == 1 && run.err().contains("--force"));
  }

  @Test
  void checkNamesFaultsAndDangersWithTheirRemedies(Scenario scenario) throws Exception {
    assertThat(commandLine.run("check", commandLine.file(scenario.source())))
        .matches(run -> run.code() == 1 && run.out().contains("error: tables: Table"));
    scenario.table().create("d");

    assertThat(commandLine.succeed("check", commandLine.file(scenario.source()), "--strict"))
        .isEqualTo("The config is valid.\n");
    assertThat(
            commandLine.succeed(
                "check", commandLine.file(scenario.source().with("reconcile", false))))
        .contains("warning: Family d", "alter '" + scenario.name() + "'");
    Run sink =
        commandLine.run(
            "check",
            commandLine.file(
                scenario.sink().with("write.mode", "append").with("replay.guard", "never")),
            "--json",
            "--strict");
    assertThat(sink.code()).isEqualTo(1);
    assertThat(Json.parse(sink.out()).get("warnings").toString()).contains("applied twice");
  }

  @Test
  void pentahoMappingIsImportedAndReadsItsTable(Scenario scenario) throws Exception {
    String pentaho = scenario.name() + "_pentaho";
    scenario
        .table(pentaho)
        .create("key", "columns")
        .put(
            "{'"
                + scenario.name()
                + ",orders': {'key:id': 'Integer', 'columns:d,p,paid': 'Boolean'}}");
    scenario.table().create("d").put("{'\\x7f\\xff\\xff\\xff': {'d:p': 'Y'}}");
    String config = commandLine.file(scenario.source().with("mapping.name", "orders"));

    commandLine.succeed("mapping", "import-pentaho", config, "--from", pentaho, "--save");

    assertThat(Json.parse(commandLine.succeed("scan", config)).get("value"))
        .isEqualTo(Json.parse("{id: -1, paid: true}"));
  }

  @Test
  void scanShowsTheEnvelope(Scenario scenario) throws Exception {
    scenario.table().create("d").put("{a: {'d:v@9': '1'}}");
    var source =
        scenario
            .source()
            .with("mapping.columns", "id :key string, v d:v string")
            .with("output.format", "debezium")
            .withJsonKeys(false);

    assertThat(commandLine.succeed("scan", commandLine.file(source)).replace("\"", ""))
        .contains(
            "key:{id:a},value:{before:null,after:{id:a,v:1},source:{",
            "ts_ms:9,snapshot:true,db:default",
            "op:r");
  }

  @Test
  void scanPrintsATableThatTakesSeveralTurns(Scenario scenario) throws Exception {
    SourceLoad.create(scenario.table()).write(SourceLoad.rows(24_000, 0));

    assertThat(
            commandLine
                .succeed("scan", commandLine.file(SourceLoad.source(scenario, 1)))
                .lines()
                .count())
        .isEqualTo(24_000);
  }

  @Test
  @Tag("long")
  void everyCommandTakesTableAndMappingFromAnHCatalogEntry(Scenario scenario) throws Exception {
    Map<String, String> entry =
        Map.of(
            "hcatalog.uris",
            scenario.sandbox().metastore().uri(),
            "hcatalog.table",
            scenario.name());
    scenario.topic().send("k", "{id: 7, firstName: 'Ann'}");
    scenario
        .sink()
        .with(entry)
        .with("catalog.table", "")
        .with("mapping.columns", "id :key int, firstName d:n string")
        .deploy()
        .awaitCommitted();

    String source = commandLine.file(scenario.source().without("tables").with(entry));
    assertThat(commandLine.succeed("check", source)).contains("The config is valid.");
    assertThat(Json.parse(commandLine.succeed("scan", source)).get("value"))
        .isEqualTo(Json.parse("{id: 7, firstname: 'Ann'}"));
    assertThat(commandLine.succeed("mapping", "infer", source)).contains("n d:n string");
    Files.writeString(folder.resolve("people.jsonl"), "{\"id\": 8, \"firstName\": \"Bo\"}");
    assertThat(
            commandLine.succeed(
                "preview", commandLine.file(scenario.sink().with(entry)), "people.jsonl"))
        .contains("\\x00\\x00\\x00\\x08", "d:n", "\"Bo\"");
  }
}
