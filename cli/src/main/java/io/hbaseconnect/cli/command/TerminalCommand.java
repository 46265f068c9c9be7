package io.hbaseconnect.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every command has: a terminal, a worker's settings, {@code --json}, and an exit code. */
@SuppressWarnings("NullAway.Init") // The terminal is attached before the call.
public abstract class TerminalCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print the result as JSON, one document a line.")
  protected boolean json;

  @Option(
      names = "--worker-config",
      paramLabel = "FILE",
      defaultValue = "${env:CONNECT_WORKER_CONFIG}",
      description =
          "The worker's .properties file, for its config providers, converters, plugin.path and"
              + " Kafka. By default the one that CONNECT_WORKER_CONFIG names.")
  @Nullable String workerFile;

  protected Terminal terminal;
  protected WorkerConfig worker = WorkerConfig.NONE;

  public final void attach(Terminal terminal) {
    this.terminal = terminal;
  }

  protected abstract Outcome execute() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    if (workerFile != null && !workerFile.isBlank()) {
      worker = WorkerConfig.parse(terminal.read(Path.of(workerFile.strip())));
    }
    return execute().exitCode();
  }

  /** A connector's settings as its worker hands them over. */
  protected final ConfigFile resolve(Map<String, String> given) {
    ConfigFile resolved = new ConfigFile(worker.resolve(given));
    List<String> open = resolved.unresolvedKeys();
    if (!open.isEmpty()) {
      terminal.note(
          String.join(", ", open)
              + (worker.equals(WorkerConfig.NONE)
                  ? ": A config provider's variable stays as it is written. To have it resolved,"
                      + " give --worker-config."
                  : ": No config provider of the worker has a value for the variable here."));
    }
    return resolved;
  }
}
