package io.hbaseconnect.common.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A value of a Connect record as it came, with its schema if it has one. A union stands for the
 * branch that is set, and has a type that holds every branch.
 *
 * @param stored the nested type that the value's place has, where {@link #storedAs} has given one
 */
public record ConnectValue(@Nullable Object value, @Nullable Schema schema, @Nullable Type stored) {
  public static final ConnectValue NULL = new ConnectValue(null, null);

  public ConnectValue {
    if (value instanceof Struct struct
        && Unions.opens(schema, stored)
        && Unions.branch(struct) == null) {
      value = null;
    } else if (value instanceof CharSequence text) {
      // Apicurio's converter gives a key that is plain text as Avro's Utf8, without a schema.
      String string = text.toString();
      value = schema == null ? requireNonNullElse(LongNumbers.carriedBy(string), string) : string;
    }
  }

  public ConnectValue(@Nullable Object value, @Nullable Schema schema) {
    this(value, schema, null);
  }

  public static ConnectValue of(@Nullable Object value) {
    return new ConnectValue(value, null);
  }

  /** This value for a place of this type, which keeps the unions that it holds as structs. */
  public ConnectValue storedAs(@Nullable Type type) {
    Type content = type == null || type.shape() == null ? type : type.shape();
    return content == null || !content.kind().isNested()
        ? this
        : new ConnectValue(value, schema, content);
  }

  /** Whether this is a struct or a map. A struct that spells a logical type is one value. */
  public boolean hasFields() {
    ConnectValue branch = branch();
    return branch != null
        ? branch.hasFields()
        : value instanceof Map || (value instanceof Struct && LogicalType.of(schema) == null);
  }

  /** The field of this name, or null if it is absent. A schema's default never replaces a null. */
  public @Nullable ConnectValue field(String name) {
    if (value instanceof Struct struct) {
      Field field = struct.schema().field(name);
      if (field != null) {
        return member(name, struct.getWithoutDefault(name), field.schema());
      }
      ConnectValue branch = branch();
      return branch == null ? null : branch.field(name);
    } else if (value instanceof Map<?, ?> map) {
      Object found = map.get(name);
      return found != null || map.containsKey(name) ? member(name, found, elementSchema()) : null;
    }
    return null;
  }

  /**
   * The JSON object that this text or these bytes hold, else this value. That is how most tools
   * send a database's JSON column.
   */
  public ConnectValue opened() {
    ConnectValue branch = branch();
    Object content = branch == null ? value : branch.value;
    byte[] bytes =
        content instanceof String text && text.indexOf('{') >= 0
            ? text.getBytes(UTF_8)
            : content instanceof ByteBuffer buffer
                ? Bytes.getBytes(buffer)
                : content instanceof byte[] own ? own : null;
    Map<?, ?> object = bytes == null ? null : Json.object(bytes);
    return object == null ? this : of(object);
  }

  /**
   * The field at a path, or null if it is absent. Within a null, every field is null. The path goes
   * on into a field that holds JSON text.
   */
  public @Nullable ConnectValue at(List<String> path) {
    return at(path, false);
  }

  /**
   * With {@code anyCase}, a name that no field has exactly finds the one that differs only in
   * letter case.
   */
  public @Nullable ConnectValue at(List<String> path, boolean anyCase) {
    ConnectValue data = this;
    for (int i = 0; i < path.size() && data != null; i++) {
      data = i > 0 ? data.opened() : data;
      ConnectValue exact = i > 0 && data.value == null ? NULL : data.field(path.get(i));
      data = exact == null && anyCase ? data.fieldInAnyCase(path.get(i)) : exact;
    }
    return data;
  }

