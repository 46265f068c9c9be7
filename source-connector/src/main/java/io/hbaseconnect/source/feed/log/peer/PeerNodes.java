package io.hbaseconnect.source.feed.log.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterId;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/**
 * The nodes in ZooKeeper by which region servers find a peer's receivers. Anyone may read them, and
 * only who has the secret may change them. Calls wait, and throw {@link HBaseFailure}.
 */
final class PeerNodes implements AutoCloseable {
  private static final Duration SESSION = Duration.ofSeconds(10);
  private static final Id ANYONE = new Id("world", "anyone");
  private static final ACL READABLE = new ACL(Perms.READ, ANYONE);

  /** A node cannot be deleted while it has children, so each peer's are safe below this. */
  private static final List<ACL> SHARED =
      Arrays.asList(new ACL(Perms.READ | Perms.CREATE | Perms.DELETE, ANYONE));

  private final ZooKeeper zookeeper;
  private final String root;
  private final String path;
  private final String id;

  /** ZooKeeper asks a list whether it holds null, which those of {@code List.of} refuse. */
  private final List<ACL> guarded;

  private interface Step<T> {
    T run() throws KeeperException, InterruptedException;
  }

  PeerNodes(ConnectionSettings connection, Peer peer) {
    id = peer.id();
    path = path(connection, id);
    root = path.substring(0, path.lastIndexOf('/'));
    String login = id + ":" + peer.secret();
    Configuration client = connection.configuration();
    try {
      guarded =
          Arrays.asList(
              READABLE,
              new ACL(
                  Perms.ALL, new Id("digest", DigestAuthenticationProvider.generateDigest(login))));
      zookeeper =
          new ZooKeeper(
              ZKConfig.getZKQuorumServersString(client),
              (int) SESSION.toMillis(),
              event -> {},
              ZKConfig.getZKClientConfig(client));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw HBaseFailure.of("connect to ZooKeeper", e);
    }
    zookeeper.addAuthInfo("digest", login.getBytes(UTF_8));
  }

  static String path(ConnectionSettings connection, String peer) {
    return connection.configuration().get(ConnectionSettings.ZNODE) + "-connect/" + peer;
  }

  /**
   * A region server aborts on a cluster id that is no UUID. So it is made in one step with its
   * parent, and never changes.
   */
  void create() {
    byte[] clusterId =
        new ClusterId(UUID.nameUUIDFromBytes(path.getBytes(UTF_8)).toString()).toByteArray();
    if (!exists(path + "/rs")) {
      unlessThere(Op.create(root, null, SHARED, CreateMode.PERSISTENT));
      unlessThere(
          Op.create(path, null, guarded, CreateMode.PERSISTENT),
          Op.create(path + "/hbaseid", clusterId, Arrays.asList(READABLE), CreateMode.PERSISTENT),
          Op.create(path + "/rs", null, guarded, CreateMode.PERSISTENT));
    }
    // Nobody else can know the digest, so nodes that were there before are the connector's own.
    if (!run(() -> zookeeper.getACL(path, null)).equals(guarded)
        || !Arrays.equals(
            clusterId, run(() -> zookeeper.getData(path + "/hbaseid", false, null)))) {
      throw foreign();
    }
  }

  /** Names a receiver for as long as this session lasts. False if the peer has no nodes. */
  boolean register(ServerName receiver) {
    String node = path + "/rs/" + receiver;
    if (!exists(node) && exists(path)) {
      unlessThere(Op.create(node, null, guarded, CreateMode.EPHEMERAL));
    }
    return exists(node);
  }

  boolean hasReceivers() {
    return exists(path + "/rs") && !run(() -> zookeeper.getChildren(path + "/rs", false)).isEmpty();
  }

  void remove() {
    if (exists(path)) {
      run(
          () -> {
            ZKUtil.deleteRecursive(zookeeper, path);
            return path;
          });
    }
  }

  @Override
  public void close() {
    try {
      zookeeper.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean exists(String node) {
    return run(() -> zookeeper.exists(node, false) != null);
  }

  private void unlessThere(Op... creations) {
    run(
        () -> {
          try {
            return zookeeper.multi(List.of(creations));
          } catch (KeeperException.NodeExistsException e) {
            return List.of();
          }
        });
  }

  private <T> T run(Step<T> step) {
    try {
      return step.run();
    } catch (KeeperException.NoAuthException e) {
      throw foreign();
    } catch (KeeperException e) {
      throw HBaseFailure.of("reach the nodes of peer " + id + " in ZooKeeper", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while waiting for ZooKeeper.", e);
    }
  }

  private InvalidSetting foreign() {
    return new InvalidSetting(
        LogSettings.PEER,
        "This connector may not create or change "
            + path
            + " in ZooKeeper. If another has made that node, or the state table has been lost,"
            + " choose another id. Else ZooKeeper's administrator creates "
            + root
            + " with the ACL world:anyone:rcd.");
  }
}
