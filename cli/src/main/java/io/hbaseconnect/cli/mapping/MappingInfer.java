package io.hbaseconnect.cli.mapping;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.infer.Inference;
import io.hbaseconnect.cli.infer.Proposal;
import io.hbaseconnect.common.text.Suggestions;
import io.hbaseconnect.source.decode.TableDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "infer",
    description =
        "Proposes a mapping from rows across the table, with sample values. Bytes do not tell their"
            + " type, so check it.")
final class MappingInfer extends CatalogCommand {
  private static final int ROWS_PER_NOTE = 1000;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows to look at. By default 1000.")
  int rows = 1000;

  @Option(
      names = "--family",
      paramLabel = "FAMILY",
      split = ",",
      description = "Look only at these families. By default all.")
  List<String> families = new ArrayList<>();

  @Override
  void run(Selection selection, Map<String, String> settings) {
    if (rows < 1 || rows > 100_000) {
      throw new Mistake("--rows must be 1 to 100000.");
    }
    TableName table = selection.table();
    selection.requireTable(table);
    TableSampler sampler = new TableSampler(selection.client(), table, chosenFamilies(selection));
    Inference inference =
        new Inference(
            selection.settings().tableMapping(null, table.getQualifierAsString()),
            selection.catalog().load(table, selection.name()));
    terminal.note("Sampling up to " + rows + " rows of table " + table + ".");
    sampler.sample(
        rows,
        row -> {
          inference.add(row);
          if (inference.rows() % ROWS_PER_NOTE == 0) {
            terminal.note("Read " + inference.rows() + " of " + rows + " rows.");
          }
        });
    if (inference.rows() == 0) {
      throw new Mistake("Table " + table + " has no rows to infer a mapping from.");
    }
    Proposal proposal = inference.proposal();
    terminal.print(json ? json(selection, proposal) : proposal.text());
  }

  /** Empty if the user may not describe the table, and has chosen none. */
  private Set<String> chosenFamilies(Selection selection) {
    Optional<Set<String>> known =
        selection.client().describe(selection.table()).map(TableDescription::familiesOf);
    Set<String> chosen = new TreeSet<>();
    families.stream().map(String::strip).filter(name -> !name.isEmpty()).forEach(chosen::add);
    for (String name : chosen) {
      if (known.isPresent() && !known.get().contains(name)) {
        throw new Mistake(
            "Table "
                + selection.table()
                + " has no family "
                + name
                + "."
                + Suggestions.hint(name, known.get()));
      }
    }
    return chosen.isEmpty() ? known.orElse(Set.of()) : chosen;
  }

  private static String json(Selection selection, Proposal proposal) {
    return selection.json(
        ImmutableMap.of(
            "mapping", proposal.text(),
            "rows", proposal.rows(),
            "settings", proposal.settings(),
            "notes", proposal.notes(),
            "entries",
                proposal.lines().stream()
                    .map(
                        line ->
                            ImmutableMap.of(
                                "entry", line.entry().toString(),
                                "samples", line.samples(),
                                "doubt", line.doubt()))
                    .toList()));
  }
}
