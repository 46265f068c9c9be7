package io.hbaseconnect.sandbox.server;

import static io.hbaseconnect.sandbox.SandboxException.perform;
import static io.hbaseconnect.sandbox.server.Ports.LOOPBACK;

import io.hbaseconnect.sandbox.server.ChildJvm.Program;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The NameNode or the DataNode of an HDFS that has one of each, from HBase's class path. */
public final class HdfsNode extends Server {
  private enum Role {
    NAME_NODE("NameNode", "namenode.NameNode", "NameNode RPC up at"),
    DATA_NODE("DataNode", "datanode.DataNode", "Successfully sent block report");

    final String title;
    final String mainClass;
    final String readyLine;

    Role(String title, String mainClass, String readyLine) {
      this.title = title;
      this.mainClass = "org.apache.hadoop.hdfs.server." + mainClass;
      this.readyLine = readyLine;
    }
  }

  private static final String ANY_PORT = LOOPBACK + ":0";

  private final Role role;
  private final String jars;
  private final String fileSystem;
  private final Map<String, String> addresses;

  private HdfsNode(
      Site site, String prefix, Role role, String fileSystem, Map<String, String> addresses) {
    super(site, prefix + role.title, ServerOptions.defaults("256m"));
    this.role = role;
    this.fileSystem = fileSystem;
    this.addresses = addresses;
    jars = site.project().classPath("hbase");
  }

  static HdfsNode nameNode(Site site, String prefix) {
    return new HdfsNode(
        site,
        prefix,
        Role.NAME_NODE,
        "hdfs://" + freeAddress(),
        Map.of("dfs.namenode.http-address", ANY_PORT));
  }

  static HdfsNode dataNode(Site site, String prefix, HdfsNode nameNode) {
    return new HdfsNode(
        site,
        prefix,
        Role.DATA_NODE,
        nameNode.fileSystem,
        Map.of(
            "dfs.datanode.hostname",
            "localhost",
            "dfs.datanode.address",
            freeAddress(),
            "dfs.datanode.ipc.address",
            freeAddress(),
            "dfs.datanode.http.address",
            ANY_PORT));
  }

  /** The value of {@code fs.defaultFS}. */
  public String fileSystem() {
    return fileSystem;
  }

  /** The settings that it was last started with, which also serve a client. */
  public Path siteFile() {
    return folder().resolve("conf/hdfs-site.xml");
  }

  /**
   * Runs a command as the superuser, and returns what it prints.
   *
   * @param command its class below {@code org.apache.hadoop}, such as {@code fs.FsShell}
   */
  public String command(String command, String... arguments) {
    List<String> main =
        new ArrayList<>(List.of(HadoopCommand.class.getName(), "org.apache.hadoop." + command));
    main.addAll(List.of(arguments));
    Log output = new Log(folder().resolve("commands.log"), 0).fromNow();
    new ChildJvm(command, new Program(classPath(), main), options(), folder(), output)
        .awaitSuccess();
    return output.text();
  }

  @Override
  Program prepare(Map<String, String> overrides) {
    Path conf = folder().resolve("conf");
    Map<String, String> settings = settings();
    settings.putAll(overrides);
    SiteFile.write(siteFile(), settings);
    // The web servers cannot be turned off, and do not start without these folders.
    for (String pages : List.of("hdfs", "datanode", "static")) {
      perform(
          "create folders in " + conf,
          () -> Files.createDirectories(conf.resolve("webapps").resolve(pages)));
    }
    if (role == Role.NAME_NODE && !Files.exists(storage())) {
      run(new Program(classPath(), List.of(role.mainClass, "-format", "-nonInteractive")))
          .awaitSuccess();
    }
    return new Program(classPath(), List.of(role.mainClass));
  }

  @Override
  boolean isReady(String logged) {
    return logged.contains(role.readyLine);
  }

  private static String freeAddress() {
    return LOOPBACK + ":" + Ports.free();
  }

  private String classPath() {
    return siteFile().getParent() + File.pathSeparator + jars;
  }

  private Path storage() {
    return folder().resolve("storage");
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(addresses);
    settings.put("fs.defaultFS", fileSystem);
    settings.put("hadoop.tmp.dir", folder().resolve("tmp").toString());
    settings.put("dfs.namenode.name.dir", storage().toUri().toString());
    settings.put("dfs.datanode.data.dir", storage().toUri().toString());
    settings.put("dfs.replication", "1");
    // There is no second DataNode to wait for.
    settings.put("dfs.namenode.safemode.extension", "0");
    // The order to recover a dead region server's log comes in the answer to a heartbeat.
    settings.put("dfs.heartbeat.interval", "1");
    return settings;
  }
}
