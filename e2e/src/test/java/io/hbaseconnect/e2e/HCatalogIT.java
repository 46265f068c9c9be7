package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.Metastore;
import io.hbaseconnect.sandbox.server.ServerOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Entries in a real metastore, with Hive's own HBaseSerDe as the other reader and writer. */
@EndToEnd
class HCatalogIT {
  private Scenario scenario;
  private String entry;

  @BeforeEach
  void nameTheEntry(Scenario fresh) {
    scenario = fresh;
    entry = fresh.name().toLowerCase(Locale.ROOT) + "_entry";
  }

  @Test
  void hiveReadsWhatTheShippedSinkWroteAndRegistered() {
    scenario
        .topic()
        .send(
            "1",
            """
            {id: 1, customer: 'Zoë', total: '12.5', placed: '2024-02-29T12:34:56.789Z', paid: true, items: ['tea', null, 'rye'], counts: {tea: 2}}
            """)
        .send("2", "{id: 2, paid: false, items: []}");
    scenario
        .sink(ConfigFiles.readJson(Project.current().config("hbase-sink-hive.json")))
        .with("name", scenario.name())
        .with("topics", scenario.name())
        .with(metastore())
        .deploy()
        .awaitCommitted();

    assertThat(hive("select"))
        .containsExactly(
            "{\"id\":1,\"customer\":\"Zoë\",\"total\":12.5,\"placed\":\"2024-02-29"
                + " 12:34:56.789\",\"paid\":true,\"items\":[\"tea\",null,\"rye\"],\"counts\":{\"tea\":2}}",
            "{\"id\":2,\"customer\":null,\"total\":null,\"placed\":null,\"paid\":false,\"items\":[],\"counts\":{}}");
  }

  @Test
  @Tag("long")
  void registersOnlyTheChosenFieldsInLowerCaseAndCanStartAgain() {
    scenario.topic().send("k", "{shop: 'eu', n: 7, firstName: 'Ann', secret: 1, tag: {a: 'x'}}");
    Config<Sink> sink =
        scenario
            .sink()
            .with(metastore())
            .with("mapping.fields", "firstName, tag")
            .with(
                "mapping.columns",
                "shop :key, n :key int text, firstName d:firstName string, secret d:secret"
                    + " timestamp, tag d:t_* string");
    sink.deploy().awaitCommitted().replay();

    assertThat(sink.errors()).isEmpty();
    assertThat(hive("select"))
        .containsExactly(
            "{\"key\":{\"shop\":\"eu\",\"n\":7},\"firstname\":\"Ann\",\"tag\":{\"a\":\"x\"}}");
    assertThat(
            sink.with(
                    "mapping.columns",
                    "shop :key, n :key int text, firstName d:firstName long, tag d:t_* string")
                .errors())
        .extractingByKey("mapping.columns")
        .asString()
        .contains("Hive would misread");
  }

  @Test
  void sourceReadsWhatHiveWrote() {
    scenario.table().create("d", "m");
    hive(
        "create",
        scenario.name(),
        "k struct<shop:string,n:int>; name string; qty bigint; ok boolean; price decimal(10,2); day"
            + " date; raw binary; tags array<string>; geo struct<lat:double,lon:double>; sizes"
            + " map<string,int>; more map<string,int>",
        ":key,d:name,d:qty#b,d:ok#b,d:price,d:day,d:raw,d:tags,d:geo,d:sizes,m:#s:b",
        "insert",
        "eu,7|Zoë|-3|true|1.5|1970-01-03|AP8=|a,b|59.9,10.7|s=1,m=2|x=5");
    Config<Source> source =
        scenario
            .source()
            .without("tables")
            .with(metastore())
            .withJsonKeys(false)
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .with("value.converter.schemas.enable", false)
            .with("value.converter.decimal.format", "numeric");

    Message all = source.deploy().awaitMessages(1).get(0);
    assertThat((Object) Json.parse(all.key())).isEqualTo(Json.parse("{k: {shop: 'eu', n: 7}}"));
    assertThat((Object) all.valueAsJson())
        .isEqualTo(
            Json.parse(
                """
                {k: {shop: 'eu', n: 7}, name: 'Zoë', qty: -3, ok: true, price: 1.5, day: 2, raw: 'AP8=', tags: ['a', 'b'],
                 geo: {lat: 59.9, lon: 10.7}, sizes: {s: 1, m: 2}, more: {x: 5}}
                """));

    Topic few = scenario.topic(scenario.name() + "-few");
    Source subset =
        source
            .with("name", few.name())
            .with("topic.name.format", few.name())
            .with("mapping.fields", "Name, tags")
            .deploy();
    assertThat((Object) subset.awaitMessages(few, 1).get(0).valueAsJson())
        .isEqualTo(Json.parse("{Name: 'Zoë', tags: ['a', 'b']}"));
  }

  @Test
  @Tag("long")
  void sinkTakesTableAndMappingFromAnEntryInAnyLetterCase(@TempDir Path folder) throws IOException {
    Table table = scenario.table(scenario.name() + "_named").create("d", "m");
    hive(
        "create",
        table.name(),
        "id int; at timestamp; score float; grid array<array<int>>; lists map<string,array<int>>",
        ":key#b,d:at,d:score#b,d:grid,m:");
    scenario
        .topic()
        .send(
            "5",
            "{ID: 5, at: 1000, Score: 1.5, grid: [[1, 2], [3]], lists: {a: [4, 5]}, unmapped: 1}")
        .send("6", "{id: 6, Score: 1, SCORE: 2}")
        .send("7", "{Id: 7}");
    Path site =
        Files.writeString(
            folder.resolve("hive-site.xml"),
            "<configuration><property><name>hive.metastore.uris</name><value>"
                + scenario.sandbox().metastore().uri()
                + "</value></property></configuration>");
    Sink sink =
        scenario
            .sink()
            .with("hcatalog.table", entry)
            .with("hbase.config.files", site)
            .withDeadLetters()
            .deploy();

    assertThat(sink.deadLetters()).map(Message::key).containsExactly("6");

    assertThat(hive("select"))
        .containsExactly(
            "{\"id\":5,\"at\":\"1970-01-01"
                + " 00:00:01\",\"score\":1.5,\"grid\":[[1,2],[3]],\"lists\":{\"a\":[4,5]}}",
            "{\"id\":7,\"at\":null,\"score\":null,\"grid\":null,\"lists\":{}}");
    assertThat(scenario.sink().with(metastore()).with("table.name.format", "other").errors())
        .containsOnlyKeys("table.name.format");
  }

