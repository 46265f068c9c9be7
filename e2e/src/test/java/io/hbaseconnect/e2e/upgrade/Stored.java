package io.hbaseconnect.e2e.upgrade;

import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.sandbox.client.HBaseClient.StoredCell;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;

/**
 * The versions of what the plugin has stored, read as {@code docs/formats.md} describes. Each test
 * has its own catalog and state table, so that an earlier release creates those too.
 */
record Stored(Scenario scenario) {
  String catalogTable() {
    return scenario.name() + "_catalog";
  }

  String stateTable() {
    return scenario.name() + "_state";
  }

  List<Integer> catalogVersions() {
    return cells(catalogTable(), "m:entry").stream()
        .map(cell -> Json.parse(cell.text()).path("version").asInt())
        .toList();
  }

  List<Integer> markerVersions() {
    return firstBytes(cells(scenario.table().name(), "_guard:"));
  }

  List<Integer> stateVersions() {
    return firstBytes(cells(stateTable(), "s:"));
  }

  List<Integer> offsetVersions(Source source) {
    return source.offsets().valueStream().map(slot -> slot.at("/offset/version").asInt()).toList();
  }

  private List<StoredCell> cells(String table, String columnPrefix) {
    return scenario.hbaseClient().scan(table, new Scan()).stream()
        .filter(cell -> cell.column().startsWith(columnPrefix) && cell.value().length > 0)
        .toList();
  }

  private static List<Integer> firstBytes(List<StoredCell> cells) {
    return cells.stream().map(cell -> (int) cell.value()[0]).toList();
  }
}
