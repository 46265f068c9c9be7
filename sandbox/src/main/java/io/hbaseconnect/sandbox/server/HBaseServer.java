package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.server.Ports.LOOPBACK;

import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A master, a region server and ZooKeeper in one JVM, on the local file system. */
public final class HBaseServer extends Server implements HBaseService {
  private final String jars;
  private final int zookeeperPort = Ports.free();
  private final int masterPort = Ports.free();
  private final int regionServerPort = Ports.free();

  public HBaseServer(Site site, String name) {
    super(site, name, HBaseDefaults.options("2g"));
    jars = site.project().classPath("hbase");
  }

  @Override
  public List<Server> foundation() {
    return List.of();
  }

  @Override
  public List<Server> nodes() {
    return List.of(this);
  }

  @Override
  public Map<String, String> bootstrapSettings() {
    return Map.of("hbase.client.bootstrap.servers", "localhost:" + regionServerPort);
  }

  @Override
  public Map<String, String> zookeeperSettings() {
    return HBaseDefaults.zookeeperSettings(zookeeperPort);
  }

  /** The master's and the region server's. */
  public List<Integer> rpcPorts() {
    return List.of(masterPort, regionServerPort);
  }

  public String zookeeperAddress() {
    return LOOPBACK + ":" + zookeeperPort;
  }

  /** A directory for bulk loads, on the server's file system. */
  public Path staging() {
    return folder().resolve("staging");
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
    Map<String, String> settings = HBaseDefaults.settings(folder());
    settings.putAll(zookeeperSettings());
    settings.put("hbase.rootdir", "file://" + folder().resolve("root"));
    // A local file cannot promise that it has been synced.
    settings.put("hbase.unsafe.stream.capability.enforce", "false");

    // Replication cannot read a log that is still being written through the checksums of the
    // default.
    settings.put("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    settings.put("hbase.zookeeper.property.clientPortAddress", LOOPBACK);
    settings.put("hbase.master.port", Integer.toString(masterPort));
    settings.put("hbase.regionserver.port", Integer.toString(regionServerPort));

    // There is no second region server to wait for.
    settings.put("hbase.master.wait.on.regionservers.maxtostart", "1");
    return settings;
  }
}
