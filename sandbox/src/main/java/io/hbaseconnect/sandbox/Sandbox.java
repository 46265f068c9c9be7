package io.hbaseconnect.sandbox;

import static io.hbaseconnect.sandbox.SandboxException.perform;

import com.google.common.base.Splitter;
import io.hbaseconnect.sandbox.server.Flink;
import io.hbaseconnect.sandbox.server.HBaseCluster;
import io.hbaseconnect.sandbox.server.HBaseServer;
import io.hbaseconnect.sandbox.server.HBaseService;
import io.hbaseconnect.sandbox.server.KafkaBroker;
import io.hbaseconnect.sandbox.server.Metastore;
import io.hbaseconnect.sandbox.server.SchemaRegistry;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.Site;
import io.hbaseconnect.sandbox.server.Tool;
import io.hbaseconnect.sandbox.server.Worker;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * HBase, Kafka and a distributed Connect worker that has the built archive installed. HBase is one
 * JVM in the small sandbox, and a cluster in the {@link #large} one.
 *
 * <p>Nothing runs before {@link #start}, so each server can be configured first. Closing kills them
 * all and deletes their data; the logs stay.
 */
public final class Sandbox implements AutoCloseable {
  private final Site site;
  private final HBaseService hbase;
  private final KafkaBroker kafka;
  private final Worker worker;
  private final List<Worker> addedWorkers = new ArrayList<>();
  private @Nullable Metastore metastore;
  private @Nullable SchemaRegistry registry;
  private final List<Server> rivals = new ArrayList<>();

  /** The small sandbox. It replaces whatever an earlier one left in {@code folder}. */
  public Sandbox(Project project, Path folder) {
    this(project, folder, site -> new HBaseServer(site, "HBase"));
  }

  private Sandbox(Project project, Path folder, Function<Site, HBaseService> newHBase) {
    site = new Site(project, folder.toAbsolutePath());
    Folders.delete(site.data());
    Folders.delete(site.logs());
    Folders.unzip(project.archive(), site.plugins());
    hbase = newHBase.apply(site);
    kafka = new KafkaBroker(site);
    worker = Worker.distributed(site, "Worker", kafka);
  }

  /** A sandbox with a {@link #cluster}. */
  public static Sandbox large(Project project, Path folder) {
    return new Sandbox(project, folder, HBaseCluster::new);
  }

  /** Starts the servers that are not running, and tells of each as it becomes ready. */
  public void start(Consumer<Server> onReady) {
    for (List<Server> stage : List.of(hbase.foundation(), servers())) {
      Server.startAll(stage.stream().filter(server -> !server.isRunning()).toList(), onReady);
    }
  }

  /** The servers that {@link #start} starts, each after those that it stores its data in. */
  public List<Server> servers() {
    return Stream.of(hbase.foundation(), hbase.nodes(), List.<Server>of(kafka, worker))
        .flatMap(List::stream)
        .toList();
  }

  /** HBase, whichever size it has. */
  public HBaseService hbaseService() {
    return hbase;
  }

  /** The small sandbox's HBase. */
  public HBaseServer hbase() {
    if (hbase instanceof HBaseServer server) {
      return server;
    }
    throw new SandboxException("The large sandbox has no single HBase server. Use cluster().");
  }

  /** The large sandbox's HBase. */
  public HBaseCluster cluster() {
    if (hbase instanceof HBaseCluster cluster) {
      return cluster;
    }
    throw new SandboxException("The small sandbox has no cluster. Use hbase(), or the large one.");
  }

  public KafkaBroker kafka() {
    return kafka;
  }

  public Worker worker() {
    return worker;
  }

  /** Hive's metastore, which is started when it is first asked for. */
  public synchronized Metastore metastore() {
    metastore = metastore == null ? new Metastore(site, "Metastore") : metastore;
    if (!metastore.isRunning()) {
      metastore.start();
    }
    return metastore;
  }

  /**
   * A schema registry, started when it is first asked for. It needs the profile {@code registries}.
   */
  public synchronized SchemaRegistry registry() {
    registry = registry == null ? new SchemaRegistry(site) : registry;
    if (!registry.isRunning()) {
      registry.start();
    }
    return registry;
  }

  /**
   * Runs the program of a module of {@code sandbox/servers} on that module's class path, and
   * returns the lines of the file that it is given first.
   */
  public List<String> runTool(String module, List<String> arguments) {
    try (Tool tool = new Tool(site, module)) {
      return tool.run(arguments);
    }
  }

  public Site site() {
    return site;
  }

  public Path logs() {
    return site.logs();
  }

  /**
   * Gives a worker, from its next start, the jars of a module of {@code sandbox/servers} as a
   * plugin.
   */
  public void addPlugin(Worker target, String module) {
    addPlugins(target, installPlugin(module));
  }

  /** Gives a worker, from its next start, the plugins in a folder. */
  public void addPlugins(Worker target, Path plugins) {
    target.configure(options -> options.with("plugin.path", site.plugins() + "," + plugins));
  }

  /** Makes a plugin of a module's jars, and returns the folder to name in {@code plugin.path}. */
  private Path installPlugin(String module) {
    Path plugins = site.data().resolve("plugins-" + module);
    Folders.delete(plugins);
    perform(
        "install " + module,
        () -> {
          Path folder = Files.createDirectories(plugins.resolve(module));
          for (String jar :
              Splitter.on(File.pathSeparatorChar).split(site.project().classPath(module))) {
            Files.copy(Path.of(jar), folder.resolve(Path.of(jar).getFileName()));
          }
        });
    return plugins;
  }

  /** Gives a worker, from its next start, the plugin archives that such a module has unpacked. */
  public void addUnpackedPlugins(Worker target, String module) {
    Path plugins = site.project().plugins(module);
    target.configure(options -> options.with("plugin.path", site.plugins() + "," + plugins));
  }

  /** Another worker of the same cluster, not yet started. */
  public synchronized Worker addWorker() {
    return add(Worker.distributed(site, nextWorkerName(), kafka));
  }

  /** A standalone worker for these {@code .properties} files, not yet started. */
  public synchronized Worker addStandaloneWorker(List<Path> connectorFiles) {
    return add(Worker.standalone(site, nextWorkerName(), kafka, connectorFiles));
  }

  /** Servers with Kerberos for these users, not yet started. The caller closes them. */
  public Realm addRealm(List<String> users, Duration ticketLifetime) {
    return new Realm(site, users, ticketLifetime);
  }

  /** Flink, not yet started. It needs a build with the profile benchmark or debezium. */
  public synchronized Flink addFlink() {
    Flink flink = new Flink(site);
    rivals.add(flink);
    return flink;
  }

  /** The {@link #servers}, and the benchmark's rivals. */
  public synchronized List<Server> allServers() {
    return Stream.concat(servers().stream(), rivals.stream()).toList();
  }

  private String nextWorkerName() {
    return "Worker-" + (addedWorkers.size() + 2);
  }

  private Worker add(Worker added) {
    addedWorkers.add(added);
    return added;
  }

  @Override
  public synchronized void close() {
    addedWorkers.forEach(Server::close);
    if (metastore != null) {
      metastore.close();
    }
    if (registry != null) {
      registry.close();
    }
    allServers().forEach(Server::close);
    Folders.delete(site.data());
  }

  /** The script {@code hbase-connect} of the archive that the workers have. */
  public Path commandLine() {
    return site.plugins()
        .resolve("kafka-connect-hbase-" + site.project().version() + "/bin/hbase-connect");
  }
}
