package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import io.hbaseconnect.source.feed.log.LogRows.Portion;
import io.hbaseconnect.source.feed.log.LoggedChanges;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.kafka.common.KafkaException;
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
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(5);

  private final PeerConfig config;
  private final HBaseClient client;
  private final Map<String, LoggedChanges> readers;
  private final Consumer<Throwable> onFailure;
  private final PeerRecord record;
  private final EditQueue queue;
  private final ThreadFactory factory;
  private final ScheduledExecutorService threads;
  private final RetryBackoff presenceBackoff = new RetryBackoff(-1, Ticker.systemTicker());
  private volatile @Nullable EditListener listener;
  private volatile @Nullable PeerNodes nodes;
  private volatile boolean hasPeer;
  private volatile Optional<PeerReport> report = Optional.empty();
  private boolean warned;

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
      Map<String, LoggedChanges> readers,
      Consumer<Throwable> onFailure) {
    this.config = config;
    this.client = client;
    this.readers = readers;
    this.onFailure = onFailure;
    SourceConfig source = config.source();
    record = PeerRecord.of(client, source);
    queue = new EditQueue(record.table(), record.rows());
    factory = ConnectorThreads.source(source.connectorName() + "-" + task + "-log");
    threads = Executors.newScheduledThreadPool(2, factory);
  }

  public void start() {
    repeat(this::keepPresent, PRESENCE_INTERVAL);
    repeat(this::readQueue, QUEUE_INTERVAL);
    repeat(this::readReport, REPORT_INTERVAL);
  }

  /** What the connector says of its peer, by the names in JMX. */
  public Map<String, LongSupplier> gauges() {
    return Map.of(
        "log-backlog-files",
        () -> report.map(PeerReport::backlogFiles).orElse(0L),
        "log-active",
        () -> report.filter(known -> known.problem().isEmpty()).isPresent() ? 1 : 0);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    EditListener open = listener;
    if (open != null) {
      open.close();
    }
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

  /** The connector adds and removes the peer. Without one the task only polls. */
  private void keepPresent() {
    long start = System.nanoTime();
    try {
      EditListener open = listener == null ? listen() : listener;
      PeerNodes current = nodes == null ? join(open) : nodes;
      if (open != null && current != null && !current.register(open.name())) {
        leave();
      }
      presenceBackoff.ended();
    } catch (HBaseFailure e) {
      leave();
      presenceBackoff.failed(e, start);
    } catch (InvalidSetting e) {
      // The nodes may have been made anew, with another secret. If not, the connector says so.
      log.debug("The task cannot name itself to the region servers. {}", e.getMessage());
      leave();
    } finally {
      if (threads.isShutdown()) {
        close();
      }
    }
  }

  /** A task without a port still gets the edits that the others take. */
  private @Nullable EditListener listen() {
    try {
      EditListener open = new EditListener(config.log(), factory, queue::add);
      listener = open;
      log.info("The task takes HBase's log at {}.", open.name().getAddress());
      open.start();
      return open;
    } catch (KafkaException e) {
      if (!warned) {
        log.warn("{} If no task listens, the source polls.", e.getMessage());
      }
      warned = true;
      return null;
    }
  }

  private @Nullable PeerNodes join(@Nullable EditListener open) {
    Optional<Peer> peer = record.read().filter(noted -> noted.id().equals(config.log().peer()));
    hasPeer |= peer.isPresent();
    if (peer.isEmpty() || open == null) {
      return null;
    }
    open.admit(new EditListener.Admission(kerberos(), peer.get()));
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
          if (portion.edits().isEmpty()) {
            readers.values().forEach(LoggedChanges::interrupt);
          }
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

  private void readReport() {
    try {
      report = record.report();
    } catch (KafkaException e) {
      log.debug("The readers of the state table report this too. {}", e.getMessage());
    }
  }
}
