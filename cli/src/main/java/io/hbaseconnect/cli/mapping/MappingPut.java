package io.hbaseconnect.cli.mapping;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.TableMapping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "put",
    description =
        "Stores a mapping, and shows what that changes. Its encoding, family, delimiter and salt"
            + " come from the file's comments or from the config.")
final class MappingPut extends CatalogCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "The mapping's text in UTF-8, or - for standard input. By default the config's"
              + " mapping.columns.")
  @Nullable Path file;

  @Option(names = "--dry-run", description = "Show what would change, and store nothing.")
  boolean dryRun;

  @Override
  void run(Selection selection, Map<String, String> settings) throws IOException {
    TableMapping tableMapping =
        file == null
            ? selection.settings().tableMapping(null, selection.table().getQualifierAsString())
            : MappingFile.parse(file.toString(), terminal.read(file))
                .tableMapping(settings, selection.table());
    if (tableMapping.written().entries().isEmpty()) {
      throw new Mistake(
          "There is no mapping to store. Give a file with its text, or set "
              + MappingSettings.COLUMNS
              + ".");
    }
    CatalogEntry before =
        dryRun ? selection.loadFor(tableMapping) : selection.declare(tableMapping);
    EntryChanges changes = EntryChanges.between(before, before.declaring(tableMapping));
    boolean differs = !changes.changes().isEmpty();
    long revision = before.revision() + (differs && !dryRun ? 1 : 0);
    if (json) {
      terminal.print(
          selection.json(
              ImmutableMap.of(
                  "stored",
                  !(differs && dryRun),
                  "revision",
                  revision,
                  "changes",
                  changes.json())));
    } else {
      changes.lines().forEach(terminal::print);
      terminal.print(
          selection.title()
              + (!differs
                  ? " is unchanged."
                  : dryRun
                      ? " would change. Nothing was stored."
                      : " is stored as revision " + revision + "."));
    }
  }
}
