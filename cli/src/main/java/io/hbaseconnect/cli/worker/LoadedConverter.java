package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Plugin;
import io.hbaseconnect.cli.command.Plugins;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.sink.ExactJsonConverter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.ConverterConfig;
import org.apache.kafka.connect.storage.ConverterType;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.StringConverter;
import org.jspecify.annotations.Nullable;

/** A connector's converter for keys, values or headers, loaded and configured as by its worker. */
public final class LoadedConverter {
  private final Plugin<?> plugin;
  private final Object converter;

  LoadedConverter(ConverterChoice choice, Plugins plugins) {
    Class<?> kind = choice.part() == ConverterType.HEADER ? HeaderConverter.class : Converter.class;
    plugin = plugins.load(choice.key(), choice.name(), kind);
    converter = plugin.instance();
    try {
      configure(choice.part(), new HashMap<>(choice.settings()));
    } catch (ConfigException e) {
      throw new Mistake(choice.key() + ".*: " + e.getMessage());
    }
  }

  static LoadedConverter load(
      ConverterType part, WorkerConfig worker, Map<String, String> connector) {
    ConverterChoice choice = ConverterChoice.of(part, worker, connector);
    if (choice.name().isEmpty()) {
      throw new Mistake(
          "The config leaves "
              + choice.key()
              + " to the worker. Give --worker-config with the worker's file.");
    }
    return choice.load(worker.plugins());
  }

  /** Throws a {@link DataException} for bytes that it cannot read. */
  public SchemaAndValue read(ConsumerRecord<?, ?> record, byte @Nullable [] bytes) {
    return read(record.topic(), record.headers(), bytes);
  }

  public SchemaAndValue read(String topic, Headers headers, byte @Nullable [] bytes) {
    return inPlugin(() -> ((Converter) converter).toConnectData(topic, headers, bytes));
  }

  public SchemaAndValue readHeader(String topic, String name, byte @Nullable [] bytes) {
    return inPlugin(() -> ((HeaderConverter) converter).toConnectHeader(topic, name, bytes));
  }

  /** Only for one that {@link #isBundled}, as any other could register a schema. */
  public byte @Nullable [] write(String topic, SchemaAndValue data) {
    return write(topic, new RecordHeaders(), data);
  }

  /** The converter may add to the headers. */
  public byte @Nullable [] write(String topic, Headers headers, SchemaAndValue data) {
    return inPlugin(
        () -> ((Converter) converter).fromConnectData(topic, headers, data.schema(), data.value()));
  }

  public byte @Nullable [] writeHeader(String topic, String name, SchemaAndValue data) {
    return inPlugin(
        () ->
            ((HeaderConverter) converter)
                .fromConnectHeader(topic, name, data.schema(), data.value()));
  }

  /** A header as it is read back from a topic. Kafka's own converters can lose its type. */
  public SchemaAndValue headerAsReadBack(String topic, String name, SchemaAndValue data) {
    return isBundled() ? readHeader(topic, name, writeHeader(topic, name, data)) : data;
  }

  /** Whether it reads JSON, which without schemas gives bytes as text and times as numbers. */
  public boolean isJson() {
    return converter instanceof JsonConverter || converter instanceof ExactJsonConverter;
  }

  /** Whether it is one of Kafka's that read a number's bytes, and no text. */
  public boolean isNumeric() {
    return isBundled() && !isJson() && !passesOn();
  }

  /** Whether it gives a record's text or bytes as they are, without fields. */
  public boolean passesOn() {
    return converter instanceof StringConverter
        || converter.getClass().getName().endsWith(".ByteArrayConverter");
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

  private <T extends @Nullable Object> T inPlugin(Supplier<T> call) {
    return plugin.call(own -> call.get());
  }
}
