package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.Beans;
import io.hbaseconnect.sandbox.client.ByteText;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.replication.ReplicationLoadSource;

/** What must not grow with time, measured while the pipelines are idle and all on one worker. */
record Gauges(List<Gauge> all) {
  static final String PLUGIN_BEANS = "io.hbaseconnect:*";
  static final String STAGING = "/staging";

  /**
   * @param slack by how much it comes and goes without a leak
   */
  record Gauge(String name, long value, long slack) {}

  static Gauges read(Scenario scenario, Pipelines pipelines) {
    Beans beans = scenario.worker().beans();
    Table state = scenario.table("connect_state");
    Peers peers = new Peers(state);
    long stateBytes =
        state.cells().stream()
            .mapToLong(cell -> ByteText.parse(cell.row()).length + cell.value().length)
            .sum();
    long rows = pipelines.lanes().stream().mapToLong(lane -> lane.expectedRows().size()).sum();
    return new Gauges(
        List.of(
            new Gauge("MB of heap", beans.liveHeap() >> 20, 30),
            new Gauge("threads", beans.threads(), 40),
            new Gauge("sockets and files", beans.openFiles(), 40),
            // A task has a bean for each of its tables, and which those are depends on the regions.
            new Gauge(
                "tasks with beans",
                beans.names(PLUGIN_BEANS).stream()
                    .map(
                        bean ->
                            bean.getKeyProperty("connector") + "/" + bean.getKeyProperty("task"))
                    .distinct()
                    .count(),
                0),
            new Gauge("bytes of state for each row", stateBytes / rows, 20),
            new Gauge("peers", peers.ids().size(), 0),
            new Gauge(
                "log files that wait for a peer",
                peers.queues().stream().mapToLong(ReplicationLoadSource::getSizeOfLogQueue).sum(),
                2),
            new Gauge(
                "staged files",
                scenario
                    .cluster()
                    .nameNode()
                    .command("fs.FsShell", "-ls", "-R", STAGING)
                    .lines()
                    .filter(line -> line.startsWith("-"))
                    .count(),
                10)));
  }

  void assertNoGrowthSince(Gauges first) {
    Streams.forEachPair(
        first.all.stream(),
        all.stream(),
        (then, now) ->
            assertThat(now.value).as(now.name).isLessThanOrEqualTo(then.value + then.slack));
  }

  @Override
  public String toString() {
    return all.stream()
        .map(gauge -> gauge.value + " " + gauge.name)
        .collect(Collectors.joining(", "));
  }
}
