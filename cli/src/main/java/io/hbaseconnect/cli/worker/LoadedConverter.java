package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.sink.ExactJsonConverter;
import java.io.IOException;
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
  private static final String KAFKAS = "org.apache.kafka.connect.";

  /** It knows its long numbers again only within one class loader. */
  private static final String EXACT_JSON = ExactJsonConverter.class.getName();

  private final Object converter;
  private final ClassLoader loader;

  private LoadedConverter(Object converter, ClassLoader loader) {
    this.converter = converter;
    this.loader = loader;
  }

  static LoadedConverter load(
      ConverterType part, WorkerConfig worker, Map<String, String> connector) throws IOException {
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
    String className = name.contains(".") ? name : aliased(name);
    ClassLoader loader =
        className.startsWith(KAFKAS) || className.equals(EXACT_JSON)
            ? LoadedConverter.class.getClassLoader()
            : PluginLoader.find(worker.pluginPath(), className)
                .orElse(LoadedConverter.class.getClassLoader());
    try {
      Class<?> kind = part == ConverterType.HEADER ? HeaderConverter.class : Converter.class;
      LoadedConverter loaded =
          new LoadedConverter(
              loader.loadClass(className).asSubclass(kind).getConstructor().newInstance(), loader);
      loaded.configure(part, worker.below(settings, key + "."));
      return loaded;
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new Mistake(
          key
              + ": Cannot load "
              + name
              + " ("
              + e
              + "). Give its full class name, and a --worker-config whose plugin.path has it on"
              + " this machine.");
    }
  }

  /** Throws a {@link DataException} for bytes that it cannot read. */
  public SchemaAndValue read(ConsumerRecord<?, ?> record, byte @Nullable [] bytes) {
    return inPlugin(
        () -> ((Converter) converter).toConnectData(record.topic(), record.headers(), bytes));
  }

  public SchemaAndValue readHeader(String topic, String name, byte @Nullable [] bytes) {
    return inPlugin(() -> ((HeaderConverter) converter).toConnectHeader(topic, name, bytes));
  }

  /**
   * Data as it is read back from a topic. Kafka's own converters can lose types, so it goes through
   * them. Any other is taken to keep them: a write could register a schema.
   */
  public SchemaAndValue asReadBack(String topic, SchemaAndValue data) {
    if (!isBundled()) {
      return data;
    }
    Converter own = (Converter) converter;
    return own.toConnectData(topic, own.fromConnectData(topic, data.schema(), data.value()));
  }

  /** The same for a header. */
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
    return isJson() || converter.getClass().getName().startsWith(KAFKAS);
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
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return call.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** A worker knows each converter by its simple name too, with or without its ending. */
  private static String aliased(String alias) {
    String simple = alias.endsWith("Converter") ? alias : alias + "Converter";
    return switch (simple) {
      case "ExactJsonConverter" -> EXACT_JSON;
      case "JsonConverter" -> KAFKAS + "json." + simple;
      case "StringConverter", "SimpleHeaderConverter" -> KAFKAS + "storage." + simple;
      default -> KAFKAS + "converters." + simple;
    };
  }
}
