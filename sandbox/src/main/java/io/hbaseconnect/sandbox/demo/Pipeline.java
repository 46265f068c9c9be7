package io.hbaseconnect.sandbox.demo;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static io.hbaseconnect.sandbox.demo.JsonLines.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.Sandbox;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.Wait;
import io.hbaseconnect.sandbox.client.HBaseClient;
import io.hbaseconnect.sandbox.client.HBaseClient.StoredCell;
import io.hbaseconnect.sandbox.client.KafkaClient;
import io.hbaseconnect.sandbox.client.TopicReader;
import io.hbaseconnect.sandbox.server.Server;
import io.hbaseconnect.sandbox.server.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The two connectors of {@code config/} on a running sandbox. JSON's null is a tombstone here. */
final class Pipeline implements AutoCloseable {
  static final String SINK_FILE = "hbase-sink.json";
  static final String SOURCE_FILE = "hbase-source.json";

  // The names that those files give.
  static final String SINK = "hbase-sink";
  static final String SOURCE = "hbase-source";
  static final String INPUT = "records";
  static final String TABLE = "records";
  static final String OUTPUT = "hbase.records";

  private static final int PARTITIONS = 2;

  private final Project project;
  private final Sandbox sandbox;
  private final boolean followsLog;
  private final KafkaClient kafka;
  private final HBaseClient hbase;
  private final TopicReader output;
  private final Map<String, Map<String, String>> deployed = new HashMap<>();
  private final Map<String, JsonNode> received = new HashMap<>();

  Pipeline(Project project, Sandbox sandbox, boolean followsLog) {
    this.followsLog = followsLog;
    this.project = project;
    this.sandbox = sandbox;
    kafka = new KafkaClient(sandbox.kafka().address());
    hbase = new HBaseClient(sandbox.hbase().clientSettings());
    kafka.createTopic(INPUT, PARTITIONS);
    kafka.createTopic(OUTPUT, PARTITIONS, Map.of("cleanup.policy", "compact"));
    output = kafka.read(OUTPUT);
  }

  void deploySink(String keyField) {
    String field = "`" + keyField.replace("`", "``") + "`";
    deploy(SINK_FILE, Map.of("mapping.columns", field + " :key, * d:*"));
  }

  void deploySource() {
    // The default of five seconds allows for a busy cluster, and would only slow the show.
    Map<String, String> settings = new HashMap<>(Map.of("scan.delay.ms", "1000"));
    if (followsLog) {
      SandboxException.perform(
          "have the family replicated",
          () -> {
            try (Admin admin = hbase.connection().getAdmin()) {
              ColumnFamilyDescriptor family =
                  admin.getDescriptor(TableName.valueOf(TABLE)).getColumnFamily(new byte[] {'d'});
              admin.modifyColumnFamily(
                  TableName.valueOf(TABLE),
                  ColumnFamilyDescriptorBuilder.newBuilder(family).setScope(1).build());
            }
          });
      settings = Map.of("capture", "log", "capture.log.host", "localhost");
    }
    deploy(SOURCE_FILE, settings);
  }

  private void deploy(String file, Map<String, String> overrides) {
    Map<String, String> config = ConfigFiles.readJson(project.config(file));
    config.putAll(sandbox.hbase().clientSettings());
    config.putAll(overrides);
    sandbox.worker().rest().deploy(config);
    deployed.put(file, config);
  }

  /** What the archive's {@code verify} prints for a deployed file. Throws unless all is equal. */
  List<String> verify(String file) {
    Path config = sandbox.logs().resolve(file + ".properties");
    Path errors = sandbox.logs().resolve("verify.log");
    ConfigFiles.writeProperties(config, requireNonNull(deployed.get(file)));
    ProcessBuilder command =
        new ProcessBuilder(
                "sh",
                sandbox.commandLine().toString(),
                "verify",
                config.toString(),
                "--worker-config",
                sandbox.worker().configFile().toString())
            .redirectError(errors.toFile());
    command.environment().put("JAVA_HOME", Worker.javaHome().toString());
    command.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return attempt(
        "run verify",
        () -> {
          Process process = command.start();
          String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
          if (process.waitFor() != 0) {
            throw new SandboxException(
                "verify has found a fault.\n" + printed + Files.readString(errors));
          }
          return printed.lines().toList();
        });
  }

  void send(Map<String, ? extends JsonNode> byKey) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    byKey.forEach(
        (key, value) ->
            records.add(
                new ProducerRecord<>(
                    INPUT,
                    key.getBytes(UTF_8),
                    value.isNull() ? null : value.toString().getBytes(UTF_8))));
    kafka.send(records);
  }

  /** How many records the sink has written and committed. */
  long committed() {
    return kafka.committed(SINK, INPUT).values().stream().mapToLong(Long::longValue).sum();
  }

  List<StoredCell> scan(Scan scan) {
    return hbase.scan(TABLE, scan);
  }

  /** The last value that has come back for each key. */
  Map<String, JsonNode> received() {
    for (var record : output.readNew()) {
      byte[] value = record.value();
      received.put(
          attempt("read " + OUTPUT, () -> JSON.readTree(record.key())).asText(),
          value == null
              ? NullNode.getInstance()
              : attempt("read " + OUTPUT, () -> JSON.readTree(value)));
    }
    return Collections.unmodifiableMap(received);
  }

  /** Whether the condition came true in time. A server or connector that fails ends the wait. */
  boolean await(Duration limit, BooleanSupplier condition) {
    return Wait.atMost(
        limit,
        () -> {
          sandbox.servers().forEach(Server::requireRunning);
          List.of(SINK, SOURCE).forEach(sandbox.worker().rest()::requireNoFailure);
          return condition.getAsBoolean();
        });
  }

  @Override
  public void close() {
    try (kafka;
        hbase) {
      output.close();
    }
  }
}
