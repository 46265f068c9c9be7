package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.HBaseClient;
import io.hbaseconnect.sandbox.server.HBaseServer;
import io.hbaseconnect.sandbox.server.Hdfs;
import io.hbaseconnect.sandbox.server.HdfsNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A staging directory on an HDFS from which the servers cannot simply move the files. */
@EndToEnd
@Tag("long")
class BulkLoadHdfsIT {
  @TempDir private static Path keys;
  private static Hdfs hdfs;

  private Scenario scenario;
  private HdfsNode nameNode;
  private String staging;
  private Backlog backlog;
  private Config<Sink> config;

  @BeforeEach
  void fillTopic(Scenario given) {
    scenario = given;
    if (hdfs == null) {
      hdfs = new Hdfs(scenario.sandbox().site(), "Staging");
      hdfs.nameNode().configure(options -> options.with(keyProvider()));
      hdfs.start();
    }
    nameNode = hdfs.nameNode();
    staging = "/" + scenario.name();
    backlog = new Backlog(scenario);
    config = scenario.sink().with(BulkLoadIT.loading(nameNode.fileSystem() + staging));
  }

  @AfterAll
  static void endHdfs() {
    if (hdfs != null) {
      hdfs.close();
    }
  }

  /** The server's root is on its own disk, which is as foreign to HDFS as an object store. */
  @Test
  void serverOnAnotherFileSystemCopiesTheFiles() {
    backlog.assertLoaded(config.deploy(), scenario.table());
    assertNothingIsLeft();
  }

  @Test
  void loadForWhichThereIsNoRoomGoesAsPuts() {
    nameNode.command("fs.FsShell", "-mkdir", staging);
    nameNode.command("hdfs.tools.DFSAdmin", "-setSpaceQuota", "1k", staging);

    backlog.assertPut(config.deploy(), scenario.table(), "bulk.load.staging.dir", "quota");
    assertNothingIsLeft();
  }

  @Test
  void loadsLandInAnEncryptionZone() {
    nameNode.command("crypto.key.KeyShell", "create", "root");
    // The NameNode reads its key store once.
    nameNode.crash();
    nameNode.command("hdfs.tools.DFSAdmin", "-safemode", "wait");
    nameNode.command("fs.FsShell", "-mkdir", "/hbase");
    nameNode.command(
        "hdfs.tools.CryptoAdmin", "-createZone", "-keyName", "root", "-path", "/hbase");
    try (HBaseServer hbase = new HBaseServer(scenario.sandbox().site(), "Encrypted-HBase")) {
      hbase.configure(
          options ->
              options
                  .with(keyProvider())
                  .with("hbase.rootdir", nameNode.fileSystem() + "/hbase")
                  .with("dfs.replication", "1"));
      hbase.start();
      try (HBaseClient client = new HBaseClient(hbase.zookeeperSettings())) {
        Sink sink = config.at(hbase.clientSettings()).deploy();

        backlog.assertLoaded(sink, new Table(client, scenario.name()));
        assertNothingIsLeft();
        sink.stop();
      }
    }
  }

  private void assertNothingIsLeft() {
    assertThat(nameNode.command("fs.FsShell", "-ls", "-R", "/"))
        .contains(staging + "/connector-")
        .doesNotContain("task-", "/hbase/staging/");
  }

  private static Map<String, String> keyProvider() {
    return Map.of("hadoop.security.key.provider.path", "jceks://file" + keys.resolve("keys.jks"));
  }
}
