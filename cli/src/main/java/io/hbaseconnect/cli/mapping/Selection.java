package io.hbaseconnect.cli.mapping;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.MappingConflicts;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.config.FamilyCase;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.text.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/** One named mapping of one table, on a cluster that answers. */
record Selection(
    HBaseClient client, Catalog catalog, TableName table, String name, MappingSettings settings) {
  /** The subject of a sentence about it. */
  String title() {
    return "The mapping \"" + name + "\" of table " + table;
  }

  /** A JSON object with its table and its name, and then these members. */
  String json(Map<String, ?> members) {
    return Json.text(
        ImmutableMap.<String, Object>builder()
            .put("table", table.getNameAsString())
            .put("name", name)
            .putAll(members)
            .buildOrThrow());
  }

  CatalogEntry existing() {
    CatalogEntry entry = catalog.load(table, name);
    if (entry.equals(CatalogEntry.EMPTY)) {
      throw missing();
    }
    return entry;
  }

  /** At least one revision, the newest first. */
  List<Catalog.Revision> history() {
    List<Catalog.Revision> revisions = catalog.history(table, name);
    if (revisions.isEmpty()) {
      throw missing();
    }
    return revisions;
  }

  void requireTable(TableName wanted) {
    if (!client.exists(wanted)) {
      throw new Mistake("Table " + wanted + " does not exist.");
    }
  }

  /** The entry, unless the mapping would misread what has been written, or misspells a family. */
  CatalogEntry loadFor(TableMapping tableMapping) {
    CatalogEntry entry = catalog.load(table, name);
    requireCatalog();
    if (client.exists(table)) {
      MappingConflicts.check(table, tableMapping, entry);
      client
          .describe(table)
          .ifPresent(
              descriptor ->
                  FamilyCase.check(
                      table,
                      tableMapping,
                      Arrays.stream(descriptor.getColumnFamilies())
                          .map(ColumnFamilyDescriptor::getNameAsString)
                          .collect(toSet())));
    }
    return entry;
  }

  /** Returns the entry as it was before. A mapping that changes nothing makes no revision. */
  CatalogEntry declare(TableMapping tableMapping) {
    while (true) {
      CatalogEntry before = loadFor(tableMapping);
      CatalogEntry after = before.declaring(tableMapping);
      if (EntryChanges.between(before, after).changes().isEmpty()
          || catalog.replace(table, name, after).isPresent()) {
        requireCatalog();
        return before;
      }
    }
  }

  private void requireCatalog() {
    if (!catalog.isWritable()) {
      throw new Mistake("Nothing was stored, because the catalog is off.");
    }
  }

  private Mistake missing() {
    return new Mistake(
        "The catalog has no mapping \""
            + name
            + "\" for table "
            + table
            + "."
            + Suggestions.hint(name, catalog.list(table).keySet()));
  }
}
