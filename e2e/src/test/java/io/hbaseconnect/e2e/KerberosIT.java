package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Peers;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.Realm;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.client.HBaseClient;
import io.hbaseconnect.sandbox.server.HBaseServer;
import io.hbaseconnect.sandbox.server.Hdfs;
import io.hbaseconnect.sandbox.server.Ports;
import io.hbaseconnect.sandbox.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real KDC, and an HBase that checks rights. The user "owner" may create tables. The others have
 * only what a test grants them.
 */
@EndToEnd
class KerberosIT {
  private static final Duration TICKET_LIFETIME = Duration.ofSeconds(70);
  private static final String MAPPING = "kafka.key :key string, name d:name string";

  private static final String SERVICE = "connect/localhost";

  private static Realm realm;
  private static HBaseClient administrator;

  private Scenario scenario;
  private Table table;

  @BeforeEach
  void startRealm(Scenario fresh) {
    scenario = fresh;
    if (realm == null) {
      realm =
          scenario
              .sandbox()
              .addRealm(
                  List.of("owner", "first", "second", SERVICE, "peer/localhost"), TICKET_LIFETIME);
      realm.start();
      // The worker's first connection must not decide how later ones authenticate.
      assertThat(scenario.sink().errors()).isEmpty();
      administrator = realm.connectAsAdministrator();
      makeOwner(administrator);
      grant(
          new Table(administrator, "connect_state_first").create("s"),
          "first",
          Action.READ,
          Action.WRITE);
    }
    table = new Table(administrator, scenario.name());
  }

  @AfterAll
  static void endRealm() {
    if (administrator != null) {
      administrator.close();
    }
    if (realm != null) {
      realm.close();
    }
  }

  @Test
  @Tag("long")
  void sinkSourceAndLookupOutliveTheirTickets() throws InterruptedException {
    Table side =
        new Table(administrator, scenario.name() + "_side")
            .create("d")
            .put("{a: {'d:city': 'Oslo'}, b: {'d:city': 'Lima'}}");
    Map<String, String> lookup = new HashMap<>(realm.settings("owner"));
    lookup.put("type", "io.hbaseconnect.source.lookup.HBaseLookup");
    lookup.put("table.name", side.name());
    lookup.put("mapping.columns", "city d:city string");
    Config<Sink> config = sink("owner").with("transforms", "l");
    for (var setting : lookup.entrySet()) {
      config = config.with("transforms.l." + setting.getKey(), setting.getValue());
    }
    scenario.topic().send("a", "{name: 'Ann'}");
    Sink sink = config.deploy().awaitCommitted();
    Source source = source("owner").deploy().awaitLatest("{a: {name: 'Ann', city: 'Oslo'}}");

    // A ticket is only shown when a socket is opened, so HBase must drop the old ones.
    Thread.sleep(TICKET_LIFETIME.plusSeconds(6).toMillis());
    realm.hbase().crash();
    scenario.topic().send("b", "{name: 'Bo'}");

    sink.awaitCommitted(Duration.ofMinutes(3));
    source.awaitLatest("{a: {name: 'Ann', city: 'Oslo'}, b: {name: 'Bo', city: 'Lima'}}");
  }

  /** The other tests have privacy, which the administrator's client cannot do without. */
  @Test
  @Tag("long")
  void sinkAndLogCaptureWorkWithTheDefaultProtection() {
    String protection = "hbase.rpc.protection";
    table.create(List.of(Peers.shipped(Table.family("d", 1))));
    grant(table, "peer", Permission.newBuilder().withActions(Action.values()));
    ServerOptions privacy = realm.hbase().options();
    try {
      realm.hbase().stop();
      realm.hbase().configure(options -> options.with(protection, "authentication"));
      realm.hbase().start();
      Source source =
          source("peer/localhost")
              .without(protection)
              .with(realm.hbase().zookeeperSettings())
              .with(Peers.LOG)
              .with("mapping.columns", MAPPING)
              .deploy();
      source.awaitRunning();
      scenario.topic().send("a", "{name: 'Ann'}");
      sink("owner").without(protection).deploy().awaitCommitted().delete();

      source.awaitLatest("{a: {name: 'Ann'}}").await().until(() -> source.metric("log-edits") > 0);
      source.delete();
    } finally {
      realm.hbase().stop();
      realm.hbase().configure(options -> privacy);
      realm.hbase().start();
      new Peers(table).close();
    }
  }

