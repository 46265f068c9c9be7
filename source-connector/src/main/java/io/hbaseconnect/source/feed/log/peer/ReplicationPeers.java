package io.hbaseconnect.source.feed.log.peer;

import static org.apache.hadoop.hbase.ClusterMetrics.Option.LIVE_SERVERS;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.ReplicationPeerNotFoundException;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.replication.ReplicationLoadSource;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.replication.ReplicationPeerDescription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's replication peers. Calls need the master, and throw {@link HBaseFailure}. */
public record ReplicationPeers(HBaseClient client) {
  private static final Logger log = LoggerFactory.getLogger(ReplicationPeers.class);

  /** By the peers' ids. It needs no rights, and so tells any user which peers there are. */
  public ListMultimap<String, SenderQueue> queues() {
    ListMultimap<String, SenderQueue> queues = ArrayListMultimap.create();
    for (ServerMetrics server :
        client
            .call(
                "read the replication queues",
                hbase -> hbase.getAdmin().getClusterMetrics(EnumSet.of(LIVE_SERVERS)))
            .getLiveServerMetrics()
            .values()) {
      for (ReplicationLoadSource load : server.getReplicationLoadSourceList()) {
        queues.put(
            load.getPeerID(),
            new SenderQueue(
                server.getServerName().getServerName(),
                load.getQueueId(),
                load.isRecovered(),
                load.getSizeOfLogQueue(),
                load.getOPsShipped(),
                load.getReplicationLag(),
                load.isRunning()));
      }
    }
    return queues;
  }

  /** Whether any task listens for a peer, of whichever user and Connect cluster. */
  public boolean hasReceivers(String id) {
    try (PeerNodes nodes = new PeerNodes(client.settings(), Peer.withNewSecret(id))) {
      return nodes.hasReceivers();
    }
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

  void add(String id, ReplicationPeerConfig peer) {
    client.call("add the peer " + id, hbase -> hbase.getAdmin().addReplicationPeer(id, peer));
  }

  void update(String id, ReplicationPeerConfig peer) {
    client.call(
        "update the peer " + id, hbase -> hbase.getAdmin().updateReplicationPeerConfig(id, peer));
  }

  void remove(String id) {
    client.unless(
        ReplicationPeerNotFoundException.class,
        "remove the peer " + id,
        admin -> admin.removeReplicationPeer(id));
  }

  /** Removes a connector's peers, whoever keeps them. One that runs adds its peer again. */
  public void removeAll(PeerRecord record) {
    Maps.filterValues(ours(), record.rows().connector()::equals).keySet().forEach(this::remove);
    long keeper = ThreadLocalRandom.current().nextLong();
    record
        .read()
        .ifPresent(
            peer -> {
              record.takeOver(PeerReport.removing(keeper));
              forget(record, peer.id(), keeper);
            });
  }

  /** Removes the nodes and the note of a peer that HBase no longer has, unless another keeps it. */
  void forget(PeerRecord record, String id, long keeper) {
    PeerReport seen = record.report().orElse(null);
    Optional<Peer> noted = record.read().filter(peer -> peer.id().equals(id));
    if (noted.isPresent() && (seen == null || seen.keeper() == keeper)) {
      removeNodes(noted.get());
      record.remove(seen);
    }
  }

  private void removeNodes(Peer peer) {
    try (PeerNodes nodes = new PeerNodes(client.settings(), peer)) {
      nodes.remove();
    } catch (InvalidSetting e) {
      log.warn("The nodes of peer {} stay, which does no harm. {}", peer, e.reason());
    }
  }

  private List<ReplicationPeerDescription> all() {
    return client.call(
        "list the replication peers", hbase -> hbase.getAdmin().listReplicationPeers());
  }
}
