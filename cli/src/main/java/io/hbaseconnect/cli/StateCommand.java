package io.hbaseconnect.cli;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.store.StateTable;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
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

  /** Runs with the state table that a config names, and all that it holds. */
  static void withState(ConfigFile config, BiConsumer<StateTable, List<StateRows.Found>> work) {
    Settings settings = new Settings(SourceConfig.definition(), config.settings());
    try (HBaseClient client = config.connect()) {
      StateTable table = new StateTable(client, SourceConfig.stateTable(settings));
      work.accept(table, table.exists() ? StateRows.findAll(table) : List.of());
    }
  }

  static String id(StateRows.Found found) {
    return HexFormat.of().toHexDigits(found.id());
  }

  /** One line: connector, table, id, and when it was begun. */
  static String describe(StateRows.Found found, boolean json) {
    Map<String, String> fields =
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
                .map(registration -> Instant.ofEpochMilli(registration.created()).toString())
                .orElse("unknown"));
    return json ? Json.text(fields) : String.join("\t", fields.values());
  }
}
