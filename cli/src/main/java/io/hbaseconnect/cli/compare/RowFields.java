package io.hbaseconnect.cli.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import io.hbaseconnect.cli.spill.BodyWriter;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.record.ConnectValue;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/**
 * A record's data as text by field, so that records of different schemas can be compared. A null or
 * empty field counts as absent, and 7 is 7 whether it is an int, a double or a string: a column
 * that is added or widened sends no row again.
 */
public final class RowFields {
  /** The name of data that has no fields. */
  public static final String WHOLE = "";

  private final SortedMap<String, String> fields = new TreeMap<>();

  /** Throws {@link BadValue} for data that is nested too deeply. */
  public static RowFields of(SchemaAndValue data) {
    RowFields row = new RowFields();
    row.add(WHOLE, data);
    return row;
  }

  public void addHeader(String name, SchemaAndValue data) {
    add("kafka.headers." + name, data);
  }

  /** Drops these fields, with their members. */
  public RowFields without(Collection<String> names) {
    for (String name : names) {
      fields.remove(name);
      fields.subMap(name + '.', name + '/').clear();
      fields.subMap(name + '[', name + '\\').clear();
    }
    return this;
  }

  public SortedMap<String, String> byName() {
    return fields;
  }

  /** The same bytes for the same fields, and for no others. */
  public byte[] bytes() {
    BodyWriter out = new BodyWriter();
    fields.forEach((name, text) -> out.text(name).text(text));
    return out.done();
  }

  public long digest() {
    return Hashing.murmur3_128().hashBytes(bytes()).asLong();
  }

  /** A key as people read it. */
  @Override
  public String toString() {
    return fields.size() == 1 && fields.containsKey(WHOLE)
        ? requireNonNull(fields.get(WHOLE))
        : Joiner.on(", ").withKeyValueSeparator('=').join(fields);
  }

  private void add(String path, SchemaAndValue data) {
    flatten(path, new ConnectValue(data.value(), data.schema()).plain());
  }

  private void flatten(String path, @Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (name, member) ->
              flatten((path.isEmpty() ? "" : path + ".") + escaped(String.valueOf(name)), member));
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        flatten(path + "[" + i + "]", requireNonNullElse(list.get(i), "null"));
      }
    } else if (value != null) {
      fields.put(path, text(value));
    }
  }

  /** A field "a.b" is not the field b of a struct a. */
  private static String escaped(String name) {
    return CharMatcher.anyOf(".[`").matchesAnyOf(name) ? "`" + name.replace("`", "``") + "`" : name;
  }

  /** A single value, with numbers in their shortest spelling. */
  static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return Bytes.toStringBinary(bytes);
    } else if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if ((value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())) {
      return text(new BigDecimal(value.toString()));
    }
    return Texts.of(value);
  }
}
