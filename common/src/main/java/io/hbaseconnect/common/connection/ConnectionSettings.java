package io.hbaseconnect.common.connection;

import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.zookeeper.client.ConnectStringParser;

/** How to reach HBase. Settings win over site files, and site files over HBase's defaults. */
public final class ConnectionSettings {
  public static final String QUORUM = "hbase.zookeeper.quorum";
  public static final String CLIENT_PORT = "hbase.zookeeper.property.clientPort";
  public static final String ZNODE = "zookeeper.znode.parent";
  public static final String BOOTSTRAP_SERVERS = "hbase.client.bootstrap.servers";
  public static final String CONFIG_FILES = "hbase.config.files";
  public static final String RETRY_TIMEOUT = "retry.timeout.ms";

  /**
   * The longest that a call lasts. Beyond it a task does the retrying, as it can give up its work.
   */
  public static final Duration CALL_LIMIT = Duration.ofSeconds(30);

  private static final List<String> PASSED_ON =
      List.of("hbase.", "hadoop.", "zookeeper.", "hive.", "dfs.", "fs.", "ipc.");
  private static final int MAX_PORT = 65_535;
  private static final Pattern ZNODE_PATH = Pattern.compile("/.*[^/]");
  private static final String REGISTRY = "hbase.client.registry.impl";
  private static final String ZOOKEEPER_REGISTRY = "ZKConnectionRegistry";

  private final Configuration configuration;
  private final boolean bootstrap;
  private final String addressKey;
  private final String address;
  private final long retryTimeoutMillis;
  private final Optional<Login> login;

  /** Reads the settings and the site files that they name. */
  public ConnectionSettings(Settings settings) {
    Configuration given = given(settings);
    for (String servers : List.of(QUORUM, BOOTSTRAP_SERVERS)) {
      if (given.get(servers) != null) {
        given.set(servers, String.join(",", given.getTrimmedStringCollection(servers)));
      }
    }
    bootstrap = !given.get(BOOTSTRAP_SERVERS, "").isEmpty();
    String key = bootstrap ? BOOTSTRAP_SERVERS : QUORUM;
    if (given.get(key, "").isEmpty()) {
      throw new InvalidSetting(
          QUORUM,
          "No cluster is named. Set "
              + QUORUM
              + ", "
              + BOOTSTRAP_SERVERS
              + ", or "
              + CONFIG_FILES
              + " with an hbase-site.xml that has one of them.");
    }
    if (bootstrap) {
      given.setIfUnset(REGISTRY, "org.apache.hadoop.hbase.client.RpcConnectionRegistry");
    }
    login = Login.of(settings);
    Authentication.complete(given, login.isPresent());
    configuration = complete(given);
    checkZooKeeper(configuration);
    addressKey = settings.given().getOrDefault(key, "").isBlank() ? CONFIG_FILES : key;
    address =
        configuration.get(key)
            + (bootstrap
                ? ""
                : " (port "
                    + configuration.get(CLIENT_PORT)
                    + ", znode "
                    + configuration.get(ZNODE)
                    + ")");
    retryTimeoutMillis = settings.getLong(RETRY_TIMEOUT);
  }

  /** What the site files and the settings say, without HBase's defaults. */
  public static Configuration given(Settings settings) {
    Configuration given = SiteFiles.read(settings.items(CONFIG_FILES));
    if (settings.text(QUORUM).isPresent()) {
      // A file's other way to a cluster must not win over the setting.
      given.unset(BOOTSTRAP_SERVERS);
      given.unset(REGISTRY);
    }
    settings
        .given()
        .forEach(
            (key, value) -> {
              if (PASSED_ON.stream().anyMatch(key::startsWith) && !value.isBlank()) {
                given.set(key, value.strip());
              }
            });
    return given;
  }

