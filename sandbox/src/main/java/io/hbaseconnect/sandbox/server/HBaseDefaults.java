package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.server.Ports.LOOPBACK;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What every JVM of HBase is given, in the small sandbox and in the large one. */
final class HBaseDefaults {
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.reflect",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "jdk.internal.misc",
          "jdk.internal.ref",
          "sun.nio.ch");

  /** They are options, so that a test can run without them. */
  private static final Map<String, String> SHORT_WAITS =
      Map.of(
          // The source's windows end by the clock in the region server's last report.
          "hbase.regionserver.msginterval", "300",
          // A region can split or merge again only once its compacted files are gone.
          "hbase.hfile.compaction.discharger.interval", "1000",
          // As the manual advises for log capture.
          "replication.source.sleepforretries", "100",
          "replication.source.maxretriesmultiplier", "1");

  private HBaseDefaults() {}

  static ServerOptions options(String heap) {
    return ServerOptions.defaults(heap).with(SHORT_WAITS).withFlags(moduleFlags());
  }

  /** Keeps a server on loopback and its files in {@code folder}. The caller adds to the map. */
  static Map<String, String> settings(Path folder) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("hbase.tmp.dir", folder.resolve("tmp").toString());
    settings.put("hadoop.tmp.dir", folder.resolve("tmp").toString());

    settings.put("hbase.master.hostname", "localhost");
    settings.put("hbase.master.ipc.address", LOOPBACK);
    settings.put("hbase.unsafe.regionserver.hostname", "localhost");
    settings.put("hbase.regionserver.ipc.address", LOOPBACK);
    // The web pages would listen on every interface, and on fixed ports.
    settings.put("hbase.master.info.port", "-1");
    settings.put("hbase.regionserver.info.port", "-1");
    return settings;
  }

  static Map<String, String> zookeeperSettings(int port) {
    return Map.of(
        "hbase.zookeeper.quorum",
        LOOPBACK,
        "hbase.zookeeper.property.clientPort",
        Integer.toString(port));
  }

  private static List<String> moduleFlags() {
    return Stream.concat(
            OPENED_PACKAGES.stream().map(name -> "java.base/" + name),
            Stream.of("java.security.jgss/sun.security.krb5"))
        .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
        .toList();
  }
}
