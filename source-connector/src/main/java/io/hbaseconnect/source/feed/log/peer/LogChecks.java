package io.hbaseconnect.source.feed.log.peer;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.store.StateTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;

/**
 * What {@code capture=log} needs of a cluster. A refusal is an {@link InvalidSetting} with its
 * remedy.
 */
public final class LogChecks {
  private LogChecks() {}

  public static void requirePeer(PeerConfig config, List<TableName> tables, HBaseClient client) {
    ReplicationPeers peers = new ReplicationPeers(client);
    try {
      peers.find(config);
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (!peers.backlogs().containsKey(config.log().peer())) {
        if (config.log().principal().isPresent()) {
          peers.claim(
              config,
              new PeerRecord(
                  new StateTable(client, config.source().stateTable()),
                  new LogRows(config.source().connectorName())));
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

  /** Only a call from a region server could show a firewall, and the peer's backlog then does. */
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