  public static ConfigDef define(ConfigDef definition) {
    return new ConfigGroup(definition, "Connection")
        .text(
            QUORUM,
            null,
            "The ZooKeeper servers of the HBase cluster, as `host` or `host:port`, separated by"
                + " commas. This, the bootstrap servers or a site file is required. Any other"
                + " `hbase.*`, `hadoop.*`, `zookeeper.*`, `hive.*`, `dfs.*`, `fs.*` or `ipc.*`"
                + " setting is passed to the client.")
        .define(
            CLIENT_PORT,
            ConfigDef.Type.INT,
            null,
            null,
            "ZooKeeper's port. Without it the site file's, else 2181.")
        .text(
            ZNODE,
            null,
            "The cluster's node in ZooKeeper. Without it the site file's, else `/hbase`.")
        .text(
            BOOTSTRAP_SERVERS,
            null,
            "HBase servers to connect through in place of ZooKeeper, as `host:port`, separated by"
                + " commas. It needs HBase 2.5 or later.")
        .list(
            CONFIG_FILES,
            "Paths or `file:` URLs of `core-site.xml`, `hdfs-site.xml`, `hbase-site.xml`,"
                + " `hbase-default.xml` and `hive-site.xml`, or of their folder, on every worker.")
        .text(
            Login.PRINCIPAL,
            null,
            "The Kerberos principal of this connector alone, such as `connect@EXAMPLE.COM`. `_HOST`"
                + " stands for the worker's host. The login renews itself.")
        .text(Login.KEYTAB, null, "The path of that principal's keytab, on every worker.")
        .millis(
            RETRY_TIMEOUT,
            -1,
            -1,
            "How long an outage is waited out, with warnings, before the task fails. -1 waits for"
                + " ever.")
        .done();
  }

  /** A copy of the client's configuration. */
  public Configuration configuration() {
    return new Configuration(configuration);
  }

  /** The login for HBase, unless HBase is reached without Kerberos. */
  Optional<Login> login() {
    return login.filter(named -> User.isHBaseSecurityEnabled(configuration));
  }

  /** A number of the client's configuration. */
  public long number(String key, long fallback) {
    return number(configuration, key, fallback);
  }

  /** The setting that names the cluster, on which to report that it does not answer. */
  public String addressKey() {
    return addressKey;
  }

  public String address() {
    return address;
  }

  /** Those that the client connects through; none if it finds the cluster in another way. */
  List<InetSocketAddress> zooKeeperServers() {
    if (!configuration.get(REGISTRY, ZOOKEEPER_REGISTRY).endsWith(ZOOKEEPER_REGISTRY)) {
      return List.of();
    }
    String servers =
        requireNonNullElse(
            ZKConfig.getClientZKQuorumServersString(configuration),
            ZKConfig.getZKQuorumServersString(configuration));
    return new ConnectStringParser(servers).getServerAddresses();
  }

  /** A sentence to append where HBase gives no answer, or nothing if it cannot be the cause. */
  String bootstrapAdvice() {
    return bootstrap
        ? " Before HBase 2.5 a region server cannot be a bootstrap server: on such a cluster set "
            + QUORUM
            + " in place of "
            + BOOTSTRAP_SERVERS
            + "."
        : "";
  }

  public long retryTimeoutMillis() {
    return retryTimeoutMillis;
  }

  private static void checkZooKeeper(Configuration configuration) {
    long port = number(configuration, CLIENT_PORT, HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT);
    if (port < 1 || port > MAX_PORT) {
      throw new InvalidSetting(CLIENT_PORT, "Expected a port from 1 to " + MAX_PORT + ".");
    }
    if (!ZNODE_PATH.matcher(configuration.get(ZNODE)).matches()) {
      throw new InvalidSetting(
          ZNODE, "Expected a path with a slash at its start and none at its end, such as /hbase.");
    }
  }

  private static Configuration complete(Configuration given) {
    Configuration all = HBaseConfiguration.create();
    all.setClassLoader(ConnectionSettings.class.getClassLoader());
    // After so many attempts the client logs a failed call, with its row and its cells.
    all.setInt("hbase.client.start.log.errors.counter", Integer.MAX_VALUE);
    HBaseConfiguration.merge(all, given);
    all.setBoolean("hbase.use.dynamic.jars", false);
    long limit = CALL_LIMIT.toMillis();
    for (String key :
        List.of(
            HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
            HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT,
            HConstants.HBASE_RPC_TIMEOUT_KEY)) {
      long millis = number(all, key, limit);
      all.setLong(key, millis <= 0 ? limit : Math.min(limit, millis));
    }
    return all;
  }

  private static long number(Configuration configuration, String key, long fallback) {
    try {
      return configuration.getLong(key, fallback);
    } catch (NumberFormatException e) {
      throw new InvalidSetting(key, "Expected a whole number, without a unit.");
    }
  }
}
