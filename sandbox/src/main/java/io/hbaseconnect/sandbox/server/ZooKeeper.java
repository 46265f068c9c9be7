package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.server.Ports.LOOPBACK;

import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A ZooKeeper of one node, from HBase's class path. */
public final class ZooKeeper extends Server {
  private final String jars;
  private final int port = Ports.free();

  ZooKeeper(Site site) {
    super(site, "ZooKeeper", ServerOptions.defaults("128m"));
    jars = site.project().classPath("hbase");
  }

  int port() {
    return port;
  }

  @Override
  Program prepare(Map<String, String> overrides) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("dataDir", folder().resolve("storage").toString());
    settings.put("clientPortAddress", LOOPBACK);
    settings.put("clientPort", Integer.toString(port));
    // It would listen on every interface.
    settings.put("admin.enableServer", "false");
    // Sessions expire only on a tick.
    settings.put("tickTime", "500");
    settings.putAll(overrides);
    Path file = folder().resolve("zoo.cfg");
    ConfigFiles.writeProperties(file, settings);
    return new Program(
        jars, List.of("org.apache.zookeeper.server.ZooKeeperServerMain", file.toString()));
  }

  @Override
  boolean isReady(String logged) {
    // The container manager is the last part to start.
    return logged.contains("Using checkIntervalMs");
  }
}
