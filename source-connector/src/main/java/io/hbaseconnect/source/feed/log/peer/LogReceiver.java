package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.assignment.MasterCalls;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.Portion;
import io.hbaseconnect.source.feed.log.LoggedChanges;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers.Backlog;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's part in log capture. It takes edits of any key from the region servers and adds them
 * to the {@link EditQueue}. From there it brings those of its own splits to their readers.
 */
public final class LogReceiver implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LogReceiver.class);

  private static final Duration QUEUE_INTERVAL = Duration.ofMillis(250);
  private static final Duration PRESENCE_INTERVAL = Duration.ofSeconds(1);

  /** The master's answer tells of every region. */
  private static final Duration BACKLOG_INTERVAL = Duration.ofSeconds(30);

  private final PeerConfig config;
  private final HBaseClient client;
  private final MasterCalls master;
  private final Map<String, LoggedChanges> readers;
  private final Consumer<Throwable> onFailure;
  private final PeerRecord record;
  private final EditQueue queue;
  private final EditListener listener;
  private final ScheduledExecutorService threads;
  private final RetryBackoff presenceBackoff = new RetryBackoff(-1, Ticker.systemTicker());
  private volatile @Nullable PeerNodes nodes;
  private volatile boolean hasPeer;
  private volatile long backlogFiles;

  /** The last portion that has been read; negative while it is not known where to begin. */
  private long position = -1;

  /**
   * The readers are those of the task's splits, by table. An outage is waited out, and any other
   * failure passed on.
   */
  public LogReceiver(
      PeerConfig config,
      int task,
      HBaseClient client,
      MasterCalls master,
      Map<String, LoggedChanges> readers,
      Consumer<Throwable> onFailure) {
    this.config = config;
    this.client = client;
    this.master = master;
    this.readers = readers;
    this.onFailure = onFailure;
    SourceConfig source = config.source();
    StateTable state = new StateTable(client, source.stateTable());
    LogRows rows = new LogRows(source.connectorName());
    record = new PeerRecord(state, rows);
    queue = new EditQueue(state, rows);
    ThreadFactory factory = ConnectorThreads.source(source.connectorName() + "-" + task + "-log");
    listener = new EditListener(config.log(), factory, queue::add);
    threads = Executors.newScheduledThreadPool(2, factory);
  }

  public void start() {
    log.info("The task takes HBase's log at {}.", listener.name().getAddress());
    listener.start();
    repeat(this::keepPresent, PRESENCE_INTERVAL);
    repeat(this::readQueue, QUEUE_INTERVAL);
    repeat(this::readBacklog, BACKLOG_INTERVAL);
  }

  /** The log files that the region servers hold back for the peer. */
  public long backlogFiles() {
    return backlogFiles;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    listener.close();
    leave();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every failure is passed on.
  private void repeat(Runnable step, Duration interval) {
    threads.scheduleWithFixedDelay(
        () -> {
          try {
            step.run();
          } catch (RuntimeException | Error e) {
            if (!threads.isShutdown()) {
              onFailure.accept(e);
            }
          }
        },
        0,
        interval.toMillis(),
        MILLISECONDS);
  }

  /**
   * The connector makes the peer, and an operator can remove it. Without one the task only polls.
   */
  private void keepPresent() {
    long start = System.nanoTime();
    try {
      PeerNodes current = nodes == null ? join() : nodes;
      if (current != null && !current.register(listener.name())) {
        leave();
      }
      presenceBackoff.ended();
    } catch (HBaseFailure e) {
      leave();
      presenceBackoff.failed(e, start);
    } catch (InvalidSetting e) {
      // The nodes may have been made anew, with another secret. If not, the connector fails for it.
      log.debug("The task cannot name itself to the region servers. {}", e.getMessage());
      leave();
    } finally {
      if (threads.isShutdown()) {
        leave();
      }
    }
  }

  private @Nullable PeerNodes join() {
    Optional<Peer> peer = record.read().filter(noted -> noted.id().equals(config.log().peer()));
    if (peer.isEmpty()) {
      return null;
    }
    listener.admit(new EditListener.Admission(kerberos(), peer.get()));
    hasPeer = true;
    // The queue's end is known before any server can find this task.
    readQueue();
    nodes = new PeerNodes(client.settings(), peer.get());
    return nodes;
  }

  private void leave() {
    PeerNodes current = nodes;
    nodes = null;
    if (current != null) {
      current.close();
    }
  }

  private @Nullable KerberosHandshake kerberos() {
    if (config.log().principal().isEmpty()) {
      return null;
    }
    Configuration settings = client.settings().configuration();
    return new KerberosHandshake(
        client.user().getUGI(),
        settings.get(PeerConfig.SERVER_PRINCIPAL),
        settings.get(PeerConfig.PROTECTION, "authentication"));
  }

  /** It begins at the queue's end: what came before the task is found by scans. */
  private synchronized void readQueue() {
    try {
      long last = hasPeer ? queue.last() : position;
      while (position != last) {
        List<Portion> portions = position < 0 ? List.of() : queue.read(position, last);
        if (portions.isEmpty()) {
          readers.values().forEach(LoggedChanges::interrupt);
          position = last;
        }
        for (Portion portion : portions) {
          readers.forEach((table, split) -> split.offer(portion.edits().get(table)));
          position = portion.number();
        }
      }
    } catch (HBaseFailure e) {
      if (e.verdict() != HBaseFailure.Verdict.RETRY) {
        throw e;
      }
      log.debug(
          "The queue of edits is away, which the readers of the state table report. {}",
          e.getMessage());
    }
  }

  private void readBacklog() {
    try {
      master
          .ask(asked -> new ReplicationPeers(asked).backlogs())
          .map(all -> all.getOrDefault(config.log().peer(), new Backlog(0, 0)))
          .ifPresent(backlog -> backlogFiles = backlog.files());
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      }
      backlogFiles = -1;
    }
  }
}
