package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hbaseconnect.sandbox.SandboxException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * What a program does that uses only the two clients, with their defaults and one thread for each
 * task.
 */
final class BareLoops {
  static final ObjectMapper JSON = new ObjectMapper();

  private BareLoops() {}

  /** What is sent for a record. */
  interface Action {
    Row of(ConsumerRecord<byte[], byte[]> record) throws IOException;
  }

  /** How a table goes to a topic. The form is given each row's JSON. */
  record Copy(Scan scan, boolean transactions, UnaryOperator<byte[]> form) {}

  private interface Writer {
    void write(
        Iterable<ConsumerRecord<byte[], byte[]>> records,
        Function<String, BufferedMutator> mutators)
        throws Exception;
  }

  static void put(Bench bench, String topic, String table) {
    consume(
        bench,
        topic,
        Bench.TASKS,
        (records, mutators) -> {
          BufferedMutator mutator = mutators.apply(table);
          for (ConsumerRecord<byte[], byte[]> record : records) {
            mutator.mutate(
                record.value() == null
                    ? new Delete(record.key())
                    : put(record.key(), "", JSON.readTree(record.value())));
          }
        });
  }

  /** One thread puts each record in the table that a field names. */
  static void putByField(Bench bench, String topic, String field) {
    consume(
        bench,
        topic,
        1,
        (records, mutators) -> {
          for (ConsumerRecord<byte[], byte[]> record : records) {
            JsonNode value = JSON.readTree(record.value());
            mutators.apply(value.get(field).asText()).mutate(put(record.key(), "", value));
          }
        });
  }

  static void increment(Bench bench, String topic, String table) {
    batches(
        bench,
        topic,
        table,
        record ->
            new Increment(record.key())
                .addColumn(
                    Bench.FAMILY, new byte[] {'n'}, JSON.readTree(record.value()).get("n").asLong())
                .setReturnResults(false));
  }

  /** One batch for each poll. */
  static void batches(Bench bench, String topic, String table, Action action) {
    consume(
        bench,
        topic,
        Bench.TASKS,
        (records, mutators) -> {
          List<Row> batch = new ArrayList<>();
          for (ConsumerRecord<byte[], byte[]> record : records) {
            batch.add(action.of(record));
          }
          try (var handle = bench.hbase.connection().getTable(TableName.valueOf(table))) {
            handle.batch(batch, new Object[batch.size()]);
          }
        });
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // The topic is read afterwards, to see what has arrived.
  static void scan(Bench bench, String table, String topic, Copy copy) {
    byte[] middle = {'8'};
    inParallel(
        Bench.TASKS,
        task -> {
          Map<String, Object> settings = new HashMap<>();
          settings.put("bootstrap.servers", bench.sandbox.kafka().address());
          if (copy.transactions) {
            settings.put("transactional.id", topic + "-bare-" + task);
          }
          Scan scan = SandboxException.attempt("copy a scan", () -> new Scan(copy.scan));
          try (var producer =
              new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            if (copy.transactions) {
              producer.initTransactions();
              producer.beginTransaction();
            }
            bench.scan(
                table,
                task == 0 ? scan.withStopRow(middle) : scan.withStartRow(middle),
                row ->
                    producer.send(
                        new ProducerRecord<>(topic, row.getRow(), copy.form.apply(json(row)))));
            if (copy.transactions) {
              producer.commitTransaction();
            }
          }
        });
  }

  /** A row's JSON in an envelope of about Debezium's size. */
  static byte[] enveloped(byte[] row) {
    long now = System.currentTimeMillis();
    String rest =
        ",\"source\":{\"version\":\"1.0.0\",\"connector\":\"hbase\",\"name\":\"bare\",\"ts_ms\":"
            + now
            + ",\"snapshot\":\"true\",\"db\":\"default\",\"table\":\"t\"},\"op\":\"r\",\"ts_ms\":"
            + now
            + "}";
    return Bytes.add(Bytes.toBytes("{\"before\":null,\"after\":"), row, Bytes.toBytes(rest));
  }

  private static byte[] json(Result row) {
    ObjectNode value = JSON.createObjectNode();
    for (Cell cell : row.rawCells()) {
      value.put(
          Bytes.toString(
              cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength()),
          Bytes.toString(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()));
    }
    return SandboxException.attempt("write JSON", () -> JSON.writeValueAsBytes(value));
  }

  /** A cell for each field, whose name follows the prefix. */
  static Put put(byte[] key, String prefix, JsonNode fields) {
    Put put = new Put(key);
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      put.addColumn(
          Bench.FAMILY,
          prefix.concat(field.getKey()).getBytes(UTF_8),
          field.getValue().asText().getBytes(UTF_8));
    }
    return put;
  }

  private static void consume(Bench bench, String topic, int threads, Writer writer) {
    Map<Integer, Long> ends = bench.kafka.ends(topic);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", bench.sandbox.kafka().address(), "auto.offset.reset", "earliest");
    inParallel(
        threads,
        thread ->
            SandboxException.perform(
                "copy " + topic,
                () -> {
                  List<TopicPartition> own =
                      ends.keySet().stream()
                          .filter(partition -> partition % threads == thread)
                          .map(partition -> new TopicPartition(topic, partition))
                          .toList();
                  Map<String, BufferedMutator> mutators = new HashMap<>();
                  try (var consumer =
                      new KafkaConsumer<>(
                          settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
                    consumer.assign(own);
                    while (own.stream()
                        .anyMatch(p -> consumer.position(p) < ends.get(p.partition()))) {
                      writer.write(
                          consumer.poll(Duration.ofMillis(100)),
                          table -> mutators.computeIfAbsent(table, name -> mutator(bench, name)));
                    }
                  }
                  for (BufferedMutator mutator : mutators.values()) {
                    mutator.close();
                  }
                }));
  }

  private static BufferedMutator mutator(Bench bench, String table) {
    return SandboxException.attempt(
        "open " + table,
        () -> bench.hbase.connection().getBufferedMutator(TableName.valueOf(table)));
  }

  private static void inParallel(int threads, IntConsumer work) {
    Bench.inParallel(IntStream.range(0, threads).boxed().toList(), work::accept);
  }
}
