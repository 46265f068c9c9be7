package io.hbaseconnect.cli.compare;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.common.text.Choices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** One key on which the two sides disagree. */
public record Example(Verdict verdict, TableName table, String key, List<FieldDifference> fields) {
  private static final int SHOWN_FIELDS = 10;
  private static final int SHOWN_CHARACTERS = 60;

  /** Of a longer value, only a part is kept. It begins shortly before the first difference. */
  private static final int KEPT_CHARACTERS = 1000;

  private static final int LEAD_CHARACTERS = 20;

  /** A side is null where it lacks the field. */
  public record FieldDifference(String field, @Nullable String inTopic, @Nullable String inTable) {
    static FieldDifference of(String field, @Nullable String inTopic, @Nullable String inTable) {
      String one = Strings.nullToEmpty(inTopic);
      String other = Strings.nullToEmpty(inTable);
      int from =
          Math.max(one.length(), other.length()) <= KEPT_CHARACTERS
              ? 0
              : Math.max(0, Strings.commonPrefix(one, other).length() - LEAD_CHARACTERS);
      return new FieldDifference(field, part(inTopic, from), part(inTable, from));
    }

    private static @Nullable String part(@Nullable String value, int from) {
      if (value == null) {
        return null;
      }
      int start = whole(value, from);
      int end = whole(value, from + KEPT_CHARACTERS);
      return (start > 0 ? "..." : "")
          + value.substring(start, end)
          + (end < value.length() ? "..." : "");
    }

    /** JSON cannot carry half a surrogate pair. */
    private static int whole(String value, int index) {
      return index >= value.length()
          ? value.length()
          : index > 0 && Character.isLowSurrogate(value.charAt(index)) ? index - 1 : index;
    }
  }

  /** With the fields in which two rows differ. */
  public static Example of(
      Verdict verdict,
      TableName table,
      String key,
      Map<String, String> inTopic,
      Map<String, String> inTable) {
    return new Example(
        verdict,
        table,
        key,
        new TreeSet<>(Sets.union(inTopic.keySet(), inTable.keySet()))
            .stream()
                .filter(name -> !Objects.equals(inTopic.get(name), inTable.get(name)))
                .limit(SHOWN_FIELDS)
                .map(
                    name ->
                        FieldDifference.of(
                            name.isEmpty() ? "kafka.value" : name,
                            inTopic.get(name),
                            inTable.get(name)))
                .toList());
  }

  Map<String, Object> json() {
    return ImmutableMap.of(
        "verdict",
        Choices.name(verdict),
        "table",
        table.getNameAsString(),
        "key",
        key,
        "fields",
        fields.stream().map(Example::json).toList());
  }

  String text() {
    StringBuilder text =
        new StringBuilder(
            Choices.name(verdict) + ": " + Words.line(key, 200) + " of table " + table);
    for (FieldDifference field : fields) {
      text.append(
          String.format(
              "%n  %-20s topic: %-24s table: %s",
              Words.line(field.field, SHOWN_CHARACTERS),
              shown(field.inTopic),
              shown(field.inTable)));
    }
    return text.toString();
  }

  private static Map<String, @Nullable Object> json(FieldDifference field) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("field", field.field);
    json.put("topic", field.inTopic);
    json.put("table", field.inTable);
    return json;
  }

  private static String shown(@Nullable String value) {
    return value == null ? "none" : '"' + Words.line(value, SHOWN_CHARACTERS) + '"';
  }
}
