package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.sandbox.client.RestException;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EndToEnd
class BadInputIT {
  private static final String QUORUM = "hbase.zookeeper.quorum";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          write.mode              | upsert
          write.mod               | put
          autoflush               | sometimes
          behavior.on.null.fields | zero
          mapping.columns         | qty d:qty lonk
          mapping.columns         | qty
          table.name.format       | no blanks allowed
          hbase.config.files      | /no/such/hbase-site.xml
          """)
  void invalidSinkSettingIsRefusedOnItsKey(String key, String value, Scenario scenario) {
    assertThat(scenario.sink().with(key, value).errors()).containsOnlyKeys(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables           | no_such_table
          mode             | backwards
          poll.interval.ms | -1
          mapping.columns  | qty d:qty lonk
          """)
  void invalidSourceSettingIsRefusedOnItsKey(String key, String value, Scenario scenario) {
    scenario.table().create("d");

    assertThat(scenario.source().with(key, value).errors()).containsOnlyKeys(key);
  }

  @Test
  void configWithoutAClusterIsRefused(Scenario scenario) {
    assertThat(scenario.sink().at(Map.of()).errors()).containsOnlyKeys(QUORUM);
    assertThat(scenario.source().at(Map.of()).errors()).containsOnlyKeys(QUORUM);
  }

  @Test
  void regionServerWithoutARegistryIsRefusedAsABootstrapServer(Scenario scenario)
      throws IOException {
    try (Admin admin = scenario.hbaseClient().connection().getAdmin()) {
      assumeThat(admin.getClusterMetrics().getHBaseVersion()).startsWith("2.4.");
    }

    assertThat(scenario.sink().at(scenario.hbase().bootstrapSettings()).errors().values())
        .singleElement()
        .asString()
        .contains("Before HBase 2.5", "set " + QUORUM);
  }

  @Test
  void refusedConfigCreatesNoConnector(Scenario scenario) {
    assertThatThrownBy(scenario.sink().with("write.mode", "upsert")::deploy)
        .isInstanceOfSatisfying(RestException.class, e -> assertThat(e.status()).isEqualTo(400))
        .hasMessageContaining("delete-then-put");

    assertThat(scenario.connectors()).isEmpty();
  }

  @Test
  void badRecordFailsTheTaskByNameAndIsNotCommitted(Scenario scenario) {
    Sink sink = sinkWithBadSecondRecord(scenario).deploy();

    String trace = sink.awaitFailure();
    sink.stop();

    assertThat(trace).contains(scenario.name() + "-1 at offset 1", "\"qty\"");
    assertThat(trace + scenario.workerLog()).doesNotContain("confidential");
    assertThat(sink.committed(scenario.topic()).get(1)).isLessThanOrEqualTo(1);
  }

  @Test
  void badRecordGoesToTheDeadLetterTopicAlone(Scenario scenario) {
    Sink sink = sinkWithBadSecondRecord(scenario).withDeadLetters().deploy();

    assertThat(sink.deadLetters())
        .singleElement()
        .satisfies(
            letter -> {
              assertThat(letter.value()).isEqualTo("{\"qty\":\"confidential\"}");
              assertThat(letter.headers().get("__connect.errors.exception.message"))
                  .contains(scenario.name() + "-1 at offset 1", "\"qty\"");
            });
    scenario.table().assertRows("{a: {'d:qty': '1'}, c: {'d:qty': '3'}}");
  }

  @Test
  void toleratedBadRecordIsLogged(Scenario scenario) {
    sinkWithBadSecondRecord(scenario).with("errors.tolerance", "all").deploy().awaitCommitted();

    assertThat(scenario.workerLog())
        .contains(scenario.name() + "-1 at offset 1")
        .doesNotContain("confidential");
    scenario.table().assertRows("{a: {'d:qty': '1'}, c: {'d:qty': '3'}}");
  }

  private static Config<Sink> sinkWithBadSecondRecord(Scenario scenario) {
    scenario
        .createTopic(scenario.name(), 2)
        .send(Message.json("a", "{qty: 1}").inPartition(1))
        .send(Message.json("b", "{qty: 'confidential'}").inPartition(1))
        .send(Message.json("c", "{qty: 3}").inPartition(1));
    return scenario.sink().with("mapping.columns", "qty d:qty long text");
  }
}
