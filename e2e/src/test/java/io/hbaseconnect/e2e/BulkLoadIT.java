package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.client.HBaseClient.StoredCell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A sink that loads files, beside one that puts the same records. */
@EndToEnd
@ResourceLock(Backlog.LOCK)
class BulkLoadIT {
  private static final int RECORDS = 20_000;

  private Scenario scenario;
  private Path staging;
  private Table loaded;
  private Table put;

  @BeforeEach
  void name(Scenario given) {
    scenario = given;
    staging = scenario.hbase().staging().resolve(scenario.name());
    loaded = scenario.table();
    put = scenario.table(scenario.name() + "_put");
    scenario.createTopic(scenario.name(), 2);
  }

  /** Small fetches and a small disk make several loads of a small topic. */
  static Map<String, String> loading(String staging) {
    return Map.of(
        "bulk.load.enabled",
        "true",
        "bulk.load.staging.dir",
        staging,
        "bulk.load.min.lag.records",
        "500",
        "bulk.load.spill.bytes",
        "1048576");
  }

  @Test
  void tableEndsAsWithPutsAndTheTaskGoesBackToThem() throws IOException {
    create(
        family ->
            family
                .setMaxVersions(3)
                .setCompressionType(Compression.Algorithm.GZ)
                .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
                .setBloomFilterType(BloomType.ROWCOL));
    Random random = new Random(1);
    scenario
        .topic()
        .send(
            IntStream.range(0, RECORDS)
                .mapToObj(
                    i -> {
                      String key = key(i / 20 + random.nextInt(30));
                      return switch (random.nextInt(20)) {
                        case 0, 1 -> Message.tombstone(key);
                        case 2, 3 -> Message.json(key, "{a: null, c: " + i + "}");
                        default ->
                            i % 5000 == 4999
                                ? Message.json(key, "{c: 'no number'}")
                                : Message.json(
                                    key, "{a: 'v" + i + "', late" + i / 15_000 + ": " + i + "}");
                      };
                    })
                .toList());
    Path leftover =
        Files.createDirectories(
            staging.resolve("connector-" + scenario.name() + "-sink/task-0-crashed/d"));
    Files.writeString(leftover.resolve("file"), "of a task that has crashed");

    Sink sink = race(scenario.sink().with("mapping.columns", "c e:c long, * d:*"));

    assertThat(sink.deadLetters()).isNotEmpty();
    assertThat(versions(loaded, cell -> "")).containsExactlyElementsOf(versions(put, cell -> ""));
    long bulkLoaded = sink.metric("bulk-loaded");
    scenario.topic().send("after", "{c: 7}");
    sink.awaitCommitted();
    assertThat(sink.metric("bulk-loaded")).isEqualTo(bulkLoaded);
    assertThat(loaded.rows()).containsKey("after");
    try (Stream<Path> files = Files.walk(staging)) {
      assertThat(files.map(Path::toString)).noneMatch(file -> file.contains("task-"));
    }
  }

  /** Few times make ties, of which a put after a delete must step aside. */
  @Test
  void explicitTimestampsEndAsWithPuts() {
    // The Hadoop 2 under HBase 2.4 has Snappy only with its native library.
    Compression.Algorithm codec =
        loaded.ask((admin, name) -> admin.getClusterMetrics().getHBaseVersion()).startsWith("2.4.")
            ? Compression.Algorithm.GZ
            : Compression.Algorithm.SNAPPY;
    create(family -> family.setMaxVersions(100).setCompressionType(codec));
    Random random = new Random(2);
    List<Message> records = new ArrayList<>();
    Set<String> deletes = new HashSet<>();
    for (int i = 0; i < RECORDS; i++) {
      String key = key(i / 10 + random.nextInt(30));
      long time = 1000 + 10L * (i / 200);
      boolean tombstone = random.nextInt(50) == 0;
      Integer value = tombstone || random.nextInt(30) == 0 ? null : i;
      records.add(
          tombstone
              ? Message.tombstone(key)
              : Message.json(key, "{a: " + value + ", at: " + time + "}"));
      if (value == null) {
        deletes.add(key + "@" + time);
      }
    }
    scenario.topic().send(records);
    // How far a put steps aside depends on which deletes were coalesced or compacted away.
    Function<StoredCell, String> time =
        cell -> {
          long given = cell.timestamp() / 10 * 10;
          return "@" + (deletes.contains(cell.row() + "@" + given) ? given : cell.timestamp());
        };

    race(scenario.sink().with("mapping.columns", "a d:a long, at :timestamp long"));

    assertThat(versions(loaded, time)).containsExactlyElementsOf(versions(put, time));
  }

