package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.worker.ConverterChoice;
import io.hbaseconnect.cli.worker.LoadedConverter;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.ExactJsonConverter;
import io.hbaseconnect.sink.change.BadRecord;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.ConverterType;
import org.jspecify.annotations.Nullable;

/** Makes records of JSON lines, through the config's converters where those can read text. */
final class LineRecords {
  private final String topic;
  private final boolean keyed;
  private final @Nullable String keyField;
  private final ConverterChoice valueChoice;
  private final Optional<LoadedConverter> ownValues;
  private final LoadedConverter values;
  private final Optional<LoadedConverter> keys;
  private long offset;

  /**
   * @param keyed whether each line starts with its key and a tab
   * @param keyField the field whose text is the key otherwise
   */
  LineRecords(
      WorkerConfig worker,
      Map<String, String> settings,
      String topic,
      boolean keyed,
      @Nullable String keyField) {
    this.topic = topic;
    this.keyed = keyed;
    this.keyField = keyField;
    valueChoice = ConverterChoice.of(ConverterType.VALUE, worker, settings);
    ownValues = forText(valueChoice, worker);
    String schemas = settings.getOrDefault("value.converter.schemas.enable", "false");
    values =
        ownValues.orElseGet(
            () ->
                new ConverterChoice(
                        ConverterType.VALUE, "JsonConverter", Map.of("schemas.enable", schemas))
                    .load(worker.plugins()));
    keys =
        keyed
            ? forText(ConverterChoice.of(ConverterType.KEY, worker, settings), worker)
            : Optional.empty();
  }

  /**
   * Says how the records would reach a worker, if that is not what the lines suggest.
   *
   * @param readsText whether the sink or a transform may find fields in a value's text
   */
  Optional<String> caveat(boolean readsText) {
    if (ownValues.isEmpty() && !valueChoice.name().isEmpty()) {
      return Optional.of(
          "The lines are read as JSON, and not by the config's value.converter. If that gives"
              + " schemas, fields without a declared type are stored as bytes and not as text.");
    } else if (values.passesOn() && !readsText) {
      return Optional.of("The config's value.converter gives a value without fields.");
    } else if (ownValues.isPresent()
        && values.isJson()
        && !valueChoice.name().contains("ExactJson")
        && !valueChoice.settings().containsKey("schemas.enable")) {
      return Optional.of(
          "The lines need schemas, as JsonConverter expects them unless"
              + " value.converter.schemas.enable=false.");
    }
    return Optional.empty();
  }

  /** The line's number is the record's offset, if that is free. Throws {@link BadRecord}. */
  SinkRecord of(long number, String line) {
    offset = Math.max(number, offset + 1);
    int tab = keyed ? line.indexOf('\t') : -1;
    if (keyed && tab < 0) {
      throw new BadRecord("there is no tab between key and value.");
    }
    SchemaAndValue value = value(line.substring(tab + 1));
    SchemaAndValue key = SchemaAndValue.NULL;
    if (keyed) {
      key = key(line.substring(0, tab));
    } else if (keyField != null) {
      ConnectValue field = new ConnectValue(value.value(), value.schema()).opened().field(keyField);
      if (field == null) {
        throw new BadRecord("the field \"" + keyField + "\" that --key names is missing.");
      }
      key = new SchemaAndValue(field.schema(), field.value());
    }
    return new SinkRecord(
        topic,
        0,
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        offset,
        0L,
        TimestampType.CREATE_TIME);
  }

  private static Optional<LoadedConverter> forText(ConverterChoice choice, WorkerConfig worker) {
    return choice.loadForTrial(worker.plugins()).filter(converter -> !converter.isNumeric());
  }

  private SchemaAndValue key(String text) {
    return keys.map(own -> own.isJson() ? parse(own, text) : read(own, text))
        .orElseGet(() -> new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, text));
  }

  /** A converter of another format than JSON gets a JSON string without its quotes. */
  private SchemaAndValue value(String text) {
    if (values.isJson()) {
      return parse(values, text);
    }
    String json = JsonDocuments.only(text);
    return json.equals("null")
        ? SchemaAndValue.NULL
        : read(values, json.startsWith("\"") ? String.valueOf(Json.parse(json)) : json);
  }

  private SchemaAndValue read(LoadedConverter converter, String text) {
    try {
      return converter.read(topic, new RecordHeaders(), text.getBytes(UTF_8));
    } catch (RuntimeException e) {
      throw new BadRecord(String.valueOf(e.getMessage()));
    }
  }

  private SchemaAndValue parse(LoadedConverter converter, String text) {
    String json = JsonDocuments.only(text);
    try {
      ConnectValue given = ConnectValue.of(Json.parse(json));
      if (given.value() == null) {
        return SchemaAndValue.NULL;
      }
      SchemaAndValue read = read(converter, json);
      requireSameNumbers(
          "the record",
          read.schema() == null ? given : given.field("payload"),
          new ConnectValue(read.value(), read.schema()));
      return read;
    } catch (BadValue e) {
      throw new BadRecord(
          "it is nested more than "
              + Json.MAX_DEPTH
              + " levels deep, or holds a number without bounds. Send that part as text.");
    }
  }

  /** The converter wraps an integer that its type cannot hold, and makes a fraction infinite. */
  private static void requireSameNumbers(
      String subject, @Nullable ConnectValue given, ConnectValue read) {
    if (given == null) {
      return;
    } else if (given.value() instanceof Number number && read.value() instanceof Number result) {
      if (overflows(number, result)) {
        throw new BadRecord(
            subject
                + " holds a number too large for Connect's JSON converter, which would hand the"
                + " sink another. Set value.converter="
                + ExactJsonConverter.class.getName()
                + ", or give the number a wider type in a schema.");
      }
    }
    read.forEachField(
        (name, field) ->
            requireSameNumbers(
                "field \"" + BadRecord.brief(name) + "\"", given.field(name), field));
    List<ConnectValue> elements = given.elements();
    for (int i = 0; i < Math.min(elements.size(), read.elements().size()); i++) {
      requireSameNumbers(subject, elements.get(i), read.elements().get(i));
    }
  }

  private static boolean overflows(Number given, Number read) {
    if (read instanceof Double || read instanceof Float) {
      return Double.isInfinite(read.doubleValue());
    } else if (read instanceof BigDecimal || given instanceof BigDecimal) {
      return false;
    }
    return given instanceof BigInteger || given.longValue() != read.longValue();
  }
}
