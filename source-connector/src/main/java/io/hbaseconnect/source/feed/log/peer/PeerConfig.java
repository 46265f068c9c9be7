package io.hbaseconnect.source.feed.log.peer;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.ReplicationCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;

/** What a connector's replication peer looks like to HBase. */
public record PeerConfig(SourceConfig source, LogSettings log) {
  /** Marks a peer as ours, and names its connector. */
  static final String CONNECTOR = "hbase.connect.connector";

  static final String SERVER_PRINCIPAL = "hbase.regionserver.kerberos.principal";
  static final String PROTECTION = "hbase.rpc.protection";

  /** They hold for the calls to this peer alone. */
  private static final Map<String, String> CALLS =
      ImmutableMap.<String, String>builder()
          .put("hbase.client.rpc.compressor", "")
          .put("hbase.ipc.max.request.size", Integer.toString(4 << 20))
          .put("hbase.replication.rpc.codec", ReplicationCall.CODEC)
          .put("hbase.rpc.crypto.encryption.aes.enabled", "false")
          .put("replication.source.maxretriesmultiplier", "5")
          .put("replication.source.ratio", "1")
          .put("replication.source.sleepforretries", "500")
          .buildOrThrow();

  public static Optional<PeerConfig> of(SourceConfig source) {
    return source.log().map(log -> new PeerConfig(source, log));
  }

  /** For a user who may not remove peers. */
  static String removalRemedy(String peer) {
    return "The user may not remove the peer "
        + peer
        + ", for which the region servers keep all their log files. An administrator runs"
        + " remove_peer "
        + quoted(peer)
        + " in the HBase shell.";
  }

  /** Whether the senders of a peer that exists call as those of the wanted one would. */
  static boolean sendsAlike(ReplicationPeerConfig found, ReplicationPeerConfig wanted) {
    return found.getClusterKey().equals(wanted.getClusterKey())
        && found.getConfiguration().entrySet().containsAll(wanted.getConfiguration().entrySet());
  }

  static Set<TableName> tables(ReplicationPeerConfig peer) {
    return peer.getTableCFsMap() == null ? Set.of() : peer.getTableCFsMap().keySet();
  }

  private String clusterKey() {
    Configuration client = source.connection().configuration();
    client.set(ConnectionSettings.ZNODE, PeerNodes.path(source.connection(), log.peer()));
    return ZKConfig.getZooKeeperClusterKey(client);
  }

  /**
   * Whether a peer that exists leads to this connector's tasks. The quorum can be spelled in many
   * ways.
   */
  public boolean isOwn(ReplicationPeerConfig peer) {
    return peer.getClusterKey().endsWith(":" + PeerNodes.path(source.connection(), log.peer()))
        && source.connectorName().equals(peer.getConfiguration().get(CONNECTOR));
  }

  /**
   * What an administrator does for a user who may not add peers. A command must not show the
   * secret.
   */
  public String remedy(List<TableName> tables) {
    if (log.principal().isEmpty()) {
      return "An administrator runs grant '<user>', 'A' in the HBase shell.";
    }
    return "An administrator runs this in the HBase shell: add_peer "
        + quoted(log.peer())
        + ", CLUSTER_KEY => "
        + quoted(clusterKey())
        + tables.stream()
            .map(table -> quoted(table.getNameAsString()) + " => []")
            .collect(joining(", ", ", TABLE_CFS => {", "}"))
        + settings("").entrySet().stream()
            .map(setting -> quoted(setting.getKey()) + " => " + quoted(setting.getValue()))
            .collect(joining(", ", ", CONFIG => {", "}"));
  }

  ReplicationPeerConfig build(List<TableName> tables, String secret) {
    return ReplicationPeerConfig.newBuilder()
        .setClusterKey(clusterKey())
        .setReplicateAllUserTables(false)
        .setTableCFsMap(Maps.toMap(tables, table -> List.of()))
        .putAllConfiguration(settings(secret))
        .build();
  }

  /** A sender names its cluster in each call only if it takes bulk loads to be replicated. */
  private Map<String, String> settings(String secret) {
    Map<String, String> settings = new TreeMap<>(CALLS);
    settings.put(CONNECTOR, source.connectorName());
    log.principal()
        .ifPresentOrElse(
            principal -> settings.put(SERVER_PRINCIPAL, principal),
            () -> {
              settings.put(HConstants.REPLICATION_BULKLOAD_ENABLE_KEY, "true");
              settings.put(HConstants.REPLICATION_CLUSTER_ID, secret);
            });
    return settings;
  }

  private static String quoted(String text) {
    return "'" + text.replaceAll("['\\\\]", "\\\\$0") + "'";
  }
}
