package io.hbaseconnect.sandbox.server;

import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A tool that sends a MariaDB's changes to a topic. It needs a build with the profile mirrors. */
public final class BinlogReader extends Server {
  private final ChildJvm.Program program;
  private final Map<String, String> settings;
  private final String readyLine;

  private BinlogReader(
      Site site,
      String name,
      ChildJvm.Program program,
      Map<String, String> settings,
      String readyLine) {
    super(site, name, ServerOptions.defaults("512m").withFlags(List.of("-Duser.timezone=UTC")));
    this.program = program;
    this.settings = settings;
    this.readyLine = readyLine;
  }

  /** Maxwell's daemon, not yet started. */
  public static BinlogReader maxwell(Site site, MariaDb database, KafkaBroker kafka, String topic) {
    return new BinlogReader(
        site,
        "Maxwell",
        program(site, "maxwell", "com.zendesk.maxwell.Maxwell"),
        settings(database, kafka, topic),
        "Binlog connected");
  }

  /** Canal's server, not yet started. */
  public static BinlogReader canal(Site site, MariaDb database, KafkaBroker kafka, String topic) {

    return new BinlogReader(
        site,
        "Canal",
        program(site, "canal", "io.hbaseconnect.tool.Main"),
        settings(database, kafka, topic),
        "find start position successfully");
  }

  private static ChildJvm.Program program(Site site, String module, String main) {
    Project project = site.project();
    return new ChildJvm.Program(
        project.toolClasses(module) + File.pathSeparator + project.classPath(module),
        List.of(main));
  }

  /** In Maxwell's words, which the program that starts Canal reads too. */
  private static Map<String, String> settings(MariaDb database, KafkaBroker kafka, String topic) {
    return Map.of(
        "host", Ports.LOOPBACK,
        "port", Integer.toString(database.port()),
        "user", database.user(),
        "password", database.password(),
        "producer", "kafka",
        "kafka.bootstrap.servers", kafka.address(),
        "kafka_topic", topic);
  }

  @Override
  ChildJvm.Program prepare(Map<String, String> overrides) {
    Map<String, String> all = new TreeMap<>(settings);
    all.putAll(overrides);
    Path file = folder().resolve("config.properties");
    ConfigFiles.writeProperties(file, all);
    return program;
  }

  @Override
  boolean isReady(String logged) {
    return logged.contains(readyLine);
  }
}
