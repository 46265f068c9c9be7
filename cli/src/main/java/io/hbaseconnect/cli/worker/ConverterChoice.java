package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.Plugins;
import io.hbaseconnect.cli.command.WorkerConfig;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.storage.ConverterType;

/**
 * The converter that a connector names, or else its worker.
 *
 * @param name its class, or empty if neither is known to name one
 */
public record ConverterChoice(ConverterType part, String name, Map<String, String> settings) {
  public static ConverterChoice of(
      ConverterType part, WorkerConfig worker, Map<String, String> connector) {
    Map<String, String> all = worker.converter(key(part), connector);
    String name = all.getOrDefault(key(part), "").strip();
    Map<String, String> settings = WorkerConfig.below(all, key(part) + ".");
    return name.isEmpty() && part == ConverterType.HEADER
        ? new ConverterChoice(part, "SimpleHeaderConverter", settings)
        : new ConverterChoice(part, name, settings);
  }

  /** The setting that names it. */
  public String key() {
    return key(part);
  }

  /** Such a converter registers the schemas that it writes, and reads only bytes with their ids. */
  public boolean usesRegistry() {
    return Stream.concat(Stream.of(name), settings.keySet().stream())
        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains("registry"));
  }

  public LoadedConverter load(Plugins plugins) {
    return new LoadedConverter(this, plugins);
  }

  /** Empty if none is named, if it uses a registry, or if only the worker's machine has it. */
  public Optional<LoadedConverter> loadForTrial(Plugins plugins) {
    return name.isEmpty() || usesRegistry()
        ? Optional.empty()
        : plugins.ifAtHand(() -> load(plugins));
  }

  private static String key(ConverterType part) {
    return part.getName() + ".converter";
  }
}