  @Test
  void sourceSendsTheLoadedRowsOfATableThatTheSinkHasMade() {
    scenario.topic().send("first", "{n: -1}");
    Config<Sink> config = scenario.sink().with(loading(staging.toUri().toString()));
    Sink sink = config.deploy().awaitCommitted();
    Source source =
        scenario
            .source()
            .without("scan.delay.ms", "poll.interval.ms", "reconcile.interval.ms")
            .deploy();
    source.awaitMessages(1);
    sink.stop();
    scenario
        .topic()
        .send(
            IntStream.range(0, RECORDS)
                .mapToObj(i -> Message.json(key(i), "{n: " + i + "}"))
                .toList());

    sink.resume();

    assertThat(sink.awaitCommitted().metric("bulk-loaded")).isPositive();
    source
        .await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> scenario.output().latest().size() == RECORDS + 1);
    assertThat(scenario.output().latest().get(key(RECORDS - 1)).get("n").asInt())
        .isEqualTo(RECORDS - 1);
  }

  @Test
  void recordThatFailsTheTaskLeavesTheGatheredOnesInTheTable() {
    scenario
        .topic()
        .send(
            IntStream.range(0, RECORDS)
                .mapToObj(i -> Message.json(key(i), "{c: " + i + "}").inPartition(0))
                .toList())
        .send(Message.json("bad", "{c: 'no number'}").inPartition(0));

    Sink sink =
        scenario
            .sink()
            .with("mapping.columns", "c d:c long")
            .with(loading(staging.toUri().toString()))
            .deploy();

    assertThat(sink.awaitFailure()).contains("at offset " + RECORDS);
    assertThat(scenario.workerLog())
        .contains("are bulk-loaded")
        .doesNotContain("Trying to load hfile");
    assertThat(loaded.rows()).hasSize(RECORDS);
  }

  @Test
  void directoryThatCannotBeUsedIsRefused() throws IOException {
    Path file = Files.writeString(Files.createDirectories(staging).resolve("file"), "");

    assertThat(scenario.sink().with(loading(file.toUri().toString())).errors())
        .containsOnlyKeys("bulk.load.staging.dir");
    for (String scheme : List.of("nothing", "s3a", "abfs")) {
      assertThat(scenario.sink().with(loading(scheme + "://localhost/dir")).errors())
          .containsOnlyKeys("bulk.load.staging.dir")
          .extractingByKey("bulk.load.staging.dir")
          .asString()
          .contains("no driver for " + scheme);
    }
  }

  private void create(UnaryOperator<ColumnFamilyDescriptorBuilder> settings) {
    for (Table table : List.of(loaded, put)) {
      table.create(
          List.of(
              settings.apply(ColumnFamilyDescriptorBuilder.newBuilder(new byte[] {'d'})).build(),
              Table.family("e", 1)),
          "4",
          "8",
          "c");
    }
  }

  /** Returns the sink that loads, once both have committed all. */
  private Sink race(Config<Sink> config) {
    Sink puts =
        config
            .with("name", put.name())
            .with("table.name.format", put.name())
            .withDeadLetters()
            .deploy()
            .awaitCommitted();
    Sink loads =
        config
            .with(loading(staging.toUri().toString()))
            .withDeadLetters()
            .deploy()
            .awaitCommitted();
    assertThat(loads.metric("bulk-loaded")).isGreaterThan(RECORDS / 4);
    assertThat(loads.deadLetters()).hasSameSizeAs(puts.deadLetters());
    return loads;
  }

  private static List<String> versions(Table table, Function<StoredCell, String> time) {
    return table.cells().stream()
        .filter(cell -> !cell.column().startsWith("_guard"))
        .map(cell -> cell.row() + " " + cell.column() + time.apply(cell) + "=" + cell.text())
        .toList();
  }

  private static String key(int number) {
    return HexFormat.of().toHexDigits(number * 0x9E3779B1);
  }
}
