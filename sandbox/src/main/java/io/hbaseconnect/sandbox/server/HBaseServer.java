package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.server.Ports.LOOPBACK;

import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A master, a region server and ZooKeeper in one JVM, on the local file system. */
public final class HBaseServer extends Server {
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

  private final String jars;
  private final int zookeeperPort = Ports.free();
  private final int masterPort = Ports.free();
  private final int regionServerPort = Ports.free();

  public HBaseServer(Site site, String name) {
    super(site, name, ServerOptions.defaults("2g").withFlags(moduleFlags()));
    jars = site.project().classPath("hbase");
  }

  private static List<String> moduleFlags() {
    return Stream.concat(
            OPENED_PACKAGES.stream().map(name -> "java.base/" + name),
            Stream.of("java.security.jgss/sun.security.krb5"))
        .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
        .toList();
  }

  /**
   * What a connector needs to find this cluster: through ZooKeeper, unless the system property
   * {@code sandbox.registry} is {@code rpc}.
   */
  public Map<String, String> clientSettings() {
    return System.getProperty("sandbox.registry", "zookeeper").equals("rpc")
        ? bootstrapSettings()
        : zookeeperSettings();
  }

  /** What any client needs to find this cluster through its region server. */
  public Map<String, String> bootstrapSettings() {
    return Map.of("hbase.client.bootstrap.servers", "localhost:" + regionServerPort);
  }

  /** What any client needs to find this cluster through ZooKeeper. */
  public Map<String, String> zookeeperSettings() {
    return Map.of(
        "hbase.zookeeper.quorum",
        LOOPBACK,
        "hbase.zookeeper.property.clientPort",
        Integer.toString(zookeeperPort));
  }

  /** The master's and the region server's. */
  public List<Integer> rpcPorts() {
    return List.of(masterPort, regionServerPort);
  }

  public String zookeeperAddress() {
    return LOOPBACK + ":" + zookeeperPort;
  }

  /** The server's {@code hbase-site.xml}. */
  public Path siteFile() {
    return folder().resolve("conf/hbase-site.xml");
  }

  @Override
  Program prepare(Map<String, String> overrides) {
    Map<String, String> settings = settings();
    settings.putAll(overrides);
    SiteFile.write(siteFile(), settings);
    return new Program(
        siteFile().getParent() + File.pathSeparator + jars,
        List.of("org.apache.hadoop.hbase.master.HMaster", "start"));
  }

  @Override
  boolean isReady(String logged) {
    return logged.contains("Master has completed initialization");
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(zookeeperSettings());
    settings.put("hbase.rootdir", "file://" + folder().resolve("root"));
    settings.put("hbase.tmp.dir", folder().resolve("tmp").toString());
    settings.put("hadoop.tmp.dir", folder().resolve("tmp").toString());
    // The default write-ahead log needs HDFS.
    settings.put("hbase.wal.provider", "filesystem");
    settings.put("hbase.unsafe.stream.capability.enforce", "false");

    settings.put("hbase.zookeeper.property.clientPortAddress", LOOPBACK);
    settings.put("hbase.master.hostname", "localhost");
    settings.put("hbase.master.ipc.address", LOOPBACK);
    settings.put("hbase.master.port", Integer.toString(masterPort));
    settings.put("hbase.master.info.port", "-1");
    settings.put("hbase.unsafe.regionserver.hostname", "localhost");
    settings.put("hbase.regionserver.ipc.address", LOOPBACK);
    settings.put("hbase.regionserver.port", Integer.toString(regionServerPort));
    settings.put("hbase.regionserver.info.port", "-1");

    // The source's windows end by the clock in the region server's last report.
    settings.put("hbase.regionserver.msginterval", "300");
    // A region can split or merge again only once its compacted files are gone.
    settings.put("hbase.hfile.compaction.discharger.interval", "1000");
    // There is no second region server to wait for.
    settings.put("hbase.master.wait.on.regionservers.maxtostart", "1");
    return settings;
  }
}
