package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the peer of a connector that runs. Each look brings HBase to what is wanted, whatever
 * an earlier instance or an operator has left: the peer, or for a while none if it did harm. The
 * tasks poll meanwhile, so nothing here fails the connector.
 */
final class PeerSupervisor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PeerSupervisor.class);
  private static final Ticker CLOCK = Ticker.systemTicker();

  private final PeerConfig config;
  private final HBaseClient client;
  private final ReplicationPeers peers;
  private final PeerRecord record;
  private final long keeper;

  /** Nodes that outlast their note can only be changed with the secret that made them. */
  private Peer peer;

  private @Nullable PeerNodes nodes;
  private PeerHealth health;
  private long nextTry = CLOCK.read();
  private boolean tookOver;
  private boolean exists;

  /** Why the source polls. It holds until the log flows again, so that it is said once. */
  private Optional<String> problem = Optional.empty();

  PeerSupervisor(PeerConfig config, HBaseClient client, PeerRecord record, long keeper) {
    this.config = config;
    this.client = client;
    this.record = record;
    this.keeper = keeper;
    peers = new ReplicationPeers(client);
    peer = Peer.withNewSecret(config.log().peer());
    health = new PeerHealth(config.log().limits(), CLOCK);
  }

  /** An outage is thrown as an {@link HBaseFailure}. */
  void look(List<TableName> tables) {
    PeerReport renewed = report();
    boolean keeps = true;
    try {
      try {
        keeps = renew(renewed);
        if (keeps && CLOCK.read() - nextTry >= 0) {
          createNodes();
          put(tables);
        }
      } finally {
        // Without the state table or its nodes, a peer delivers nothing.
        if (keeps) {
          removeIfHarmful();
        }
      }
      if (problem.isPresent() && health.fault().isEmpty() && health.hasDelivered()) {
        problem = Optional.empty();
        log.info("The peer {} brings the log again.", peer);
      }
    } catch (KafkaException e) {
      close();
      if (e instanceof HBaseFailure known && known.verdict() == HBaseFailure.Verdict.RETRY) {
        throw known;
      }
      poll(String.valueOf(e.getMessage()));
    }
    if (!report().equals(renewed)) {
      publish(renewed);
    }
  }

  @Override
  public void close() {
    if (nodes != null) {
      nodes.close();
      nodes = null;
    }
  }

  /** False if a later instance keeps the peer. It needs no master. */
  private boolean renew(PeerReport report) {
    if (!tookOver) {
      peer = record.claim(peer);
      record.takeOver(report);
      tookOver = true;
    }
    PeerReport seen = record.report().orElse(null);
    return (seen == null || seen.keeper() == keeper) && record.replace(seen, report);
  }

  private void publish(PeerReport renewed) {
    try {
      record.replace(renewed, report());
    } catch (KafkaException e) {
      log.debug("The next look meets this too. {}", e.getMessage());
    }
  }

  private void removeIfHarmful() {
    List<SenderQueue> queues = peers.queues().get(peer.id());
    exists |= !queues.isEmpty();
    health.look(queues);
    Optional<String> fault = health.fault();
    if (fault.isPresent()) {
      poll(fault.get() + " " + remove());
    }
  }

  /** Returns what has become of the peer. */
  private String remove() {
    try {
      peers.find(config).ifPresent(own -> peers.remove(peer.id()));
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      }
      return PeerConfig.removalRemedy(peer.id());
    }
    long pause = config.log().limits().retryMillis();
    health = new PeerHealth(config.log().limits(), CLOCK);
    nextTry = CLOCK.read() + MILLISECONDS.toNanos(pause);
    return "The peer has been removed, and is tried again after " + pause / 1000 + " s.";
  }

  /** They come before the peer, so that no region server reads nodes that a stranger has made. */
  private void createNodes() {
    Peer noted = record.claim(peer);
    if (nodes == null || !noted.equals(peer)) {
      close();
      peer = noted;
      nodes = new PeerNodes(client.settings(), peer);
    }
    nodes.create();
  }

  /** Running senders heed no change but that of the tables, so any other needs a new peer. */
  private void put(List<TableName> tables) {
    try {
      ReplicationPeerConfig wanted = config.build(tables, peer.secret());
      Optional<ReplicationPeerConfig> found = peers.find(config);
      if (found.isEmpty() || !PeerConfig.sendsAlike(found.get(), wanted) || inheritsBacklog()) {
        LogChecks.requireSender(client);
        found.ifPresent(outdated -> peers.remove(peer.id()));
        exists = false;
        betweenGaps(() -> peers.add(peer.id(), wanted));
        exists = true;
        health = new PeerHealth(config.log().limits(), CLOCK);
        log.info("The peer {} has been added for {}.", peer, tables);
      } else if (!PeerConfig.tables(found.get()).equals(Set.copyOf(tables))) {
        betweenGaps(() -> peers.update(peer.id(), wanted));
      }
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (!peers.queues().containsKey(peer.id())) {
        poll("The user may not add the peer. " + config.remedy(tables));
      }
    }
  }

  /** What dead workers have left would pass for open logs, and the tasks have no use for it. */
  private boolean inheritsBacklog() {
    return !exists
        && peers.queues().get(peer.id()).stream()
            .anyMatch(queue -> queue.filesBehind() > config.log().limits().backlogFiles());
  }

  /** A task takes an edit as proof that the earlier ones have come, unless it has seen a gap. */
  private void betweenGaps(Runnable change) {
    EditQueue queue = new EditQueue(record.table(), record.rows());
    queue.addGap();
    change.run();
    queue.addGap();
  }

  private void poll(String reason) {
    if (problem.isEmpty()) {
      log.warn("The peer {} brings no log, so the source polls. {}", peer, reason);
    }
    problem = Optional.of(reason);
  }

  private PeerReport report() {
    return new PeerReport(
        keeper,
        health.backlogFiles(),
        exists || problem.isPresent() ? problem : Optional.of("The peer is being added."));
  }
}
