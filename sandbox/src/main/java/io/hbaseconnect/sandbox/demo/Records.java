package io.hbaseconnect.sandbox.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hbaseconnect.sandbox.demo.JsonLines.Line;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/**
 * Records that can make the round trip, so that whatever cannot is refused before a server starts.
 *
 * @param byKey in the file's order, by the text of their key field
 */
record Records(String keyField, Map<String, ObjectNode> byKey) {
  /** Kafka takes 1 MB, and a record grows when its nested values come back as text. */
  static final int MAX_RECORD_BYTES = 400_000;

  /** The catalog learns this many columns; the demo's update may add one. */
  static final int MAX_FIELDS = 999;

  /** What the sink writes out of a number such as 1e999. */
  static final int MAX_DIGITS = 1000;

  /** Without a {@code keyField}, takes {@code id}, or else the first field that suits. */
  static Records of(List<Line> lines, @Nullable String keyField) {
    refuseWrappedRecords(lines, keyField);
    requireWithinLimits(lines);
    String field = keyField == null ? chooseKey(lines) : keyField;
    Optional<BadInputException> problem = keyProblem(lines, field);
    if (problem.isPresent()) {
      throw problem.get();
    }
    Map<String, ObjectNode> byKey = new LinkedHashMap<>();
    lines.forEach(line -> byKey.put(line.fields().path(field).asText(), line.fields()));
    return new Records(field, Collections.unmodifiableMap(byKey));
  }

  /** A copy with its first text changed, or with a new field if it has no text but its key. */
  ObjectNode changed(ObjectNode record) {
    for (var field : record.properties()) {
      if (field.getValue().isTextual() && !field.getKey().equals(keyField)) {
        return record.deepCopy().put(field.getKey(), field.getValue().asText() + " (updated)");
      }
    }
    return record.deepCopy().put("demo_note", "updated");
  }

  private static void refuseWrappedRecords(List<Line> lines, @Nullable String keyField) {
    Line first = lines.get(0);
    if (lines.size() > 1 || first.fields().has(keyField == null ? "id" : keyField)) {
      return;
    }
    for (var field : first.fields().properties()) {
      if (field.getValue().path(0).isObject()) {
        throw new BadInputException(
            first.number(),
            "this is one document, with its records inside \"%1$s\". Take them out with: jq -c '.[\"%1$s\"][]'"
                .formatted(field.getKey()));
      }
    }
  }

  private static void requireWithinLimits(List<Line> lines) {
    Set<String> names = new HashSet<>();
    for (Line line : lines) {
      if (line.fields().toString().getBytes(UTF_8).length > MAX_RECORD_BYTES) {
        throw new BadInputException(
            line.number(), "the demo takes records of at most " + MAX_RECORD_BYTES + " bytes.");
      }
      for (var field : line.fields().properties()) {
        names.add(field.getKey());
        if (isTooLong(field.getValue())) {
          throw new BadInputException(
              line.number(),
              "\"%s\" holds a number of over %d digits. Put it in quotes."
                  .formatted(field.getKey(), MAX_DIGITS));
        }
      }
      if (names.size() > MAX_FIELDS) {
        throw new BadInputException(
            line.number(), "the demo takes at most " + MAX_FIELDS + " different fields.");
      }
    }
  }

  private static boolean isTooLong(JsonNode value) {
    return value.isNumber()
        ? Math.abs((long) value.decimalValue().scale()) + value.decimalValue().precision()
            > MAX_DIGITS
        : value.valueStream().anyMatch(Records::isTooLong);
  }

  private static String chooseKey(List<Line> lines) {
    if (lines.get(0).fields().has("id")) {
      return "id";
    }
    return lines
        .get(0)
        .fields()
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(field -> keyProblem(lines, field).isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "no field has a different value in every record, so none can be the row key."
                        + " Add one, and name it with --key."));
  }

  private static Optional<BadInputException> keyProblem(List<Line> lines, String field) {
    Map<String, Integer> seen = new HashMap<>();
    for (Line line : lines) {
      JsonNode key = line.fields().path(field);
      Integer earlier = seen.put(key.asText(), line.number());
      String problem;
      if (key.isMissingNode()) {
        problem =
            "is missing. This record has "
                + Iterables.limit(Lists.newArrayList(line.fields().fieldNames()), 20);
      } else if (!key.isTextual() && !key.isIntegralNumber()) {
        problem = "holds neither text nor a whole number";
      } else if (key.asText().isEmpty()
          || key.asText().getBytes(UTF_8).length > HConstants.MAX_ROW_LENGTH) {
        problem = "must have 1 to " + HConstants.MAX_ROW_LENGTH + " bytes";
      } else if (earlier != null) {
        problem = "has the same value as on line " + earlier + ", so both would be one row";
      } else {
        continue;
      }
      return Optional.of(
          new BadInputException(
              line.number(),
              "the key field \"" + field + "\" " + problem + ". Name another with --key FIELD."));
    }
    return Optional.empty();
  }
}
