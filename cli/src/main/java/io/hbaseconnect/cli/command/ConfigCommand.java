package io.hbaseconnect.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command that starts from a connector's config. Picocli fills the fields before it calls. */
@SuppressWarnings("NullAway.Init")
public abstract class ConfigCommand extends TerminalCommand {
  @Parameters(
      index = "0",
      paramLabel = "CONFIG",
      description = "The connector's .properties or REST JSON file.")
  protected Path configFile;

  protected abstract Outcome run(ConfigFile config) throws IOException, InterruptedException;

  /** Whether {@link #run} gets the config completed from HCatalog. */
  protected boolean usesHCatalog(ConfigFile config) {
    return true;
  }

  @Override
  protected final Outcome execute() throws IOException, InterruptedException {
    ConfigFile config = ConfigFile.parse(configFile.toString(), terminal.read(configFile));
    config
        .garbledKeys()
        .forEach(
            key ->
                terminal.note(
                    key
                        + ": A worker reads a .properties file as ISO 8859-1, which garbles this"
                        + " value. Use escapes such as \\u00e9, or the JSON form."));
    ConfigFile resolved = resolve(config.settings());
    return run(usesHCatalog(resolved) ? resolved.completed() : resolved);
  }
}
