package io.hbaseconnect.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Prometheus;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.Ports;
import io.hbaseconnect.sandbox.server.Worker;
import io.prometheus.jmx.JavaAgent;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The shipped monitoring files, in the real exporter on a worker and in a real Prometheus. */
@EndToEnd
@ResourceLock(Peers.LOCK)
class PrometheusIT {
  private static final String INSTALLED = "io.hbaseconnect.e2e.fixture.Prometheus#isInstalled";
  private static final Project PROJECT = Project.current();
  private static final Pattern SERIES = Pattern.compile("(hbase|kafka)_connect_\\w+");

  private final String address = Ports.LOOPBACK + ":" + Ports.free();

  @Test
  void everyMetricIsExportedWithItsLabels(Scenario scenario) throws Exception {
    String table = scenario.table(scenario.name() + ":t").create("d").name();
    scenario.topic().send("k", "{a: 1}");
    Config<Sink> sink = scenario.sink().with("table.name.format", table);
    Config<Source> source = scenario.source().with("tables", table);

    Worker worker = startWorker(scenario, sink, source);
    source.on(worker).awaitMessages(1);
    sink.on(worker).awaitCommitted();

    String page = Resources.toString(URI.create("http://" + address + "/metrics").toURL(), UTF_8);
    String labels = "{connector=\"%s\",table=\"" + table + "\",task=\"0\"} ";
    assertThat(page)
        .contains(
            "hbase_connect_sink_applied_total" + labels.formatted(sink.name()) + "1.0",
            "hbase_connect_sink_bad_records_total" + labels.formatted(sink.name()) + "0.0",
            "hbase_connect_source_lag_ms" + labels.formatted(source.name()),
            "# TYPE hbase_connect_source_rows_total counter",
            "# TYPE hbase_connect_source_retrying_ms gauge",
            "kafka_connect_failed_tasks{connector=\"" + sink.name() + "\"} 0.0",
            "kafka_connect_running_tasks{connector=\"" + sink.name() + "\"} ",
            "kafka_connect_connector{connector=\"" + source.name() + "\",status=\"running\"} 1.0");
    assertThat(page.lines().filter(line -> line.startsWith("hbase_connect_")))
        .hasSize(
            worker.beans().read("io.hbaseconnect:*").values().stream().mapToInt(Map::size).sum());
  }

  @Test
  @EnabledIf(INSTALLED)
  void eachAlertFiresOnItsFaultAlone() throws Exception {
    Path cases = PROJECT.root().resolve("e2e/src/test/resources/prometheus-alerts-test.yaml");
    Process promtool =
        new ProcessBuilder("promtool", "test", "rules", cases.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);

    assertThat(promtool.waitFor()).as(output).isZero();
  }

  @Test
  @EnabledIf(INSTALLED)
  void workersSeriesFillEveryPanelAndRaiseAlerts(Scenario scenario, @TempDir Path folder)
      throws Exception {
    Table table = scenario.table().create(List.of(Peers.shipped(Table.family("d", 1))));
    table.put("{short: {'d:n': 'xyz'}}");
    scenario.topic().send("good", "{n: 1}").send("bad", "{n: 'x'}");
    scenario.topic().send(Message.text("unconverted", "{"));
    Config<Sink> sink = scenario.sink().with("mapping.columns", "n d:n long bytes");
    Config<Source> source = scenario.source().with("mapping.columns", "n d:n long bytes");

    try (Peers peers = new Peers(table);
        Prometheus prometheus =
            new Prometheus(folder, address, PROJECT.config("prometheus-alerts.yaml"))) {
      Worker worker =
          startWorker(
              scenario,
              sink.with("name", "tolerant:1").with("errors.tolerance", "all"),
              sink.with("name", "strict")
                  .with("value.converter.schemas.enable", true)
                  .with("value.converter", "org.apache.kafka.connect.json.JsonConverter"),
              source.with("name", "skipping").withLogCapture().with("on.decode.error", "skip"),
              source.with("name", "idle").without("tables").with("tables.regex", "no-such-.*"));

      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                for (String query : queries(prometheus)) {
                  assertThat(prometheus.query(query)).as(query).isNotEmpty();
                }
                assertThat(
                        prometheus
                            .query("kafka_connect_consumer_lag_records")
                            .findValuesAsText("connector"))
                    .contains("tolerant:1");
                assertThat(alerts(prometheus))
                    .containsExactlyInAnyOrder(
                        "ConnectorFailed strict",
                        "ConnectorHasNoTasks idle",
                        "ConnectorSkipsRecords tolerant:1",
                        "HBaseSinkBadRecords tolerant:1",
                        "HBaseSourceSkipsRows skipping");
              });
      assertThat(prometheus.rules().findValuesAsText("health")).containsOnly("ok");
      assertThat(peers.ids()).hasSize(1);

      worker.stop();
      Awaitility.await().until(() -> alerts(prometheus).contains("ConnectWorkerDown "));
    }
  }

  /** Each panel's queries, and each series that an alert or a variable of the dashboard reads. */
  private static List<String> queries(Prometheus prometheus) throws IOException {
    JsonNode dashboard =
        new ObjectMapper().readTree(PROJECT.config("grafana-dashboard.json").toFile());
    List<String> queries = new ArrayList<>();
    for (String query : dashboard.findValuesAsText("expr")) {
      queries.add(query.replace("$__rate_interval", "1m").replaceAll("\\$(job|connector)", ".*"));
    }
    assertThat(queries).isNotEmpty();
    SERIES
        .matcher(prometheus.rules().findValuesAsText("query") + " " + dashboard.get("templating"))
        .results()
        .forEach(series -> queries.add(series.group()));
    return queries;
  }

  /** The alerts that fire or wait for their time to pass, each with its connector. */
  private static List<String> alerts(Prometheus prometheus) throws IOException {
    return prometheus.query("ALERTS").findValues("metric").stream()
        .map(labels -> labels.get("alertname").asText() + " " + labels.path("connector").asText())
        .toList();
  }

  private Worker startWorker(Scenario scenario, Config<?>... connectors) throws URISyntaxException {
    Path agent =
        Path.of(JavaAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String flag =
        "-javaagent:%s=%s:%s"
            .formatted(agent, address, PROJECT.config("prometheus-jmx-exporter.yaml"));
    return scenario.startStandaloneWorker(options -> options.withFlags(List.of(flag)), connectors);
  }
}
