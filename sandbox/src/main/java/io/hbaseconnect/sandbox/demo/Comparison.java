package io.hbaseconnect.sandbox.demo;

import static io.hbaseconnect.sandbox.demo.JsonLines.JSON;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Says whether a record came back as it went in. These changes are expected of schemaless records,
 * because a column has one type:
 *
 * <ul>
 *   <li>an absent field is null;
 *   <li>a whole number is a double in a field that also has fractions;
 *   <li>the numbers of a field are text if one has more digits than a long or a double keeps;
 *   <li>an object, an array, the key, and any value of a field with mixed types is its JSON text.
 * </ul>
 */
final class Comparison {
  private static final Comparator<JsonNode> BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  private final Records sent;
  private final SetMultimap<String, JsonNodeType> types = HashMultimap.create();
  private final Set<String> withFractions = new TreeSet<>();
  private final Set<String> beyondLong = new TreeSet<>();
  private final Set<String> beyondDouble = new TreeSet<>();

  Comparison(Records sent) {
    this.sent = sent;
    for (JsonNode record : sent.byKey().values()) {
      record.forEachEntry(
          (field, value) -> {
            if (!value.isNull()) {
              types.put(field, value.getNodeType());
            }
            if (value.isFloatingPointNumber()) {
              withFractions.add(field);
            } else if (value.isBigInteger()) {
              beyondLong.add(field);
            }
            if (value.isNumber() && !fitsDouble(value)) {
              beyondDouble.add(field);
            }
          });
    }
  }

  /** One line for each record that is missing, different or unknown. */
  List<String> differences(Map<String, JsonNode> received) {
    List<String> differences = new ArrayList<>();
    sent.byKey()
        .forEach(
            (key, record) -> {
              JsonNode back = received.get(key);
              if (back == null || back.isNull()) {
                differences.add(key + " did not come back");
              } else {
                difference(record, back)
                    .ifPresent(difference -> differences.add(key + ": " + difference));
              }
            });
    Sets.difference(received.keySet(), sent.byKey().keySet())
        .forEach(key -> differences.add(key + " came back, but was never sent"));
    return differences;
  }

  /** The first field in which the two differ. */
  Optional<String> difference(JsonNode record, JsonNode back) {
    Set<String> fields = new TreeSet<>();
    record.fieldNames().forEachRemaining(fields::add);
    back.fieldNames().forEachRemaining(fields::add);
    return fields.stream()
        .filter(field -> !matches(field, record.path(field), back.path(field)))
        .findFirst()
        .map(
            field ->
                "\"%s\" went in as %s and came back as %s"
                    .formatted(field, record.get(field), back.get(field)));
  }

  private boolean matches(String field, JsonNode in, JsonNode out) {
    if (in.isNull() || in.isMissingNode()) {
      return out.isNull() || out.isMissingNode();
    }
    boolean mayBeText =
        beyondLong.contains(field)
            || (beyondDouble.contains(field) && withFractions.contains(field))
            || in.isContainerNode()
            || types.get(field).size() > 1
            || field.equals(sent.keyField());
    if (out.isTextual() && !in.isTextual()) {
      return mayBeText && isJsonOf(in, out.asText());
    }
    if (in.isNumber() && out.isNumber() && withFractions.contains(field)) {
      return in.equals(BY_VALUE, out);
    }
    return in.equals(out);
  }

  private static boolean fitsDouble(JsonNode number) {
    double nearest = number.doubleValue();
    return number.isIntegralNumber()
        ? Math.abs(nearest) < 0x1p53
        : Double.isFinite(nearest)
            && BigDecimal.valueOf(nearest).compareTo(number.decimalValue()) == 0;
  }

  private static boolean isJsonOf(JsonNode value, String text) {
    try {
      return JSON.readTree(text).equals(BY_VALUE, value);
    } catch (JsonProcessingException noJson) {
      return false;
    }
  }
}
