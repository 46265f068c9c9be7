package io.hbaseconnect.source.feed.log.peer;

import static org.apache.hadoop.hbase.ClusterMetrics.Option.HBASE_VERSION;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.VersionInfo;

/**
 * What {@code capture=log} needs of a cluster. A refusal is an {@link InvalidSetting} with its
 * remedy.
 */
public final class LogChecks {
  private LogChecks() {}

  public static void requirePeer(PeerConfig config, List<TableName> tables, HBaseClient client) {
    ReplicationPeers peers = new ReplicationPeers(client);
    try {
      requireSender(client);
      peers.find(config);
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (!peers.queues().containsKey(config.log().peer())) {
        if (config.log().principal().isPresent()) {
          // No region server may read nodes that a stranger has made, so they come before the peer.
          Peer peer =
              PeerRecord.of(client, config.source()).claim(Peer.withNewSecret(config.log().peer()));
          try (PeerNodes nodes = new PeerNodes(client.settings(), peer)) {
            nodes.create();
          }
        }
        throw new InvalidSetting(
            LogSettings.PEER,
            "The peer "
                + config.log().peer()
                + " does not exist, and the user may not add it. "
                + config.remedy(tables));
      }
    }
  }

  /** HBase 3 asks a peer's master for its servers, and reads no nodes. */
  static void requireSender(HBaseClient client) {
    String version =
        client
            .call(
                "ask HBase for its version",
                hbase -> hbase.getAdmin().getClusterMetrics(EnumSet.of(HBASE_VERSION)))
            .getHBaseVersion();
    if (version != null && VersionInfo.compareVersion(version, "2.999") > 0) {
      throw new InvalidSetting(
          LogSettings.CAPTURE,
          "The region servers of HBase "
              + version
              + " cannot send their log to the tasks. Use poll on this cluster.");
    }
  }

  /** Only a call from a region server could show a firewall, and {@link PeerHealth} then does. */
  public static void requireReachable(LogSettings settings, HBaseClient client) {
    ListenAddress own = ListenAddress.of(settings);
    if (own.address().isLoopbackAddress()) {
      client.call("list the region servers", hbase -> hbase.getAdmin().getRegionServers()).stream()
          .map(ServerName::getHostname)
          .filter(LogChecks::isElsewhere)
          .findFirst()
          .ifPresent(
              server -> {
                throw new InvalidSetting(
                    LogSettings.HOST,
                    own.host()
                        + " is a loopback address, which the region server on "
                        + server
                        + " cannot reach. Give the worker's name in the cluster's network.");
              });
    }
  }

  private static boolean isElsewhere(String host) {
    try {
      InetAddress address = InetAddress.getAllByName(host)[0];
      return !address.isLoopbackAddress() && NetworkInterface.getByInetAddress(address) == null;
    } catch (IOException unknown) {
      return true;
    }
  }
}