  @Test
  void twoPrincipalsAndAPlainConnectorShareAWorkerAndStayApart() {
    Table other = new Table(administrator, scenario.name() + "_other").create("d");
    grant(table.create("d"), "first", Action.READ, Action.WRITE);
    grant(other, "second", Action.READ, Action.WRITE);
    List<Sink> sinks =
        List.of(
            sink("first").deploy(),
            sink("second")
                .with("name", other.name())
                .with("table.name.format", other.name())
                .deploy(),
            scenario.sink().with("name", scenario.name() + "-plain").deploy());
    scenario.topic().send("a", "{name: 'Ann'}");
    sinks.forEach(Sink::awaitCommitted);

    assertThat(sink("second").with("name", scenario.name() + "-stranger").deploy().awaitFailure())
        .contains("AccessDeniedException", "second");

    scenario.topic().send("b", "{name: 'Bo'}");
    sinks.forEach(Sink::awaitCommitted);
    for (Table written : List.of(table, other, scenario.table())) {
      written.assertRows("{a: {'d:name': 'Ann'}, b: {'d:name': 'Bo'}}");
    }
  }

  @Test
  void readAndWriteRightsAreEnoughForBothConnectors() {
    grant(table.create("d"), "first", Action.READ, Action.WRITE);
    scenario.topic().send("a", "{name: 'Ann'}").send("b", "{name: 'Bo'}");

    sink("first").with("mapping.columns", MAPPING).deploy().awaitCommitted();
    Source source =
        source("first")
            .with("mapping.columns", MAPPING)
            .deploy()
            .awaitLatest("{a: {name: 'Ann'}, b: {name: 'Bo'}}");
    scenario.topic().sendTombstone("a");

    source.awaitLatest("{a: null, b: {name: 'Bo'}}");
  }

  @Test
  @Tag("long")
  void grantOnOneColumnIsEnoughToWriteIt() {
    Permission.Builder column =
        Permission.newBuilder(TableName.valueOf(table.create("a", "d").name()))
            .withFamily(Bytes.toBytes("d"))
            .withQualifier(Bytes.toBytes("name"));
    grant(table, "first", column.withActions(Action.READ, Action.WRITE));
    scenario.topic().send("a", "{name: 'Ann'}").send("b", "{name: 'Bo'}");

    Sink sink = sink("first").with("mapping.columns", MAPPING).deploy().awaitCommitted();
    scenario.topic().send("a", "{name: null}");
    sink.awaitCommitted();

    table.assertRows("{b: {'d:name': 'Bo'}}");
  }

  @Test
  @Tag("long")
  void grantOnOneColumnIsEnoughToReplaceRowsOfABacklog() {
    int rows = 30_000;
    grant(table.create("d"), "first", Action.CREATE);
    Permission.Builder column =
        Permission.newBuilder(TableName.valueOf(table.name()))
            .withFamily(Bytes.toBytes("d"))
            .withQualifier(Bytes.toBytes("name"));
    grant(table, "first", column.withActions(Action.READ, Action.WRITE));
    scenario
        .topic()
        .send(
            IntStream.range(0, rows)
                .mapToObj(i -> Message.json("k" + i, "{name: 'Ann'}"))
                .toList());

    sink("first")
        .with("mapping.columns", MAPPING)
        .with("write.mode", "delete-then-put")
        .deploy()
        .awaitCommitted();

    assertThat(table.rows()).hasSize(rows);
  }

