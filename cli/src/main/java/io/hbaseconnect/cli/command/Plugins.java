package io.hbaseconnect.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds a worker's plugins: Kafka's and ours in the command's own jars, others in plugin.path. */
public record Plugins(List<Path> path) {
  private static final ClassLoader OWN = Plugins.class.getClassLoader();

  /** A worker knows a plugin by its simple name too, with or without its kind at the end. */
  private static final List<String> PACKAGES =
      List.of(
          "io.hbaseconnect.sink.",
          "io.hbaseconnect.source.lookup.",
          "org.apache.kafka.common.config.provider.",
          "org.apache.kafka.connect.converters.",
          "org.apache.kafka.connect.json.",
          "org.apache.kafka.connect.storage.",
          "org.apache.kafka.connect.transforms.",
          "org.apache.kafka.connect.transforms.predicates.");

  private static final class Missing extends Mistake {
    Missing(String message) {
      super(message);
    }
  }

  /**
   * Empty if a plugin cannot be loaded that the worker may have, as this machine lacks its folders.
   */
  public <T> Optional<T> ifAtHand(Supplier<T> loading) {
    try {
      return Optional.of(loading.get());
    } catch (Missing e) {
      if (!path.isEmpty() && path.stream().allMatch(Files::isDirectory)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** A new instance of the class that a setting names. */
  public <T> Plugin<T> load(String key, String name, Class<T> kind) {
    try {
      String full = name.contains(".") ? name : unaliased(name, kind).orElse(name);
      ClassLoader loader =
          isBundled(full) && isOwn(full) ? OWN : PluginLoader.find(path, full).orElse(OWN);
      return new Plugin<>(loader.loadClass(full).asSubclass(kind).getConstructor().newInstance());
    } catch (ReflectiveOperationException | ClassCastException | LinkageError | IOException e) {
      throw new Missing(
          key
              + ": Cannot load "
              + name
              + " ("
              + e
              + "). Give its full class name, and a --worker-config whose plugin.path has it on"
              + " this machine.");
    }
  }

  /** Our converter's long numbers are known again only within one class loader. */
  static boolean isBundled(String className) {
    return className.startsWith("org.apache.kafka.") || className.startsWith("io.hbaseconnect.");
  }

  private Optional<String> unaliased(String alias, Class<?> kind) throws IOException {
    List<String> names =
        Stream.of("", "Converter", kind.getSimpleName()).map(end -> alias + end).toList();
    Optional<String> own =
        PACKAGES.stream()
            .flatMap(prefix -> names.stream().map(prefix::concat))
            .filter(Plugins::isOwn)
            .findFirst();
    return own.isPresent() ? own : PluginLoader.fullName(path, names);
  }

  private static boolean isOwn(String className) {
    return OWN.getResource(className.replace('.', '/') + ".class") != null;
  }
}
