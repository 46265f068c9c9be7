package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Listing;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.text.Suggestions;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.peer.PeerRecord;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "remove",
    description = "Removes the peer that a connector has left behind, which frees the log files.")
final class PeerRemove extends ConfigCommand {
  @Mixin RemovalOptions removal = new RemovalOptions();

  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) {
    String name = removal.connectorName(config);
    try (HBaseClient client = config.connect()) {
      ReplicationPeers peers = new ReplicationPeers(client);
      PeerRecord record = new PeerRecord(StateCommand.table(config, client), new LogRows(name));
      List<String> lines = Listing.lines(PeerCommand.describe(peers, name::equals), json);
      if (lines.isEmpty() && record.read().isEmpty()) {
        terminal.note(
            "The connector \""
                + name
                + "\" has no peer."
                + Suggestions.hint(name, List.copyOf(peers.ours().values())));
        return Outcome.SUCCESS;
      } else if (record.report().isPresent()) {
        terminal.note(
            "If the connector still runs, it adds its peer again. Stop it, or set capture=poll.");
      }
      if (removal.confirmed) {
        peers.removeAll(record);
      }
      lines.forEach(terminal::print);
    }
    terminal.note(
        removal.confirmed ? "Removed." : "Nothing was removed. Add --yes to remove the peer.");
    return Outcome.of(removal.confirmed);
  }
}
