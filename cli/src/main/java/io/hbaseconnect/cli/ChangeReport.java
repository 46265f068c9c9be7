package io.hbaseconnect.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.text.Choices;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.WriteCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A row change as people read it, with each value decoded again from the bytes that would be
 * stored.
 */
final class ChangeReport {
  private static final int SHOWN_BYTES = 24;
  private static final int SHOWN_CHARACTERS = 60;

  private final Map<String, @Nullable Object> facts = new LinkedHashMap<>();
  private final List<Map<String, @Nullable Object>> cells = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  ChangeReport(long line, TableName table, RowChange change, CatalogEntry catalog) {
    String action = action(change);
    String row =
        Utf8.isWellFormed(change.row())
                && IntStream.range(0, change.row().length)
                    .noneMatch(i -> change.row()[i] >= 0 && change.row()[i] < ' ')
            ? Bytes.toString(change.row())
            : Bytes.toStringBinary(change.row());
    facts.putAll(
        ImmutableMap.of(
            "line",
            line,
            "action",
            action,
            "table",
            table.getNameAsString(),
            "row",
            row,
            "rowBytes",
            HexFormat.of().formatHex(change.row())));
    text.append("line ")
        .append(line)
        .append(": ")
        .append(action)
        .append(" row ")
        .append(row)
        .append(" of table ")
        .append(table);
    if (change.timestamp() != RowChange.CLOCK) {
      boolean newest = change.timestamp() == RowChange.NEWEST;
      facts.put("timestamp", newest ? "newest" : (Object) change.timestamp());
      text.append(change.exact() ? " exactly at " : " at ")
          .append(newest ? "its newest timestamp" : Instant.ofEpochMilli(change.timestamp()));
    }
    if (change.ttl() != RowChange.FOREVER) {
      facts.put("ttl", change.ttl());
      text.append(" for ").append(change.ttl()).append(" ms");
    }
    WriteCheck check = change.check();
    if (check != null) {
      String condition =
          check.column()
              + (check.value() == null
                  ? " is absent"
                  : " " + check.operator() + " " + Json.text(check.value()));
      facts.put("if", condition);
      text.append(" if ").append(condition);
    }
    change.edits().stream()
        .sorted(Comparator.comparing(CellEdit::column))
        .forEach(edit -> add(edit, change, catalog));
    facts.put("cells", cells);
    if (change.sweeps()) {
      facts.put("deletesOthers", true);
      text.append(
          change.action() == RowChange.Action.REPLACE
              ? "\n  and deletes the row's other cells"
              : "\n  and deletes the other stored columns of its maps, or of *");
    }
  }

  String json() {
    return Json.text(facts);
  }

  String text() {
    return text.toString();
  }

  private void add(CellEdit edit, RowChange change, CatalogEntry catalog) {
    String column =
        change.action() == RowChange.Action.DELETE_FAMILIES
            ? edit.column().familyName()
            : edit.column().toString();
    Map<String, @Nullable Object> cell =
        new LinkedHashMap<>(ImmutableMap.of("column", column, "action", Choices.name(edit.op())));
    cells.add(cell);
    if (edit.op() != CellEdit.Op.WRITE) {
      text.append(
          String.format(
              "\n  %-20s %s", column, edit.op() == CellEdit.Op.KEEP ? "kept" : "deleted"));
      return;
    }
    Format format = new CellFormats(catalog).of(edit.column());
    Object value = Codec.of(format).decode(edit.value());
    String hex = HexFormat.of().formatHex(edit.value());
    cell.put("type", format.toString());
    cell.put("value", value);
    cell.put("bytes", hex);
    text.append(
        String.format(
                "\n  %-20s %-16s %-24s %s",
                column,
                format,
                Ascii.truncate(Json.text(value), SHOWN_CHARACTERS, "..."),
                Ascii.truncate(hex, 2 * SHOWN_BYTES + 3, "..."))
            .stripTrailing());
  }

  private static String action(RowChange change) {
    return switch (change.action()) {
      case EDIT -> change.writes() ? "put" : "delete-qualifiers";
      case REPLACE -> "delete-then-put";
      case APPEND -> "append";
      case INCREMENT -> "increment";
      case DELETE_FAMILIES -> "delete-family";
      case DELETE_ROW -> "delete-row";
    };
  }
}
