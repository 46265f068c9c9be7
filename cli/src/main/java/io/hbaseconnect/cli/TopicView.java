package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.sink.ExactJsonConverter;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.StringConverter;
import org.jspecify.annotations.Nullable;

/** Shows a record as a line of JSON, with the key and value that the config's converters write. */
final class TopicView {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final Converter keys;
  private final Converter values;

  /** The notes are told where the topic would get something else. */
  TopicView(Map<String, String> given, Consumer<String> notes) {
    Settings settings = new Settings(new ConfigDef(), given);
    keys = converter(settings, "key", notes);
    values = converter(settings, "value", notes);
    if (!given.getOrDefault("transforms", "").isBlank()) {
      notes.accept("The config's transforms are not applied.");
    }
  }

  String line(SourceRecord record) {
    ObjectNode line = NODES.objectNode().put("topic", record.topic());
    line.set("key", shown(keys, record.topic(), record.keySchema(), record.key()));
    line.set("value", shown(values, record.topic(), record.valueSchema(), record.value()));
    ObjectNode headers = line.putObject("headers");
    record
        .headers()
        .forEach(
            header ->
                headers.put(header.key(), Values.convertToString(header.schema(), header.value())));
    if (record.timestamp() != null) {
      line.put("timestamp", record.timestamp());
    }
    return line.toString();
  }

  private static JsonNode shown(
      Converter converter, String topic, @Nullable Schema schema, @Nullable Object value) {
    byte[] bytes = converter.fromConnectData(topic, schema, value);
    if (bytes == null) {
      return NODES.nullNode();
    }
    String text = new String(bytes, UTF_8);
    return converter instanceof StringConverter
        ? NODES.textNode(text)
        : NODES.rawValueNode(new RawValue(text));
  }

  private static Converter converter(Settings settings, String part, Consumer<String> notes) {
    String key = part + ".converter";
    String name = settings.given().getOrDefault(key, "").strip();
    Map<String, String> own = settings.below(key + ".");
    Converter converter;
    if (name.matches("(org\\.apache\\.kafka\\.connect\\.storage\\.)?String(Converter)?")) {
      converter = new StringConverter();
      own = Map.of();
    } else {
      boolean exact = name.matches("(io\\.hbaseconnect\\.sink\\.)?ExactJson(Converter)?");
      converter = exact ? new ExactJsonConverter() : new JsonConverter();
      if (!exact && !name.matches("(org\\.apache\\.kafka\\.connect\\.json\\.)?Json(Converter)?")) {
        notes.accept(
            (name.isEmpty()
                    ? "The config leaves " + key + " to the worker"
                    : name + " runs only in a worker")
                + ", so each "
                + part
                + " is shown as plain JSON.");
        own = Map.of("schemas.enable", "false", "decimal.format", "numeric");
      }
    }
    converter.configure(own, part.equals("key"));
    return converter;
  }
}
