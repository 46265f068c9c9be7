package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static io.hbaseconnect.sandbox.SandboxException.perform;

import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.Wait;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** One run of a Java program, which writes to a log file and ends when this JVM does. */
final class ChildJvm {
  private static final Duration EXIT_LIMIT = Duration.ofMinutes(2);
  private static final Pattern JMX_ADDRESS = Pattern.compile(Tether.JMX_ADDRESS + "(\\S+)\\R");
  private static final List<String> FLAGS =
      List.of(
          "-XX:+ExitOnOutOfMemoryError",
          "-Dfile.encoding=UTF-8",
          "-Djava.net.preferIPv4Stack=true",
          "-Djava.rmi.server.hostname=" + Ports.LOOPBACK,
          "-Dorg.slf4j.simpleLogger.showDateTime=true",
          "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS");

  private final String name;
  private final Log log;
  private final Process process;

  /** The jars, and the main class with its arguments. */
  record Program(String classPath, List<String> main) {}

  ChildJvm(String name, Program program, ServerOptions options, Path folder, Log log) {
    this.name = name;
    this.log = log.fromNow();
    List<String> command = new ArrayList<>(options.javaCommand());
    command.addAll(FLAGS);
    command.addAll(List.of("-cp", program.classPath() + File.pathSeparator + tetherLocation()));
    command.add(Tether.class.getName());
    command.addAll(program.main());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.file().toFile()));
    process = attempt("start " + name, builder::start);
  }

  private static Path tetherLocation() {
    var location = Tether.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(attempt("find the sandbox's classes", location::toURI));
  }

  /** What this run has logged. */
  Log log() {
    return log;
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void requireAlive() {
    if (!process.isAlive()) {
      throw exited();
    }
  }

  void awaitSuccess() {
    awaitExit();
    if (process.exitValue() != 0) {
      throw exited();
    }
  }

  /** SIGTERM. {@link Process#destroy} would also close the tether, and cut the shutdown short. */
  void terminate() {
    process.toHandle().destroy();
    awaitExit();
  }

  /** SIGKILL. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** The address of the JVM's beans. Its port is opened on the first call. */
  String jmxAddress() {
    if (jmxAddresses().isEmpty()) {
      perform(
          "ask " + name + " to open JMX",
          () -> {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
          });
      Wait.until(
          "JMX in " + name,
          Duration.ofSeconds(30),
          () -> {
            requireAlive();
            return !jmxAddresses().isEmpty();
          });
    }
    return jmxAddresses().get(0).group(1);
  }

  private List<MatchResult> jmxAddresses() {
    return JMX_ADDRESS.matcher(log.text()).results().toList();
  }

  private void awaitExit() {
    if (!Wait.atMost(EXIT_LIMIT, () -> !process.isAlive())) {
      throw new SandboxException(
          name + " has not exited after " + EXIT_LIMIT.toSeconds() + " s. " + log.tail());
    }
  }

  private SandboxException exited() {
    return new SandboxException(
        name + " exited with status " + process.exitValue() + ". " + log.tail());
  }
}
