package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Listing;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.peer.PeerRecord;
import io.hbaseconnect.source.read.ClusterClock;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateStore;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A clone of the whole table would bring the other connectors' row keys along. */
@Command(
    name = "copy",
    description = "Copies the state of a stopped source, and no other's, to another state table.")
final class StateCopy extends ConfigCommand {

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TABLE",
      description = "The table that reconcile.table is going to name.")
  String target = "";

  @Override
  protected Outcome run(ConfigFile config) {
    SourceConfig source = new SourceConfig(config.settings());
    Map<String, String> moved = new HashMap<>(config.settings());
    moved.put(SourceConfig.STATE_TABLE, target);
    SourceConfig movedSource = new SourceConfig(moved);
    String name = source.connectorName();
    try (HBaseClient client = config.connect()) {
      StateTable from = new StateTable(client, source.stateTable());
      StateTable to = new StateTable(client, movedSource.stateTable());
      List<StateRows.Found> own = find(from, name);
      if (own.stream().allMatch(StateRows.Found::isMessages)) {
        throw new Mistake(
            "Table "
                + source.stateTable()
                + " holds nothing of the connector \""
                + name
                + "\". Give the config with which it has run.");
      } else if (!find(to, name).stream().allMatch(StateRows.Found::isMessages)) {
        throw new Mistake(
            "Table "
                + target
                + " already holds a state of the connector, and two must not be mixed. If a copy"
                + " has broken off, first run state remove with a config that names that table.");
      } else if (new PeerRecord(from, new LogRows(name)).read().isPresent()) {
        throw new Mistake(
            "The connector has a replication peer, whose secret the old table's users can read."
                + " Stop the connector. If the peer stays, run: hbase-connect peer remove");
      }
      requireStopped(from, own, ClusterClock.of(client).millis());
      to.createIfMissing();
      for (StateRows.Found found : own) {
        // The cells keep their timestamps, which are a part of the state.
        from.forEachPage(found.span(), to::put);
      }
      Listing.lines(StateCommand.describe(client, from, own), json).forEach(terminal::print);
    }
    terminal.note(
        "Copied. Set "
            + SourceConfig.STATE_TABLE
            + "="
            + target
            + " before you resume the source.");
    return Outcome.SUCCESS;
  }

  private static List<StateRows.Found> find(StateTable table, String connector) {
    return StateCommand.findAll(table).stream()
        .filter(found -> found.rows().connector().equals(connector))
        .toList();
  }

  private static void requireStopped(StateStore store, List<StateRows.Found> own, long now) {
    if (own.stream()
        .filter(StateRows.Found::isMessages)
        .anyMatch(found -> !TaskReport.readFresh(store, found.rows(), now).isEmpty())) {
      throw new Mistake(
          "The connector runs, or has only just stopped. Stop it, and try again in half a minute.");
    }
  }
}
