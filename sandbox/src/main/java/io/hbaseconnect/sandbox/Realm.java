package io.hbaseconnect.sandbox;

import static io.hbaseconnect.sandbox.SandboxException.attempt;

import com.google.common.collect.ImmutableList;
import io.hbaseconnect.sandbox.client.HBaseClient;
import io.hbaseconnect.sandbox.server.HBaseServer;
import io.hbaseconnect.sandbox.server.Hdfs;
import io.hbaseconnect.sandbox.server.Kdc;
import io.hbaseconnect.sandbox.server.Metastore;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.Site;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProviders;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC, with an HBase that checks rights and a metastore that both trust it. They run beside a
 * sandbox's own servers.
 */
public final class Realm implements AutoCloseable {
  /** HBase's own principal, which has every right. */
  public static final String HBASE = "hbase/localhost";

  private static final String PROTECTION = "hbase.rpc.protection";

  private static final String HIVE = "hive/localhost";
  private static final String ACCESS_CONTROL =
      "org.apache.hadoop.hbase.security.access.AccessController";

  private final Site site;
  private final Kdc kdc;
  private final HBaseServer hbase;
  private final Metastore metastore;

  Realm(Site site, List<String> users, Duration ticketLifetime) {
    kdc =
        new Kdc(
            site,
            ImmutableList.<String>builder().add(HBASE, HIVE).addAll(users).build(),
            ticketLifetime);
    this.site = site;
    hbase = new HBaseServer(site, "Secure-HBase");
    metastore = new Metastore(site, "Secure-Metastore");
    secure(hbase, hbaseSettings());
    secure(
        metastore,
        Map.of(
            "metastore.sasl.enabled", "true",
            "metastore.kerberos.principal", kdc.principal(HIVE),
            "metastore.kerberos.keytab.file", kdc.keytab(HIVE).toString()));
  }

  /** Returns once all three take requests. */
  public void start() {
    kdc.start();
    Server.startAll(List.of(hbase, metastore), server -> {});
  }

  public Kdc kdc() {
    return kdc;
  }

  /** The value of {@code java.security.krb5.conf}, which every server of the sandbox has. */
  public Path krb5File() {
    return site.krb5File();
  }

  /** A client with every right. It switches Kerberos on in this JVM. */
  public HBaseClient connectAsAdministrator() {
    return connectAsAdministrator(hbase);
  }

  /** The same for an HBase from {@link #addHBase}. */
  public HBaseClient connectAsAdministrator(HBaseServer server) {
    System.setProperty("java.security.krb5.conf", krb5File().toString());
    Configuration security = new Configuration(false);
    security.set("hadoop.security.authentication", "kerberos");
    security.set("hadoop.security.auth_to_local", "RULE:[2:$1] DEFAULT");
    security.set("hadoop.kerberos.min.seconds.before.relogin", "1");
    UserGroupInformation.setConfiguration(security);
    // HBase's client has kept the settings of this JVM's first connection, which had no Kerberos.
    security.set("hbase.security.authentication", "kerberos");
    SaslClientAuthenticationProviders.reset();
    SaslClientAuthenticationProviders.getInstance(security);
    Map<String, String> settings = hbaseSettings();
    settings.putAll(server.zookeeperSettings());
    return new HBaseClient(
        settings,
        User.create(
            attempt(
                "log in",
                () ->
                    UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                        kdc.principal(HBASE), kdc.keytab(HBASE).toString()))));
  }

  public HBaseServer hbase() {
    return hbase;
  }

  /** An HDFS with Kerberos, whose superuser is HBase's. The caller starts and closes it. */
  public Hdfs addHdfs() {
    Map<String, String> settings = hdfsSettings();
    for (String role : List.of("namenode", "datanode")) {
      settings.put("dfs." + role + ".kerberos.principal", kdc.principal(HBASE));
      settings.put("dfs." + role + ".keytab.file", kdc.keytab(HBASE).toString());
    }
    settings.put("dfs.block.access.token.enable", "true");
    // The DataNode's web server would else need a certificate or a privileged port.
    settings.put("ignore.secure.ports.for.testing", "true");
    Hdfs hdfs = new Hdfs(site, "Secure");
    hdfs.nodes().forEach(node -> secure(node, settings));
    return hdfs;
  }

  /** Another HBase, with its root on that HDFS. The caller starts and closes it. */
  public HBaseServer addHBase(Hdfs hdfs) {
    Map<String, String> settings = hbaseSettings();
    settings.putAll(hdfsSettings());
    settings.put("hbase.rootdir", hdfs.nameNode().fileSystem() + "/hbase");
    HBaseServer added = new HBaseServer(site, "Secure-HBase-on-HDFS");
    secure(added, settings);
    return added;
  }

  private Map<String, String> hdfsSettings() {
    return new TreeMap<>(
        Map.of(
            "dfs.namenode.kerberos.principal", kdc.principal(HBASE),
            "dfs.data.transfer.protection", "privacy",
            "dfs.replication", "1"));
  }

  /** What a connector needs to reach HBase as this user. */
  public Map<String, String> settings(String user) {
    Map<String, String> settings = new TreeMap<>(hbase.clientSettings());
    settings.put("hbase.regionserver.kerberos.principal", kdc.principal("hbase/_HOST"));
    settings.put(PROTECTION, "privacy");
    settings.put("kerberos.principal", kdc.principal(user));
    settings.put("kerberos.keytab", kdc.keytab(user).toString());
    return settings;
  }

  /** What it needs besides to reach the metastore. */
  public Map<String, String> metastoreSettings() {
    return Map.of(
        "hcatalog.uris", metastore.uri(), "hive.metastore.kerberos.principal", kdc.principal(HIVE));
  }

  @Override
  public void close() {
    List.of(metastore, hbase, kdc).forEach(Server::close);
  }

  private Map<String, String> hbaseSettings() {
    Map<String, String> settings = new TreeMap<>();
    settings.put("hbase.security.authentication", "kerberos");
    settings.put("hbase.security.authorization", "true");
    settings.put(PROTECTION, "privacy");
    for (String role : List.of("master", "regionserver")) {
      settings.put("hbase." + role + ".kerberos.principal", kdc.principal(HBASE));
      settings.put("hbase." + role + ".keytab.file", kdc.keytab(HBASE).toString());
    }
    for (String host : List.of("master", "regionserver", "region")) {
      settings.put("hbase.coprocessor." + host + ".classes", ACCESS_CONTROL);
    }
    return settings;
  }

  /** A ticket here lasts about a minute, so the servers must renew theirs as often. */
  private void secure(Server server, Map<String, String> settings) {
    server.configure(
        options ->
            options
                .with(settings)
                .with("hadoop.security.authentication", "kerberos")
                .with("hadoop.kerberos.min.seconds.before.relogin", "1")
                .with("hadoop.kerberos.keytab.login.autorenewal.enabled", "true"));
  }
}
