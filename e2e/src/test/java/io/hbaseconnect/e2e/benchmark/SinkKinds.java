package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.hbaseconnect.e2e.fixture.Registry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Each kind of record and write, beside a bare client that must leave the same cells. */
final class SinkKinds {
  private static final byte[] D = Bench.FAMILY;
  private static final byte[] C0 = {'c', '0'};
  private static final int TABLES = 200;

  private final Bench bench;

  /** What a bare client sends for a JSON record. */
  private interface JsonAction {
    Row of(byte[] key, JsonNode value) throws IOException;
  }

  /**
   * @param share by how much its records are fewer than the usual, as they are larger
   * @param filled whether the table has three columns of each row beforehand
   */
  private record Kind(
      String name,
      int share,
      boolean filled,
      Map<String, String> settings,
      IntFunction<byte[]> value,
      BareLoops.Action bare) {}

  SinkKinds(Bench bench) {
    this.bench = bench;
  }

  void modes() {
    measure("Put", Map.of(), Load::json, SinkKinds::put);
    measure(
        "Append",
        Map.of("write.mode", "append"),
        i -> "{\"c0\":\"" + Load.value(i, 0) + "\"}",
        (key, value) ->
            new Append(key).addColumn(D, C0, text(value.get("c0"))).setReturnResults(false));
    measure(
        "Increment",
        Map.of("write.mode", "increment"),
        i -> "{\"c0\":" + i + "}",
        (key, value) ->
            new Increment(key).addColumn(D, C0, value.get("c0").asLong()).setReturnResults(false));
    measureFilled("delete-row", i -> "{}", (key, value) -> new Delete(key));
    measureFilled("delete-family", i -> "{\"c0\":0}", (key, value) -> new Delete(key).addFamily(D));
    measureFilled(
        "delete-qualifiers", i -> "{\"c0\":0}", (key, value) -> new Delete(key).addColumns(D, C0));
    measureFilled(
        "delete-then-put",
        i -> Load.json(i).replace("c0", "cx"),
        (key, value) ->
            RowMutations.of(
                List.of(new Delete(key, System.currentTimeMillis() - 1), put(key, value))));
    measure(
        "Put with a check",
        Map.of("check.column", "d:c0"),
        Load::json,
        (key, value) -> CheckAndMutate.newBuilder(key).ifNotExists(D, C0).build(put(key, value)));
    measure(
        "`:timestamp`, a null field in each record",
        Map.of("mapping.columns", "at :timestamp"),
        i -> Load.json(i).replace("{", "{\"at\":1700000000000,\"gone\":null,"),
        (key, value) -> {
          Put put = new Put(key, value.get("at").asLong());
          IntStream.range(0, Load.FIELDS)
              .forEach(f -> put.addColumn(D, ("c" + f).getBytes(UTF_8), text(value.get("c" + f))));
          Delete delete = new Delete(key).addColumns(D, "gone".getBytes(UTF_8), put.getTimestamp());
          return RowMutations.of(List.of(delete, put));
        });
  }

  void envelopes() {
    measureEnvelope(
        "Debezium",
        "{\"before\":null,\"after\":%s,\"source\":{\"db\":\"shop\",\"table\":\"t\"},\"op\":\"c\"}",
        value -> value.get("after"));
    measureEnvelope(
        "Maxwell",
        "{\"database\":\"shop\",\"table\":\"t\",\"type\":\"insert\",\"ts\":1700000000,"
            + "\"primary_key_columns\":[\"id\"],\"data\":%s}",
        value -> value.get("data"));
    measureEnvelope(
        "Canal",
        "{\"database\":\"shop\",\"table\":\"t\",\"type\":\"INSERT\",\"isDdl\":false,"
            + "\"pkNames\":[\"id\"],\"data\":[%s]}",
        value -> value.get("data").get(0));
    measureEnvelope(
        "GoldenGate",
        "{\"table\":\"SHOP.T\",\"op_type\":\"I\",\"op_ts\":\"2024-02-29 10:00:01.000000\","
            + "\"primary_keys\":[\"id\"],\"after\":%s}",
        value -> value.get("after"));
  }

