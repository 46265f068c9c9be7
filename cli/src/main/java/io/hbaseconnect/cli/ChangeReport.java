package io.hbaseconnect.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Utf8;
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
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A row change as people read it, with each value decoded again from the bytes that would be
 * stored.
 */
record ChangeReport(long line, TableName table, RowChange change, CatalogEntry catalog) {
  private static final int SHOWN_BYTES = 24;
  private static final int SHOWN_CHARACTERS = 60;

  private record Written(String type, @Nullable Object value, String hex) {}

  String json() {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("line", line);
    facts.put("action", action(change));
    facts.put("table", table.getNameAsString());
    facts.put("row", row());
    facts.put("rowBytes", HexFormat.of().formatHex(change.row()));
    if (change.timestamp() != RowChange.CLOCK) {
      facts.put("timestamp", isAtNewest() ? "newest" : (Object) change.timestamp());
    }
    if (change.ttl() != RowChange.FOREVER) {
      facts.put("ttl", change.ttl());
    }
    if (change.check() != null) {
      facts.put("if", condition(change.check()));
    }
    facts.put("cells", edits().map(this::facts).toList());
    if (change.sweeps()) {
      facts.put("deletesOthers", true);
    }
    return Json.text(facts);
  }

  String text() {
    StringBuilder text =
        new StringBuilder(
            "line " + line + ": " + action(change) + " row " + row() + " of table " + table);
    if (change.timestamp() != RowChange.CLOCK) {
      text.append(change.exact() ? " exactly at " : " at ")
          .append(isAtNewest() ? "its newest timestamp" : Instant.ofEpochMilli(change.timestamp()));
    }
    if (change.ttl() != RowChange.FOREVER) {
      text.append(" for ").append(change.ttl()).append(" ms");
    }
    if (change.check() != null) {
      text.append(" if ").append(condition(change.check()));
    }
    edits()
        .forEach(edit -> text.append("\n  ").append(padded(column(edit), 20)).append(text(edit)));
    if (change.sweeps()) {
      text.append(
          change.action() == RowChange.Action.REPLACE
              ? "\n  and deletes the row's other cells"
              : "\n  and deletes the other stored columns of its maps, or of *");
    }
    return text.toString();
  }

  private String text(CellEdit edit) {
    if (edit.op() != CellEdit.Op.WRITE) {
      return edit.op() == CellEdit.Op.KEEP ? "kept" : "deleted";
    }
    Written cell = written(edit);
    return (padded(cell.type, 16)
            + padded(Ascii.truncate(Json.text(cell.value), SHOWN_CHARACTERS, "..."), 24)
            + Ascii.truncate(cell.hex, 2 * SHOWN_BYTES + 3, "..."))
        .stripTrailing();
  }

  private Map<String, @Nullable Object> facts(CellEdit edit) {
    Map<String, @Nullable Object> cell = new LinkedHashMap<>();
    cell.put("column", column(edit));
    cell.put("action", Choices.name(edit.op()));
    if (edit.op() == CellEdit.Op.WRITE) {
      Written written = written(edit);
      cell.put("type", written.type);
      cell.put("value", written.value);
      cell.put("bytes", written.hex);
    }
    return cell;
  }

  private Written written(CellEdit edit) {
    Format format = new CellFormats(catalog).of(edit.column());
    return new Written(
        format.toString(),
        Codec.of(format).decode(edit.value()),
        HexFormat.of().formatHex(edit.value()));
  }

  private Stream<CellEdit> edits() {
    return change.edits().stream().sorted(Comparator.comparing(CellEdit::column));
  }

  private boolean isAtNewest() {
    return change.timestamp() == RowChange.NEWEST;
  }

  private String row() {
    byte[] row = change.row();
    return Utf8.isWellFormed(row)
            && IntStream.range(0, row.length).noneMatch(i -> row[i] >= 0 && row[i] < ' ')
        ? Bytes.toString(row)
        : Bytes.toStringBinary(row);
  }

  private String column(CellEdit edit) {
    return change.action() == RowChange.Action.DELETE_FAMILIES
        ? edit.column().familyName()
        : edit.column().toString();
  }

  private static String padded(String text, int width) {
    return Strings.padEnd(text, width, ' ') + " ";
  }

  private static String condition(WriteCheck check) {
    return check.column()
        + (check.value() == null
            ? " is absent"
            : " " + check.operator() + " " + Json.text(check.value()));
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
