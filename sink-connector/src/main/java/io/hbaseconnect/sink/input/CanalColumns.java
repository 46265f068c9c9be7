package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import io.hbaseconnect.common.record.ConnectValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the texts of a Canal message back into their columns' values, by the message's types. */
final class CanalColumns {
  private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9]\\d{0,64})(\\.\\d{1,38})?");
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");
  private static final Pattern BYTES = type("(var)?binary|(tiny|medium|long)?blob");
  private static final Pattern TEXT = type("(var)?char|(tiny|medium|long)?text|json|enum|set");
  private static final Pattern ENUM = type("enum");
  private static final Pattern SET = type("set");
  private static final Pattern LABEL = Pattern.compile("(?s)'((?:[^'\\\\]|''|\\\\.)*+)'");

  private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\.");

  /** Up to 1.1.6 a text column can have these too, where a statement's last row has a NULL. */
  private static final Set<Integer> BINARY_CODES =
      Set.of(Types.BLOB, Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY);

  private final ConnectValue mysqlTypes;
  private final ConnectValue sqlTypes;
  private final List<String> numberKeys;
  private final Map<String, Function<String, Object>> readers = new HashMap<>();
  private final Set<String> labelled = new HashSet<>();

  /**
   * @param numberKeys the key columns whose decimals become numbers, so that they find their rows
   *     at any scale
   */
  CanalColumns(ConnectValue envelope, List<String> numberKeys) {
    mysqlTypes = field(envelope, "mysqlType");
    sqlTypes = field(envelope, "sqlType");
    this.numberKeys = numberKeys;
    for (String name : Sets.union(names(mysqlTypes), names(sqlTypes))) {
      add(name);
    }
  }

  /** Whether a message has the same types, as most of a table's do. */
  boolean fits(ConnectValue envelope, List<String> keys) {
    return mysqlTypes.equals(field(envelope, "mysqlType"))
        && sqlTypes.equals(field(envelope, "sqlType"))
        && numberKeys.equals(keys);
  }

  Set<String> labelled() {
    return labelled;
  }

  /** Changes the row, and returns it. */
  Map<String, @Nullable Object> read(Map<String, @Nullable Object> row) {
    readers.forEach(
        (name, reader) -> {
          if (row.get(name) instanceof String text) {
            row.put(name, reader.apply(text));
          }
        });
    return row;
  }

  private void add(String name) {
    String type = field(mysqlTypes, name).value() instanceof String text ? text : "";
    int code = field(sqlTypes, name).value() instanceof Number number ? number.intValue() : 0;
    List<String> labels =
        LABEL.matcher(type).results().map(label -> unescaped(label.group(1))).toList();
    if (!labels.isEmpty() && ENUM.matcher(type).lookingAt()) {
      labelled.add(name);
      readers.put(name, text -> label(labels, text));
    } else if (!labels.isEmpty() && SET.matcher(type).lookingAt()) {
      labelled.add(name);
      readers.put(name, text -> members(labels, text));
    } else if (code == Types.BLOB
        || (BINARY_CODES.contains(code) && !TEXT.matcher(type).lookingAt())
        || (code == 0 && BYTES.matcher(type).lookingAt())) {
      readers.put(name, CanalColumns::bytes);
    } else if (code == Types.DECIMAL && numberKeys.contains(name)) {
      readers.put(name, text -> DECIMAL.matcher(text).matches() ? new BigDecimal(text) : text);
    }
  }

  /** Canal spells a binary column with one character for each byte. */
  private static Object bytes(String text) {
    return ISO_8859_1.newEncoder().canEncode(text)
        ? ByteBuffer.wrap(text.getBytes(ISO_8859_1))
        : text;
  }

  /** Positions count from 1, and 0 is MySQL's empty value. Other writers send the label itself. */
  private static String label(List<String> labels, String text) {
    Integer position = Ints.tryParse(text);
    return position == null || position < 0 || position > labels.size()
        ? text
        : position == 0 ? "" : labels.get(position - 1);
  }

  private static String members(List<String> labels, String text) {
    if (!INTEGER.matcher(text).matches()) {
      return text;
    }
    BigInteger bits = new BigInteger(text);
    return bits.bitLength() > labels.size()
        ? text
        : IntStream.range(0, labels.size())
            .filter(bits::testBit)
            .mapToObj(labels::get)
            .collect(joining(","));
  }

  private static String unescaped(String label) {
    return ESCAPE
        .matcher(label)
        .replaceAll(
            escape ->
                switch (escape.group()) {
                  case "\\n" -> "\n";
                  case "\\r" -> "\r";
                  case "\\0" -> "\0";
                  default -> Matcher.quoteReplacement(escape.group().substring(1));
                });
  }

  private static Set<String> names(ConnectValue types) {
    Set<String> names = new HashSet<>();
    types.forEachField((name, type) -> names.add(name));
    return names;
  }

  private static Pattern type(String names) {
    return Pattern.compile("\\s*+(" + names + ")\\b", CASE_INSENSITIVE);
  }
}
