package io.hbaseconnect.cli;

import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.source.decode.UnreadableRow;
import io.hbaseconnect.source.task.SnapshotPreview;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    description =
        "Prints the records of a source's snapshot, behind its transforms and converters. It sends"
            + " and stores nothing.",
    footerHeading = "%nExample:%n",
    footer = "  hbase-connect scan source.properties --limit 10 --worker-config worker.properties")
final class ScanCommand extends ConfigCommand {
  @Option(names = "--limit", paramLabel = "N", description = "Stop after so many records.")
  long limit = Long.MAX_VALUE;

  private long printed;
  private long dropped;
  private long failed;

  @Override
  protected Outcome run(ConfigFile config) throws InterruptedException {
    if (config.isSink()) {
      throw new Mistake("scan needs a source's config. For a sink's, use preview.");
    } else if (limit < 1) {
      throw new Mistake("--limit must be at least 1.");
    }
    ConfigFile.require(
        new ConfigFile(SnapshotPreview.withoutSideEffects(config.settings())).faults());
    Map<String, String> settings = new HashMap<>(config.settings());
    settings.put(ConnectionSettings.RETRY_TIMEOUT, "15000");
    boolean tolerant =
        settings.getOrDefault("errors.tolerance", "").strip().equalsIgnoreCase("all");
    try (TopicView view = new TopicView(worker, settings, terminal::note)) {
      try {
        SnapshotPreview.read(settings, record -> show(view, record, tolerant));
      } catch (UnreadableRow e) {
        // Its message has the row's key, which a transform may mask.
        throw view.hasTransforms() ? new Mistake("In a row, " + e.reason()) : e;
      }
    }
    terminal.note(
        printed
            + " records."
            + (dropped == 0 ? "" : " The transforms drop " + dropped + " more.")
            + (failed == 0 ? "" : " Under errors.tolerance=all, " + failed + " more fail."));
    return Outcome.SUCCESS;
  }

  /** Returns whether to go on. Of the failures that the config tolerates, the first is told. */
  private boolean show(TopicView view, SourceRecord record, boolean tolerant) {
    try {
      String line = view.line(record);
      if (line != null) {
        return terminal.print(line) && ++printed < limit;
      }
      dropped++;
    } catch (DataException e) {
      if (!tolerant) {
        throw new Mistake("A record would fail the task: " + e.getMessage());
      } else if (failed++ == 0) {
        terminal.note("A record would not be sent: " + e.getMessage());
      }
    }
    return true;
  }
}
