package io.hbaseconnect.e2e;

import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.OnCluster;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Placement;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.client.RestException;
import io.hbaseconnect.sandbox.server.HBaseNode;
import io.hbaseconnect.sandbox.server.Log;
import io.hbaseconnect.sandbox.server.Worker;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/**
 * Log capture on two workers, under load, while servers and workers fail. No sweep mends what it
 * would lose.
 */
@OnCluster
class ClusterLogIT {
  @Test
  void topicEqualsTheTableAndTheQueuesDrain(Scenario scenario) {
    Table table = scenario.table();
    HBaseNode first = scenario.cluster().regionServers().get(0);
    HBaseNode second = scenario.cluster().regionServers().get(1);
    Worker other = scenario.startSecondWorker();
    try (Peers peers = new Peers(table);
        SourceLoad load = new SourceLoad(scenario)) {
      table.administer(
          (admin, name) ->
              admin.modifyColumnFamily(
                  name,
                  Peers.shipped(admin.getDescriptor(name).getColumnFamily(SourceLoad.FAMILY))));
      Source source =
          SourceLoad.source(scenario, 4)
              .withLogCapture()
              .with("reconcile.interval.ms", 86_400_000)
              .deploy();
      awaitLog(scenario, source);

      Placement.swap(table, first, second);
      awaitLog(scenario, source);
      table.administer((admin, name) -> admin.split(name, Bytes.toBytes("6")));
      awaitLog(scenario, source);
      first.kill();
      awaitLog(scenario, source);
      first.start();
      other.kill();
      awaitLog(scenario, source);
      Log returned = other.log().fromNow();
      other.start();
      // Connect fails the tasks of a connector that is stopped and resumed while they start.
      source.await().until(() -> returned.text().contains("takes HBase's log"));
      awaitLog(scenario, source);

      source.await().ignoreException(RestException.class).untilAsserted(source::stop);
      source.await().until(() -> peers.queues().isEmpty());
      table.administer((admin, name) -> admin.rollWALWriter(Placement.serverName(admin, second)));
      source.resume();
      awaitLog(scenario, source);
      second.kill();
      awaitLog(scenario, source);

      load.assertMirrored(source);
      source
          .await()
          .until(
              () ->
                  peers.queues().stream()
                      .allMatch(queue -> !queue.isRecovered() && queue.getSizeOfLogQueue() <= 1));
      source.delete();
      Wait.until("the peer to go", Duration.ofMinutes(1), () -> peers.ids().isEmpty());
    }
  }

  /**
   * Waits until a back-dated row has come from each end of the table, which only the log can bring.
   */
  private static void awaitLog(Scenario scenario, Source source) {
    List<String> keys =
        Stream.of("0", "7", "f").map(start -> start + "-probe-" + System.nanoTime()).toList();
    source
        .await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              // The same cell again is no change, so one that the snapshot has sent gets another
              // value.
              List<String> early = sentBy(scenario, "snapshot");
              for (String key : keys) {
                String value = early.contains(key) ? "again" : "old";
                scenario.table().put("{'" + key + "': {'d:a@1': '" + value + "'}}");
              }
              return sentBy(scenario, "log").containsAll(keys);
            });
  }

  private static List<String> sentBy(Scenario scenario, String origin) {
    return scenario.output().messages().stream()
        .filter(message -> origin.equals(message.headers().get("hbase.origin")))
        .map(Message::key)
        .toList();
  }
}
