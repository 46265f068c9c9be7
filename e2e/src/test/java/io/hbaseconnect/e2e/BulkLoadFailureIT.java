package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.HeldWrites;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.sandbox.server.WriteGate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Where a load cannot work, the task says why once, leaves no file, and goes on with puts. */
@EndToEnd
@Order(EndToEnd.EARLY)
@ResourceLock(Backlog.LOCK)
class BulkLoadFailureIT {
  private Scenario scenario;
  private Table table;
  private Path staging;
  private Backlog backlog;
  private Config<Sink> config;

  @BeforeEach
  void fillTopic(Scenario given) {
    scenario = given;
    table = scenario.table();
    staging = scenario.hbase().staging().resolve(scenario.name());
    scenario.createTopic(scenario.name(), 2);
    backlog = new Backlog(scenario);
    config = scenario.sink().with(BulkLoadIT.loading(staging.toUri().toString()));
  }

  @Test
  void loadThatOneRegionRefusesGoesAsPuts(@TempDir Path gate) throws IOException {
    HeldWrites.of(table.create(List.of(Table.family("d", 1)), "8"), gate).refuseFiles();

    backlog.assertPut(config.deploy(), table, "refuse the files", "Their logs say why");
    try (Stream<Path> files = Files.walk(staging)) {
      assertThat(files.map(Path::toString)).noneMatch(file -> file.contains("task-"));
    }
  }

  @Test
  @Alone
  void loadThatTheWorkersDiskDoesNotTakeGoesAsPuts(@TempDir Path folder) throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    scenario.worker().stop();
    scenario.worker().configure(own -> own.withFlags(List.of("-Djava.io.tmpdir=" + temporary)));
    scenario.worker().start();
    // To fill a disk, a test would have to mount one. A file in the folder's place fails as well.
    Files.move(temporary, folder.resolve("gone"));
    Files.createFile(temporary);

    backlog.assertPut(config.deploy(), table, temporary.toString(), "Make room there");
  }

  @Test
  void loadThatTheGroupDoesNotConfirmGoesAsPuts() {
    Sink sink =
        config
            .with("consumer.override.heartbeat.interval.ms", 200_000)
            .with("consumer.override.session.timeout.ms", 300_000)
            .deploy();

    backlog.assertPut(sink, table, "no answer of its consumer group");
  }

  @Test
  void consumerWhoseBeansMayBeAnothersUsesPuts() {
    Sink sink = config.with("consumer.override.client.id", "team").deploy();

    backlog.assertPut(sink, table, "consumer.override.client.id");
  }

  /**
   * Hadoop's ZSTD codec needs native code. Its deflate codec stands in as one that reads nothing of
   * what a worker could write as ZSTD.
   */
  @Test
  @Tag("long")
  void filesAndTheirHalvesDoNotDependOnTheServersZstdCodec(@TempDir Path gate) throws IOException {
    scenario.hbase().stop();
    scenario
        .hbase()
        .configure(
            own ->
                own.with(
                    "hbase.io.compress.zstd.codec", "org.apache.hadoop.io.compress.DefaultCodec"));
    scenario.hbase().start();
    table.create(
        List.of(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                .setCompressionType(Compression.Algorithm.ZSTD)
                .build()));
    try {
      HeldWrites held = HeldWrites.of(table, gate);
      Sink sink = held.holdLoad(WriteGate.HOLD_NEXT_LOAD, config);
      table.administer((admin, name) -> admin.split(name, Bytes.toBytes("8")));
      sink.await().until(() -> table.regionCount() == 2);
      held.release();

      backlog.assertLoaded(sink, table);
      assertThat(scenario.workerLog()).contains("Successfully split into new HFiles");
    } finally {
      // The server could not open it with its usual settings.
      table.administer((admin, name) -> admin.disableTable(name));
    }
  }
}
