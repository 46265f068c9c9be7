package io.hbaseconnect.common.connection;

import static org.apache.hadoop.hbase.ClusterMetrics.Option.HBASE_VERSION;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * The first call to a cluster, which tells an absent HBase from a slow one. An attempt that fails
 * shows absence, and ends the wait within seconds. An attempt without an answer shows nothing, and
 * is waited for or repeated as long as the client's patience lasts.
 */
final class FirstContact {
  private static final String ACTION = "ask HBase for its version";

  /** For so long a failure may be a passing one. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** For 2 s after a failure, HBase's client refuses a server without trying it or saying why. */
  private static final Duration PAUSE = Duration.ofMillis(2500);

  /** A server's kernel takes a connection however busy the server is. */
  private static final int SOCKET_MILLIS = 2000;

  private FirstContact() {}

  /** Attempts are single, as the client's own retries would turn each cause into a time-out. */
  static ClusterMetrics askForVersion(HBaseClient client) {
    Stopwatch spent = Stopwatch.createStarted();
    int hangUps = 0;
    while (true) {
      try {
        if (!client.connectsWithin(GRACE)) {
          requireListeningZooKeeper(client.settings());
        }
        return client.call(
            ACTION,
            hbase ->
                hbase
                    .getAdminBuilder()
                    .setMaxAttempts(1)
                    .build()
                    .getClusterMetrics(EnumSet.of(HBASE_VERSION)));
      } catch (HBaseFailure e) {
        Authentication.refuseMismatch(e);
        if (client.settings().login().isEmpty() && e.is(ConnectionClosedException.class)) {
          if (++hangUps == 2) {
            throw Authentication.hungUp(client.settings());
          }
        } else if (e.verdict() != HBaseFailure.Verdict.RETRY
            || e.is(TimeoutException.class)
            || (!e.isUnanswered() && spent.elapsed().compareTo(GRACE) >= 0)) {
          throw e;
        }
        pause();
      }
    }
  }

  /** ZooKeeper's client keeps its failed attempts to itself, so a plain socket has to show them. */
  private static void requireListeningZooKeeper(ConnectionSettings settings) {
    IOException failure = null;
    for (InetSocketAddress server : settings.zooKeeperServers()) {
      try (Socket socket = new Socket()) {
        socket.connect(
            new InetSocketAddress(server.getHostString(), server.getPort()), SOCKET_MILLIS);
        return;
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw HBaseFailure.verbatim(ACTION, failure);
    }
  }

  private static void pause() {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while waiting to " + ACTION + ".", e);
    }
  }
}
