package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.ServerOptions;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** HBase, the worker and the connectors wait as long as they do when nobody has tuned them. */
@EndToEnd
@Tag("long")
class DefaultTimingIT {
  @Test
  void changesArriveOnceByPollingAndByTheLog(Scenario scenario) throws Exception {
    List<Server> servers = List.of(scenario.worker(), scenario.hbase());
    for (Server server : servers) {
      server.stop();
      server.configure(ServerOptions::withoutSettings);
    }
    Server.startAll(servers, server -> {});
    assertThat(Files.readString(scenario.hbase().siteFile()))
        .doesNotContain("msginterval", "replication.source");
    Table table =
        scenario
            .table()
            .create(List.of(Peers.shipped(Table.family("d", 1))), "m")
            .put("{a: {'d:v': 'first'}, z: {'d:v': 'last'}}");
    var config =
        scenario
            .source()
            .without("scan.delay.ms", "poll.interval.ms")
            .with("reconcile.interval.ms", 86_400_000)
            .with("mapping.columns", "kafka.key :key string, v d:v string");
    var polled = scenario.topic(scenario.name() + "-polled");
    Source polling =
        config.with("name", polled.name()).with("topic.name.format", polled.name()).deploy();
    Sink sink = scenario.sink().deploy();

    try (Peers peers = new Peers(table)) {
      Source following = config.withLogCapture().deploy();
      polling.awaitMessages(polled, 2);
      following.awaitMessages(2);
      following.await().until(() -> following.metric("log-edits") > 0);
      assertThat(peers.ids()).hasSize(1);

      scenario.topic().send("b", "{v: 'new'}");
      sink.awaitCommitted();
      // No poll can see the back-dated cell, and the next sweep is a day away.
      table.put("{back: {'d:v@5': 'old'}}").delete("z");

      String both = "a: {v: 'first'}, b: {v: 'new'}, z: null";
      following.awaitLatest("{" + both + ", back: {v: 'old'}}");
      assertThat(scenario.output().messages()).hasSize(5);
      polling.awaitLatest(polled, "{" + both + "}");
      assertThat(polled.messages()).hasSize(4);
      following.delete();
    }
  }
}
