package io.hbaseconnect.source.feed.log.peer;

import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogEdit;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.RefusedCallerException;
import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The port on which a task takes edits from region servers. A call is acknowledged once the
 * receiver has returned.
 */
final class EditListener implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(EditListener.class);

  private static final int MAX_CONNECTIONS = 512;

  private final ServerSocket server;
  private final ServerName name;
  private final ThreadFactory threads;
  private final Consumer<ListMultimap<String, LogEdit>> receiver;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final SenderConnection.Limits limits = new SenderConnection.Limits();
  private final AtomicLong refusals = new AtomicLong();
  private volatile @Nullable Admission admission;

  /** How a region server is known: by Kerberos, or without it by the secret. */
  record Admission(@Nullable KerberosHandshake kerberos, Peer peer) {
    String secret() {
      return peer.secret();
    }
  }

  /** Binds the first free port. Nobody gets in before {@link #admit}. */
  EditListener(
      LogSettings settings,
      ThreadFactory threads,
      Consumer<ListMultimap<String, LogEdit>> receiver) {
    this.threads = threads;
    this.receiver = receiver;
    ListenAddress address = ListenAddress.of(settings);
    server = address.bind(settings.ports());
    name = ServerName.valueOf(address.host(), server.getLocalPort(), System.currentTimeMillis());
  }

  ServerName name() {
    return name;
  }

  void start() {
    threads.newThread(this::acceptAll).start();
  }

  void admit(Admission current) {
    admission = current;
  }

  @Override
  public void close() {
    close(server);
    connections.forEach(EditListener::close);
  }

  private void acceptAll() {
    while (!server.isClosed()) {
      try {
        Socket socket = server.accept();
        Admission current = admission;
        connections.add(socket);
        if (current == null || connections.size() > MAX_CONNECTIONS || server.isClosed()) {
          end(socket);
        } else {
          threads.newThread(() -> serve(socket, current)).start();
        }
      } catch (IOException e) {
        log.debug("No connection was taken.", e);
        // Without a pause, a worker that is out of file descriptors would spin here.
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  /**
   * A region server sends again what is not acknowledged, so any failure just ends the connection.
   */
  private void serve(Socket socket, Admission current) {
    try {
      new SenderConnection(socket, current, limits, receiver).serve();
    } catch (RefusedCallerException | InvalidProtocolBufferException e) {
      long count = refusals.incrementAndGet();
      if (count <= 10 || Long.bitCount(count) == 1) {
        log.warn(
            "A caller from {} is refused. {} This is refusal number {}.",
            socket.getInetAddress().getHostAddress(),
            e instanceof RefusedCallerException ? e.getMessage() : "It sends a malformed call.",
            count);
      }
    } catch (IOException | InterruptedException | KafkaException e) {
      log.debug(
          "The connection from {} ends. {}",
          socket.getInetAddress().getHostAddress(),
          e.toString());
    } finally {
      end(socket);
    }
  }

  private void end(Socket socket) {
    connections.remove(socket);
    close(socket);
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      log.debug("A socket did not close cleanly.", e);
    }
  }
}
