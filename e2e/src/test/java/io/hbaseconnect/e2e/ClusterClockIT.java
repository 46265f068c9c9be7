package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.OnCluster;
import io.hbaseconnect.e2e.fixture.Placement;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.FastClock;
import io.hbaseconnect.sandbox.server.HBaseNode;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sink on two region servers whose clocks differ by seconds. Each has a row, a or z. */
@OnCluster
class ClusterClockIT {
  private Scenario scenario;
  private HBaseNode slow;
  private HBaseNode fast;
  private Table table;

  @BeforeEach
  void putOneClockAhead(Scenario given) {
    scenario = given;
    slow = scenario.cluster().regionServers().get(0);
    fast = scenario.cluster().regionServers().get(1);
    fast.stop();
    fast.configure(
        options -> options.with("hbase.coprocessor.regionserver.classes", FastClock.CLASS));
    fast.start();
    table = scenario.table().create(List.of(Table.family("d", 1)), "m");
    Placement.gather(table, slow);
    Placement.moveRow(table, "z", fast);
  }

  @Test
  void recordsAndOtherWritesKeepTheirOrderWhereverTheRegionsMove() {
    Sink sink = scenario.sink().deploy();
    send("first");
    assertStored(sink, "first");

    for (String round : List.of("before", "after")) {
      table.put("{a: {'d:v': 'other'}, z: {'d:v': 'other'}}");
      send(round);
      assertStored(sink, round);
      table.put("{a: {'d:v': 'later'}, z: {'d:v': 'later'}}");
      assertStored(sink, "later");

      // One row's timestamps are now ahead of its server, and the task's locations are stale.
      send("unmoved");
      assertStored(sink, "unmoved");
      Placement.swap(table, slow, fast);
      send("moved");
      assertStored(sink, "moved");
    }

    sink.stop();
    table.put("{a: {'d:v': 'other'}, z: {'d:v': 'other'}}");
    Placement.swap(table, slow, fast);
    send("next owner");
    sink.resume();
    assertStored(sink, "next owner");
    assertThat(scenario.workerLog()).contains("behind earlier writes");
  }

  @Test
  void guardedDeleteFindsTheCellsThatAFasterServerHasDated() {
    Sink sink = scenario.sink().with("replay.guard", "always").deploy();
    send("first");
    assertStored(sink, "first");

    Placement.gather(table, slow);
    scenario.topic().sendTombstone("z");

    sink.awaitCommitted();
    table.assertRows("{a: {'d:v': 'first'}}");
  }

  @Test
  void bulkLoadWinsOverEarlierPutsAndLosesToLaterOnes() {
    send("first");
    Sink sink =
        scenario
            .sink()
            .with(BulkLoadIT.loading(scenario.cluster().nameNode().fileSystem() + "/staging"))
            .deploy()
            .awaitCommitted();
    sink.stop();
    scenario.topic().send(Collections.nCopies(60_000, Message.json("a", "{v: 'filler'}")));
    table.put("{a: {'d:v': 'other'}, z: {'d:v': 'other'}}");
    send("loaded");

    sink.resume();

    assertStored(sink, "loaded");
    assertThat(scenario.workerLog()).contains("are bulk-loaded");
    table.put("{a: {'d:v': 'later'}, z: {'d:v': 'later'}}");
    assertStored(sink, "later");
  }

  private void send(String value) {
    String json = "{v: '" + value + "'}";
    scenario.topic().send(List.of(Message.json("a", json), Message.json("z", json)));
  }

  private void assertStored(Sink sink, String value) {
    sink.awaitCommitted();
    table.assertRows("{a: {'d:v': '" + value + "'}, z: {'d:v': '" + value + "'}}");
  }
}
