package io.hbaseconnect.source.config;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Transforms;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;

/**
 * What a config shows of the converters that its records will meet. {@code StringConverter} takes
 * anything and writes its {@code toString}, which for bytes is their address in memory. Connect
 * does not tell a plugin the worker's converters, so a key that is more than text or a number needs
 * a converter in the connector's own config.
 */
public final class Converters {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";
  private static final Set<String> TIMES =
      Set.of(Date.LOGICAL_NAME, Time.LOGICAL_NAME, Timestamp.LOGICAL_NAME);

  /** Kafka's converters that take a single type. */
  private static final Map<String, Schema.Type> SINGLE_TYPE =
      Map.of(
          "ByteArray", Schema.Type.BYTES,
          "Boolean", Schema.Type.BOOLEAN,
          "Short", Schema.Type.INT16,
          "Integer", Schema.Type.INT32,
          "Long", Schema.Type.INT64,
          "Float", Schema.Type.FLOAT32,
          "Double", Schema.Type.FLOAT64);

  private final Map<String, String> given;

  Converters(Map<String, String> given) {
    this.given = given;
  }

  Route route(String topic) {
    return Route.of(topic, given);
  }

  /** Throws an {@link InvalidSetting} unless the key's converter can carry such keys. */
  public void checkKey(Schema schema) {
    if (name("key").isEmpty() && !printsWhole(schema) && !isTransformed("key")) {
      throw refusal(
          "key",
          schema,
          "The worker's converter may not carry that, and a connector cannot see which it is.");
    }
    check("key", schema);
  }

  /** Throws an {@link InvalidSetting} if the config names a converter that cannot carry these. */
  public void checkValue(Schema schema) {
    check("value", schema);
  }

  /**
   * Says so if decimals would arrive as Base64 without their scale.
   *
   * @param part {@code key} or {@code value}
   */
  public Optional<String> decimalDanger(String part, Schema schema) {
    String converter = part + ".converter";
    return name(part).equals("Json")
            && setting(converter + ".schemas.enable").equalsIgnoreCase("false")
            && !setting(converter + ".decimal.format").equalsIgnoreCase("numeric")
            && hasDecimal(schema)
        ? Optional.of(
            "Decimals in the "
                + part
                + " are written as Base64, without their scale. Set "
                + converter
                + ".decimal.format=numeric.")
        : Optional.empty();
  }

  private void check(String part, Schema schema) {
    String name = name(part);
    Schema.Type only = SINGLE_TYPE.get(name);
    boolean carried =
        name.equals("String")
            ? printsWhole(schema)
            : only == null || (only == schema.type() && !isDecimal(schema) && !isTime(schema));
    if (!carried && !isTransformed(part)) {
      throw refusal(part, schema, name + "Converter cannot carry that.");
    }
  }

  private static InvalidSetting refusal(String part, Schema schema, String cause) {
    String converter = part + ".converter";
    return new InvalidSetting(
        converter,
        "A record's "
            + part
            + " is "
            + describe(schema)
            + ". "
            + cause
            + " Give this connector a converter that does, as in "
            + converter
            + "="
            + JSON
            + " with "
            + converter
            + ".schemas.enable=false."
            + (part.equals("key") && schema.type() == Schema.Type.BYTES && !isDecimal(schema)
                ? " If the row keys are text, map them as \"kafka.key :key string\", or without a"
                    + " mapping set "
                    + DecodeSettings.DEFAULT_TYPE
                    + "=string."
                : ""));
  }

  /** A worker takes a converter's class, its simple name, or that without "Converter". */
  String name(String part) {
    return setting(part + ".converter").replaceAll("^.*\\.|Converter$", "");
  }

  /** Kafka's own transforms say in their name which part they change. Others may change any. */
  private boolean isTransformed(String part) {
    return Transforms.types(given).stream()
        .anyMatch(
            type ->
                type.startsWith("org.apache.kafka.")
                    ? type.toLowerCase(Locale.ROOT).endsWith(part)
                    : !type.endsWith("HBaseLookup"));
  }

  private String setting(String key) {
    return given.getOrDefault(key, "").strip();
  }

  /** A time prints in the worker's time zone, and without its milliseconds. */
  private static boolean printsWhole(Schema schema) {
    return isDecimal(schema)
        || (schema.type().isPrimitive() && schema.type() != Schema.Type.BYTES && !isTime(schema));
  }

  private static String describe(Schema schema) {
    if (isDecimal(schema)) {
      return "a decimal";
    } else if (isTime(schema)) {
      return "a date or time";
    }
    return "of type " + schema.type().getName();
  }

  private static boolean hasDecimal(Schema schema) {
    return switch (schema.type()) {
      case STRUCT -> schema.fields().stream().anyMatch(field -> hasDecimal(field.schema()));
      case ARRAY, MAP -> hasDecimal(schema.valueSchema());
      default -> isDecimal(schema);
    };
  }

  private static boolean isDecimal(Schema schema) {
    return Decimal.LOGICAL_NAME.equals(schema.name());
  }

  private static boolean isTime(Schema schema) {
    return schema.name() != null && TIMES.contains(schema.name());
  }
}
