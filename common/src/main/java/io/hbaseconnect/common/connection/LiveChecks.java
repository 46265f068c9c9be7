package io.hbaseconnect.common.connection;

import io.hbaseconnect.common.config.InvalidSetting;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.VersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What every {@code validate} asks of the cluster: that it answers, takes the login and is new
 * enough.
 */
public final class LiveChecks {
  private static final Logger log = LoggerFactory.getLogger(LiveChecks.class);

  /** Connect ends a REST call after 90 s, and the checks of a metastore and of Kafka take 22. */
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** A KDC may be asked by UDP, where an absent one is as silent as a slow one. */
  private static final Duration LOGIN_LIMIT = Duration.ofSeconds(12);

  /** Older servers apply a batched check-and-mutate without its condition. */
  private static final String OLDEST_SERVER = "2.4.3";

  private LiveChecks() {}

  /**
   * Runs the given checks after these. Their calls together get 60 s. A failure that they do not
   * handle becomes an {@link InvalidSetting} on the key that names the cluster.
   */
  public static void run(ConnectionSettings settings, Consumer<HBaseClient> checks) {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    try (HBaseClient client = new HBaseClient(settings, () -> deadline - System.nanoTime())) {
      client.logIn(LOGIN_LIMIT);
      requireSupportedServers(client);
      checks.accept(client);
    } catch (HBaseFailure e) {
      throw new InvalidSetting(settings.addressKey(), explain(e, settings));
    }
  }

  private static String explain(HBaseFailure failure, ConnectionSettings settings) {
    if (failure.verdict() != HBaseFailure.Verdict.RETRY) {
      return String.valueOf(failure.getMessage());
    } else if (failure.is(TimeoutException.class)) {
      return "HBase at "
          + settings.address()
          + " takes connections, but has not answered within "
          + LIMIT.toSeconds()
          + " s. Try again when it and this machine are less busy. If they are idle, check that the"
          + " port is the right one, and that the master and all regions are up.";
    }
    return "HBase at "
        + settings.address()
        + " does not answer ("
        + failure.reason()
        + "). Check the address, and that this worker can reach ZooKeeper and the HBase servers by"
        + " their names."
        + (settings.login().isEmpty()
            ? " A cluster with Kerberos needs " + Login.PRINCIPAL + "."
            : "")
        + settings.bootstrapAdvice();
  }

  private static void requireSupportedServers(HBaseClient client) {
    try {
      String version = FirstContact.askForVersion(client).getHBaseVersion();
      if (version != null && VersionInfo.compareVersion(version, OLDEST_SERVER) < 0) {
        throw new InvalidSetting(
            client.settings().addressKey(),
            "The cluster runs HBase "
                + version
                + ", but "
                + OLDEST_SERVER
                + " or later is needed.");
      }
    } catch (HBaseFailure e) {
      if (!e.isDenied()) {
        throw e;
      }
      log.warn(
          "The user may not ask HBase for its version. It must be {} or later.", OLDEST_SERVER);
    }
  }
}
