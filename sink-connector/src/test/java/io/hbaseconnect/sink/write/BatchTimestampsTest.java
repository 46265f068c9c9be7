package io.hbaseconnect.sink.write;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.reflect.Reflection;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.buffer.WriteBuffer;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.GuardMarker;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.table.TableFamilies;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableBuilder;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.junit.jupiter.api.Test;

/** Drives one row's batch against a server whose clock stands still. */
class BatchTimestampsTest {
  private static final long NOW = 1_000_000;
  private static final HRegionLocation REGION =
      new HRegionLocation(WriteTimesTest.region("", ""), ServerName.valueOf("server", 1, 1));

  private final List<Row> sent = new ArrayList<>();
  private CompletableFuture<Result> clock = cell(Column.parse("d:v"), NOW);

  @Test
  void guardedWriteWaitsUntilTheClockHasPassedItsMarker() {
    write("always", NOW + 5000);
    write("always", NOW);
    assertThat(sent).isEmpty();

    write("always", NOW - 1);
    assertThat(sent)
        .singleElement()
        .isInstanceOfSatisfying(
            CheckAndMutate.class,
            write -> assertThat(timestamp(write.getAction())).isEqualTo(RowChange.CLOCK));
  }

  @Test
  void markerThatIsFurtherAheadThanAnyClockHoldsNothingBack() {
    write("always", NOW + 60_000);

    assertThat(sent).hasSize(1);
  }

  @Test
  void onlyAGuardedWriteLeavesIfTheClockCannotBeRead() {
    clock = CompletableFuture.failedFuture(new IOException());
    write("never", 0);
    assertThat(sent).isEmpty();

    write("always", 0);
    assertThat(sent).hasSize(1);
  }

  @Test
  void unguardedWriteHasTheTimeOfItsServer() {
    WriteTimes times = new WriteTimes();
    times.takeover(() -> completedFuture(new LongSummaryStatistics())).join();
    write("never", 0, times);

    assertThat(timestamp(sent.get(0))).isEqualTo(NOW);
  }

  private void write(String guard, long markedAt) {
    write(guard, markedAt, new WriteTimes());
  }

  private void write(String guard, long markedAt, WriteTimes times) {
    Ticker ticker = new ManualTicker();
    WriteBuffer buffer = new WriteBuffer(1000, Duration.ZERO, ticker);
    buffer.add(new Changes(Map.of("replay.guard", guard)).put("r", "v", ticker.read()));
    AsyncTable<?> table = table(markedAt);
    TableFamilies families = new TableFamilies();
    PartitionLease lease = new PartitionLease(Duration.ofSeconds(45), () -> 0, ticker.read());
    new InFlightBatch(
            table,
            families,
            buffer.take(column -> false, 1),
            false,
            new FamilyDeletes(families, CompletableFuture::new),
            new ServerClocks(connection(table), table.getName(), ticker),
            times,
            new WriteContext(ticker, lease, null, bytes -> {}))
        .advance();
  }

  private AsyncTable<?> table(long markedAt) {
    return Reflection.newProxy(
        AsyncTable.class,
        (table, method, arguments) ->
            switch (method.getName()) {
              case "getName" -> TableName.valueOf("t");
              case "append" -> clock;
              case "get" -> {
                var marker =
                    ((Get) ((List<?>) arguments[0]).get(0))
                        .getFamilyMap()
                        .entrySet()
                        .iterator()
                        .next();
                yield List.of(
                    cell(new Column(marker.getKey(), marker.getValue().first()), markedAt));
              }
              case "batch" -> {
                sent.add((Row) ((List<?>) arguments[0]).get(0));
                yield List.of(new CompletableFuture<>());
              }
              default -> throw new AssertionError(method);
            });
  }

  private static AsyncConnection connection(AsyncTable<?> table) {
    AsyncTableBuilder<?> builder =
        Reflection.newProxy(
            AsyncTableBuilder.class,
            (self, method, arguments) -> method.getName().equals("build") ? table : self);
    AsyncTableRegionLocator locator =
        Reflection.newProxy(
            AsyncTableRegionLocator.class,
            (self, method, arguments) ->
                completedFuture(
                    method.getName().equals("getRegionLocation") ? REGION : List.of(REGION)));
    return Reflection.newProxy(
        AsyncConnection.class,
        (self, method, arguments) ->
            method.getName().equals("getTableBuilder") ? builder : locator);
  }

  private static CompletableFuture<Result> cell(Column column, long timestamp) {
    Cell cell =
        new KeyValue(
            new byte[] {'r'},
            column.family(),
            column.qualifier(),
            timestamp,
            GuardMarker.NONE.bytes());
    return completedFuture(Result.create(List.of(cell)));
  }

  private static long timestamp(Row put) {
    return ((Put) put).get(new byte[] {'d'}, new byte[] {'v'}).get(0).getTimestamp();
  }
}
