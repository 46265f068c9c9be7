package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static io.hbaseconnect.sandbox.SandboxException.perform;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.Wait;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A database server from the machine's own installation, with a log of its changes. */
public abstract sealed class Database implements AutoCloseable permits MariaDb, Postgres {
  /**
   * Runs the server until standard input ends, as {@link Tether} does, and then removes its files.
   * They are in the system's temporary folder, as the server's user may not reach the checkout.
   */
  private static final String SCRIPT =
      """
      trap '' INT HUP
      folder=$(mktemp -d) && cd "$folder" || exit
      trap 'rm -rf "$folder"' EXIT
      read -r password || exit
      %s &
      read -r ignored
      kill -%s $!
      wait
      """;

  private final String name;
  private final int port = Ports.free();
  private final String password = UUID.randomUUID().toString();
  private final Process process;

  /**
   * @param start shell commands whose last runs the server. They get {@code argument} as $1, the
   *     port as $2, and $password
   * @param signal the one that ends the server at once
   */
  record Launch(String start, String argument, String signal, String readyLine) {}

  /** Returns once the server takes connections. */
  Database(String name, Launch launch, Path logFile) {
    this.name = name;
    Log log = new Log(logFile, 0).fromNow();
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // The servers refuse to run as root.
      command.addAll(List.of("runuser", "-u", "nobody", "--"));
    }
    String script = SCRIPT.formatted(launch.start.strip(), launch.signal);
    command.addAll(List.of("sh", "-c", script, "sh", launch.argument, Integer.toString(port)));
    process =
        attempt(
            "start " + name,
            new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(logFile.toFile()))
                ::start);
    perform(
        "give " + name + " its password",
        () -> {
          process.getOutputStream().write((password + "\n").getBytes(UTF_8));
          process.getOutputStream().flush();
        });
    Wait.atMost(
        Duration.ofMinutes(1), () -> log.text().contains(launch.readyLine) || !process.isAlive());
    if (!log.text().contains(launch.readyLine)) {
      close();
      throw new SandboxException(name + " did not start. " + log.tail());
    }
  }

  public abstract String user();

  /** Runs statements, each in its own transaction, and returns the rows that they print. */
  public abstract String sql(String database, String statements);

  public final int port() {
    return port;
  }

  public final String password() {
    return password;
  }

  @Override
  public final void close() {
    perform(
        "stop " + name,
        () -> {
          process.getOutputStream().close();
          process.waitFor();
        });
  }

  /** The remedy is for a program that is not there. */
  static String run(ProcessBuilder builder, String input, String remedy) {
    String program = builder.command().get(0);
    return attempt(
        "run " + program + " (" + remedy + ")",
        () -> {
          Process child = builder.redirectErrorStream(true).start();
          try (var in = child.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
          }
          String output = new String(child.getInputStream().readAllBytes(), UTF_8).strip();
          if (child.waitFor() != 0) {
            throw new SandboxException(program + " failed: " + output);
          }
          return output;
        });
  }
}
