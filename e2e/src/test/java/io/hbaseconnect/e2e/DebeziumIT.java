package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.client.RestException;
import io.hbaseconnect.sandbox.server.Postgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The shipped Debezium configs, between a real PostgreSQL and HBase. */
@EndToEnd
@Alone
class DebeziumIT {
  private static final Project PROJECT = Project.current();
  private static final String DATABASE = "shop";

  /** PostgreSQL keeps "notes" apart from its row, and logs it only when it changes. */
  private static final String TABLES =
      """
      create table items (
        id int primary key, name text, price numeric(10,2), ratio numeric, made date, seen timestamp,
        sold timestamptz, photo bytea, tags text[], sizes int[], stock int default 7, fresh boolean, notes text);
      alter table items alter notes set storage external;
      insert into items values
        (1, 'Zoë 東京', 12.50, 0.000000000000000000123, '2024-02-29', '2024-02-29 12:34:56.789012',
         '2024-02-29 13:34:56.000001+01', '\\x00ff01', '{a,"b c",NULL}', '{1,-2}', 3, true, repeat('one ', 3000)),
        (2, '', -0.01, 1e20, '1899-12-31', '1969-12-31 23:59:59.999999', '1970-01-01Z', '', '{}', '{}', null, false, null),
        (3, 'gone', null, null, null, null, null, null, null, null, null, null, null),
        (4, 'moves', 1, null, null, null, null, null, null, null, 1, null, repeat('four ', 3000));
      create table lines (shop text, n int, notes text, primary key (shop, n));
      alter table lines alter notes set storage external, replica identity full;
      insert into lines values ('oslo', 1, repeat('line ', 3000));
      create extension hstore;
      create table large (
        id int primary key, n int, ids uuid[], pairs hstore, prices numeric(10,2)[], ratios numeric[],
        times timestamp[], zoned timestamptz[], days date[], reals float8[], raw bytea, doc jsonb, flags boolean[]);
      alter table large alter ids set storage external, alter pairs set storage external,
        alter prices set storage external, alter ratios set storage external, alter times set storage external,
        alter zoned set storage external, alter days set storage external, alter reals set storage external,
        alter raw set storage external, alter doc set storage external, alter flags set storage external;
      insert into large
        select 1, 1, array_agg(gen_random_uuid()), hstore(array_agg('k' || i), array_agg('v'::text)),
          array_agg(i), array_agg(i), array_agg(localtimestamp), array_agg(now()), array_agg(current_date),
          array_agg(i), repeat('x', 3000)::bytea, jsonb_agg(i), array_agg(true)
        from generate_series(1, 3000) i;
      create table edges (id int primary key, d date, ts timestamp, ms timestamp(3), tz timestamptz, t time);
      insert into edges values
        (1, 'infinity', 'infinity', 'infinity', 'infinity', '24:00:00'),
        (2, '-infinity', '-infinity', '-infinity', '-infinity', '00:00');
      create schema debezium;
      create table debezium.signal (id varchar(42) primary key, type varchar(32) not null, data varchar(2048));
      """;

  private static final String ITEM_CELLS =
      """
      id::text, name, price::text, ratio::text, made::text, seen::text, sold::timestamp::text,
      regexp_replace(upper(encode(photo, 'hex')), '(..)', '\\\\x\\1', 'g') as photo,
      to_json(tags)::text as tags, to_json(sizes)::text as sizes, stock::text, fresh::text, notes
      """;

  @Test
  void bothFormsOfTheSinksFileHoldTheSameSettings() {
    assertThat(ConfigFiles.readJson(PROJECT.config("hbase-sink-debezium.json")))
        .isEqualTo(ConfigFiles.readProperties(PROJECT.config("hbase-sink-debezium.properties")));
  }

  @Test
  void hbaseEqualsTheDatabase(Scenario scenario) {
    scenario.worker().stop();
    scenario.sandbox().addPlugin(scenario.worker(), "debezium");
    scenario.worker().start();
    try (Postgres postgres = new Postgres(scenario.sandbox().logs().resolve("postgres.log"))) {
      postgres.sql("postgres", "create database " + DATABASE);
      postgres.sql(DATABASE, TABLES);
      Mirror mirror = new Mirror(scenario, postgres);
      mirror.awaitEqual("items", "id", ITEM_CELLS);

      postgres.sql(
          DATABASE,
          """
          insert into items (id, name) values (5, 'new'), (6, 'brief');
          update items set name = null, stock = null, price = price * 2 where id = 1;
          delete from items where id in (3, 6);
          insert into items (id, name) values (3, 'back');
          update items set id = 20 where id = 2;
          update lines set n = 2;
          alter table items add weight bigint;
          update items set weight = 9007199254740993 where id = 5;
          """);
      mirror.awaitEqual("items", "id", ITEM_CELLS + ", weight::text");
      mirror.awaitEqual("lines", "shop || '|' || n", "shop, n::text, notes");
      assertSourceGivesTheRowsBack(scenario);

      assertLargeValuesOfEachTypeStay(scenario, postgres, mirror);
      assertAdviceAfterATruncateLosesNothing(scenario, postgres, mirror);

      postgres.sql(DATABASE, "insert into edges select id + 2, d, ts, ms, tz, t from edges");
      mirror.awaitEqual("edges", "id", "id::text, d::text, ts::text, ms::text, tz::text, t::text");

      // Without REPLICA IDENTITY FULL the large value is not in the change.
      postgres.sql(DATABASE, "update items set id = 40 where id = 4");
      assertThat(mirror.sink.awaitFailure()).contains("\"notes\"", "no cell to keep");
      mirror.debezium.stop();
    }
  }