  @Test
  @Tag("long")
  void countersNeedNoMoreRightsOnceTheGuardsFamilyExists() {
    grant(table.create("d", "_guard"), "first", Action.READ, Action.WRITE);
    scenario.topic().send("a", "{n: 2}").send("a", "{n: 3}");

    Sink sink = sink("first").with("write.mode", "increment").deploy().awaitCommitted();
    sink.replay();
    sink.awaitCommitted();

    table.assertRows("{a: {'d:n': '\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x05'}}");
  }

  @Test
  void deniedWriteFailsTheTaskByItsNameAndBlamesNoRecord() {
    grant(table.create("d"), "first", Action.READ);
    scenario.topic().send("row-key-of-a-record", "{name: 'Ann'}");

    Config<Sink> config = sink("first").withDeadLetters();
    Sink sink = config.deploy();

    assertThat(sink.awaitFailure())
        .contains("AccessDeniedException", "first", table.name(), "WRITE")
        .doesNotContain("row-key-of-a-record");
    assertThat(scenario.topic(config.name() + "-dead").messages()).isEmpty();
    assertThat(sink.committed(scenario.topic())).containsEntry(0, 0L);
  }

  @Test
  @Tag("long")
  void deniedReadIsRefusedOnSubmitAndFailsARunningSourceByItsName() {
    grant(table.create("d").put("{a: {'d:name': 'Ann'}}"), "first", Action.WRITE);
    Config<Source> config = source("first").with("mapping.columns", MAPPING);
    assertRefused(config, "tables", "may not read");
    grant(table, "first", Action.READ);
    Source source = config.deploy().awaitLatest("{a: {name: 'Ann'}}");

    // A grant replaces the user's earlier one.
    grant(table, "first", Action.WRITE);

    assertThat(source.awaitFailure()).contains("AccessDeniedException", "first", table.name());
  }

  @Test
  @Tag("long")
  void grantOnSingleColumnsIsRefusedWhereItWouldHideDeletes() {
    table.create("d").put("{a: {'d:name': 'Ann'}}");
    Supplier<Permission.Builder> family =
        () ->
            Permission.newBuilder(TableName.valueOf(table.name()))
                .withFamily(Bytes.toBytes("d"))
                .withActions(Action.READ);
    grant(table, "first", family.get().withQualifier(Bytes.toBytes("name")));
    Config<Source> config = source("first").with("mapping.columns", MAPPING);

    assertRefused(config, "deletes", "only single columns of family d");
    assertThat(config.with("deletes", "ignore").errors()).isEmpty();

    grant(table, "first", family.get());
    Source source = config.deploy().awaitLatest("{a: {name: 'Ann'}}");
    table.delete("a");
    source.awaitLatest("{a: null}");
  }

  @Test
  @Tag("long")
  void sourceThatMayNotKeepAStateIsRefusedWithTheCommandsUnlessItDoesWithout() {
    grant(table.create("d").put("{a: {'d:name': 'Ann'}}"), "second", Action.READ);
    Config<Source> config = source("second").with("mapping.columns", MAPPING);

    assertThat(config.without("reconcile.table").errors().get("reconcile"))
        .contains("reconcile.table=connect_state_<user>", "'RW', 'connect_state_<user>'")
        .doesNotContain("'connect_state'");
    assertRefused(config, "reconcile", "create 'connect_state_second', 's'");
    config.with("reconcile", false).deploy().awaitLatest("{a: {name: 'Ann'}}");

    Table own = new Table(administrator, "connect_state_second").create("s");
    grant(own, "second", Action.READ, Action.WRITE);
    assertThat(config.errors()).isEmpty();
    assertRefused(
        config.with("reconcile.table", "connect_state_first"), "reconcile", "no other uses");
  }

