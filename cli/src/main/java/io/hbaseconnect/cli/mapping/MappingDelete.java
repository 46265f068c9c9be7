package io.hbaseconnect.cli.mapping;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.catalog.CatalogEntry;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "delete",
    description = "Deletes a mapping with its history. Stop the sinks that use it first.")
final class MappingDelete extends CatalogCommand {
  @Option(
      names = "--force",
      description = "Also if it holds the types of cells that are still in the table.")
  boolean force;

  @Override
  void run(Selection selection, Map<String, String> settings) {
    CatalogEntry entry = selection.existing();
    if (!force && !entry.columns().isEmpty() && selection.client().exists(selection.table())) {
      throw new Mistake(
          "The mapping holds the types of "
              + entry.columns().size()
              + " columns, without which readers see only bytes. Add --force to delete it anyway.");
    } else if (!selection.catalog().delete(selection.table(), selection.name(), entry)) {
      throw new Mistake(
          "The mapping has just been changed, so a sink may be using it. Nothing was deleted.");
    }
    terminal.print(
        json
            ? selection.json(ImmutableMap.of("deleted", true))
            : selection.title() + " is deleted.");
  }
}
