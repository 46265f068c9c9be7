package io.hbaseconnect.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.TerminalCommand;
import io.hbaseconnect.cli.worker.KafkaOption;
import io.hbaseconnect.cli.worker.WorkerRest;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.peer.PeerRecord;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import io.hbaseconnect.source.inspect.RunningSource;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.state.TaskReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code status}. */
@Command(
    name = "status",
    description = "Says whether a deployed connector runs, and how far it has come.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect status orders-source --worker http://localhost:8083",
      "  CONNECT_PASSWORD=... hbase-connect status orders-sink --worker https://connect:8083 \\",
      "      --user admin --bootstrap-server kafka:9092",
      "",
      "A bearer token goes in CONNECT_TOKEN.",
      "The exit code is 0 if it has caught up, 3 if it does not run, and 4 if it is behind."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields before it calls.
public final class StatusCommand extends TerminalCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The connector's name.")
  String name;

  @Option(
      names = "--worker",
      paramLabel = "URL",
      required = true,
      description = "The REST address of any worker of its cluster.")
  String url;

  @Option(
      names = "--user",
      paramLabel = "USER",
      description = "Log in by HTTP Basic, with the password in CONNECT_PASSWORD.")
  @Nullable String user;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "Take the connector's settings from here, if the worker's name paths that this machine"
              + " lacks.")
  @Nullable Path configFile;

  @Mixin KafkaOption kafka = new KafkaOption();

  private final Set<Outcome> outcomes = EnumSet.of(Outcome.SUCCESS);

  @Override
  protected Outcome execute() throws IOException, InterruptedException {
    WorkerRest rest = new WorkerRest(url, name, authorization());
    TaskStates.of(rest.status()).forEach(this::show);
    worker = kafka.applyTo(worker);
    Map<String, String> settings =
        new TreeMap<>(
            configFile == null
                ? rest.config()
                : ConfigFile.parse(configFile.toString(), terminal.read(configFile)).settings());
    settings.put("name", name);
    ConfigFile config = resolve(settings);
    if (!config.isSink()) {
      showTables(config.completed(), rest);
    } else if (worker.knowsKafka()) {
      SinkLag.of(worker, config.settings()).forEach(this::show);
    } else {
      show(
          new StatusLine(
              "Its lag is in Kafka. To see it, give --bootstrap-server or --worker-config.",
              Map.of("caughtUp", "unknown"),
              Outcome.UNDECIDED));
    }
    return outcomes.contains(Outcome.PIPELINE_WRONG)
        ? Outcome.PIPELINE_WRONG
        : Collections.max(outcomes);
  }

  private void showTables(ConfigFile given, WorkerRest rest)
      throws IOException, InterruptedException {
    SourceConfig config = new SourceConfig(given.settings());
    try (HBaseClient client = given.connect()) {
      RunningSource source = new RunningSource(client, config);
      Map<Map<String, String>, Map<String, Object>> offsets = rest.offsets();
      for (TableName table : TableDiscovery.find(config, client)) {
        RangeWatermarks stored = StoredOffsets.read(table, offsets).covered();
        List<TaskReport> reports =
            TaskReport.own(source.reports(table), stored.states(KeyRange.ALL));
        if (TaskReport.deliveredUpTo(reports).isPresent()) {
          show(TableStatus.live(config.table(table), reports, source.serverMillis()));
        } else {
          show(
              TableStatus.stored(
                  config.table(table),
                  stored,
                  TableDiscovery.regionStarts(client, table),
                  source.serverMillis()));
        }
      }
      config
          .log()
          .map(LogSettings::peer)
          .ifPresent(
              peer ->
                  show(
                      PeerStatus.of(
                          peer,
                          PeerRecord.of(client, config).report(),
                          new ReplicationPeers(client).queues().get(peer))));
    }
  }

  private void show(StatusLine line) {
    terminal.print(json ? Json.text(line.facts()) : line.text());
    outcomes.add(line.outcome());
  }

  /** Secrets come from the environment, where other users of the machine cannot see them. */
  private Optional<String> authorization() {
    if (user == null) {
      return Optional.ofNullable(System.getenv("CONNECT_TOKEN"))
          .filter(token -> !token.isBlank())
          .map(token -> "Bearer " + token.strip());
    }
    String password = System.getenv("CONNECT_PASSWORD");
    if (password == null || user.contains(":")) {
      throw new Mistake(
          "Give --user the name alone, and the password in the environment variable"
              + " CONNECT_PASSWORD.");
    }
    return Optional.of(
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }
}