  @Test
  void lostRightOnOneFamilyFailsTheSweepAndWithdrawsNoRow() {
    table.create("d", "e").put("{a: {'d:name@1': 'Ann'}, b: {'e:city@1': 'Oslo'}}");
    Function<String, Permission.Builder> read =
        family ->
            Permission.newBuilder(TableName.valueOf(table.name()))
                .withFamily(Bytes.toBytes(family))
                .withActions(Action.READ);
    grant(table, "first", read.apply("d"));
    grant(table, "first", read.apply("e"));
    Source source =
        source("first").with("mapping.columns", MAPPING + ", city e:city string").deploy();
    source.awaitMessages(2);

    table.administer(
        (admin, name) -> admin.revoke(new UserPermission("first", read.apply("e").build())));

    assertThat(source.awaitFailure()).contains("AccessDeniedException");
    assertThat(scenario.output().messages()).hasSize(2);
  }

  @Test
  @Tag("long")
  void entryIsRegisteredInAndReadFromAKerberizedMetastore() {
    Map<String, String> entry = new HashMap<>(realm.metastoreSettings());
    entry.put("hcatalog.table", scenario.name());
    scenario.topic().send("k", "{id: 7, name: 'Ann'}");

    sink("owner")
        .with(entry)
        .with("catalog.table", "")
        .with("mapping.columns", "id :key int, name d:n string")
        .deploy()
        .awaitCommitted();

    Config<Source> source = source("owner").without("tables").with(entry);
    source.deploy().awaitLatest("{'7': {id: 7, name: 'Ann'}}");
    assertThat(source.without("hive.metastore.kerberos.principal").errors())
        .extractingByKey("hcatalog.uris")
        .asString()
        .contains("hive.metastore.kerberos.principal");
  }

  @Test
  @Tag("long")
  void commandLineLogsInFromTheConfigsKeytab(@TempDir Path folder) throws Exception {
    grant(table.create("d").put("{a: {'d:name': 'Ann'}}"), "first", Action.READ);
    CommandLine commandLine =
        new CommandLine(folder, "-Djava.security.krb5.conf=" + realm.krb5File());
    String config = commandLine.file(source("first").with("mapping.columns", MAPPING));

    assertThat(Json.parse(commandLine.succeed("scan", config)).get("value"))
        .isEqualTo(Json.parse("{name: 'Ann'}"));
    assertThat(commandLine.succeed("check", config)).contains("The config is valid.");
  }

  @Test
  @Tag("long")
  void krb5FileWithoutARealmIsNamedAsTheCause(@TempDir Path folder) throws Exception {
    Path empty = Files.createFile(folder.resolve("krb5.conf"));
    CommandLine commandLine = new CommandLine(folder, "-Djava.security.krb5.conf=" + empty);

    CommandLine.Run run = commandLine.run("check", commandLine.file(source("first")));

    assertThat(run.code()).isOne();
    assertThat(run.out() + run.err()).contains("kerberos.principal", "default_realm");
  }

  @Test
  @Tag("long")
  void faultyLoginIsRefusedOnTheKeyAtFault() {
    Config<Sink> sink = sink("first");

    assertRefused(
        sink.with("kerberos.keytab", realm.kdc().keytab("second")),
        "kerberos.keytab",
        "no usable key");
    assertRefused(
        sink.with("kerberos.keytab", realm.kdc().keytab("nobody")), "kerberos.keytab", "no file");
    assertRefused(sink.without("kerberos.keytab"), "kerberos.keytab", "needs both");
    assertRefused(
        sink.without("kerberos.principal", "kerberos.keytab"),
        "kerberos.principal",
        "asks for Kerberos");
    assertRefused(
        sink.without("hbase.regionserver.kerberos.principal"),
        "hbase.regionserver.kerberos.principal",
        "hbase/_HOST");
    assertRefused(
        sink.with(
            "hbase.regionserver.kerberos.principal", realm.kdc().principal("other/localhost")),
        "hbase.regionserver.kerberos.principal",
        "not found");
    assertRefused(
        sink.with(scenario.hbase().clientSettings()), "kerberos.principal", "has no Kerberos");
  }

  @Test
  @Tag("long")
  void bootstrapServerThatHangsUpIsRefusedWithBothCauses() {
    Config<Sink> sink = scenario.sink().at(realm.hbase().bootstrapSettings());

    assertThat(sink.errors().get("kerberos.principal"))
        .contains("asks for Kerberos", "Before HBase 2.5", "set hbase.zookeeper.quorum");
  }

