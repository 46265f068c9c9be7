package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.Table.family;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

@EndToEnd
class SinkModesIT {
  @Test
  void putStoresSchemalessValuesAsTextAndLeavesOtherCells(Scenario scenario) {
    Table table = scenario.table().create("d").put("{k: {'d:name': 'old', 'd:other': 'kept'}}");
    scenario.topic().send("k", "{name: 'Åsa', age: 40}").send("k", "{height: 1.75, tags: ['a']}");

    scenario.sink().deploy().awaitCommitted();

    table.assertRows(
        """
        {k: {'d:name': 'Åsa', 'd:age': '40', 'd:height': '1.75', 'd:tags': '["a"]', 'd:other': 'kept'}}
        """);
  }

  @Test
  void putStoresValuesWithASchemaAsBytes(Scenario scenario) {
    String value =
        Json.withSchema("{n: 'int32', big: 'int64', ok: 'boolean'}", "{n: 258, big: -2, ok: true}");
    scenario.topic().send("k", value);

    scenario.sink().withValueSchemas().deploy().awaitCommitted();

    scenario
        .table()
        .assertRows(
            """
            {k: {'d:n': '\\x00\\x00\\x01\\x02', 'd:ok': '\\xff',
                 'd:big': '\\xff\\xff\\xff\\xff\\xff\\xff\\xff\\xfe'}}
            """);
  }

  @Test
  void mappingGivesEachFieldItsPlaceTypeAndEncoding(Scenario scenario) {
    scenario.topic().send(null, "{no: 5, city: 'Gent', zip: 9000, floor: '3', ignored: 1}");

    scenario
        .sink()
        .with("mapping.columns", "no :key int, city a:c, zip a:z int text, floor b:f short")
        .deploy()
        .awaitCommitted();

    scenario
        .table()
        .assertRows(
            "{'\\x00\\x00\\x00\\x05': {'a:c': 'Gent', 'a:z': '9000', 'b:f': '\\x00\\x03'}}");
  }

  @Test
  void appendJoinsValuesInOrderAndSkipsNulls(Scenario scenario) {
    Table table = scenario.table().create("d").put("{k: {'d:path': '/'}}");
    scenario
        .topic()
        .send("k", "{path: 'usr'}")
        .send("new", "{path: '~'}")
        .send("k", "{path: null}")
        .send("k", "{path: '/bin'}");

    scenario.sink().with("write.mode", "append").deploy().awaitCommitted();

    table.assertRows("{k: {'d:path': '/usr/bin'}, new: {'d:path': '~'}}");
  }

  @Test
  void deleteRowRemovesAllFamiliesOfItsRowAlone(Scenario scenario) {
    Table table =
        scenario.table().create("d", "e").put("{k: {'d:a': '1', 'e:b': '2'}, other: {'e:b': '3'}}");
    scenario.topic().send("k", "{a: 'ignored'}").send("unknown", "{}");

    scenario.sink().with("write.mode", "delete-row").deploy().awaitCommitted();

    table.assertRows("{other: {'e:b': '3'}}");
  }

  @Test
  void deleteQualifiersRemovesAllVersionsOfTheNamedCells(Scenario scenario) {
    Table table =
        scenario
            .table()
            .create(List.of(family("d", 3)))
            .put(
                "{k: {'d:a@1': 'x', 'd:a@2': 'y', 'd:b@1': 'x', 'd:c@1': 'x'}, other: {'d:a@1':"
                    + " 'x'}}");
    scenario.topic().send("k", "{a: 0, b: null}").send("other", "{}");

    scenario.sink().with("write.mode", "delete-qualifiers").deploy().awaitCommitted();

    table.assertVersions("{k: {'d:c@1': 'x'}, other: {'d:a@1': 'x'}}");
  }

  @Test
  void deleteThenPutLeavesOnlyTheLastRecordsCells(Scenario scenario) {
    Table table =
        scenario.table().create("d", "e").put("{k: {'d:a': 'old', 'd:b': 'old', 'e:c': 'old'}}");
    scenario.topic().send("k", "{b: '1', z: '1'}").send("k", "{a: '2'}").send("new", "{a: '3'}");

    scenario.sink().with("write.mode", "delete-then-put").deploy().awaitCommitted();

    table.assertRows("{k: {'d:a': '2'}, new: {'d:a': '3'}}");
  }

  @Test
  void deleteThenPutThatIsBehindReplacesRowsOfOneVersionWithoutReadingThem(Scenario scenario) {
    int rows = 40_000;
    List<Put> old = new ArrayList<>();
    List<Message> messages = new ArrayList<>();
    Map<String, Map<String, String>> expected = new HashMap<>();
    for (int i = 0; i < rows; i++) {
      byte[] key = Bytes.toBytes("k" + i);
      old.add(new Put(key).addColumn(Bytes.toBytes("d"), Bytes.toBytes("old"), key));
      messages.add(Message.json("k" + i, "{a: 'first', b: 'first'}"));
      expected.put("k" + i, Map.of("d:a", "first", "d:b", "first"));
    }
    for (int i = 0; i < rows; i += 7) {
      messages.add(Message.json("k" + i, "{a: 'second', b: null}"));
      expected.put("k" + i, Map.of("d:a", "second"));
    }
    Table table = scenario.table().create("d").write(old);
    scenario.topic().send(messages);

    scenario.sink().with("write.mode", "delete-then-put").deploy().awaitCommitted();

    assertThat(table.rowsServed()).isLessThan(rows);
    assertThat(table.rows()).isEqualTo(expected);
  }

  @Test
  void tombstonesThatAreBehindDeleteEveryFamilyWithoutReadingTheRows(Scenario scenario) {
    int rows = 40_000;
    List<Put> old = new ArrayList<>();
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      byte[] key = Bytes.toBytes("k" + i);
      old.add(new Put(key).addColumn(Bytes.toBytes(i % 2 == 0 ? "d" : "e"), key, key));
      messages.add(Message.tombstone("k" + i));
    }
    Table table = scenario.table().create("d", "e").write(old).put("{kept: {'e:a': 'old'}}");
    scenario.topic().send(messages);

    scenario.sink().deploy().awaitCommitted();

    assertThat(table.rowsServed()).isLessThan(rows * 3 / 4);
    table.assertRows("{kept: {'e:a': 'old'}}");
  }
}
