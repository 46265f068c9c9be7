package io.hbaseconnect.sandbox.server;

import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.client.ConnectClient;
import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A Connect worker. It runs on the worker file in {@code config/}, with the sandbox's addresses and
 * shorter waits.
 */
public final class Worker extends Server {
  private enum Mode {
    DISTRIBUTED(
        "worker-distributed.properties",
        "ConnectDistributed",
        "Finished starting connectors and tasks"),
    STANDALONE("worker-standalone.properties", "ConnectStandalone", "Kafka Connect started");

    final String file;
    final String mainClass;
    final String readyLine;

    Mode(String file, String mainClass, String readyLine) {
      this.file = file;
      this.mainClass = "org.apache.kafka.connect.cli." + mainClass;
      this.readyLine = readyLine;
    }
  }

  /** Offsets show at once, and a killed worker's tasks and partitions move on within seconds. */
  private static final Map<String, String> SHORT_WAITS =
      Map.of(
          "offset.flush.interval.ms", "500",
          "scheduled.rebalance.max.delay.ms", "0",
          "session.timeout.ms", "6000",
          "heartbeat.interval.ms", "1500",
          "consumer.session.timeout.ms", "6000",
          "consumer.heartbeat.interval.ms", "1500",
          "offset.storage.partitions", "1",
          "status.storage.partitions", "1");

  private final Site site;
  private final Mode mode;
  private final KafkaBroker kafka;
  private final List<Path> connectorFiles;
  private final ConnectClient rest =
      new ConnectClient(URI.create("http://" + Ports.LOOPBACK + ":" + Ports.free()));

  private Worker(Site site, String name, Mode mode, KafkaBroker kafka, List<Path> connectorFiles) {
    super(site, name, ServerOptions.defaults("1g").with(SHORT_WAITS));
    configure(options -> options.withJavaHome(javaHome()));
    this.site = site;
    this.mode = mode;
    this.kafka = kafka;
    this.connectorFiles = List.copyOf(connectorFiles);
  }

  /**
   * The JDK that the plugin runs on: this JVM's, unless {@code sandbox.worker.java} names another.
   */
  public static Path javaHome() {
    return Path.of(System.getProperty("sandbox.worker.java", System.getProperty("java.home")));
  }

  /** Distributed workers on one broker form one cluster. */
  public static Worker distributed(Site site, String name, KafkaBroker kafka) {
    return new Worker(site, name, Mode.DISTRIBUTED, kafka, List.of());
  }

  public static Worker standalone(
      Site site, String name, KafkaBroker kafka, List<Path> connectorFiles) {
    return new Worker(site, name, Mode.STANDALONE, kafka, connectorFiles);
  }

  public ConnectClient rest() {
    return rest;
  }

  /** The file that it was last started with. */
  public Path configFile() {
    return folder().resolve(mode.file);
  }

  /** Takes effect at the next start. It is on in a distributed worker unless turned off here. */
  public void configureExactlyOnce(boolean on) {
    configure(options -> options.with("exactly.once.source.support", on ? "enabled" : "disabled"));
  }

  @Override
  Program prepare(Map<String, String> overrides) {
    Map<String, String> settings = ConfigFiles.readProperties(site.project().config(mode.file));
    settings.put("bootstrap.servers", kafka.address());
    settings.put("listeners", rest.address().toString());
    settings.put("plugin.path", site.plugins().toString());
    settings.putAll(overrides);
    Path file = configFile();
    ConfigFiles.writeProperties(file, settings);

    List<String> main =
        new ArrayList<>(List.of(WorkerMain.class.getName(), mode.mainClass, file.toString()));
    connectorFiles.forEach(connector -> main.add(connector.toAbsolutePath().toString()));
    return new Program(site.project().classPath("worker"), main);
  }

  @Override
  boolean isReady(String logged) {
    return logged.contains("REST resources initialized") && logged.contains(mode.readyLine);
  }
}
