package io.hbaseconnect.cli.command;

import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import io.hbaseconnect.common.codec.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows with the same fields, as columns under headings or as lines of JSON. */
public final class Listing {
  private Listing() {}

  public static List<String> lines(List<Map<String, Object>> rows, boolean json) {
    if (json || rows.isEmpty()) {
      return rows.stream().map(Json::text).toList();
    }
    List<List<String>> cells = new ArrayList<>();
    cells.add(rows.get(0).keySet().stream().map(Listing::heading).toList());
    rows.forEach(row -> cells.add(row.values().stream().map(Listing::cell).toList()));
    int[] widths =
        IntStream.range(0, cells.get(0).size())
            .map(i -> cells.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
            .toArray();
    return cells.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(i -> Strings.padEnd(row.get(i), widths[i], ' '))
                    .collect(Collectors.joining("  "))
                    .stripTrailing())
        .toList();
  }

  private static String heading(String field) {
    return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, field).replace('_', ' ');
  }

  private static String cell(Object value) {
    return value instanceof Boolean flag
        ? (flag ? "yes" : "no")
        : Words.line(value.toString(), 500);
  }
}
