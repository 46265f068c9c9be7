package io.hbaseconnect.source.feed.log.peer;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.replication.ReplicationLoadSource;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.replication.ReplicationPeerDescription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's replication peers. Calls need the master, and throw {@link HBaseFailure}. */
public record ReplicationPeers(HBaseClient client) {
  private static final Logger log = LoggerFactory.getLogger(ReplicationPeers.class);

  /**
   * What the region servers hold back for a peer.
   *
   * @param files the log files beyond those that are being written
   * @param lagMillis the age of the oldest edit that a server has read and not delivered
   */
  public record Backlog(long files, long lagMillis) {
    private static Backlog of(ReplicationLoadSource queue) {
      return new Backlog(
          Math.max(0, queue.getSizeOfLogQueue() - (queue.isRecovered() ? 0 : 1)),
          queue.getReplicationLag());
    }

    private Backlog and(Backlog other) {
      return new Backlog(files + other.files, Math.max(lagMillis, other.lagMillis));
    }
  }

  /** By the peers' ids. It needs no rights, and so tells any user which peers there are. */
  public Map<String, Backlog> backlogs() {
    return client
        .call(
            "read the replication queues",
            hbase ->
                hbase.getAdmin().getClusterMetrics(EnumSet.of(ClusterMetrics.Option.LIVE_SERVERS)))
        .getLiveServerMetrics()
        .values()
        .stream()
        .flatMap(server -> server.getReplicationLoadSourceList().stream())
        .collect(Collectors.toMap(ReplicationLoadSource::getPeerID, Backlog::of, Backlog::and));
  }

  /** The connector of each peer that one has made, by the peer's id. */
  public SortedMap<String, String> ours() {
    SortedMap<String, String> connectors = new TreeMap<>();
    for (ReplicationPeerDescription peer : all()) {
      String connector = peer.getPeerConfig().getConfiguration().get(PeerConfig.CONNECTOR);
      if (connector != null) {
        connectors.put(peer.getPeerId(), connector);
      }
    }
    return connectors;
  }

  /** A connector's peer, if it exists. Throws an {@link InvalidSetting} if another has its id. */
  public Optional<ReplicationPeerConfig> find(PeerConfig config) {
    Optional<ReplicationPeerConfig> found =
        all().stream()
            .filter(peer -> peer.getPeerId().equals(config.log().peer()))
            .map(ReplicationPeerDescription::getPeerConfig)
            .findFirst();
    if (found.isPresent() && !config.isOwn(found.get())) {
      throw new InvalidSetting(
          LogSettings.PEER,
          "The peer "
              + config.log().peer()
              + " exists, and is not this connector's. Choose another id.");
    }
    return found;
  }

  /**
   * Notes a connector's peer and makes its nodes. That comes before the peer, so that no region
   * server reads nodes that a stranger has made.
   */
  public Peer claim(PeerConfig config, PeerRecord record) {
    Peer peer = record.readOrAdd(config.log().peer());
    if (!peer.id().equals(config.log().peer())) {
      throw new InvalidSetting(
          LogSettings.PEER,
          "The connector still has the peer "
              + peer
              + ". An administrator first runs: hbase-connect peer remove");
    }
    try (PeerNodes nodes = new PeerNodes(client.settings(), peer)) {
      nodes.create();
    }
    return peer;
  }

  /**
   * Adds a connector's peer or brings it up to date. A change restarts its senders, so none is made
   * without need.
   */
  void put(PeerConfig config, List<TableName> tables, String secret) {
    String id = config.log().peer();
    Optional<ReplicationPeerConfig> found = find(config);
    ReplicationPeerConfig wanted =
        config.build(
            found.map(ReplicationPeerConfig::getClusterKey).orElse(config.clusterKey()),
            tables,
            secret);
    if (found.isEmpty()) {
      client.call("add the peer " + id, hbase -> hbase.getAdmin().addReplicationPeer(id, wanted));
    } else if (!tables(found.get()).equals(tables(wanted))
        || !found
            .get()
            .getConfiguration()
            .entrySet()
            .containsAll(wanted.getConfiguration().entrySet())) {
      client.call(
          "update the peer " + id,
          hbase -> hbase.getAdmin().updateReplicationPeerConfig(id, wanted));
    }
  }

  /** Removes a connector's peers, and then their nodes and the note that leads to them. */
  public void removeAll(PeerRecord record) {
    ours()
        .forEach(
            (id, connector) -> {
              if (connector.equals(record.rows().connector())) {
                client.call(
                    "remove the peer " + id, hbase -> hbase.getAdmin().removeReplicationPeer(id));
              }
            });
    record.read().ifPresent(peer -> forget(record, peer));
  }

  /** For a peer that HBase no longer has. */
  void forget(PeerRecord record, Peer peer) {
    try (PeerNodes nodes = new PeerNodes(client.settings(), peer)) {
      nodes.remove();
    } catch (InvalidSetting e) {
      log.warn("The nodes of peer {} stay, which does no harm. {}", peer, e.reason());
    }
    record.remove();
  }

  private List<ReplicationPeerDescription> all() {
    return client.call(
        "list the replication peers", hbase -> hbase.getAdmin().listReplicationPeers());
  }

  private static Set<TableName> tables(ReplicationPeerConfig peer) {
    return peer.getTableCFsMap() == null ? Set.of() : peer.getTableCFsMap().keySet();
  }
}
