package io.hbaseconnect.sandbox.server;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What can differ between two starts of a server.
 *
 * @param settings lines of the server's own config file, which win over the sandbox's
 * @param heap as for {@code -Xmx}
 * @param fullJit false trades top speed for a start in about half the time
 */
public record ServerOptions(
    Map<String, String> settings, Path javaHome, String heap, boolean fullJit, List<String> flags) {

  public ServerOptions {
    settings = Map.copyOf(settings);
    flags = List.copyOf(flags);
  }

  static ServerOptions defaults(String heap) {
    return new ServerOptions(
        Map.of(), Path.of(System.getProperty("java.home")), heap, false, List.of());
  }

  public ServerOptions with(String setting, String value) {
    return with(Map.of(setting, value));
  }

  public ServerOptions with(Map<String, String> more) {
    Map<String, String> changed = new TreeMap<>(settings);
    changed.putAll(more);
    return new ServerOptions(changed, javaHome, heap, fullJit, flags);
  }

  /** Drops the sandbox's short waits too. What the server needs in order to run here stays. */
  public ServerOptions withoutSettings() {
    return new ServerOptions(Map.of(), javaHome, heap, fullJit, flags);
  }

  public ServerOptions withJavaHome(Path otherHome) {
    return new ServerOptions(settings, otherHome, heap, fullJit, flags);
  }

  public ServerOptions withHeap(String otherHeap) {
    return new ServerOptions(settings, javaHome, otherHeap, fullJit, flags);
  }

  /** The JVM's own choice of compilers and collector, as a benchmark needs. */
  public ServerOptions withFullJit() {
    return new ServerOptions(settings, javaHome, heap, true, flags);
  }

  public ServerOptions withFlags(List<String> more) {
    List<String> all = new ArrayList<>(flags);
    all.addAll(more);
    return new ServerOptions(settings, javaHome, heap, fullJit, all);
  }

  /** The {@code java} command, up to the class path. */
  List<String> javaCommand() {
    List<String> command = new ArrayList<>();
    command.add(javaHome.resolve("bin/java").toString());
    command.add("-Xmx" + heap);
    if (!fullJit) {
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    }
    command.addAll(flags);
    return command;
  }
}
