package io.hbaseconnect.sandbox.server;

import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The master or a region server of an {@link HBaseCluster}. */
public final class HBaseNode extends Server {
  private enum Role {
    MASTER("master.HMaster", "hbase.master.port", "Master has completed initialization"),
    REGION_SERVER("regionserver.HRegionServer", "hbase.regionserver.port", "Serving as ");

    final String mainClass;
    final String portSetting;
    final String readyLine;

    Role(String mainClass, String portSetting, String readyLine) {
      this.mainClass = "org.apache.hadoop.hbase." + mainClass;
      this.portSetting = portSetting;
      this.readyLine = readyLine;
    }
  }

  private final Role role;
  private final String jars;
  private final Map<String, String> clusterSettings;
  private final int port = Ports.free();

  private HBaseNode(Site site, String name, Role role, Map<String, String> clusterSettings) {
    super(site, name, HBaseDefaults.options("512m"));
    this.role = role;
    this.clusterSettings = Map.copyOf(clusterSettings);
    jars = site.project().classPath("hbase");
  }

  static HBaseNode master(Site site, Map<String, String> clusterSettings) {
    return new HBaseNode(site, "Master", Role.MASTER, clusterSettings);
  }

  static HBaseNode regionServer(Site site, int number, Map<String, String> clusterSettings) {
    return new HBaseNode(site, "RegionServer-" + number, Role.REGION_SERVER, clusterSettings);
  }

  /** Host and port, as HBase names this server. */
  public String address() {
    return "localhost:" + port;
  }

  public int port() {
    return port;
  }

  @Override
  Program prepare(Map<String, String> overrides) {
    Map<String, String> settings = HBaseDefaults.settings(folder());
    settings.putAll(clusterSettings);
    settings.put(role.portSetting, Integer.toString(port));
    settings.putAll(overrides);
    Path conf = folder().resolve("conf");
    SiteFile.write(conf.resolve("hbase-site.xml"), settings);
    return new Program(conf + File.pathSeparator + jars, List.of(role.mainClass, "start"));
  }

  @Override
  boolean isReady(String logged) {
    return logged.contains(role.readyLine);
  }
}
