package io.hbaseconnect.e2e.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.Sandbox;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.HBaseClient;
import io.hbaseconnect.sandbox.client.KafkaClient;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The servers, with the JVM's full compilers, and what every part does with them. */
final class Bench implements AutoCloseable {
  static final byte[] FAMILY = {'d'};
  static final int TASKS = 2;

  /** A worker's first work at two sizes is done so often beforehand. */
  private static final int WARM_UPS = 2;

  final int rows;
  final int rounds;
  final Report report = new Report();
  final Sandbox sandbox;
  final KafkaClient kafka;
  final HBaseClient hbase;
  private final AtomicInteger names = new AtomicInteger();
  private long warmWorker;

  Bench(Path folder, int rows, int rounds) {
    this.rows = rows;
    this.rounds = rounds;
    sandbox = new Sandbox(Project.current(), folder);
    sandbox.servers().forEach(server -> server.configure(ServerOptions::withFullJit));
    // The bare producer that the source is compared with has no transactions either.
    sandbox.worker().configureExactlyOnce(false);
    sandbox.start(server -> System.err.println(server.name() + " is ready."));
    kafka = new KafkaClient(sandbox.kafka().address());
    hbase = new HBaseClient(sandbox.hbase().clientSettings());
  }

  String newTopic() {
    String topic = "b" + names.incrementAndGet();
    kafka.createTopic(topic, TASKS);
    return topic;
  }

  /** With so many records, which have distinct keys. */
  String newTopic(int records, IntFunction<byte[]> value) {
    String topic = newTopic();
    Iterators.partition(IntStream.range(0, records).iterator(), 10_000)
        .forEachRemaining(
            numbers ->
                kafka.send(
                    Lists.transform(
                        numbers,
                        i ->
                            new ProducerRecord<>(
                                topic, Bytes.toBytes(Load.key(i)), value.apply(i)))));
    return topic;
  }

  String newTable() {
    return newTable(ColumnFamilyDescriptorBuilder.of(FAMILY));
  }

  /** Four regions that share hex keys evenly. */
  String newTable(ColumnFamilyDescriptor family) {
    String table = "b" + names.incrementAndGet();
    administer(
        admin ->
            admin.createTable(
                TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
                    .setColumnFamily(family)
                    .build(),
                Bytes.toByteArrays(new String[] {"4", "8", "c"})));
    return table;
  }

  void drop(String table) {
    administer(
        admin -> {
          admin.disableTable(TableName.valueOf(table));
          admin.deleteTable(TableName.valueOf(table));
        });
  }

  void dropTopic(String topic) {
    SandboxException.perform(
        "delete " + topic, () -> kafka.admin().deleteTopics(List.of(topic)).all().get());
  }

  interface AdminStep {
    void run(Admin admin) throws IOException;
  }

  void administer(AdminStep step) {
    SandboxException.perform(
        "administer HBase",
        () -> {
          try (Admin admin = hbase.connection().getAdmin()) {
            step.run(admin);
          }
        });
  }

  void scan(String table, Scan scan, Consumer<Result> receiver) {
    SandboxException.perform(
        "scan " + table,
        () -> {
          try (var handle = hbase.connection().getTable(TableName.valueOf(table));
              ResultScanner scanner = handle.getScanner(scan.setCacheBlocks(false))) {
            scanner.forEach(receiver);
          }
        });
  }

  /** Those with a cell from this time on. */
  long countRows(String table, long since) {
    LongAdder count = new LongAdder();
    Scan scan =
        SandboxException.attempt(
            "date a scan", () -> new Scan().setTimeRange(since, Long.MAX_VALUE));
    scan(table, scan, row -> count.increment());
    return count.sum();
  }

  Result get(String table, byte[] row) throws IOException {
    try (var handle = hbase.connection().getTable(TableName.valueOf(table))) {
      return handle.get(new Get(row));
    }
  }

  /** Reports some work on a tenth of the usual rows, and on all. The share divides both. */
  void atTwoSizes(String work, int share, IntFunction<Report.Seconds> race) {
    if (work.contains(System.getProperty("only", ""))) {
      if (warmWorker != sandbox.worker().pid()) {
        for (int round = 0; round < WARM_UPS; round++) {
          System.err.println("warm-up, " + work + ": " + race.apply(rows / share));
        }
        warmWorker = sandbox.worker().pid();
      }
      report.sizes(work, rows / share, race.apply(rows / share / 10), race.apply(rows / share));
    }
  }

