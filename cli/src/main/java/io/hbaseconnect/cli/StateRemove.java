package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Listing;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.text.Suggestions;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.peer.PeerRecord;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.store.StateTable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "remove",
    description =
        "Removes the state of a connector that has been deleted. One that still uses it fails.")
final class StateRemove extends ConfigCommand {
  @Mixin RemovalOptions removal = new RemovalOptions();

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "Only this id, such as one that the offsets no longer name.")
  @Nullable String id;

  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) {
    String name = removal.connectorName(config);
    try (HBaseClient client = config.connect()) {
      StateTable table = StateCommand.table(config, client);
      List<StateRows.Found> all = StateCommand.findAll(table);
      List<StateRows.Found> chosen =
          all.stream()
              .filter(
                  found ->
                      found.rows().connector().equals(name)
                          && (id == null || id.strip().equalsIgnoreCase(StateCommand.id(found))))
              .toList();
      if (chosen.isEmpty()) {
        throw new Mistake(
            "The state table holds nothing of the connector \""
                + name
                + "\""
                + (id == null ? "." : " with that id.")
                + Suggestions.hint(
                    name,
                    all.stream()
                        .map(found -> found.rows().connector())
                        .filter(other -> !other.equals(name))
                        .toList()));
      }
      if (id == null && new PeerRecord(table, new LogRows(name)).read().isPresent()) {
        throw new Mistake(
            "The connector still has a replication peer, which holds back HBase's log files."
                + " First run: hbase-connect peer remove");
      }
      List<String> lines = Listing.lines(StateCommand.describe(client, table, chosen), json);
      if (removal.confirmed) {
        chosen.forEach(found -> table.remove(found.span()));
      }
      lines.forEach(terminal::print);
    }
    terminal.note(
        removal.confirmed ? "Removed." : "Nothing was removed. Add --yes to remove these.");
    return Outcome.of(removal.confirmed);
  }
}
