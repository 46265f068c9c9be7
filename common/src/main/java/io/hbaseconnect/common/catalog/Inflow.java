package io.hbaseconnect.common.catalog;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What sinks have written a table from. It belongs to the table and not to one of its mappings, so
 * it has a row of its own in the catalog. Each fact is a cell there, and needs no compare-and-set.
 *
 * @param tables those whose records have reached it, directly or through others
 * @param topics for each topic that a sink has read for it, whether that sink fails on a loop
 */
public record Inflow(Set<TableId> tables, Map<String, Boolean> topics) {
  private static final String TOPIC = "topic:";
  private static final String FAILS = "fail";

  /** The tables that a record of this inflow's table may have been in. */
  public Set<TableId> lineage(TableId own) {
    return Sets.union(tables, Set.of(own));
  }

  /** Its cells' values by qualifier. */
  Map<String, String> toCells() {
    Map<String, String> cells = new TreeMap<>();
    tables.forEach(table -> cells.put(Lineage.write(List.of(table)), ""));
    topics.forEach((topic, fails) -> cells.put(TOPIC + topic, fails ? FAILS : ""));
    return cells;
  }

  /** Cells of another form are a later release's, and are passed over. */
  static Inflow ofCells(Map<String, String> cells) {
    Set<TableId> tables = new HashSet<>();
    Map<String, Boolean> topics = new HashMap<>();
    cells.forEach(
        (qualifier, value) -> {
          if (qualifier.startsWith(TOPIC)) {
            topics.put(qualifier.substring(TOPIC.length()), value.equals(FAILS));
          } else {
            tables.addAll(Lineage.read(qualifier));
          }
        });
    return new Inflow(tables, topics);
  }
}