  private static void assertLargeValuesOfEachTypeStay(
      Scenario scenario, Postgres postgres, Mirror mirror) {
    Table large = scenario.table("shop.public.large");
    mirror.sink.await().until(() -> large.exists() && large.rows().containsKey("1"));
    Map<String, String> before = large.rows().get("1");
    assertThat(before).hasSize(13);

    postgres.sql(DATABASE, "update large set n = 2");

    mirror.sink.await().until(() -> "2".equals(large.rows().get("1").get("d:n")));
    var difference = Maps.difference(before, large.rows().get("1"));
    assertThat(
            Sets.union(
                difference.entriesDiffering().keySet(), difference.entriesOnlyOnLeft().keySet()))
        .containsExactly("d:n");
  }

  /** The topic has three partitions, with rows from before and after the truncate in each. */
  private static void assertAdviceAfterATruncateLosesNothing(
      Scenario scenario, Postgres postgres, Mirror mirror) {
    String topic = "shop.public.lines";
    postgres.sql(
        DATABASE,
        """
        insert into lines select 'old', i, 'x' from generate_series(1, 30) i;
        truncate lines;
        insert into lines select 'new', i, 'y' from generate_series(1, 30) i;
        """);
    assertThat(mirror.sink.awaitFailure())
        .contains("lines was truncated")
        .containsAnyOf("Other partitions have its changes", "may be from before it");

    mirror.sink.stop();
    scenario
        .table(topic)
        .administer(
            (admin, name) -> {
              admin.disableTable(name);
              admin.truncateTable(name, true);
            });
    List<Map<String, Object>> ends = new ArrayList<>();
    scenario
        .kafkaClient()
        .ends(topic)
        .forEach(
            (partition, end) ->
                ends.add(
                    Map.of(
                        "partition", Map.of("kafka_topic", topic, "kafka_partition", partition),
                        "offset", Map.of("kafka_offset", end))));
    JsonNode offsets = new ObjectMapper().valueToTree(ends);
    mirror
        .sink
        .await()
        .ignoreException(RestException.class)
        .untilAsserted(() -> scenario.worker().rest().alterOffsets(mirror.sink.name(), offsets));
    postgres.sql(
        DATABASE,
        """
        insert into debezium.signal values
          ('lines-1', 'execute-snapshot', '{"type": "blocking", "data-collections": ["public.lines"]}');
        delete from lines where n = 7;
        """);
    mirror.sink.resume();

    mirror.awaitEqual("lines", "shop || '|' || n", "shop, n::text, notes");
  }

  private static void assertSourceGivesTheRowsBack(Scenario scenario) {
    Source source =
        scenario
            .source()
            .with("tables", "shop.public.items")
            .with("mode", "once")
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .with("value.converter.schemas.enable", false)
            .with("value.converter.decimal.format", "NUMERIC")
            .deploy();

    assertThat(source.awaitMessages(5))
        .extracting(Message::key)
        .containsExactly("1", "20", "3", "4", "5");
    JsonNode rows = scenario.output().latest();
    assertThat((Object) rows.get("1"))
        .isEqualTo(
            Json.parse(
                """
                {id: 1, name: null, price: 25.00, ratio: '0.000000000000000000123', made: 19782, seen: 1709210096789012,
                 sold: 1709210096000001, photo: 'AP8B', tags: ['a', 'b c', null], sizes: [1, -2], stock: null, fresh: true,
                 notes: '%s', weight: null}
                """
                    .formatted("one ".repeat(3000))));
    assertThat(rows.at("/5/weight").asLong()).isEqualTo(9007199254740993L);
  }

  /** The two connectors, changed only in their addresses and a table for signals. */
  private static final class Mirror {
    final Source debezium;
    final Sink sink;
    private final Scenario scenario;
    private final Postgres postgres;

    Mirror(Scenario scenario, Postgres postgres) {
      this.scenario = scenario;
      this.postgres = postgres;
      scenario.topic("shop.public.items");
      scenario.topic("shop.public.large");
      scenario.topic("shop.public.edges");
      scenario.topic("shop.debezium.signal");
      scenario.createTopic("shop.public.lines", 3);
      debezium =
          scenario
              .source(ConfigFiles.readJson(PROJECT.config("debezium-postgres-source.json")))
              .with("database.hostname", "127.0.0.1")
              .with("database.port", postgres.port())
              .with("database.user", postgres.user())
              .with("database.password", postgres.password())
              .with("signal.data.collection", "debezium.signal")
              .deploy();
      sink =
          scenario.sink(ConfigFiles.readJson(PROJECT.config("hbase-sink-debezium.json"))).deploy();
    }

    /** PostgreSQL itself spells the cells that are expected. */
    void awaitEqual(String table, String key, String cells) {
      String expected =
          postgres
              .sql(
                  DATABASE,
                  """
                  select json_object_agg(row_key, (
                    select json_object_agg('d:' || key, value) from json_each_text(to_json(cells))
                    where value is not null and key <> 'row_key'))
                  from (select %s as row_key, %s from %s) cells
                  """
                      .formatted(key, cells, table))
              // The fixture spells a byte with one backslash, and JSON with two.
              .replace("\\\\x", "\\x");
      var copy = scenario.table("shop.public." + table);
      sink.await()
          .untilAsserted(
              () -> {
                scenario.worker().rest().requireNoFailure(debezium.name());
                assertThat(copy.exists()).isTrue();
                copy.assertRows(expected);
              });
    }
  }
}
