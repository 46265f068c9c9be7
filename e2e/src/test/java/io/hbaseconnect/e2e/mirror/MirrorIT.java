package io.hbaseconnect.e2e.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.Sandbox;
import io.hbaseconnect.sandbox.client.TopicReader;
import io.hbaseconnect.sandbox.server.BinlogReader;
import io.hbaseconnect.sandbox.server.Database;
import io.hbaseconnect.sandbox.server.MariaDb;
import io.hbaseconnect.sandbox.server.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each tool feeds two sinks: one as shipped or documented, and one with the tool's times. */
@EndToEnd
class MirrorIT {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("mirror.patience", 90));
  private static final int ROUNDS = Integer.getInteger("mirror.rounds", 1);

  @Test
  @Alone
  void mariaDbThroughDebezium(Scenario scenario) {
    assumeTrue(MariaDb.isInstalled(), "MariaDB is not installed");
    try (MariaDb database = mariaDb(scenario)) {
      Shop shop = new Shop(database, Dialect.MARIADB);
      Config<Source> source =
          debezium(scenario, "mariadb", "debezium-mysql-source.json", database)
              .with("connector.class", "io.debezium.connector.mariadb.MariaDbConnector")
              .with(
                  "schema.history.internal.kafka.bootstrap.servers",
                  scenario.sandbox().kafka().address());
      Mirrors mirrors =
          new Mirrors(
              scenario,
              shop,
              shipped(scenario, "hbase-sink-mysql.json"),
              "mysql.shop.",
              "source.ts_ms");
      Source debezium = snapshot(shop, source, mirrors);

      mirrors.work("truncate table");

      shop.sql("drop table parts;");
      assertThat(mirrors.sinks.get(0).awaitFailure())
          .contains("shop.parts was dropped", "drop its HBase table");
      scenario
          .table("mysql.shop.parts")
          .administer(Admin::disableTable)
          .administer(Admin::deleteTable);
      mirrors.sinks.get(0).stop();
      mirrors.sinks.get(0).resume();
      shop.sql("update items set rev = rev + 1;");
      mirrors
          .sinks
          .get(0)
          .await()
          .untilAsserted(
              () -> mirrors.comparison.assertEqual("items", scenario.table("mysql.shop.items")));

      shop.sql("drop database shop;");
      assertOlderChangesFailOnceTheStatementsAreRead(scenario);
      debezium.stop();
    }
  }

  @Test
  @Tag("mirrors")
  void postgresThroughDebezium(Scenario scenario) {
    try (Postgres database = new Postgres(scenario.sandbox().logs().resolve("postgres.log"))) {
      Shop shop = new Shop(database, Dialect.POSTGRES);
      // Its own prefix keeps this test's topics apart from those of other tests of the same
      // configs.
      Config<Source> source =
          debezium(scenario, "debezium", "debezium-postgres-source.json", database)
              .with("topic.prefix", "postgres");
      Config<Sink> sink =
          shipped(scenario, "hbase-sink-debezium.json")
              .with("topics.regex", "postgres[.]public[.].+");
      Mirrors mirrors = new Mirrors(scenario, shop, sink, "postgres.public.", "source.ts_ms");
      Source debezium = snapshot(shop, source, mirrors);

      mirrors.work("truncate table");
      debezium.stop();
    }
  }

  /** Maxwell does not report a truncate. */
  @Test
  @Tag("mirrors")
  void mariaDbThroughMaxwell(Scenario scenario) {
    Sandbox sandbox = scenario.sandbox();
    try (MariaDb database = mariaDb(scenario);
        BinlogReader maxwell =
            BinlogReader.maxwell(
                sandbox.site(), database, sandbox.kafka(), scenario.topic().name())) {
      Shop shop = new Shop(database, Dialect.MARIADB);
      shop.keepTimesWithinADay();
      // Maxwell doubles the quote in a label.
      shop.sql("alter table kinds modify size enum('Small','big','a,b');");
      shop.change(100);
      // This Maxwell is older than the name utf8mb3, which its own tables would else get.
      shop.sql("set global old_mode = '';");
      maxwell.configure(options -> options.with("output_ddl", "true"));
      maxwell.start();
      // It takes MariaDB for MySQL 5.5, and so learns of fractions of seconds only from a
      // statement.
      shop.sql(
          "alter table kinds modify seen datetime(6), modify sold timestamp(3) null, modify span"
              + " time(6);");
      Mirrors mirrors = documented(scenario, shop, "maxwell", "ts");
      for (String table : Shop.TABLES.keySet()) {
        shop.sql(
            "insert into maxwell.bootstrap (database_name, table_name) values ('shop', '%s');"
                .formatted(table));
        shop.change(30);
      }
      shop.changeDuring(
          () ->
              mirrors
                  .sinks
                  .get(0)
                  .await()
                  .until(
                      () ->
                          shop.sql("select min(is_complete) from maxwell.bootstrap").equals("1")));
      // Its bootstrap turns a BIT's bytes round, and the log has them right.
      shop.sql("update kinds set born = 2000;");
      mirrors.awaitEqual();

      mirrors.work("delete from");
      mirrors.dropAndRecreate();
    }
  }

  /** Canal has no first load, so it starts before the first row. */
  @Test
  @Tag("mirrors")
  void mariaDbThroughCanal(Scenario scenario) {
    Sandbox sandbox = scenario.sandbox();
    try (MariaDb database = mariaDb(scenario);
        BinlogReader canal =
            BinlogReader.canal(
                sandbox.site(), database, sandbox.kafka(), scenario.topic().name())) {
      Shop shop = new Shop(database, Dialect.MARIADB);
      // Canal reads all text in one character set.
      shop.sql("alter table kinds modify latin varchar(9) character set utf8mb4;");
      canal.start();
      Mirrors mirrors = documented(scenario, shop, "canal", "es");
      shop.change(100);
      mirrors.awaitEqual();

      mirrors.work("truncate table");
      mirrors.dropAndRecreate();

      shop.sql(
          "alter table items partition by range (id) (partition low values less than (30),"
              + " partition high values less than maxvalue); alter table items truncate partition"
              + " low;");
      assertThat(mirrors.sinks.get(0).awaitFailure())
          .contains("shop.items has lost the rows of a partition");
    }
  }

  private static MariaDb mariaDb(Scenario scenario) {
    return new MariaDb(scenario.sandbox().logs().resolve("mariadb.log"));
  }

  private static Config<Source> debezium(
      Scenario scenario, String plugin, String file, Database database) {
    scenario.worker().stop();
    scenario.sandbox().addPlugin(scenario.worker(), plugin);
    scenario.worker().start();
    return scenario
        .source(ConfigFiles.readJson(Project.current().config(file)))
        .with("name", scenario.name() + "-source")
        .with("database.hostname", "127.0.0.1")
        .with("database.port", database.port())
        .with("database.user", database.user())
        .with("database.password", database.password());
  }

  /**
   * Debezium forgets the deletes during a snapshot that it has to take again, so this one must end.
   */
  private static Source snapshot(Shop shop, Config<Source> source, Mirrors mirrors) {
    shop.change(100);
    Source debezium = source.deploy();
    shop.changeDuring(
        () ->
            debezium
                .await()
                .until(
                    () ->
                        !debezium.offsets().isEmpty()
                            && debezium.offsets().findValue("snapshot") == null));
    mirrors.awaitEqual();
    return debezium;
  }

  /** A new sink can read the topic of statements to its end before it reads any row. */
  private static void assertOlderChangesFailOnceTheStatementsAreRead(Scenario scenario) {
    Config<Sink> late =
        shipped(scenario, "hbase-sink-mysql.json")
            .without("topics.regex")
            .with("name", scenario.name() + "-late")
            .with("table.name.format", "late_${topic}");
    Sink sink = late.with("topics", "mysql").deploy();
    try (TopicReader statements = scenario.kafkaClient().read("mysql")) {
      sink.await()
          .until(
              () ->
                  statements.readNew().stream()
                      .map(record -> Message.of(record).value())
                      .anyMatch(text -> text != null && text.contains("drop database shop")));
    }
    sink.awaitTransactionsCommitted();

    late.with("topics", "mysql, mysql.shop.items").deploy();

    assertThat(sink.awaitFailure()).contains("shop.items", "was dropped after this change");
    assertThat(scenario.table("late_mysql.shop.items").rows()).isEmpty();
  }

  private static Config<Sink> shipped(Scenario scenario, String file) {
    return scenario
        .sink(ConfigFiles.readJson(Project.current().config(file)))
        .with("consumer.override.metadata.max.age.ms", 1000);
  }

  private static Mirrors documented(Scenario scenario, Shop shop, String format, String time) {
    Config<Sink> sink =
        scenario
            .sink()
            .with(
                Map.of(
                    "input.format",
                    format,
                    "on.truncate",
                    "apply",
                    "table.name.expression",
                    "'" + format + "_' + kafka.value.table",
                    "value.converter",
                    "org.apache.kafka.connect.storage.StringConverter"));
    return new Mirrors(scenario, shop, sink, format + "_", time);
  }

  private static final class Mirrors {
    final List<Sink> sinks;
    final Comparison comparison;
    private final Scenario scenario;
    private final Shop shop;
    private final String prefix;

    Mirrors(Scenario scenario, Shop shop, Config<Sink> given, String prefix, String time) {
      this.scenario = scenario;
      this.shop = shop;
      this.prefix = prefix;
      comparison = new Comparison(shop, given.settings().get("input.format"));
      Config<Sink> plain = given.with("behavior.on.keyless.table", "skip");
      Config<Sink> stamped = plain.with("mapping.columns", "kafka.value." + time + " :timestamp");
      String expression = given.settings().get("table.name.expression");
      stamped =
          expression == null
              ? stamped.with("table.name.format", "stamped_${topic}")
              : stamped.with("table.name.expression", "'stamped_' + " + expression);
      sinks =
          List.of(
              plain.with("name", scenario.name() + "-plain").deploy(),
              stamped.with("name", scenario.name() + "-stamped").deploy());
    }

    void work(String emptying) {
      for (int round = 0; round < ROUNDS; round++) {
        shop.overlap();
        shop.change(100);
        shop.empty(emptying);
        shop.changeDuring(scenario.worker()::crash);
        shop.empty(emptying);
        shop.change(50);
        awaitEqual();
      }
      shop.alter();
      awaitEqual();
      assertThat(scenario.table(prefix + "visits").exists()).isFalse();
    }

    void dropAndRecreate() {
      shop.sql(
          "drop table visits, parts; create table parts (cart varchar(9), n int, primary key (cart,"
              + " n)); insert into parts values ('again', 1);");
      awaitEqual();
    }

    void awaitEqual() {
      for (int i = 0; i < sinks.size(); i++) {
        String start = i == 0 ? prefix : "stamped_" + prefix;
        for (String table : Shop.TABLES.keySet()) {
          sinks
              .get(i)
              .await()
              .atMost(PATIENCE)
              .pollInterval(Duration.ofMillis(500))
              .untilAsserted(() -> comparison.assertEqual(table, scenario.table(start + table)));
        }
      }
    }
  }
}
