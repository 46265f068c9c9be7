package io.hbaseconnect.sandbox.server;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * HBase as it is deployed: ZooKeeper, HDFS, a master and two region servers, each in a JVM of its
 * own. A master or region server that is frozen for longer than its session exits when it wakes.
 */
public final class HBaseCluster implements HBaseService {
  /** A lost region server's regions are served again within seconds, not minutes. */
  private static final Map<String, String> SHORT_WAITS =
      Map.of(
          "zookeeper.session.timeout",
          "6000",
          "hbase.lease.recovery.first.pause",
          "500",
          "hbase.lease.recovery.pause",
          "200",
          "replication.sleep.before.failover",
          "500",
          // A server that has opened a region while the master was away waits 200 times this long.
          "hbase.rpc.shortoperation.retry.pause.time",
          "50");

  private final ZooKeeper zookeeper;
  private final HdfsNode nameNode;
  private final HdfsNode dataNode;
  private final HBaseNode master;
  private final List<HBaseNode> regionServers;

  public HBaseCluster(Site site) {
    zookeeper = new ZooKeeper(site);
    nameNode = HdfsNode.nameNode(site, "");
    dataNode = HdfsNode.dataNode(site, "", nameNode);
    Map<String, String> settings = settings();
    master = HBaseNode.master(site, settings);
    regionServers =
        List.of(
            HBaseNode.regionServer(site, 1, settings), HBaseNode.regionServer(site, 2, settings));
  }

  public ZooKeeper zookeeper() {
    return zookeeper;
  }

  public HdfsNode nameNode() {
    return nameNode;
  }

  public HdfsNode dataNode() {
    return dataNode;
  }

  public HBaseNode master() {
    return master;
  }

  public List<HBaseNode> regionServers() {
    return regionServers;
  }

  @Override
  public List<Server> foundation() {
    return List.of(zookeeper, nameNode, dataNode);
  }

  @Override
  public List<Server> nodes() {
    return Stream.<Server>concat(Stream.of(master), regionServers.stream()).toList();
  }

  @Override
  public Map<String, String> bootstrapSettings() {
    return Map.of(
        "hbase.client.bootstrap.servers",
        regionServers.stream().map(HBaseNode::address).collect(joining(",")));
  }

  @Override
  public Map<String, String> zookeeperSettings() {
    return HBaseDefaults.zookeeperSettings(zookeeper.port());
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(zookeeperSettings());
    settings.putAll(SHORT_WAITS);
    settings.put("hbase.cluster.distributed", "true");
    settings.put("hbase.rootdir", nameNode.fileSystem() + "/hbase");
    settings.put("dfs.replication", "1");
    // Regions stay where a test has put them.
    settings.put("hbase.balancer.period", Integer.toString(Integer.MAX_VALUE));
    // There is no third region server to wait for.
    settings.put("hbase.master.wait.on.regionservers.maxtostart", "2");
    return settings;
  }
}
