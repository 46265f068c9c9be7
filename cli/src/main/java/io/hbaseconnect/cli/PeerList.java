package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Listing;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description =
        "Lists each peer with its connector, the log files that it holds back, and"
            + " whether a task uses it.")
final class PeerList extends ConfigCommand {
  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) {
    try (HBaseClient client = config.connect()) {
      Listing.lines(PeerCommand.describe(new ReplicationPeers(client), connector -> true), json)
          .forEach(terminal::print);
    }
    return Outcome.SUCCESS;
  }
}
