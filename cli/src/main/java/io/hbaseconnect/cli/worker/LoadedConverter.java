package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Plugin;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.sink.ExactJsonConverter;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.ConverterConfig;
import org.apache.kafka.connect.storage.ConverterType;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.jspecify.annotations.Nullable;

/** A connector's converter for keys, values or headers, loaded and configured as by its worker. */
public final class LoadedConverter {
  private final Plugin<?> plugin;
  private final Object converter;

  private LoadedConverter(Plugin<?> plugin) {
    this.plugin = plugin;
    converter = plugin.instance();
  }

  static LoadedConverter load(
      ConverterType part, WorkerConfig worker, Map<String, String> connector) {
    String key = part.getName() + ".converter";
    Map<String, String> settings = worker.converter(key, connector);
    String name =
        settings
            .getOrDefault(
                key, part == ConverterType.HEADER ? SimpleHeaderConverter.class.getName() : "")
            .strip();
    if (name.isEmpty()) {
      throw new Mistake(
          "The config leaves "
              + key
              + " to the worker. Give --worker-config with the worker's file.");
    }
    Class<?> kind = part == ConverterType.HEADER ? HeaderConverter.class : Converter.class;
    LoadedConverter loaded = new LoadedConverter(worker.plugins().load(key, name, kind));
    loaded.configure(part, WorkerConfig.below(settings, key + "."));
    return loaded;
  }

  /** Throws a {@link DataException} for bytes that it cannot read. */
  public SchemaAndValue read(ConsumerRecord<?, ?> record, byte @Nullable [] bytes) {
    return inPlugin(
        () -> ((Converter) converter).toConnectData(record.topic(), record.headers(), bytes));
  }

  public SchemaAndValue readHeader(String topic, String name, byte @Nullable [] bytes) {
    return inPlugin(() -> ((HeaderConverter) converter).toConnectHeader(topic, name, bytes));
  }

  /** Only for one that {@link #isBundled}, as any other could register a schema. */
  public byte @Nullable [] write(String topic, SchemaAndValue data) {
    return ((Converter) converter).fromConnectData(topic, data.schema(), data.value());
  }

  /** A header as it is read back from a topic. Kafka's own converters can lose its type. */
  public SchemaAndValue headerAsReadBack(String topic, String name, SchemaAndValue data) {
    return !isBundled()
        ? data
        : readHeader(
            topic,
            name,
            ((HeaderConverter) converter)
                .fromConnectHeader(topic, name, data.schema(), data.value()));
  }

  /** Whether it reads JSON, which without schemas gives bytes as text and times as numbers. */
  public boolean isJson() {
    return converter instanceof JsonConverter || converter instanceof ExactJsonConverter;
  }

  /** Whether it is one of Kafka's own or ours, which need no registry. */
  public boolean isBundled() {
    return plugin.isBundled();
  }

  private void configure(ConverterType part, Map<String, String> settings) {
    inPlugin(
        () -> {
          if (part == ConverterType.HEADER) {
            settings.put(ConverterConfig.TYPE_CONFIG, part.getName());
            ((HeaderConverter) converter).configure(settings);
          } else {
            ((Converter) converter).configure(settings, part == ConverterType.KEY);
          }
          return converter;
        });
  }

  private <T> T inPlugin(Supplier<T> call) {
    return plugin.call(own -> call.get());
  }
}
