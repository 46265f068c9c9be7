package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import io.hbaseconnect.source.state.DamagedState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.connector.ConnectorContext;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one instance of a connector the peer that its config asks for, as long as it runs. Region
 * servers keep all their log files for a peer that takes nothing, and Connect does not say whether
 * a connector that stops will return. So every stop removes the peer.
 */
public final class PeerKeeper implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PeerKeeper.class);
  private static final long SHORTEST_PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;

  /** Connect gives a connector five seconds to stop. */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(4);

  /** If HBase is away when the connector stops, its worker goes on trying for so long. */
  private static final Duration REMOVAL_LIMIT = Duration.ofMinutes(30);

  /**
   * A peer whose tasks still listen after this time is that of a connector with the same name in
   * another Connect cluster.
   */
  private static final Duration OWN_TASKS_END = Duration.ofMinutes(1);

  private final Stopwatch age = Stopwatch.createStarted();
  private final long keeper = ThreadLocalRandom.current().nextLong();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final SourceConfig source;
  private final Optional<PeerConfig> wanted;
  private final Supplier<Optional<List<TableName>>> tables;
  private final ConnectorContext context;
  private final HBaseClient client;
  private final ReplicationPeers peers;
  private final PeerRecord record;
  private final Thread thread;
  private boolean removedUnwanted;

  /** The supplier gives the connector's tables once they are known. */
  public PeerKeeper(
      SourceConfig source, Supplier<Optional<List<TableName>>> tables, ConnectorContext context) {
    this.source = source;
    this.tables = tables;
    this.context = context;
    wanted = PeerConfig.of(source);
    client = HBaseClient.open(source.connection());
    peers = new ReplicationPeers(client);
    record = PeerRecord.of(client, source);
    thread = ConnectorThreads.source(source.connectorName()).newThread(this::run);
  }

  public void start() {
    thread.start();
  }

  @Override
  public void close() {
    stopped.countDown();
    if (wanted.isPresent()) {
      Uninterruptibles.joinUninterruptibly(thread, CLOSE_LIMIT);
    } else {
      client.close();
    }
  }

  private void run() {
    try (client) {
      wanted.ifPresentOrElse(this::supervise, () -> repeat(found -> removeUnwanted()));
    } catch (RuntimeException | Error e) {
      context.raiseError(e instanceof Exception known ? known : new ConnectException(e));
    }
  }

  /** A peer that the config no longer asks for was left by a worker that died. True when done. */
  private boolean removeUnwanted() {
    Optional<Peer> unwanted =
        noted().filter(peer -> wanted.filter(own -> own.log().peer().equals(peer.id())).isEmpty());
    if (unwanted.isEmpty() || removedUnwanted) {
      return true;
    } else if (peers.hasReceivers(unwanted.get().id())) {
      return age.elapsed().compareTo(OWN_TASKS_END) >= 0;
    }
    record.takeOver(PeerReport.removing(keeper));
    remove(unwanted.get().id());
    removedUnwanted = true;
    return true;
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

  private void supervise(PeerConfig config) {
    try (PeerSupervisor supervisor = new PeerSupervisor(config, client, record, keeper)) {
      repeat(
          found -> {
            try {
              removeUnwanted();
            } finally {
              supervisor.look(found.stream().filter(source::followsLog).toList());
            }
            return false;
          });
    } finally {
      leave(config.log().peer());
    }
  }

  /** Until the step is done or the connector stops. An outage is waited out. */
  private void repeat(Predicate<List<TableName>> step) {
    RetryBackoff backoff = new RetryBackoff(-1, Ticker.systemTicker());
    for (long pause = 0;
        !Uninterruptibles.awaitUninterruptibly(stopped, pause, MILLISECONDS);
        pause = pauseMillis()) {
      long start = System.nanoTime();
      try {
        if (tables.get().filter(step).isPresent()) {
          return;
        }
        backoff.ended();
      } catch (HBaseFailure e) {
        if (stopped.getCount() > 0) {
          backoff.failed(e, start);
        }
      }
    }
  }

  /**
   * The first looks come sooner, as the instance before this one may still be removing the peer.
   */
  private long pauseMillis() {
    long timeout = wanted.map(config -> config.log().limits().timeoutMillis()).orElse(0L);
    return Longs.constrainToRange(
        Math.min(age.elapsed(MILLISECONDS), timeout) / 4,
        SHORTEST_PAUSE_MILLIS,
        LONGEST_PAUSE_MILLIS);
  }

  private void leave(String id) {
    RetryBackoff backoff = new RetryBackoff(REMOVAL_LIMIT.toMillis(), Ticker.systemTicker());
    try {
      while (true) {
        long start = System.nanoTime();
        try {
          remove(id);
          return;
        } catch (HBaseFailure e) {
          backoff.failed(e, start);
          Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(backoff.pauseNanos()));
        }
      }
    } catch (KafkaException e) {
      log.warn(
          "The peer {} may be left, and the region servers then keep all their log files. Run"
              + " hbase-connect peer list.",
          id,
          e);
    }
  }

  private void remove(String id) {
    try {
      if (source.connectorName().equals(peers.ours().get(id)) && !hasSuccessor()) {
        peers.remove(id);
        log.info("The peer {} has been removed.", id);
      }
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      } else if (peers.queues().containsKey(id)) {
        log.warn("{}", PeerConfig.removalRemedy(id));
        record.report().filter(own -> own.keeper() == keeper).ifPresent(record::release);
        return;
      }
    }
    peers.forget(record, id, keeper);
  }

  /** In doubt the peer goes, as a successor would add it again. */
  private boolean hasSuccessor() {
    try {
      return record.report().filter(report -> report.keeper() != keeper).isPresent();
    } catch (KafkaException e) {
      log.debug("The state table tells of no successor. {}", e.getMessage());
      return false;
    }
  }
}
