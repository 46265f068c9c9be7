package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Utf8;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.worker.ConverterChoice;
import io.hbaseconnect.cli.worker.LoadedConverter;
import io.hbaseconnect.cli.worker.TransformChain;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.ConverterType;
import org.jspecify.annotations.Nullable;

/** Shows a record as a line of JSON, as it leaves the config's transforms and converters. */
final class TopicView implements AutoCloseable {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ConverterChoice PLAIN_JSON =
      new ConverterChoice(
          ConverterType.VALUE,
          "JsonConverter",
          Map.of("schemas.enable", "false", "decimal.format", "numeric"));

  private final LoadedConverter plain;
  private final LoadedConverter keys;
  private final LoadedConverter values;
  private final LoadedConverter headers;
  private final TransformChain<SourceRecord> transforms;

  /** The notes are told where the topic would get something else. */
  TopicView(WorkerConfig worker, Map<String, String> settings, Consumer<String> notes) {
    plain = PLAIN_JSON.load(worker.plugins());
    keys = converter(ConverterType.KEY, worker, settings, notes).orElse(plain);
    values = converter(ConverterType.VALUE, worker, settings, notes).orElse(plain);
    headers =
        converter(ConverterType.HEADER, worker, settings, notes)
            .orElseGet(
                () ->
                    new ConverterChoice(
                            ConverterType.HEADER, "JsonConverter", PLAIN_JSON.settings())
                        .load(worker.plugins()));
    transforms = new TransformChain<>(worker, settings);
  }

  boolean hasTransforms() {
    return !transforms.isEmpty();
  }

  /**
   * Null for a record that the transforms drop. Throws a {@link DataException} if a transform or a
   * converter fails on it.
   */
  @Nullable String line(SourceRecord given) {
    SourceRecord record;
    try {
      record = transforms.apply(given);
    } catch (TransformChain.Failure e) {
      throw new DataException(e.withoutContents());
    }
    try {
      return record == null ? null : converted(record);
    } catch (RuntimeException e) {
      throw new DataException("a converter fails. " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    transforms.close();
  }

  /** The converters of key and value can add headers, so those are shown last. */
  private String converted(SourceRecord record) {
    String topic = record.topic();
    Headers written = new RecordHeaders();
    for (Header header : record.headers()) {
      written.add(
          header.key(),
          headers.writeHeader(
              topic, header.key(), new SchemaAndValue(header.schema(), header.value())));
    }
    ObjectNode line = NODES.objectNode().put("topic", topic);
    line.set(
        "key", shown(keys, topic, written, new SchemaAndValue(record.keySchema(), record.key())));
    line.set(
        "value",
        shown(values, topic, written, new SchemaAndValue(record.valueSchema(), record.value())));
    ObjectNode shown = line.putObject("headers");
    written.forEach(header -> shown.set(header.key(), text(header.value())));
    if (record.timestamp() != null) {
      line.put("timestamp", record.timestamp());
    }
    return line.toString();
  }

  /** What Kafka's converters of text, numbers and bytes write is shown as they read it back. */
  private JsonNode shown(
      LoadedConverter converter, String topic, Headers written, SchemaAndValue data) {
    byte[] bytes = converter.write(topic, written, data);
    if (bytes == null || !converter.isBundled()) {
      return text(bytes);
    }
    return converter.isJson()
        ? NODES.rawValueNode(new RawValue(new String(bytes, UTF_8)))
        : shown(plain, topic, written, converter.read(topic, written, bytes));
  }

  private static JsonNode text(byte @Nullable [] bytes) {
    return bytes == null
        ? NODES.nullNode()
        : NODES.textNode(
            Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : Bytes.toStringBinary(bytes));
  }

  private static Optional<LoadedConverter> converter(
      ConverterType part,
      WorkerConfig worker,
      Map<String, String> settings,
      Consumer<String> notes) {
    ConverterChoice choice = ConverterChoice.of(part, worker, settings);
    Optional<LoadedConverter> converter = choice.loadForTrial(worker.plugins());
    if (converter.isEmpty()) {
      notes.accept(
          (choice.name().isEmpty()
                  ? "The config leaves " + choice.key() + " to the worker"
                  : choice.name()
                      + (choice.usesRegistry()
                          ? " could register schemas"
                          : " is in no plugin.path of a --worker-config"))
              + ", so each "
              + part.getName()
              + " is shown as plain JSON.");
    }
    return converter;
  }
}