  void shapes() {
    IntFunction<String> nested = i -> "{\"m\":" + Load.json(i) + "}";
    JsonAction members = (key, value) -> BareLoops.put(key, "m.", value.get("m"));
    measure("Nested values, flattened", Map.of("nested.fields", "flatten"), nested, members);
    measure("A map", Map.of("mapping.columns", "m d:m.* string"), nested, members);
    measure(
        "A sub-table, 100 cells a row",
        Map.of("mapping.columns", "user :key, order :qualifier, item :value"),
        i ->
            "{\"user\":\"%s\",\"order\":\"o%d\",\"item\":\"%s\"}"
                .formatted(Load.key(i / 100), i, Load.value(i, 0)),
        (key, value) ->
            new Put(text(value.get("user")))
                .addColumn(D, text(value.get("order")), text(value.get("item"))));
    IntFunction<String> wide =
        i ->
            IntStream.range(0, 1000)
                .mapToObj(field -> "\"c" + field + "\":\"" + Load.value(i, field) + "\"")
                .collect(joining(",", "{", "}"));
    measure(json("Rows of 1,000 columns", 100, false, Map.of(), wide, SinkKinds::put));
    IntFunction<String> large = i -> "{\"c0\":\"" + Load.value(i, 0).repeat(5000) + "\"}";
    measure(json("Cells of 100 KB", 100, false, Map.of(), large, SinkKinds::put));
  }

