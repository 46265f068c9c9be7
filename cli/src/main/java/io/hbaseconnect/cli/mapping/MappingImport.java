package io.hbaseconnect.cli.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.mapping.TableMapping;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "import-pentaho",
    description = "Converts the Pentaho mapping of that name, and prints it.")
final class MappingImport extends CatalogCommand {
  @Option(
      names = "--from",
      paramLabel = "TABLE",
      description = "Pentaho's table. By default pentaho_mappings.")
  String from = "pentaho_mappings";

  @Option(names = "--save", description = "Also store it in the catalog under the same name.")
  boolean save;

  @Override
  void run(Selection selection, Map<String, String> settings) {
    TableName source = table(from);
    selection.requireTable(source);
    String prefix = selection.table() + ",";
    Map<String, Result> mappings = new TreeMap<>();
    selection
        .client()
        .call(
            "read table " + source,
            hbase ->
                hbase
                    .getTable(source)
                    .scanAll(new Scan().setStartStopRowForPrefixScan(prefix.getBytes(UTF_8))))
        .forEach(row -> mappings.put(Bytes.toString(row.getRow()).substring(prefix.length()), row));
    Result row = mappings.get(selection.name());
    if (row == null) {
      throw new Mistake(
          source
              + " has no mapping \""
              + selection.name()
              + "\" for table "
              + selection.table()
              + (mappings.isEmpty()
                  ? "."
                  : ". Choose one of " + mappings.keySet() + " with --name."));
    }
    String text = PentahoMapping.convert(cells(row, "key"), cells(row, "columns"));
    TableMapping tableMapping =
        new MappingFile(from, text).tableMapping(Map.of(), selection.table());
    terminal.print(json ? selection.json(ImmutableMap.of("mapping", text)) : text);
    if (save) {
      selection.declare(tableMapping);
      terminal.note("It is stored as \"" + selection.name() + "\".");
    }
  }

  private static Map<String, String> cells(Result row, String family) {
    Map<String, String> cells = new LinkedHashMap<>();
    row.getFamilyMap(family.getBytes(UTF_8))
        .forEach((qualifier, value) -> cells.put(Bytes.toString(qualifier), Bytes.toString(value)));
    return cells;
  }
}
