package io.hbaseconnect.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Booleans;
import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.RangeOptions;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.resend.ResendRequest;
import io.hbaseconnect.source.inspect.RunningSource;
import io.hbaseconnect.source.inspect.SourceTable;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.validation.RowBounds;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "resend",
    description =
        "Has a running source send rows again, as they stand. It returns once Kafka has them.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect resend source.json --key o-17 --key o-18",
      "  hbase-connect resend source.json --table orders --start o-1 --stop o-2"
    })
final class ResendCommand extends ConfigCommand {
  private static final int MAX_KEYS = 10_000;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description =
          "A row, as the values of its key's parts with commas between. It can be repeated.")
  List<String> keys = new ArrayList<>();

  @Mixin RangeOptions chosen = new RangeOptions();

  @Option(names = "--all", description = "Every row.")
  boolean all;

  @Override
  protected Outcome run(ConfigFile given) throws InterruptedException {
    if (given.isSink()) {
      throw new Mistake("resend needs a source's config. For a sink's rows, use verify --repair.");
    } else if (Booleans.countTrue(!keys.isEmpty(), chosen.isBounded(), all) != 1) {
      throw new Mistake("Give one of these: --key, a range with --start or --stop, or --all.");
    } else if (keys.size() > MAX_KEYS) {
      throw new Mistake("Give at most " + MAX_KEYS + " keys at a time, or a range.");
    }
    SourceConfig config = new SourceConfig(given.settings());
    Progress progress = new Progress(terminal);
    try (HBaseClient client = given.connect()) {
      List<TableName> tables = chosen.choose(TableDiscovery.find(config, client));
      if (tables.isEmpty() || (tables.size() > 1 && !all)) {
        throw new Mistake(
            tables.isEmpty()
                ? TableDiscovery.NO_MATCH
                : "The source reads several tables. Choose one with --table.");
      }
      RunningSource source = new RunningSource(client, config);
      tables.forEach(source::requireRunning);
      for (TableName table : tables) {
        ResendRequest request = request(new SourceTable(client, config.table(table)));
        progress.begin("Asking the source for the rows of table " + table + ".");
        source.resend(table, request, () -> progress.tell(() -> state(source.reports(table))));
        terminal.print(
            json
                ? Json.text(ImmutableMap.of("table", table.getNameAsString(), "resent", true))
                : "The rows of table " + table + " have been sent again.");
      }
    }
    return Outcome.SUCCESS;
  }

  private ResendRequest request(SourceTable table) {
    List<KeyRange> ranges = table.ranges(chosen.start(), chosen.stop());
    SortedSet<RowKey> rows = new TreeSet<>();
    for (String key : keys) {
      RowKey row = RowBounds.key("--key", key, table.decoder().keyCodec());
      if (ranges.stream().noneMatch(range -> range.contains(row))) {
        throw new Mistake("The key " + key + " is outside the config's row.start and row.stop.");
      }
      rows.add(row);
    }
    if (ranges.isEmpty()) {
      throw new Mistake("The range is outside the config's row.start and row.stop.");
    }
    return rows.isEmpty() || table.decoder().isSubTable()
        ? new ResendRequest(
            List.of(),
            (rows.isEmpty() ? ranges.stream() : rows.stream().map(KeyRange::of))
                .map(StateRange::of)
                .toList())
        : new ResendRequest(rows.stream().map(StateKey::of).toList(), List.of());
  }

  private static String state(List<TaskReport> reports) {
    return reports.stream().anyMatch(report -> report.deliveredUpTo() < 0)
        ? "Waiting for the source's snapshot to end."
        : "The source's tasks have sent "
            + Words.count(reports.stream().mapToLong(report -> report.metric("rows")).sum(), "row")
            + " since they started.";
  }
}
