package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.HeldWrites;
import io.hbaseconnect.e2e.fixture.OnCluster;
import io.hbaseconnect.e2e.fixture.Placement;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Topic;
import io.hbaseconnect.e2e.fixture.Workload;
import io.hbaseconnect.sandbox.client.RestException;
import io.hbaseconnect.sandbox.server.HBaseNode;
import io.hbaseconnect.sandbox.server.HdfsNode;
import io.hbaseconnect.sandbox.server.WriteGate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Bulk loads on HDFS, against a model, while the worker and a region server are killed and regions
 * split.
 */
@OnCluster
class ClusterBulkLoadIT {
  private static final int ROUND = 30_000;

  @Test
  void killsSplitsAndSwitchesLoseAndReorderNothing(Scenario scenario) {
    Table table = scenario.table().create(List.of(Table.family("d", 1), Table.family("e", 1)), "8");
    Topic topic = scenario.createTopic(scenario.name(), 4);
    Workload work = new Workload(Long.getLong("seed", 1), "put", "put", "put", "tombstone");
    Config<Sink> config =
        scenario
            .sink()
            .with("tasks.max", 2)
            .with("mapping.columns", Workload.MAPPING)
            .with(BulkLoadIT.loading(scenario.cluster().nameNode().fileSystem() + "/staging"));
    HBaseNode server = scenario.cluster().regionServers().get(0);
    List<Runnable> faults =
        List.of(
            scenario.worker()::crash,
            () -> split(table, "4"),
            server::crash,
            () -> split(table, "c"),
            scenario.worker()::crash,
            () -> config.with("tasks.max", 3).deploy());
    Sink sink = config.deploy();

    for (Runnable fault : faults) {
      sink.await().ignoreException(RestException.class).untilAsserted(sink::stop);
      topic.send(work.next(ROUND));
      int before = loads(scenario);
      sink.resume();
      sink.await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> loads(scenario) > before);
      fault.run();
      topic.send(work.next(100));
      sink.awaitCommitted(Duration.ofMinutes(4));
      topic.send(work.next(100));
      sink.awaitCommitted();
      work.assertEquals(table);
    }
    assertThat(table.regionCount()).isEqualTo(4);
  }

  @Test
  void serverThatDiesWhileItTakesAFileLosesNothing(Scenario scenario, @TempDir Path gate)
      throws IOException {
    Table table = scenario.table().create("d");
    HeldWrites held = HeldWrites.of(table, gate);
    HBaseNode server = scenario.cluster().regionServers().get(0);
    Placement.gather(table, server);
    HdfsNode nameNode = scenario.cluster().nameNode();
    Backlog backlog = new Backlog(scenario);
    Sink sink =
        held.holdLoad(
            WriteGate.HOLD_NEXT_FILE,
            scenario.sink().with(BulkLoadIT.loading(nameNode.fileSystem() + "/dying")));

    server.crash();

    backlog.assertWritten(sink, table);
    assertThat(nameNode.command("fs.FsShell", "-ls", "-R", "/dying", "/hbase/staging"))
        .contains("/dying/connector-")
        .doesNotContain("task-", "__" + table.name());
  }

  @Test
  void directoryOnTheWorkersDiskIsRefused(Scenario scenario, @TempDir Path local) {
    assertThat(
            scenario
                .sink()
                .with(BulkLoadIT.loading(local.toUri().toString()))
                .errors()
                .get("bulk.load.staging.dir"))
        .contains("cannot read", "hdfs://");
  }

  private static void split(Table table, String at) {
    table.administer((admin, name) -> admin.split(name, Bytes.toBytes(at)));
  }

  private static int loads(Scenario scenario) {
    return Splitter.on("are bulk-loaded").splitToList(scenario.workerLog()).size();
  }
}
