package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify} in a small heap, on a large pipeline that is being written to. */
@EndToEnd
@Tag("long")
@Timeout(3600)
class VerifyLongIT {
  private static final int ROWS = Integer.getInteger("verify.rows", 1_000_000);
  private static final Duration LOAD_LIMIT = Duration.ofMinutes(30);

  /** With answers this small, a scan is under way whenever its region is opened anew. */
  @Test
  void sourceIsVerifiedWhileItsRegionMoves(Scenario scenario, @TempDir Path own) throws Exception {
    Table table = scenario.table().create("d");
    table.write(
        IntStream.range(0, 20_000)
            .mapToObj(
                i ->
                    new Put(Bytes.toBytes("r" + i))
                        .addColumn(
                            Bytes.toBytes("d"), Bytes.toBytes("v"), 1, Bytes.toBytes("x" + i)))
            .toList());
    Config<Source> config =
        scenario.source().with("mapping.columns", "kafka.key :key string, v d:v string");
    config.deploy().awaitMessages(20_000);
    Verifier verifier = new Verifier(new CommandLine(own, ""), scenario);
    FutureTask<Verifier.Result> verifying =
        new FutureTask<>(
            () -> verifier.verify(config.with("hbase.client.scanner.max.result.size", 1000)));

    new Thread(verifying).start();
    while (!verifying.isDone()) {
      table.administer(
          (admin, name) -> {
            byte[] region = admin.getRegions(name).get(0).getRegionName();
            admin.unassign(region);
            admin.assign(region);
          });
      Thread.sleep(700);
    }

    assertThat(verifying.get().counts()).containsExactly(0, 20_000, 0, 0, 0);
  }

  @Test
  void findsEachPlantedDifferenceAndNoOtherUnderLoad(Scenario scenario, @TempDir Path folder)
      throws Exception {
    scenario.createTopic(scenario.name(), 2);
    scenario.table().create(List.of(Table.family("d", 1)), "4", "8", "c");
    Config<Sink> sinkConfig = scenario.sink().with("tasks.max", 2);
    Config<Source> sourceConfig =
        scenario
            .source()
            .with("tasks.max", 2)
            .with("producer.override.batch.size", 262_144)
            .without("reconcile.interval.ms");
    Sink sink = sinkConfig.deploy();
    for (int first = 0; first < ROWS; first += 50_000) {
      scenario
          .topic()
          .send(IntStream.range(first, first + 50_000).mapToObj(row -> record(row, row)).toList());
    }
    sink.awaitCommitted(LOAD_LIMIT);
    scenario.table().administer(Admin::flush);
    Source source = sourceConfig.deploy();
    source
        .await()
        .atMost(LOAD_LIMIT)
        .pollInterval(Duration.ofSeconds(2))
        .until(() -> source.metric("rows") >= ROWS && source.metric("lag-ms") < 10_000);
    Verifier verifier = new Verifier(new CommandLine(folder, "-Xmx256m"), scenario);

    // The source carries what is planted in the table to its topic, and is right to.
    for (int row = 0; row < 30; row++) {
      scenario
          .table()
          .delete(key(row))
          .put("{'%s': {'d:v': '-1'}, 'stray%d': {'d:v': '0'}}".formatted(key(100 + row), row));
      scenario
          .output()
          .sendTombstone(key(200 + row))
          .send(key(300 + row), "{v: -1}")
          .send("extra" + row, "{v: 0}");
    }
    for (int row = 400; row < 410; row++) {
      scenario.table().put("{'%s': {'d:v': '-1'}}".formatted(key(row)));
      scenario.output().send(key(100 + row), "{v: -1}");
    }

    AtomicBoolean going = new AtomicBoolean(true);
    FutureTask<Void> load = new FutureTask<>(() -> write(scenario, going));
    new Thread(load, "verify-load").start();
    try {
      for (Config<?> config : List.of(sourceConfig, sinkConfig)) {
        Verifier.Result result = verifier.verify(config);
        assertThat(result.counts().subList(2, 5)).as(result.out()).containsExactly(30, 30, 40);
        assertThat(result.json().get("equal").asInt()).isGreaterThan(ROWS * 9 / 10);
      }
    } finally {
      going.set(false);
      load.get();
    }
  }

  @Test
  void largeRowsThatAllDifferFitIntoASmallHeap(Scenario scenario, @TempDir Path folder)
      throws Exception {
    int rows = 500;
    String wrong = "w".repeat(500_000);
    Config<Sink> sink = scenario.sink().with("mapping.columns", "v d:v string");
    Config<Source> source =
        scenario.source().with("mapping.columns", "kafka.key :key string, v d:v string");
    Table table = scenario.table().create("d");
    // No connector runs, so both topics keep other values than the table has.
    for (int row = 0; row < rows; row++) {
      Message record = Message.text(key(row), "{\"v\":\"" + "r".repeat(500_000) + "\"}");
      scenario.topic().send(record);
      scenario.output().send(record);
      table.write(
          List.of(
              new Put(Bytes.toBytes(key(row)))
                  .addColumn(Bytes.toBytes("d"), Bytes.toBytes("v"), Bytes.toBytes(wrong))));
    }
    Verifier verifier = new Verifier(new CommandLine(folder, "-Xmx256m"), scenario);

    for (Config<?> config : List.of(sink, source)) {
      Verifier.Result result = verifier.verify(config, "--examples", "500");
      assertThat(result.counts()).containsExactly(3, 0, 0, 0, rows);
      assertThat(result.json().get("examples")).hasSize(rows);
    }
    Config<Sink> uncatalogued = sink.with("catalog.table", "");
    assertThat(verifier.verify(uncatalogued, "--repair", "--yes").counts())
        .containsExactly(0, 0, 0, 0, rows);
  }

  /** Some hundred updates and deletes a second, which spare the rows with a planted difference. */
  private static Void write(Scenario scenario, AtomicBoolean going) throws InterruptedException {
    Random random = new Random(1);
    while (going.get()) {
      scenario
          .topic()
          .send(
              random
                  .ints(20, 1000, 50_000)
                  .mapToObj(
                      row ->
                          random.nextInt(5) == 0
                              ? Message.tombstone(key(row))
                              : record(row, random.nextInt()))
                  .toList());
      Thread.sleep(100);
    }
    return null;
  }

  private static Message record(int row, int value) {
    return Message.text(key(row), "{\"v\":" + value + "}");
  }

  private static String key(int row) {
    return HexFormat.of().toHexDigits(row * 0x9E3779B1);
  }
}
