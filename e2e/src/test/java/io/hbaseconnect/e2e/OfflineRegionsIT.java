package io.hbaseconnect.e2e;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
@Tag("long")
class OfflineRegionsIT {
  /**
   * A call to an offline region lasts 30 s, and there are more of them than a task has large reads.
   */
  @Test
  void changeArrivesWhileOtherTablesWaitForTheirRegions(Scenario scenario) {
    List<Table> tables =
        IntStream.range(0, 7)
            .mapToObj(
                i ->
                    scenario
                        .table(scenario.name() + i)
                        .create("d")
                        .put("{k%d: {'d:v@1': 'old'}}".formatted(i)))
            .toList();
    Source source =
        scenario
            .source()
            .without("tables")
            .with("tables.regex", scenario.name() + "\\d")
            .with("mapping.columns", "kafka.key :key string, v d:v string")
            .deploy();
    source.awaitMessages(7);
    List<Table> offline = tables.subList(1, 7);
    offline.forEach(
        table ->
            table.administer(
                (admin, name) -> admin.unassign(admin.getRegions(name).get(0).getRegionName())));

    try {
      for (int write = 1; write <= 5; write++) {
        int expected = 7 + write;
        tables.get(0).put("{k0: {'d:v': '%d'}}".formatted(write));
        source
            .await()
            .atMost(Duration.ofSeconds(10))
            .until(() -> scenario.output().messages().size() == expected);
      }
    } finally {
      offline.forEach(
          table ->
              table.administer(
                  (admin, name) -> admin.assign(admin.getRegions(name).get(0).getRegionName())));
    }

    tables.get(6).put("{k6: {'d:v': 'back'}}");
    source.awaitMessages(13);
  }
}
