package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.Flink;
import io.hbaseconnect.sandbox.server.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** The recipes in which other programs read the source's Debezium envelopes. */
@EndToEnd
@Alone
class DebeziumOutputIT {
  private static final Project PROJECT = Project.current();
  private static final String DATABASE = "postgres";

  /** The shipped source, with the scenario's table, topic and short delays. */
  static Config<Source> source(Scenario scenario) {
    return scenario
        .source(ConfigFiles.readJson(PROJECT.config("hbase-source-debezium.json")))
        .with(scenario.source().settings());
  }

  @Test
  void jdbcSinkKeepsPostgresEqualWithAndWithoutFlattening(Scenario scenario) {
    scenario.worker().stop();
    scenario.sandbox().addUnpackedPlugins(scenario.worker(), "debezium");
    scenario.worker().start();
    try (Postgres postgres = new Postgres(scenario.sandbox().logs().resolve("postgres.log"))) {
      Sink mirror = jdbcSink(scenario, postgres, "debezium-jdbc-sink.json");
      Sink flat = jdbcSink(scenario, postgres, "debezium-jdbc-sink-flat.json");

      Source source = changeOrders(scenario);

      awaitConsumed(scenario, mirror);
      assertThat(postgres.sql(DATABASE, "select * from orders order by id"))
          .isEqualTo(
              """
              1|Zoë|20.00|2024-02-29 12:34:56.789
              2|Zoë|-0.01|
              4||4.00|
              5|Cy|5.00|
              6|Cy|6.00|\
              """);
      awaitConsumed(scenario, flat);
      assertThat(
              postgres.sql(
                  DATABASE,
                  "select id, customer, __op, __deleted from orders_marked where __table = '"
                      + scenario.name()
                      + "' and __source_ts_ms > 0 order by id"))
          .isEqualTo(
              """
              1|Zoë|u|false
              2|Zoë|u|false
              3||d|true
              4||u|false
              5|Cy|u|false
              6|Cy|r|false\
              """);

      assertNewColumnArrives(scenario, source, mirror, postgres);
      mirror.stop();
      flat.stop();
    }
  }

  @Test
  void flinkTakesBackWhatAChangedOrDeletedRowHadAdded(Scenario scenario) throws IOException {
    changeOrders(scenario);
    // A bounded read of Flink's never ends if the topic's last offset is a transaction's marker.
    scenario.output().sendTombstone("end");
    Topic totals = scenario.topic(scenario.name() + "-totals");
    String script =
        Files.readString(PROJECT.config("flink-orders.sql"))
            .replaceAll("--.*|\\s+", " ")
            .replace("localhost:9092", scenario.sandbox().kafka().address())
            .replace("'totals'", "'" + totals.name() + "'")
            .replace(
                "'hbase.orders'",
                "'" + scenario.output().name() + "', 'scan.bounded.mode' = 'latest-offset'");

    try (Flink flink = scenario.sandbox().addFlink()) {
      flink.start();
      flink.execute(Splitter.on(';').trimResults().omitEmptyStrings().splitToList(script));
    }

    assertThat((Object) totals.latest())
        .isEqualTo(
            Json.parse(
                """
                {'Zoë': {customer: 'Zoë', orders: 2, total: 19.99}, Bo: null,
                 Cy: {customer: 'Cy', orders: 2, total: 11}}
                """));
  }

  /**
   * The first rows are old, so that no poll repeats them. Then rows are updated, lose a cell, are
   * deleted, come back, and are new. One is deleted that the topic has never had, which gives no
   * record. Returns once the topic has all of it.
   */
  private static Source changeOrders(Scenario scenario) {
    Table orders =
        scenario
            .table()
            .create("d")
            .put(
                """
                {'1': {'d:customer@9': 'Zoë', 'd:total@9': '12.50', 'd:placed@9': '2024-02-29 12:34:56.789'},
                 '2': {'d:customer@9': 'Bo', 'd:total@9': '2.00'},
                 '3': {'d:customer@9': 'Bo', 'd:total@9': '3.00'},
                 '4': {'d:customer@9': 'Bo', 'd:total@9': '4.00'},
                 '6': {'d:customer@9': 'Cy', 'd:total@9': '6.00'}}
                """);
    Source source = source(scenario).deploy();
    source.awaitMessages(5);
    orders.delete("2").delete("3").delete("7");
    source.awaitMessages(9);
    orders
        .delete("4", "d:customer")
        .put(
            """
            {'1': {'d:total': '20.00'}, '2': {'d:customer': 'Zoë', 'd:total': '-0.01'},
             '5': {'d:customer': 'Cy', 'd:total': '5.00'}}
            """);
    source.awaitMessages(13);
    return source.awaitSweep();
  }

  private static void assertNewColumnArrives(
      Scenario scenario, Source source, Sink mirror, Postgres postgres) {
    source.stop();
    scenario.table().put("{'6': {'d:note': 'late'}}");
    Config<Source> config = source(scenario);
    config
        .with("mapping.columns", config.settings().get("mapping.columns") + ", note d:note string")
        .deploy()
        .resume();

    mirror
        .await()
        .until(
            () ->
                postgres
                    .sql(DATABASE, "select * from orders where id = 6")
                    .equals("6|Cy|6.00||late"));
  }

  private static Sink jdbcSink(Scenario scenario, Postgres postgres, String file) {
    return scenario
        .sink(ConfigFiles.readJson(PROJECT.config(file)))
        .with("topics", scenario.output().name())
        .with("connection.url", "jdbc:postgresql://127.0.0.1:" + postgres.port() + "/" + DATABASE)
        .with("connection.username", postgres.user())
        .with("connection.password", postgres.password())
        .deploy();
  }

  /** The topic ends with a transaction's marker, which a sink does not commit. */
  private static void awaitConsumed(Scenario scenario, Sink sink) {
    long end = scenario.kafkaClient().ends(scenario.output().name()).get(0);
    sink.await().until(() -> sink.committed(scenario.output()).getOrDefault(0, 0L) >= end - 1);
  }
}
