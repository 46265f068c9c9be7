package io.hbaseconnect.source.config;

import com.google.common.base.Ascii;
import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.Login;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.security.User;
import org.apache.kafka.common.config.ConfigDef;

/**
 * How a source poses as a replication peer.
 *
 * @param host nothing for the worker's own name
 * @param ports 0 stands for any that is free
 * @param principal the connector's own, if the cluster has Kerberos
 */
public record LogSettings(
    String peer,
    Optional<String> host,
    List<Integer> ports,
    Optional<String> principal,
    Limits limits) {
  public static final String CAPTURE = "capture";
  public static final String HOST = "capture.log.host";
  public static final String PORTS = "capture.log.ports";
  public static final String PEER = "capture.log.peer";
  public static final String TIMEOUT = "capture.log.timeout.ms";
  public static final String BACKLOG = "capture.log.backlog.files";

  private static final Pattern PORT_RANGE = Pattern.compile("(\\d{1,5})(?:\\s*-\\s*(\\d{1,5}))?");
  private static final int MAX_PORT = 65_535;

  /** What one region server may suffer from the peer before it is removed. */
  public record Limits(long timeoutMillis, int backlogFiles) {
    /** A peer that keeps failing then exists for a sixth of the time. */
    public long retryMillis() {
      return 5 * Math.min(timeoutMillis, Duration.ofDays(1).toMillis());
    }
  }

  private enum Capture {
    POLL,
    LOG
  }

  static ConfigDef define(ConfigDef definition) {
    return new ConfigGroup(definition, "Log capture")
        .choice(
            CAPTURE,
            Capture.POLL,
            "`poll` finds changes by scans. `log` has the region servers send them, as to a"
                + " replication peer.")
        .text(
            HOST,
            null,
            "The name by which region servers reach a task's worker, and the only address that it"
                + " listens on. Without it the worker's host name.")
        .list(
            PORTS,
            "The ports to choose from, such as `16100-16109`. Each task takes one. Without it any"
                + " free port.")
        .text(
            PEER,
            null,
            "The replication peer's id. Without it `connect_` and the connector's name.")
        .millis(
            TIMEOUT,
            120_000,
            10_000,
            "If a region server can deliver nothing for so long, the peer is removed and the source"
                + " polls. It tries again after five times as long.")
        .count(
            BACKLOG,
            50,
            1,
            Integer.MAX_VALUE,
            "The same happens if one region server holds back more log files than this.")
        .done();
  }

  /** Nothing for a source that polls. */
  static Optional<LogSettings> read(Settings settings, ConnectionSettings connection) {
    if (settings.choice(CAPTURE, Capture.class) == Capture.POLL) {
      return Optional.empty();
    }
    Configuration client = connection.configuration();
    if (ConnectionSettings.given(settings).getTrimmed(ConnectionSettings.QUORUM, "").isEmpty()) {
      throw new InvalidSetting(
          ConnectionSettings.QUORUM,
          "Region servers find a replication peer through ZooKeeper, so capture=log needs this"
              + " setting.");
    } else if (client.getBoolean("hbase.client.netty.tls.enabled", false)) {
      throw new InvalidSetting(
          CAPTURE, "The tasks cannot take the log over TLS. Use poll on this cluster.");
    }
    Optional<String> principal =
        settings.text(Login.PRINCIPAL).filter(name -> User.isHBaseSecurityEnabled(client));
    if (principal.filter(name -> !name.matches("[^/@]+/[^/@]+@[^/@]+")).isPresent()) {
      throw new InvalidSetting(
          Login.PRINCIPAL,
          "Region servers deliver their log only to a service's principal. Use one such as"
              + " connect/_HOST@EXAMPLE.COM.");
    }
    String peer = settings.text(PEER).orElseGet(() -> peerOf(SourceConfig.connectorName(settings)));
    if (!peer.matches("\\w{1,200}")) {
      throw new InvalidSetting(
          PEER, "A peer's id has up to 200 ASCII letters, digits and underscores.");
    }
    List<Integer> ports =
        settings.items(PORTS).stream().flatMap(LogSettings::ports).distinct().toList();
    return Optional.of(
        new LogSettings(
            peer,
            settings.text(HOST),
            ports.isEmpty() ? List.of(0) : ports,
            principal,
            new Limits(settings.getLong(TIMEOUT), settings.getInt(BACKLOG))));
  }

  /** The digest keeps apart the names that differ only in what an id cannot hold. */
  private static String peerOf(String connector) {
    String legal = Ascii.truncate(connector.replaceAll("\\W", "_"), 100, "");
    return "connect_"
        + (legal.equals(connector) ? legal : legal + "_" + SettingDigests.of(Stream.of(connector)));
  }

  private static Stream<Integer> ports(String item) {
    Matcher range = PORT_RANGE.matcher(item);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first > 0 && first <= last && last <= MAX_PORT) {
        return IntStream.rangeClosed(first, last).boxed();
      }
    }
    throw new InvalidSetting(
        PORTS, "\"" + item + "\" is no port from 1 to 65535, nor a range such as 16100-16109.");
  }
}
