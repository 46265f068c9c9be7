package io.hbaseconnect.cli;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.read.ClusterClock;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "state",
    description = "Works with what sources have recorded in the state table.",
    subcommands = {StateList.class, StateCopy.class, StateRemove.class},
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect state list source.properties",
      "  hbase-connect state copy source.properties --to connect_state_sales",
      "  hbase-connect state remove source.properties --connector orders-source --yes"
    })
final class StateCommand {
  static StateTable table(ConfigFile config, HBaseClient client) {
    Settings settings = new Settings(SourceConfig.definition(), config.settings());
    return new StateTable(client, SourceConfig.stateTable(settings));
  }

  static List<StateRows.Found> findAll(StateTable table) {
    return table.exists() ? StateRows.findAll(table) : List.of();
  }

  static String id(StateRows.Found found) {
    return HexFormat.of().toHexDigits(found.id());
  }

  /** One row for each id of a table. */
  static List<Map<String, Object>> describe(
      HBaseClient client, StateTable table, List<StateRows.Found> all) {
    long serverMillis = ClusterClock.of(client).millis();
    return all.stream()
        .filter(found -> !found.isMessages())
        .<Map<String, Object>>map(
            found ->
                ImmutableMap.of(
                    "connector",
                    found.rows().connector(),
                    "table",
                    found.rows().table(),
                    "id",
                    id(found),
                    "created",
                    found
                        .registration()
                        .map(
                            registration -> Instant.ofEpochMilli(registration.created()).toString())
                        .orElse("unknown"),
                    "inUse",
                    TaskReport.readFresh(table, found.rows(), serverMillis).stream()
                        .map(TaskReport::ids)
                        // A task of 0.2.0 names no ids, and may use any.
                        .anyMatch(ids -> ids.isEmpty() || ids.contains(found.id()))))
        .toList();
  }
}