  void avro() {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("row").fields();
    IntStream.range(0, Load.FIELDS).forEach(field -> fields.requiredString("c" + field));
    Schema schema = fields.endRecord();
    Registry registry = new Registry(bench.sandbox);
    long id = registry.register("rows-value", "AVRO", schema.toString()).orElseThrow();
    int header = 1 + Long.BYTES;
    IntFunction<byte[]> value =
        i -> {
          ByteBuffer bytes =
              ByteBuffer.allocate(header + 21 * Load.FIELDS).put((byte) 0).putLong(id);
          // Avro doubles a text's length.
          IntStream.range(0, Load.FIELDS)
              .forEach(field -> bytes.put((byte) 40).put(Load.value(i, field).getBytes(UTF_8)));
          return bytes.array();
        };
    GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema);
    BareLoops.Action bare =
        record -> {
          byte[] bytes = record.value();
          GenericRecord row =
              reader.read(
                  null,
                  DecoderFactory.get().binaryDecoder(bytes, header, bytes.length - header, null));
          Put put = new Put(record.key());
          for (Schema.Field field : schema.getFields()) {
            put.addColumn(
                D, field.name().getBytes(UTF_8), row.get(field.pos()).toString().getBytes(UTF_8));
          }
          return put;
        };
    Map<String, String> converter =
        registry.aimed(
            Map.of(
                "value.converter", "io.apicurio.registry.utils.converter.AvroConverter",
                "value.converter.apicurio.registry.url", "",
                "value.converter.apicurio.registry.headers.enabled", "false"));
    bench.withWorker(
        UnaryOperator.identity(),
        () -> {
          registry.install(Map.of("plugin.discovery", "hybrid_warn"));
          measure(new Kind("Avro records", 1, false, converter, value, bare));
        });
  }

  /** Each region's memstore takes heap in chunks of 2 MB, beside a block cache that may be full. */
  void manyTables() {
    bench.withHBase(options -> options.withHeap("4g"), this::writeManyTables);
  }

  /** Both write to the same tables, so our rows are counted by their timestamps. */
  private void writeManyTables() {
    List<String> tables = IntStream.range(0, TABLES).mapToObj(i -> "many" + i).toList();
    Bench.inParallel(
        tables,
        table ->
            bench.administer(
                admin ->
                    admin.createTable(
                        TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(D))
                            .build())));
    bench.atTwoSizes(
        "One task, " + TABLES + " tables",
        1,
        rows -> {
          String topic =
              bench.newTopic(
                  rows,
                  i ->
                      Load.json(i)
                          .replace("{", "{\"t\":\"many" + i % TABLES + "\",")
                          .getBytes(UTF_8));
          long start = System.currentTimeMillis();
          double ours =
              Bench.seconds(
                  () -> bench.sink(topic, Map.of("table.name.expression", "t", "tasks.max", "1")));
          Bench.require(
              tables.stream().mapToLong(table -> bench.countRows(table, start)).sum() == rows,
              "rows are missing");
          double bare = Bench.seconds(() -> BareLoops.putByField(bench, topic, "t"));
          bench.dropTopic(topic);
          return new Report.Seconds(ours, bare);
        });
    Bench.inParallel(tables, bench::drop);
  }

  /** Each record gets the cell of another table's row, by one get. */
  void lookup() {
    String names = bench.newTable();
    SourceRaces.fill(bench, names, bench.rows, 1, "n");
    Map<String, String> settings = new HashMap<>(Map.of("transforms", "look"));
    ImmutableMap.<String, String>builder()
        .putAll(bench.sandbox.hbase().clientSettings())
        .put("type", "io.hbaseconnect.source.lookup.HBaseLookup")
        .put("table.name", names)
        .put("mapping.columns", "kafka.key :key string, n0 d:n0 string")
        .buildOrThrow()
        .forEach((key, value) -> settings.put("transforms.look." + key, value));
    byte[] n0 = {'n', '0'};
    JsonAction bare =
        (key, value) -> put(key, value).addColumn(D, n0, bench.get(names, key).value());
    measure(json("The lookup", 4, false, settings, Load::json, bare));
    bench.drop(names);
  }

  private void measureEnvelope(String tool, String envelope, UnaryOperator<JsonNode> row) {
    measure(
        tool + "'s envelope",
        Map.of("input.format", tool, "mapping.columns", "kafka.key :key"),
        i -> envelope.formatted(Load.json(i).replace("{", "{\"id\":\"" + Load.key(i) + "\",")),
        (key, value) -> put(key, row.apply(value)));
  }

  private void measureFilled(String mode, IntFunction<String> value, JsonAction bare) {
    measure(json("`" + mode + "`", 1, true, Map.of("write.mode", mode), value, bare));
  }

  private void measure(
      String name, Map<String, String> settings, IntFunction<String> value, JsonAction bare) {
    measure(json(name, 1, false, settings, value, bare));
  }

  private static Kind json(
      String name,
      int share,
      boolean filled,
      Map<String, String> settings,
      IntFunction<String> value,
      JsonAction bare) {
    return new Kind(
        name,
        share,
        filled,
        settings,
        i -> value.apply(i).getBytes(UTF_8),
        record -> bare.of(record.key(), BareLoops.JSON.readTree(record.value())));
  }

  private void measure(Kind kind) {
    bench.atTwoSizes(
        kind.name,
        kind.share,
        rows -> {
          String topic = bench.newTopic(rows, kind.value);
          List<String> tables = Stream.of(0, 1).parallel().map(i -> bench.newTable()).toList();
          if (kind.filled) {
            Bench.inParallel(tables, table -> SourceRaces.fill(bench, table, rows, 3, "c"));
          }
          Report.Seconds seconds =
              new Report.Seconds(
                  Bench.seconds(() -> bench.sink(topic, tables.get(0), kind.settings)),
                  Bench.seconds(() -> BareLoops.batches(bench, topic, tables.get(1), kind.bare)));
          Bench.require(
              tables.parallelStream().map(this::digest).distinct().count() == 1,
              kind.name + ": the two tables differ");
          Bench.inParallel(tables, bench::drop);
          bench.dropTopic(topic);
          return seconds;
        });
  }

  private long digest(String table) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    bench.scan(
        table,
        new Scan().addFamily(D),
        row -> {
          hasher.putBytes(row.getRow());
          for (Cell cell : row.rawCells()) {
            hasher.putBytes(CellUtil.cloneQualifier(cell)).putBytes(CellUtil.cloneValue(cell));
          }
        });
    return hasher.hash().asLong();
  }

  private static Put put(byte[] key, JsonNode fields) {
    return BareLoops.put(key, "", fields);
  }

  private static byte[] text(JsonNode value) {
    return value.asText().getBytes(UTF_8);
  }
}
