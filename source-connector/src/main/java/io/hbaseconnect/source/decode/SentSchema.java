package io.hbaseconnect.source.decode;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.source.config.DecodeSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * The schema that a topic's values have had. The next one keeps its fields in their order, because
 * Protobuf converters number fields by position, and JSON Schema's rules refuse to lose one.
 *
 * @param keepsFields whether a field stays, as null, once the mapping no longer has it
 */
public record SentSchema(Schema schema, boolean keepsFields) {

  /** The schema of a table's values, from the type that an offset holds. */
  public static Schema schemaOf(Type type, TableName table, DecodeSettings settings) {
    return ConnectType.of(type, FieldNamer.of(table, "Value", settings.fieldNames())).schema();
  }

  /** The schema for values of the mapped one: first the fields that were sent, then the others. */
  Schema extendedBy(Schema mapped) {
    return extend(schema, mapped);
  }

  /** The type for which {@link ConnectType} gives this schema. Offsets hold a schema that way. */
  public static Type typeOf(Schema schema) {
    return switch (schema.type()) {
      case STRUCT -> {
        Map<String, Type> fields = new LinkedHashMap<>();
        schema.fields().forEach(field -> fields.put(field.name(), typeOf(field.schema())));
        yield Type.struct(fields);
      }
      case ARRAY -> Type.of(Kind.ARRAY, List.of(typeOf(schema.valueSchema())));
      case MAP -> Type.of(Kind.MAP, List.of(typeOf(schema.valueSchema())));
      default ->
          Decimal.LOGICAL_NAME.equals(schema.name())
              ? Type.decimal(
                  Integer.parseInt(schema.parameters().get(ConnectType.PRECISION)),
                  Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD)))
              : requireNonNull(new ConnectValue(null, schema).type());
    };
  }

  private Schema extend(Schema sent, Schema mapped) {
    if (sent.type() != mapped.type() || mapped.type().isPrimitive()) {
      return mapped;
    }
    SchemaBuilder extended =
        switch (mapped.type()) {
          case ARRAY -> SchemaBuilder.array(extend(sent.valueSchema(), mapped.valueSchema()));
          case MAP ->
              SchemaBuilder.map(
                  mapped.keySchema(), extend(sent.valueSchema(), mapped.valueSchema()));
          default -> extendStruct(sent, mapped);
        };
    return (mapped.isOptional() ? extended.optional() : extended).build();
  }

  private SchemaBuilder extendStruct(Schema sent, Schema mapped) {
    SchemaBuilder struct = SchemaBuilder.struct().name(mapped.name());
    for (Field old : sent.fields()) {
      Field field = mapped.field(old.name());
      if (field != null) {
        struct.field(old.name(), extend(old.schema(), field.schema()));
      } else if (keepsFields) {
        struct.field(old.name(), old.schema());
      }
    }
    mapped.fields().stream()
        .filter(field -> sent.field(field.name()) == null)
        .forEach(field -> struct.field(field.name(), field.schema()));
    return struct;
  }
}