  static double seconds(Runnable work) {
    Stopwatch watch = Stopwatch.createStarted();
    work.run();
    return watch.elapsed().toMillis() / 1e3;
  }

  /** Most such work only waits for HBase's master. */
  static <T> void inParallel(Collection<T> items, Consumer<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      items.stream()
          .map(item -> CompletableFuture.runAsync(() -> work.accept(item), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
  }

  /** Deploys a connector whose other settings are the defaults, and returns its name. */
  String deploy(String type, Map<String, String> settings) {
    Map<String, String> config = new HashMap<>(sandbox.hbase().clientSettings());
    String name = "connector" + names.incrementAndGet();
    config.putAll(
        Map.of("name", name, "connector.class", type, "tasks.max", Integer.toString(TASKS)));
    config.putAll(settings);
    sandbox.worker().rest().deploy(config);
    return config.get("name");
  }

  /** It looks five times a second, so as to leave the processors to the contender. */
  void await(String connector, BooleanSupplier done) {
    long deadline = System.nanoTime() + Duration.ofMinutes(10).toNanos();
    for (int look = 1; !done.getAsBoolean(); look++) {
      SandboxException.perform("wait", () -> Thread.sleep(200));
      if (look % 25 == 0) {
        sandbox.worker().requireRunning();
        sandbox.worker().rest().requireNoFailure(connector);
        require(System.nanoTime() - deadline < 0, connector + " has not finished in 10 minutes");
      }
    }
  }

  /** Copies a topic into a table with our sink. */
  void sink(String topic, String table, Map<String, String> settings) {
    sink(topic, with(settings, "table.name.format", table));
  }

  void sink(String topic, Map<String, String> settings) {
    Map<Integer, Long> ends = kafka.ends(topic);
    String name = deploy(Scenario.SINK, with(settings, "topics", topic));
    await(name, () -> kafka.committed(name, topic).equals(ends));
    sandbox.worker().rest().delete(name);
  }

  /** Copies a table into a topic with our source. */
  void source(String table, String topic, long count, Map<String, String> settings) {
    String name =
        deploy(Scenario.SOURCE, with(with(settings, "tables", table), "topic.name.format", topic));
    await(name, () -> size(topic) >= count);
    sandbox.worker().rest().delete(name);
    require(size(topic) == count, size(topic) + " records for " + count + " rows");
  }

  static Map<String, String> with(Map<String, String> settings, String key, String value) {
    return ImmutableMap.<String, String>builder().putAll(settings).put(key, value).buildOrThrow();
  }

  long size(String topic) {
    return kafka.ends(topic).values().stream().mapToLong(Long::longValue).sum();
  }

  /** Gives the worker other options for some work. */
  void withWorker(UnaryOperator<ServerOptions> change, Runnable work) {
    with(sandbox.worker(), change, work);
  }

  void withHBase(UnaryOperator<ServerOptions> change, Runnable work) {
    with(sandbox.hbase(), change, work);
  }

  private static void with(Server server, UnaryOperator<ServerOptions> change, Runnable work) {
    ServerOptions usual = server.options();
    server.stop();
    server.configure(change);
    server.start();
    work.run();
    server.stop();
    server.configure(options -> usual);
    server.start();
  }

  /** Runs the work, and logs how much processor time each JVM took. */
  void logged(String what, Runnable work) {
    Map<String, Long> pids = new LinkedHashMap<>();
    sandbox.allServers().stream()
        .filter(Server::isRunning)
        .forEach(server -> pids.put(server.name(), server.pid()));
    pids.put("this JVM", ProcessHandle.current().pid());
    Map<String, Long> before = ImmutableMap.copyOf(Maps.transformValues(pids, Bench::cpuMillis));
    work.run();
    System.err.println(
        "  "
            + what
            + " took processor ms "
            + Maps.transformEntries(pids, (name, pid) -> cpuMillis(pid) - before.get(name)));
  }

  static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalStateException(fault);
    }
  }

  @Override
  public void close() {
    try (sandbox;
        kafka) {
      hbase.close();
    }
  }

  static long cpuMillis(long pid) {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().totalCpuDuration())
        .map(Duration::toMillis)
        .orElse(0L);
  }
}