  private @Nullable ConnectValue fieldInAnyCase(String wanted) {
    List<ConnectValue> found = new ArrayList<>(1);
    forEachField(
        (name, field) -> {
          if (name.equalsIgnoreCase(wanted)) {
            found.add(field);
          }
        });
    if (found.size() > 1) {
      throw BadValue.twoSpellings();
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /** Visits a struct's fields in the schema's order, or a map's entries. */
  public void forEachField(BiConsumer<String, ConnectValue> visitor) {
    ConnectValue branch = branch();
    if (branch != null) {
      branch.forEachField(visitor);
    } else if (value instanceof Struct struct) {
      for (Field field : struct.schema().fields()) {
        visitor.accept(
            field.name(),
            member(field.name(), struct.getWithoutDefault(field.name()), field.schema()));
      }
    } else if (value instanceof Map<?, ?> map) {
      Schema values = elementSchema();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        String name = entry.getKey() instanceof String text ? text : keyText(entry.getKey());
        visitor.accept(name, member(name, entry.getValue(), values));
      }
    }
  }

  /** An array's elements; none for any other value. */
  public List<ConnectValue> elements() {
    return value instanceof List<?> list
        ? Lists.transform(list, element -> member("", element, elementSchema()))
        : List.of();
  }

  /** The type by the schema, else by the value; null for a null without a schema. */
  public @Nullable Type type() {
    if (schema == null) {
      return value == null ? null : SchemaTypes.of(value);
    }
    LogicalType logical = LogicalType.of(schema);
    return logical != null ? logical.typeOf(value) : SchemaTypes.of(schema, stored);
  }

  /** The value in the class that {@link Kind} names for its type. */
  public @Nullable Object plain() {
    return plain(0);
  }

  /**
   * As {@link #plain}, but an integer column takes Debezium's count of microseconds as it is, and a
   * string column its zoned text.
   */
  public @Nullable Object plainFor(Type target) {
    ConnectValue branch = branch();
    if (branch != null) {
      return branch.plainFor(target);
    }
    boolean fits =
        target.kind().isInteger()
            ? value instanceof Number
            : target.kind() == Kind.STRING && value instanceof String;
    return fits ? value : plain();
  }

  private @Nullable Object plain(int depth) {
    ConnectValue branch = branch();
    if (branch != null) {
      return branch.plain(depth);
    }
    LogicalType logical =
        value == null
                || (value instanceof BigDecimal number && number.scale() != LogicalType.ANY_SCALE)
            ? null
            : LogicalType.of(schema);
    if (logical != null) {
      return logical.plain().apply(value);
    } else if (value == null || value instanceof String || value instanceof Number) {
      return value;
    } else if (value instanceof ByteBuffer buffer) {
      return Bytes.getBytes(buffer);
    } else if (value instanceof java.util.Date) {
      return LogicalType.instant(value);
    } else if (!(value instanceof List || value instanceof Map || value instanceof Struct)) {
      return value;
    } else if (depth == Json.MAX_DEPTH) {
      throw Json.tooDeep();
    } else if (value instanceof List) {
      return elements().stream().map(element -> element.plain(depth + 1)).toList();
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    forEachField((name, field) -> fields.put(name, field.plain(depth + 1)));
    return fields;
  }

  /** A union's value; null for anything else. */
  private @Nullable ConnectValue branch() {
    if (!(value instanceof Struct union) || !Unions.opens(schema, stored)) {
      return null;
    }
    Field field = requireNonNull(Unions.branch(union));
    return new ConnectValue(union.getWithoutDefault(field.name()), field.schema(), stored);
  }

  private ConnectValue member(String name, @Nullable Object member, @Nullable Schema memberSchema) {
    return new ConnectValue(member, memberSchema, SchemaTypes.member(stored, name));
  }

  private @Nullable Schema elementSchema() {
    return schema == null ? null : schema.valueSchema();
  }

  private String keyText(@Nullable Object key) {
    Object plain = new ConnectValue(key, schema == null ? null : schema.keySchema()).plain();
    if (plain == null) {
      throw new BadValue("is a map with a null key", "Drop that entry.");
    }
    return Texts.of(plain);
  }
}
