package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.connector.ConnectorContext;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a connector the peer that its config asks for: one for its tables under {@code
 * capture=log}, and else none. It acts at the start and when the tables change, so a peer that an
 * operator removes stays away until then.
 */
public final class PeerKeeper implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PeerKeeper.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /**
   * A peer whose tasks still listen after this time is that of a connector with the same name in
   * another Connect cluster.
   */
  private static final Duration OWN_TASKS_END = Duration.ofMinutes(1);

  private final Stopwatch age = Stopwatch.createStarted();
  private final SourceConfig source;
  private final Optional<PeerConfig> wanted;
  private final Supplier<Optional<List<TableName>>> tables;
  private final ConnectorContext context;
  private final HBaseClient client;
  private final ReplicationPeers peers;
  private final PeerRecord record;
  private final RetryBackoff backoff;
  private final ScheduledExecutorService thread;
  private @Nullable List<TableName> kept;

  /** The supplier gives the connector's tables once they are known. */
  public PeerKeeper(
      SourceConfig source, Supplier<Optional<List<TableName>>> tables, ConnectorContext context) {
    this.source = source;
    this.tables = tables;
    this.context = context;
    wanted = PeerConfig.of(source);
    client = HBaseClient.open(source.connection());
    peers = new ReplicationPeers(client);
    record =
        new PeerRecord(
            new StateTable(client, source.stateTable()), new LogRows(source.connectorName()));
    backoff = new RetryBackoff(-1, Ticker.systemTicker());
    thread =
        Executors.newSingleThreadScheduledExecutor(ConnectorThreads.source(source.connectorName()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every failure goes to the context.
  public void start() {
    thread.scheduleWithFixedDelay(this::watch, 0, INTERVAL.toMillis(), MILLISECONDS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    client.close();
    wanted.ifPresent(config -> log.warn("The connector stops on this worker. {}", config.cost()));
  }

  private void watch() {
    try {
      tables.get().filter(found -> !found.equals(kept)).ifPresent(this::attempt);
    } catch (RuntimeException | Error e) {
      if (!thread.isShutdown()) {
        rest();
        context.raiseError(e instanceof Exception known ? known : new ConnectException(e));
      }
    }
  }

  private void attempt(List<TableName> found) {
    long start = System.nanoTime();
    try {
      Optional<Peer> unwanted =
          noted()
              .filter(
                  peer -> wanted.filter(config -> config.log().peer().equals(peer.id())).isEmpty());
      if (unwanted.isPresent() && !hasReceivers(unwanted.get())) {
        remove(unwanted.get());
      } else if (unwanted.isPresent() && age.elapsed().compareTo(OWN_TASKS_END) < 0) {
        return;
      }
      wanted.ifPresentOrElse(
          config -> keep(config, found.stream().filter(source::followsLog).toList()), this::rest);
      kept = found;
      backoff.ended();
    } catch (HBaseFailure e) {
      if (!thread.isShutdown()) {
        backoff.failed(e, start);
      }
    }
  }

  private boolean hasReceivers(Peer peer) {
    try (PeerNodes nodes = new PeerNodes(client.settings(), peer)) {
      return nodes.hasReceivers();
    }
  }

  /** A user who cannot use the state table has made no peer, and a task says what it lacks. */
  private Optional<Peer> noted() {
    try {
      return record.read();
    } catch (InvalidSetting | DamagedState e) {
      log.debug("The state table tells of no peer. {}", e.getMessage());
      return Optional.empty();
    }
  }

  private void keep(PeerConfig config, List<TableName> followed) {
    Peer peer = peers.claim(config, record);
    try {
      peers.put(config, followed, peer.secret());
      log.info("The peer {} brings the log of {}. {}", peer, followed, config.cost());
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (!peers.backlogs().containsKey(peer.id())) {
        log.warn(
            "The user may not add the peer {}, so the tasks poll. {}",
            peer,
            config.remedy(followed));
      }
    }
  }

  private void remove(Peer peer) {
    try {
      peers.removeAll(record);
      log.info("The peer {} has been removed, as the config no longer asks for it.", peer);
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (peers.backlogs().containsKey(peer.id())) {
        log.warn(
            "The user may not remove the peer {}, for which the region servers keep all their log"
                + " files. An administrator runs remove_peer '{}' in the HBase shell.",
            peer,
            peer);
      } else {
        peers.forget(record, peer);
      }
    }
  }

  private void rest() {
    thread.shutdown();
    client.close();
  }
}