  @Test
  @Tag("long")
  void lookupTakesTableAndMappingFromAnEntry() {
    Table people = scenario.table(scenario.name() + "_people").create("d");
    hive(
        "create",
        people.name(),
        "id int; name string; age int",
        ":key#b,d:name,d:age#b",
        "insert",
        "7|Ann|31");
    scenario.topic().send("o1", "{ID: 7}");
    Config<Sink> sink =
        scenario
            .sink()
            .with("transforms", "l")
            .with("transforms.l.type", "io.hbaseconnect.source.lookup.HBaseLookup")
            .with("transforms.l.mapping.fields", "age");
    for (var setting :
        Iterables.concat(metastore().entrySet(), scenario.hbase().clientSettings().entrySet())) {
      sink = sink.with("transforms.l." + setting.getKey(), setting.getValue());
    }
    sink.deploy().awaitCommitted();

    scenario.table().assertRows("{o1: {'d:ID': '7', 'd:age': '31'}}");
  }

  @Test
  @Tag("long")
  void eachTopicRegistersItsOwnEntry() {
    Topic other = scenario.topic(scenario.name() + "_other").send("b", "{n: 2}");
    scenario.topic().send("a", "{n: 1}");
    scenario
        .sink()
        .with("topics", scenario.name() + "," + other.name())
        .with(metastore())
        .without("hcatalog.table")
        .with("mapping.columns", "n d:n int")
        .with("topic.override." + scenario.name() + ".hcatalog.table", entry + "_first")
        .with("topic.override." + other.name() + ".hcatalog.table", entry)
        .deploy()
        .awaitCommitted();

    assertThat(hive("select")).containsExactly("{\"key\":\"b\",\"n\":2}");
  }

  @Test
  void refusesOnTheKeyAtFaultAndRegistersNothing() {
    Config<Sink> sink =
        scenario.sink().with(metastore()).with("mapping.columns", "id :key, n d:n long");
    assertThat(sink.errors()).isEmpty();
    assertThat(sink.with("mapping.columns", "id :key, at d:at timestamp").errors())
        .extractingByKey("mapping.columns")
        .asString()
        .contains("Hive would misread", "text encoding");
    assertThat(sink.with("hcatalog.database", "absent").errors())
        .containsOnlyKeys("hcatalog.database");
    assertThat(sink.without("mapping.columns").errors())
        .extractingByKey("hcatalog.table")
        .asString()
        .contains("lacks");
    assertThat(scenario.source().without("tables").with(metastore()).errors())
        .containsOnlyKeys("hcatalog.table");
  }

  @Test
  @Tag("long")
  void metastoreThatNeverAnswersIsReportedWithinFifteenSeconds() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Config<Source> source =
          scenario
              .source()
              .with("hcatalog.table", entry)
              .with("hcatalog.uris", "thrift://127.0.0.1:" + silent.getLocalPort());
      assertThat(Assertions.assertTimeout(Duration.ofSeconds(15), source::errors))
          .extractingByKey("hcatalog.uris")
          .asString()
          .contains("No metastore answers");
    }
  }

  @Test
  @Tag("long")
  void connectorsThatStartWhileTheMetastoreIsAwayWaitForIt(@TempDir Path folder) {
    Metastore server = scenario.sandbox().metastore();
    ServerOptions usual = server.options();
    server.configure(
        options ->
            options.with(
                "javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + folder.resolve("db") + ";create=true"));
    try {
      server.crash();
      scenario.topic().send("a", "{id: 'a', n: 1}");
      Sink sink =
          scenario
              .sink()
              .with(metastore())
              .with("mapping.columns", "id :key string, n d:n int")
              .deploy()
              .awaitCommitted();
      Source source = scenario.source().without("tables").with(metastore()).deploy();
      source.awaitMessages(1);
      sink.stop();
      source.stop();
      server.stop();

      sink.resume();
      source.resume();
      scenario.topic().send("b", "{id: 'b', n: 2}");
      sink.await()
          .until(
              () ->
                  scenario
                          .workerLog()
                          .lines()
                          .filter(
                              line ->
                                  line.contains("No metastore answers")
                                      && line.contains("Trying again"))
                          .count()
                      >= 2);
      server.start();

      source.awaitLatest("{a: {id: 'a', n: 1}, b: {id: 'b', n: 2}}");
    } finally {
      server.kill();
      server.configure(options -> usual);
    }
  }

  private Map<String, String> metastore() {
    return Map.of("hcatalog.uris", scenario.sandbox().metastore().uri(), "hcatalog.table", entry);
  }

  private List<String> hive(String... commands) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                scenario.hbase().zookeeperSettings().get("hbase.zookeeper.property.clientPort"),
                Integer.toString(scenario.sandbox().metastore().port()),
                entry));
    arguments.addAll(List.of(commands));
    return scenario.sandbox().runTool("hive", arguments);
  }
}
