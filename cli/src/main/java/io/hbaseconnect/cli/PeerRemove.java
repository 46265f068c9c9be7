package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.text.Suggestions;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.peer.PeerRecord;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import io.hbaseconnect.source.store.StateTable;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "remove",
    description =
        "Removes a connector's peer, which frees the log files. A connector that still runs goes on"
            + " by polling.")
final class PeerRemove extends ConfigCommand {
  @Mixin RemovalOptions removal = new RemovalOptions();

  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) {
    String name = removal.connectorName(config);
    TableName stateTable =
        SourceConfig.stateTable(new Settings(SourceConfig.definition(), config.settings()));
    try (HBaseClient client = config.connect()) {
      ReplicationPeers peers = new ReplicationPeers(client);
      PeerRecord record = new PeerRecord(new StateTable(client, stateTable), new LogRows(name));
      List<String> lines = PeerCommand.describe(peers, name::equals, json);
      if (lines.isEmpty() && record.read().isEmpty()) {
        throw new Mistake(
            "The connector \""
                + name
                + "\" has no peer."
                + Suggestions.hint(name, List.copyOf(peers.ours().values())));
      } else if (removal.confirmed) {
        peers.removeAll(record);
      }
      lines.forEach(terminal::print);
    }
    terminal.note(
        removal.confirmed ? "Removed." : "Nothing was removed. Add --yes to remove the peer.");
    return Outcome.of(removal.confirmed);
  }
}