  @Test
  void secretsShowInNoLogAnswerOrError() throws IOException {
    String secret = "correct-horse-battery";
    String keytab =
        Base64.getEncoder().encodeToString(Files.readAllBytes(realm.kdc().keytab("first")));
    grant(table.create("d"), "first", Action.READ);
    scenario.topic().send("a", "{name: 'Ann'}");
    Config<Sink> sink =
        sink("first")
            .with("hbase.rpc.tls.keystore.password", secret)
            .with("check.column", "d:name")
            .with("outcome.topic", scenario.output().name())
            .with("outcome.producer.bootstrap.servers", scenario.sandbox().kafka().address())
            .with("outcome.producer.ssl.key.password", secret)
            .with("replay.guard", "never");

    String refusal = sink.with("kerberos.keytab", keytab).errors().get("kerberos.keytab");
    String answer = scenario.worker().rest().validation(sink.settings()).toString();
    String trace = sink.deploy().awaitFailure();

    assertThat(List.of(refusal, answer, trace, scenario.workerLog()))
        .allSatisfy(text -> assertThat(text).isNotEmpty().doesNotContain(secret, keytab));
  }

  @Test
  @Tag("long")
  void peerThatAnAdministratorAddsBringsTheLogAndKeepsStrangersOut() throws Exception {
    table.create(List.of(Peers.shipped(Table.family("d", 1)))).put("{a: {'d:name@1': 'Ann'}}");
    grant(table, "connect", Action.READ);
    grant(
        new Table(administrator, "connect_state_connect").create("s"),
        "connect",
        Action.READ,
        Action.WRITE);
    int port = Ports.free();
    Config<Source> config =
        source(SERVICE)
            .with(realm.hbase().zookeeperSettings())
            .with(Peers.LOG)
            .with("capture.log.ports", port)
            .with("reconcile.interval.ms", 86_400_000)
            .with("mapping.columns", MAPPING);
    assertRefused(
        config.with(realm.settings("first")).with("reconcile.table", "connect_state_first"),
        "kerberos.principal",
        "a service's principal");

    try (Peers peers = new Peers(table)) {
      addPeer(config.errors().get("capture.log.peer"));
      Wait.until("the peer", Duration.ofSeconds(30), () -> !peers.queues().isEmpty());
      Source source = config.deploy().awaitLatest("{a: {name: 'Ann'}}");
      table.put("{b: {'d:name@1': 'Bo'}}");
      source.awaitLatest("{a: {name: 'Ann'}, b: {name: 'Bo'}}");

      Map<String, String> settings = new HashMap<>(realm.settings("first"));
      settings.put("hbase.regionserver.kerberos.principal", realm.kdc().principal(SERVICE));
      settings.put("hbase.security.authentication", "kerberos");
      settings.remove("hbase.client.bootstrap.servers");
      settings.putAll(realm.hbase().zookeeperSettings());
      User first =
          User.create(
              UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                  realm.kdc().principal("first"), realm.kdc().keytab("first").toString()));
      try (HBaseClient stranger = new HBaseClient(settings, first)) {
        var listener =
            ((ClusterConnection) stranger.connection())
                .getAdmin(ServerName.valueOf("localhost", port, 1));
        assertThatThrownBy(
                () ->
                    listener.replicateWALEntry(null, ReplicateWALEntryRequest.getDefaultInstance()))
            .hasRootCauseInstanceOf(IOException.class);
      }
      source
          .await()
          .until(() -> scenario.workerLog().contains("It does not log in as hbase/_HOST"));
      source.delete();
    }
  }

  @Test
  @Tag("long")
  void bulkLoadNeedsTheRightToCreateOnItsTable() {
    grant(table.create("d"), "first", Action.READ, Action.WRITE);
    Config<Sink> config =
        sink("first")
            .with("mapping.columns", MAPPING)
            .with(BulkLoadIT.loading(realm.hbase().staging().toUri().toString()));
    assertRefused(config, "bulk.load.staging.dir", "the right to create");

    grant(table, "first", Action.READ, Action.WRITE, Action.CREATE);
    scenario
        .topic()
        .send(
            IntStream.range(0, 20_000)
                .mapToObj(i -> Message.json("k" + i, "{name: 'Ann'}"))
                .toList());

    assertThat(config.deploy().awaitCommitted().metric("bulk-loaded")).isPositive();
    assertThat(table.rows()).hasSize(20_000);
  }

  /** The servers take the files with a token that the connector's user has got for them. */
  @Test
  @Tag("long")
  void bulkLoadsLandOnKerberizedHdfs() {
    try (Hdfs hdfs = realm.addHdfs();
        HBaseServer hbase = realm.addHBase(hdfs)) {
      hdfs.start();
      hdfs.nameNode().command("fs.FsShell", "-mkdir", "/staging");
      hdfs.nameNode().command("fs.FsShell", "-chown", "owner", "/staging");
      hbase.start();
      Backlog backlog = new Backlog(scenario);
      try (HBaseClient client = realm.connectAsAdministrator(hbase)) {
        makeOwner(client);
        Sink sink =
            sink("owner")
                .with(hbase.clientSettings())
                .with("hbase.config.files", hdfs.nameNode().siteFile())
                .with(BulkLoadIT.loading(hdfs.nameNode().fileSystem() + "/staging"))
                .deploy();

        backlog.assertLoaded(sink, new Table(client, scenario.name()));
        sink.stop();
      }
    }
  }

  /** Does what HBase's shell does for the command in a message. */
  private void addPeer(String message) {
    MatchResult command =
        Pattern.compile(
                "add_peer '(\\w+)', CLUSTER_KEY => '([^']+)', TABLE_CFS => \\{'([^']+)' => \\[]},"
                    + " CONFIG => \\{(.*)}")
            .matcher(message)
            .results()
            .findFirst()
            .orElseThrow();
    var peer =
        ReplicationPeerConfig.newBuilder()
            .setClusterKey(command.group(2))
            .setReplicateAllUserTables(false)
            .setTableCFsMap(Map.of(TableName.valueOf(command.group(3)), List.of()));
    Pattern.compile("'([^']*)' => '([^']*)'")
        .matcher(command.group(4))
        .results()
        .forEach(setting -> peer.putConfiguration(setting.group(1), setting.group(2)));
    table.administer((admin, name) -> admin.addReplicationPeer(command.group(1), peer.build()));
  }

  private Config<Sink> sink(String user) {
    return scenario.sink().at(realm.settings(user));
  }

  /** Each user has a state table of its own. A service's user is the first part of its name. */
  private Config<Source> source(String user) {
    return scenario
        .source()
        .at(realm.settings(user))
        .with("reconcile.table", "connect_state_" + user.replaceFirst("/.*", ""));
  }

  private static void assertRefused(Config<?> config, String key, String words) {
    assertThat(config.errors())
        .containsOnlyKeys(key)
        .extractingByKey(key)
        .asString()
        .contains(words);
  }

  private static void makeOwner(HBaseClient client) {
    Table rights = new Table(client, "hbase:acl");
    Wait.until(
        "the table of rights",
        Duration.ofMinutes(1),
        () -> rights.exists() && rights.ask(Admin::isTableAvailable));
    grant(rights, "owner", Permission.newBuilder().withActions(Action.values()));
  }

  private static void grant(Table table, String user, Action... actions) {
    grant(table, user, Permission.newBuilder(TableName.valueOf(table.name())).withActions(actions));
  }

  /** Servers learn of a right through ZooKeeper, a little later. */
  private static void grant(Table table, String user, Permission.Builder right) {
    Permission permission = right.build();
    table.administer((admin, name) -> admin.grant(new UserPermission(user, permission), false));
    Wait.until(
        "the right",
        Duration.ofSeconds(30),
        () ->
            table.ask((admin, name) -> admin.hasUserPermissions(user, List.of(permission))).get(0));
  }
}
