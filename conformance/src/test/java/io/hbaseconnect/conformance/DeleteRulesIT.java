package io.hbaseconnect.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.base.Ticker;
import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.cli.compare.ExpectedRow;
import io.hbaseconnect.cli.compare.StoredCell;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.RetryBackoff;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.server.HBaseServer;
import io.hbaseconnect.sandbox.server.Site;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.EditPacker;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.sort.SortedChanges;
import io.hbaseconnect.sink.table.FamilyProvisioner;
import io.hbaseconnect.sink.table.TableAbsence;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.write.MutationSink;
import io.hbaseconnect.sink.write.ServerClocks;
import io.hbaseconnect.sink.write.TableMetrics;
import io.hbaseconnect.sink.write.WriteContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The three classes that model HBase's rules for deletes and versions, against a server that gets
 * the same changes one at a time. The properties {@code seed} and {@code rows} vary the changes.
 */
class DeleteRulesIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROWS = Integer.getInteger("rows", 150);
  private static final TableName TABLE = TableName.valueOf("rules");
  private static final List<ColumnFamilyDescriptor> FAMILIES =
      History.VERSIONS.entrySet().stream()
          .map(
              family ->
                  ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family.getKey()))
                      .setMaxVersions(family.getValue())
                      .build())
          .toList();

  private static HBaseServer server;
  private static HBaseClient client;
  private static AsyncConnection hbase;
  private static PlainClient plain;

  private Timing timing;
  private List<History> histories;

  @BeforeAll
  static void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
    server = new HBaseServer(new Site(Project.current(), folder), "HBase");
    server.start();
    client = HBaseClient.open(new SinkConfig(server.clientSettings()).connection());
    client.create(
        TableDescriptorBuilder.newBuilder(TABLE)
            .setColumnFamilies(FAMILIES)
            .setColumnFamily(ReplayGuard.newFamily(Bytes.toBytes("_guard")))
            .build(),
        new byte[0][]);
    hbase = client.connection().join();
    plain = new PlainClient(hbase.getTable(TABLE));
  }

  @AfterAll
  static void stop() {
    if (client != null) {
      client.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachModelPredictsWhatChangesLeaveOneAtATime(Timing given) {
    timing = given;
    Random random = new Random(SEED);
    histories =
        IntStream.range(0, ROWS)
            .mapToObj(i -> new History(timing + "-" + i, timing, random))
            .toList();

    List<List<List<Cell>>> states = applyOneAtATime(history -> history.changes("plain"), "plain");

    List<List<Cell>> end = states.get(History.LENGTH);
    assertAll(
        () -> assertSame("ChangeCoalescer", coalesced(), end),
        () -> {
          // A sink that moves timestamps needs the row's marker, which a load does not read.
          if (!timing.movesTimes()) {
            assertSame("CellResolver", loaded(), end);
          }
        },
        () -> IntStream.range(0, ROWS).forEach(row -> assertExpected(row, states)));
  }

  /** The cells of each row before the first change, and after each. */
  private List<List<List<Cell>>> applyOneAtATime(
      Function<History, List<RowChange>> changesOf, String writer) {
    List<List<RowChange>> changes = histories.stream().map(changesOf).toList();
    List<List<List<Cell>>> states = new ArrayList<>(List.of(read(writer)));
    for (int step = 0; step < History.LENGTH; step++) {
      List<Mutation> mutations = new ArrayList<>();
      for (int row = 0; row < ROWS; row++) {
        if (step < changes.get(row).size()) {
          mutations.addAll(
              PlainClient.mutations(
                  changes.get(row).get(step),
                  states.get(step).get(row),
                  timing == Timing.ANY_ORDER));
        }
      }
      plain.send(mutations);
      states.add(read(writer));
    }
    return states;
  }

  /** The sink writes each history in two halves, so that the second meets stored cells. */
  private List<List<Cell>> coalesced() {
    Ticker ticker = Ticker.systemTicker();
    PartitionLease lease = new PartitionLease(Duration.ofMinutes(1), () -> 0, ticker.read());
    PartitionOffsetTracker tracker = new PartitionOffsetTracker();
    TopicConfigs topics = new TopicConfigs(Map.of("replay.guard", timing.guard));
    WritePolicy policy = new WritePolicy(topics.of("t"), topics.isGuarded(topics.of("t")), false);
    FamilyProvisioner families = new FamilyProvisioner(client, TABLE);
    families.refresh();
    EditPacker packer = new EditPacker();
    try (TableMetrics metrics = new TableMetrics("c", 0, TABLE, () -> 0)) {
      MutationSink sink =
          new MutationSink(
              hbase.getTable(TABLE),
              new ServerClocks(hbase, TABLE, ticker),
              families,
              new WriteBuffer(1 << 20, Duration.ZERO, ticker),
              new RetryBackoff(0, ticker),
              new TableAbsence(Duration.ZERO),
              metrics,
              new WriteContext(ticker, lease, null, bytes -> {}));
      long offset = 0;
      for (int start : List.of(0, History.LENGTH / 2)) {
        for (History history : histories) {
          for (RowChange change :
              history.changes("sink").subList(start, start + History.LENGTH / 2)) {
            TrackedRecord record =
                tracker.add(
                    new SinkRecord("t", 0, null, null, null, null, offset++), ticker.read());
            sink.add(BufferedChange.of(record, 0, change, policy, packer, false, ticker.read()));
          }
        }
        await()
            .pollInSameThread()
            .pollInterval(Duration.ofMillis(1))
            .atMost(Duration.ofMinutes(2))
            .until(
                () -> {
                  lease.polled(ticker.read());
                  sink.collect();
                  sink.dispatch(FlushMode.IMMEDIATE);
                  return sink.isIdle();
                });
      }
    }
    return read("sink");
  }

  /** One load takes the last changes of each history, as far back as they need no read. */
  private List<List<Cell>> loaded() throws IOException {
    applyOneAtATime(history -> history.changes("load").subList(0, loadStart(history)), "load");
    List<KeyValue> cells = new ArrayList<>();
    try (SortedChanges changes = new SortedChanges()) {
      for (History history : histories) {
        for (RowChange change :
            history.changes("load").subList(loadStart(history), History.LENGTH)) {
          changes.add(change, 0, 1, column -> History.VERSIONS.get(column.familyName()) > 1);
        }
      }
      changes.spill();
      assertThat(changes.count()).as("the changes of the load").isGreaterThan(ROWS / 2);
      long first = System.currentTimeMillis();
      CellResolver.Times times = new CellResolver.Times(first, first + History.VERSIONS.get("v"));
      new CellResolver(FAMILIES, times, cells::add).resolve(changes.cells());
    }
    List<Mutation> mutations = new ArrayList<>();
    for (KeyValue cell : cells) {
      byte[] row = CellUtil.cloneRow(cell);
      mutations.add(CellUtil.isDelete(cell) ? new Delete(row).add(cell) : new Put(row).add(cell));
    }
    plain.send(mutations);
    return read("load");
  }

  /** The first changes stay out of the load, so that its markers have something to hide. */
  private static int loadStart(History history) {
    List<RowChange> changes = history.changes("load");
    int start = History.LENGTH;
    // An exact delete can bare a version beyond its family's limit, which a load drops as a flush
    // does.
    if (changes.stream().anyMatch(RowChange::exact)) {
      return start;
    }
    while (start > 4 && needsNoRead(changes.get(start - 1))) {
      start--;
    }
    return start;
  }

  private static boolean needsNoRead(RowChange change) {
    return !change.sweeps()
        && !accumulates(change)
        && (change.timestamp() == RowChange.CLOCK || !change.deletes());
  }

  private static boolean accumulates(RowChange change) {
    return change.action() == RowChange.Action.APPEND
        || change.action() == RowChange.Action.INCREMENT;
  }

  /** After each change, the stored row is no difference, and one with a cell more or less is. */
  private void assertExpected(int row, List<List<List<Cell>>> states) {
    History history = histories.get(row);
    List<RowChange> changes = history.changes("plain");
    ExpectedRow expected = new ExpectedRow();
    Set<Long> deleteTimes = new HashSet<>();
    Set<Column> written = new HashSet<>();
    Set<Column> accumulated = new HashSet<>();
    for (int step = 0; step < History.LENGTH; step++) {
      RowChange change = changes.get(step);
      // The command does not judge exact deletes, and takes the guard's order of equal times.
      if (change.exact() || (change.writes() && deleteTimes.contains(change.timestamp()))) {
        return;
      } else if (timing == Timing.ANY_ORDER && change.deletes()) {
        deleteTimes.add(PlainClient.time(change, states.get(step).get(row)));
      }
      change.edits().stream()
          .filter(edit -> edit.op() == CellEdit.Op.WRITE)
          .forEach(edit -> (accumulates(change) ? accumulated : written).add(edit.column()));
      expected.apply(change, new RecordPosition("t", 0, step, 0));

      Map<Column, StoredCell> stored = new HashMap<>();
      for (Cell cell : states.get(step + 1).get(row)) {
        stored.putIfAbsent(
            Column.of(cell), new StoredCell(cell.getTimestamp(), CellUtil.cloneValue(cell)));
      }
      Verdict same = stored.isEmpty() ? Verdict.GONE : Verdict.EQUAL;
      assertThat(verdict(expected, stored))
          .as("ExpectedRow on %s after change %d of %s", stored.keySet(), step + 1, history)
          .isIn(same, accumulated.isEmpty() ? same : Verdict.ACCUMULATED);
      for (Column column : written) {
        Map<Column, StoredCell> other = new HashMap<>(stored);
        other.compute(column, (key, cell) -> cell == null ? new StoredCell(1, new byte[1]) : null);
        assertThat(verdict(expected, other).isDifference() || accumulated.contains(column))
            .as("ExpectedRow judges %s after change %d of %s", column, step + 1, history)
            .isTrue();
      }
    }
  }

  private static Verdict verdict(ExpectedRow expected, Map<Column, StoredCell> stored) {
    return expected
        .judge(stored, new CellFormats(CatalogEntry.EMPTY), column -> 0, Set.of())
        .verdict();
  }

  private void assertSame(String model, List<List<Cell>> actual, List<List<Cell>> expected) {
    for (int row = 0; row < ROWS; row++) {
      assertThat(promised(actual.get(row)))
          .as("%s on %s", model, histories.get(row))
          .isEqualTo(promised(expected.get(row)));
    }
  }

  /** Each column's versions, newest first. Appends and increments that coalesce make only one. */
  private Map<Column, List<String>> promised(List<Cell> cells) {
    Map<Column, List<String>> columns = new TreeMap<>();
    for (Cell cell : cells) {
      Column column = Column.of(cell);
      boolean accumulates =
          timing == Timing.SERVER_CLOCK
              && (History.TEXTS.contains(column) || History.COUNTS.contains(column));
      if (!columns.containsKey(column) || !(accumulates || timing.movesTimes())) {
        columns
            .computeIfAbsent(column, key -> new ArrayList<>())
            .add(
                Bytes.toStringBinary(CellUtil.cloneValue(cell))
                    + (timing == Timing.ANY_ORDER ? " at " + cell.getTimestamp() : ""));
      }
    }
    return columns;
  }

  private List<List<Cell>> read(String writer) {
    return plain.read(histories.stream().map(history -> history.row(writer)));
  }
}
