package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreviewTest {
  private static final String SINK =
      "connector.class=io.hbaseconnect.sink.HBaseSinkConnector\ntopics=users\n";
  private static final String MAPPING = "mapping.columns=id :key, age d:age int, * d:*\n";
  private static final String CANAL =
      """
      {"type": "INSERT", "isDdl": false, "data": [{"id": "1"}, {"id": "2", "age": "x"}, {"id": "3"}]}
      """;

  @TempDir Path folder;

  @Test
  void showsEachCellWithTypeValueAndBytes() throws IOException {
    assertThat(
            preview(
                SINK + MAPPING, "{\"id\": 7, \"age\": \"31\", \"name\": \"Zoë\", \"old\": null}\n"))
        .isEqualTo(
            new Run(
                0,
                """
                line 1: put row 7 of table users
                  d:age                int bytes        31                       0000001f
                  d:name               string text      "Zoë"                    5a6fc3ab
                  d:old                deleted
                """,
                ""));
  }

  @Test
  void jsonOutputHasKeyTimestampAndCheck() throws IOException {
    Run run =
        preview(
            SINK
                + "mapping.columns=at :timestamp, n d:n byte\n"
                + "check.column=d:n\n"
                + "check.operator=<\n"
                + "check.value.expression=n\n",
            "k\t{\"at\": 5, \"n\": 1}",
            "--keyed",
            "--json");
    assertThat(run.out())
        .isEqualTo(
            """
            {"line":1,"action":"put","table":"users","row":"k","rowBytes":"6b","timestamp":5,"if":"d:n < 1","cells":[{"column":"d:n","action":"write","type":"byte bytes","value":1,"bytes":"01"}]}
            """);
  }

  @Test
  void tombstonesAndEmptyRecordsAreShown() throws IOException {
    assertThat(preview(SINK, "a\tnull\nb\t{}", "--keyed").out())
        .isEqualTo("line 1: delete-row row a of table users\nline 2: changes nothing\n");
  }

  @Test
  void badLinesAreNamedAndTheRestIsShown() throws IOException {
    Run run =
        preview(
            SINK + MAPPING, "{\"id\": 1, \"age\": 1.5}\n\n{\"age\": 3}\n{\"id\": 4, \"age\": 4}");
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.err())
        .contains(
            "line 1: field \"age\" holds a fraction",
            "line 3: field \"id\" is missing",
            "2 records cannot");
    assertThat(run.out()).startsWith("line 4: put row 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id': 1, 'x': 1e0}{'id': 2}",
        "[{'id': 1, 'x': 1e0}, {'id': 2},]",
        "[\r\n  {\r\n    'id': 1,\r\n    'x': 1e0,\r\n  },\r\n  {'id': 2}\r\n]\r\n",
        "{\n  'id': 1,\n  'x': 1e0\n}\n{\n  'id': 2\n}"
      })
  void recordsMaySpanLinesOrStandInAnArray(String records) throws IOException {
    Run run = preview(SINK + MAPPING, records.replace('\'', '"'));
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).containsSubsequence("put row 1", "double text", "1.0", "put row 2");
  }

  @Test
  void recordsInUtf16AreRead() throws IOException {
    String line = "{\"id\": 7, \"name\": \"Zoë\"}\r\n";
    Path file = Files.writeString(folder.resolve("records"), "\uFEFF" + line, UTF_16LE);
    assertThat(preview(SINK + MAPPING, "", file.toString()))
        .isEqualTo(preview(SINK + MAPPING, line));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"id": 2, "id": 3} | line 2: Duplicate field
          {"id": 2           | line 2: the text ends inside a value
          id,name            | line 2: Unrecognized token
          """)
  void brokenJsonEndsThePreviewAtItsLine(String line, String words) throws IOException {
    Run run = preview(SINK + MAPPING, "{\"id\": 1}\n" + line);
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.out()).startsWith("line 1: put row 1");
    assertThat(run.err()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9223372036854775808",
        "-9223372036854775809",
        "[1, 18446744073709551617]",
        "1e400"
      })
  void numberThatTheConverterWouldChangeIsRefused(String number) throws IOException {
    Run run =
        preview(
            SINK + MAPPING, "{\"id\": 1, \"n\": " + number + "}\n{\"id\": 9223372036854775807}");
    assertThat(run.err()).contains("line 1: field \"n\" holds a number too large");
    assertThat(run.out()).startsWith("line 2: put row 9223372036854775807");
  }

  @Test
  void exactConverterKeepsTheNumberThatConnectsWouldChange() throws IOException {
    Run run =
        preview(
            SINK + MAPPING + "value.converter=io.hbaseconnect.sink.ExactJsonConverter\n",
            "{\"id\": 1, \"n\": 18446744073709551617}");
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("decimal text", "18446744073709551617");
  }

  @Test
  void schemaDecidesWhichNumbersFit() throws IOException {
    String line =
        """
        k\t{"schema": {"type": "struct", "fields": [{"field": "n", %s}]}, "payload": {"n": %s}}
        """;
    String decimal =
        """
        "type": "bytes", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "0"}\
        """;
    Run run =
        preview(
            SINK + "value.converter.schemas.enable=true",
            line.formatted("\"type\": \"int32\"", "3000000000")
                + line.formatted(decimal, "18446744073709551617"),
            "--keyed");
    assertThat(run.err()).contains("line 1: field \"n\" holds a number too large");
    assertThat(run.out()).contains("line 2: put row k", "18446744073709551617");
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameResult() throws IOException {
    String line = "{\"id\": 7, \"age\": 31}";
    Run clean = preview(SINK + MAPPING, line);
    assertThat(
            preview(
                "\uFEFF" + (SINK + "\n" + MAPPING + "write.mode = PUT \n").replace("\n", "\r\n"),
                "\uFEFF" + line + "\r\n\r\n"))
        .isEqualTo(clean);
    assertThat(
            preview(
                """
                {"name": "n", "config": {"connector.class": "HBaseSinkConnector", "topics": "users,", "linger.ms": 5, "autoflush": true,
                  "mapping.columns": "id :key\\r\\nage d:age INT,\\r\\n* d:*",}}
                """,
                line))
        .isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          write.mod=put                 | Did you mean write.mode
          mapping.columns=a d:a lonk    | Did you mean long
          insert.mode=UPSERT            | Confluent
          row.key.definition=id         | :key
          connector.class=HBaseSource   | use scan
          connector.class=other         | connector.class must be
          path=C:\\users                | backslash
          """)
  void mistakeInTheConfigIsExplainedWithoutAStackTrace(String setting, String words)
      throws IOException {
    Run run = preview(SINK + setting, "{}");
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.err()).contains(words).doesNotContain("Exception");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": "secret", "a": "2"} | has a key twice
          {"a": secret}             | near line 1
          {"topics": ["secret"]}    | Separate items by commas
          """)
  void brokenJsonConfigIsExplainedWithoutItsValues(String config, String words) throws IOException {
    assertThat(preview(config, "{}").err()).contains(words).doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "value.converter=org.apache.kafka.connect.storage.StringConverter | a value without fields",
        "value.converter=com.example.AvroConverter | stored as bytes",
        "value.converter=org.apache.kafka.connect.json.JsonConverter | expects them",
        "column.family=größe | column.family: A worker reads a .properties file as ISO 8859-1"
      })
  void saysWhereAWorkerWouldSeeSomethingElse(String setting, String words) throws IOException {
    assertThat(preview(SINK + setting, "").err()).contains(words);
  }

  @Test
  void sinkThatIgnoresCaseFindsCellsAndKeysAndRefusesTwoSpellings() throws IOException {
    Run run =
        preview(
            SINK + "mapping.ignore.case=true\nmapping.columns=id :key, firstname d:n string",
            """
            {"ID": 1, "firstName": "Ann"}
            {"Id": 2}
            {"id": 3, "firstName": "a", "FirstName": "b"}
            """);
    assertThat(run.out())
        .containsSubsequence("put row 1", "d:n", "\"Ann\"", "put row 2", "d:_0")
        .doesNotContain("row 3");
    assertThat(run.err()).contains("line 3: field \"firstname\" matches two fields");
  }

  @Test
  void eachRowOfAnEnvelopeIsShownOrRefused() throws IOException {
    Run run =
        preview(
            SINK
                + MAPPING
                + "input.format=canal\n"
                + "value.converter=org.apache.kafka.connect.storage.StringConverter\n",
            CANAL);
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.out()).containsSubsequence("line 1: put row 1", "line 1: put row 3");
    assertThat(run.err()).startsWith("line 1: row 2: field \"age\"").contains("1 record cannot");
  }

  @Test
  void envelopeThatIsReadAsPlainNamesItsSetting() throws IOException {
    assertThat(preview(SINK, CANAL + CANAL).err()).containsOnlyOnce("set input.format=canal");
  }

  @Test
  void transformsAndPredicatesDecideFieldsTableAndOverrides() throws IOException {
    String config =
        SINK
            + """
            topic.override.people.mapping.columns=id :key, years d:age int
            transforms=drop,rename,route
            transforms.drop.type=org.apache.kafka.connect.transforms.Filter
            transforms.drop.predicate=gone
            transforms.rename.type=org.apache.kafka.connect.transforms.ReplaceField$Value
            transforms.rename.renames=age:years
            transforms.route.type=org.apache.kafka.connect.transforms.RegexRouter
            transforms.route.regex=users
            transforms.route.replacement=people
            predicates=gone
            predicates.gone.type=org.apache.kafka.connect.transforms.predicates.RecordIsTombstone
            """;

    Run run = preview(config, "{\"id\": 7, \"age\": 31}\nnull\n5");

    assertThat(run.out())
        .isEqualTo(
            """
            line 1: put row 7 of table people
              d:age                int bytes        31                       0000001f
            line 2: the transforms drop it
            """);
    assertThat(run.err()).startsWith("line 3: the transform rename fails. Only Map objects");
    assertThat(run.code()).isEqualTo(1);
    assertThat(preview(config, "null", "--json").out())
        .isEqualTo("{\"line\":1,\"action\":\"drop\"}\n");
  }

  @Test
  void workersConverterAndPluginsReadTheLines() throws IOException {
    String worker =
        worker(
            """
            key.converter=com.example.Reversing
            value.converter=com.example.Reversing
            config.providers=upper
            config.providers.upper.class=com.example.Upper
            plugin.path=\
            """
                + ForeignPlugins.install(folder));
    String config =
        SINK
            + """
            mapping.columns=kafka.key :key, * d:*
            transforms=hoist,route
            transforms.hoist.type=HoistField$Value
            transforms.hoist.field=${upper:text}
            transforms.route.type=com.example.Archive
            """;

    assertThat(preview(config, "1k\t\"cba\"", "--keyed", "--worker-config", worker).out())
        .containsSubsequence("put row k1 of table users_archive", "d:TEXT", "\"abc\"");
    String aliased = config.replace("com.example.Archive", "Archive");
    assertThat(preview(aliased, "1k\t\"cba\"", "--keyed", "--worker-config", worker).out())
        .contains("of table users_archive");
    assertThat(preview(config, "{}").err()).contains("transforms.hoist.field: No record is shown");
    assertThat(preview(config.replace("${upper:text}", "text"), "{}").err())
        .contains("transforms.route.type: Cannot load");
  }

  @Test
  void workersJsonConverterAsksForSchemasUnlessTheConfigNamesItsOwn() throws IOException {
    String worker = worker("value.converter=org.apache.kafka.connect.json.JsonConverter");
    String config = SINK + MAPPING + "value.converter.schemas.enable=false\n";

    assertThat(preview(config, "{\"id\": 7}", "--worker-config", worker).err())
        .contains("line 1: JsonConverter with schemas.enable requires");
    assertThat(preview(config + "value.converter=Json", "{\"id\": 7}", "--worker-config", worker))
        .matches(run -> run.err().isEmpty() && run.out().contains("put row 7"));
  }

  @Test
  void textValueIsStoredWholeUnderTheKeyThatItHolds() throws IOException {
    String config =
        SINK + "value.converter=StringConverter\nmapping.columns=kafka.key :key, kafka.value d:v";

    assertThat(preview(config, "{\"id\":7}", "--key", "id").out())
        .containsSubsequence("put row 7", "d:v", "7b226964223a377d");
  }

  private String worker(String settings) throws IOException {
    return Files.writeString(folder.resolve("worker"), settings).toString();
  }

  @Test
  void missingFileAndWrongArgumentsHaveTheirOwnCodes() {
    assertThat(Run.of("", "preview", folder.resolve("none").toString()))
        .matches(run -> run.code() == 1 && run.err().startsWith("Cannot read"));
    assertThat(Run.of("", "preveiw").code()).isEqualTo(2);
    assertThat(Run.of("", "mapping", "infer", "--help"))
        .matches(run -> run.code() == 0 && run.out().contains("--rows"));
  }

  private Run preview(String config, String lines, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), config);
    return Run.of(
        lines,
        ObjectArrays.concat(new String[] {"preview", file.toString()}, options, String.class));
  }
}
