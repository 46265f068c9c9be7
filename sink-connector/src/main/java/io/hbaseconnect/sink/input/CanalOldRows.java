package io.hbaseconnect.sink.input;

import io.hbaseconnect.sink.change.BadRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows of a Canal update with their old values. Up to 1.1.6, {@code old} leaves out the
 * rows in which no text has changed, and does not say which those are.
 */
final class CanalOldRows {
  private CanalOldRows() {}

  /**
   * @param changed the old values of the columns that have changed
   * @param before as much of the old row as is certain
   */
  record Old(Map<String, @Nullable Object> changed, Map<String, @Nullable Object> before) {}

  /**
   * One for each row. Where old values fit several rows, the first of those gets them. The table
   * ends the same, as long as the key that is left rests on what those rows have in common.
   */
  static List<Old> pair(
      List<Map<String, @Nullable Object>> rows,
      List<Map<String, @Nullable Object>> changes,
      List<String> keyColumns) {
    List<Old> paired = new ArrayList<>(rows.stream().map(row -> new Old(Map.of(), row)).toList());
    boolean complete = changes.size() == rows.size();
    int[] latest = new int[changes.size()];
    for (int i = latest.length - 1, row = rows.size() - 1; i >= 0; i--, row--) {
      while (!complete && row >= 0 && !differsInAll(rows.get(row), changes.get(i))) {
        row--;
      }
      if (row < 0) {
        throw new BadRecord(
            "field \"old\" does not fit the rows of \"data\", so a changed key could be missed."
                + " Send Canal's messages unchanged.");
      }
      latest[i] = row;
    }
    for (int i = 0, row = 0; i < latest.length; i++, row++) {
      Map<String, @Nullable Object> changed = changes.get(i);
      while (row < latest[i] && !differsInAll(rows.get(row), changed)) {
        row++;
      }
      boolean keepsKey = Collections.disjoint(keyColumns, changed.keySet());
      Map<String, @Nullable Object> before = new LinkedHashMap<>(rows.get(row));
      for (Map<String, @Nullable Object> other : rows.subList(row + 1, latest[i] + 1)) {
        if (differsInAll(other, changed)) {
          before
              .entrySet()
              .removeIf(
                  column ->
                      !(keepsKey && keyColumns.contains(column.getKey()))
                          && !Objects.equals(column.getValue(), other.get(column.getKey())));
        }
      }
      before.putAll(changed);
      paired.set(row, new Old(changed, before));
    }
    return paired;
  }

  private static boolean differsInAll(
      Map<String, @Nullable Object> row, Map<String, @Nullable Object> changed) {
    return changed.entrySet().stream()
        .noneMatch(column -> Objects.equals(column.getValue(), row.get(column.getKey())));
  }
}
