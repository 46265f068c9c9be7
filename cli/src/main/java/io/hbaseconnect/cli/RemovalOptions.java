package io.hbaseconnect.cli;

import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.cli.command.ConfigFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whose things a command removes, and whether it really does. */
final class RemovalOptions {
  @Option(names = "--connector", paramLabel = "NAME", description = "By default the config's name.")
  @Nullable String connector;

  @Option(names = "--yes", description = "Remove it. Without this, only list what would go.")
  boolean confirmed;

  String connectorName(ConfigFile config) {
    return requireNonNullElse(connector, config.settings().getOrDefault("name", "")).strip();
  }
}
