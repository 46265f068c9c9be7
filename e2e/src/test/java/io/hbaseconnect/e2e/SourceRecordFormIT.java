package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import org.junit.jupiter.api.Test;

@EndToEnd
class SourceRecordFormIT {
  @Test
  void keysKeepTheirFormThroughASinksFirstEntryAndARestart(Scenario scenario) {
    Table table = scenario.table().create("d").put("{'x|1': {'d:old': 'o'}}");
    Source source = scenario.source().with("mapping.default.type", "string").deploy();
    source.awaitLatest("{'x|1': {d: {old: 'o'}}}");
    source.stop();

    scenario.topic().send("k", "{a: 'x', b: 2, n: 5}");
    scenario.sink().with("mapping.columns", "a :key, b :key").deploy().awaitCommitted();
    table.delete("x|1");
    source.resume();

    source.awaitLatest("{'x|1': null, 'x|2': {a: 'x', b: 2, n: 5, d: null}}");
  }

  @Test
  void droppedCatalogFailsTheTaskAndSendsNothingElse(Scenario scenario) {
    String catalog = scenario.name() + "_catalog";
    scenario.topic().send("k", "{n: 5}");
    scenario.sink().with("catalog.table", catalog).deploy().awaitCommitted();
    Source source = scenario.source().with("catalog.table", catalog).deploy();
    source.awaitLatest("{k: {n: 5}}");

    scenario
        .table(catalog)
        .administer(
            (admin, name) -> {
              admin.disableTable(name);
              admin.deleteTable(name);
            });
    scenario.table().put("{later: {'d:n': '6'}}");

    assertThat(source.awaitFailure()).contains("catalog table " + catalog, "has been deleted");
    assertThat(scenario.output().latest().fieldNames()).toIterable().containsExactly("k");
  }

  @Test
  void bytesAreNotLeftToTheWorkersKeyConverter(Scenario scenario) {
    Table table = scenario.table().create("d");
    Source source = scenario.source().deploy();
    source.awaitRunning();

    table.put("{a: {'d:v': '1'}}");

    assertThat(source.awaitFailure()).contains("key.converter: For table " + table.name());
    assertThat(scenario.output().messages()).isEmpty();
    assertThat(scenario.source().errors()).containsOnlyKeys("key.converter");
  }

  @Test
  void skippedRowsKeyStaysOutOfTheLog(Scenario scenario) {
    scenario.table().create("d").put("{confidential: {'d:n': 'x'}, z: {'d:n': '1'}}");

    scenario
        .source()
        .with("mapping.columns", "kafka.key :key string, n d:n int text")
        .with("on.decode.error", "skip")
        .deploy()
        .awaitLatest("{z: {n: 1}}");

    assertThat(scenario.workerLog())
        .containsPattern(scenario.name() + ", .*The row is skipped")
        .doesNotContain("confidential");
  }
}
