package io.hbaseconnect.e2e.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.ByteText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds a mirror against its database's own answers, cell by cell. Values must be equal, while each
 * tool may spell them as its page says.
 */
final class Comparison {
  private static final Set<String> NUMBERS = Set.of("decimal", "numeric", "double", "float8");
  private static final Set<String> BYTES = Set.of("binary", "varbinary", "blob", "bytea");

  private final Shop shop;
  private final String format;

  Comparison(Shop shop, String format) {
    this.shop = shop;
    this.format = format;
  }

  void assertEqual(String table, Table mirror) {
    Map<String, String> types = new LinkedHashMap<>();
    for (String line : shop.sql(shop.dialect.columns.formatted(table)).lines().toList()) {
      types.put(line.substring(0, line.indexOf(' ')), line.substring(line.indexOf(' ') + 1));
    }
    Map<String, String> expected = cells(table, types);
    assertThat(expected).isNotEmpty();
    assertThat(mirror.exists()).as(mirror.name()).isTrue();
    Map<String, String> found = new TreeMap<>();
    mirror
        .rows()
        .forEach(
            (row, cells) ->
                cells.forEach(
                    (column, value) -> {
                      String type = types.getOrDefault(column.substring("d:".length()), "");
                      found.put(
                          row + " " + column,
                          plain(type, asTheDatabaseHasIt(type, ByteText.parse(value))));
                    }));
    assertThat(Maps.difference(expected, found).toString())
        .as("the database, left, and " + mirror.name())
        .isEqualTo("equal");
  }

  private Map<String, String> cells(String table, Map<String, String> types) {
    List<String> names = List.copyOf(types.keySet());
    String query =
        names.stream()
            .map(name -> "coalesce(" + shop.dialect.hex(name, types.get(name)) + ", '-')")
            .collect(joining(", ", "select concat_ws(',', ", ") from " + table));
    Map<String, String> cells = new TreeMap<>();
    for (String line : shop.sql(query).lines().toList()) {
      List<String> values = Splitter.on(',').splitToList(line);
      String row =
          Shop.TABLES.get(table).stream()
              .map(
                  key -> new String(HexFormat.of().parseHex(values.get(names.indexOf(key))), UTF_8))
              .collect(joining("|"));
      for (int i = 0; i < names.size(); i++) {
        if (!values.get(i).equals("-")) {
          cells.put(
              row + " d:" + names.get(i),
              plain(types.get(names.get(i)), HexFormat.of().parseHex(values.get(i))));
        }
      }
    }
    return cells;
  }

  private byte[] asTheDatabaseHasIt(String type, byte[] cell) {
    String text = new String(cell, UTF_8);
    return switch (format + " " + type) {
      case "maxwell binary", "maxwell varbinary", "maxwell blob" ->
          Base64.getDecoder().decode(cell);
      case "maxwell set" ->
          Json.parse(text)
              .valueStream()
              .map(label -> label.asText())
              .collect(joining(","))
              .getBytes(UTF_8);
      case "maxwell point" -> {
        List<String> axes = Splitter.on(' ').splitToList(text.replaceAll("POINT \\(|\\)", ""));
        yield point(Double.parseDouble(axes.get(0)), Double.parseDouble(axes.get(1)));
      }
      case "debezium point" ->
          point(Json.parse(text).get("x").asDouble(), Json.parse(text).get("y").asDouble());
      case "debezium bit" ->
          cell.length == 2
              ? Integer.toString(ByteBuffer.wrap(cell).order(ByteOrder.LITTLE_ENDIAN).getShort())
                  .getBytes(UTF_8)
              : cell;
      default -> cell;
    };
  }

  private static byte[] point(double x, double y) {
    return ByteBuffer.allocate(25)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(0)
        .put((byte) 1)
        .putInt(1)
        .putDouble(x)
        .putDouble(y)
        .array();
  }

  /** One text for all spellings of a value. */
  private static String plain(String type, byte[] value) {
    String text = new String(value, UTF_8);
    if (BYTES.contains(type) || type.equals("point")) {
      return Arrays.toString(value);
    } else if (type.equals("float") || type.equals("float4")) {
      return Float.valueOf(text).toString();
    } else if (NUMBERS.contains(type)) {
      return new BigDecimal(text).stripTrailingZeros().toString();
    } else if (type.contains("time")) {
      return text.replaceFirst("^\\+|\\+00$", "").replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
    }
    return type.equals("bit") ? text.replace("true", "1").replace("false", "0") : text;
  }
}
