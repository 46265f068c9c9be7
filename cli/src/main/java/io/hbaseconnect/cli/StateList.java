package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Listing;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.store.StateTable;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = "Lists each connector's tables, with their ids and whether a task uses them.")
final class StateList extends ConfigCommand {
  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) {
    try (HBaseClient client = config.connect()) {
      StateTable table = StateCommand.table(config, client);
      Listing.lines(StateCommand.describe(client, table, StateCommand.findAll(table)), json)
          .forEach(terminal::print);
    }
    return Outcome.SUCCESS;
  }
}
