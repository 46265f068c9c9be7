package io.hbaseconnect.cli.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Maps;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.cli.worker.LoadedConverter;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.ExactJsonConverter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Reads all that a converter has written. {@code JsonConverter} does not: without schemas it rounds
 * numbers to doubles, and with them it takes NaN and the infinities for 0.
 */
final class ExactReader {
  /**
   * A long or a double holds every number that does not look like this. The first character keeps
   * out the digits within a text, such as a UUID's.
   */
  private static final Pattern LONG_NUMBER =
      Pattern.compile("[^\\w\".-]-?+(?:[\\d.]{16}|[\\d.]++[eE][-+]?\\d{2})");

  private final LoadedConverter converter;
  private final ExactJsonConverter json = new ExactJsonConverter();
  private final boolean hasSchemas;

  ExactReader(LoadedConverter converter) {
    this.converter = converter;
    json.configure(Map.of(), false);
    byte[] sample =
        converter.isJson()
            ? converter.write("", new SchemaAndValue(Schema.INT8_SCHEMA, (byte) 0))
            : null;
    hasSchemas = sample != null && sample[0] == '{';
  }

  /** Throws for bytes that the converter cannot read. */
  SchemaAndValue read(ConsumerRecord<?, ?> record, byte @Nullable [] bytes) {
    return converter.isJson() ? readJson(record.topic(), bytes) : converter.read(record, bytes);
  }

  /** Whether the converter, which can read these bytes, changes a number in them. */
  boolean converterRounds(ConsumerRecord<?, ?> record, byte @Nullable [] bytes) {
    try {
      if (bytes == null || !converter.isJson()) {
        return false;
      }
      String text = new String(bytes, ISO_8859_1);
      return (hasSchemas ? mayBeInfinite(text) : mayBeLong(text))
          && RowFields.of(read(record, bytes)).digest()
              != RowFields.of(converter.read(record, bytes)).digest();
    } catch (DataException | BadValue noPlainDocument) {
      return false;
    }
  }

  /**
   * Data as it is read back from a topic. Kafka's own converters can lose types, so it goes through
   * them. Any other is taken to keep them: a write could register a schema.
   */
  SchemaAndValue asReadBack(String topic, SchemaAndValue data) {
    if (!converter.isBundled()) {
      return data;
    }
    byte[] bytes = converter.write(topic, data);
    return read(new ConsumerRecord<>(topic, 0, 0, bytes, bytes), bytes);
  }

  private SchemaAndValue readJson(String topic, byte @Nullable [] bytes) {
    if (bytes == null || !hasSchemas) {
      return json.toConnectData(topic, bytes);
    }
    SchemaAndValue typed = converter.read(new ConsumerRecord<>(topic, 0, 0, bytes, bytes), bytes);
    if (mayBeInfinite(new String(bytes, ISO_8859_1))
        && json.toConnectData(topic, bytes).value() instanceof Map<?, ?> envelope) {
      return new SchemaAndValue(
          null,
          restore(
              new ConnectValue(typed.value(), typed.schema()).plain(), envelope.get("payload")));
    }
    return typed;
  }

  /** The blank lets a document match that is a bare number. */
  static boolean mayBeLong(String json) {
    return LONG_NUMBER.matcher(" " + json).find();
  }

  private static boolean mayBeInfinite(String json) {
    return json.contains("\"NaN\"") || json.contains("Infinity\"");
  }

  /** JSON has a float as text only if it is not finite. */
  private static @Nullable Object restore(@Nullable Object typed, @Nullable Object written) {
    if (typed instanceof Map<?, ?> fields && written instanceof Map<?, ?> members) {
      return Maps.transformEntries(fields, (name, field) -> restore(field, members.get(name)));
    } else if (typed instanceof List<?> items && written instanceof List<?> elements) {
      return IntStream.range(0, items.size())
          .mapToObj(i -> restore(items.get(i), elements.get(i)))
          .toList();
    }
    return (typed instanceof Double || typed instanceof Float) && written instanceof String
        ? written
        : typed;
  }
}
