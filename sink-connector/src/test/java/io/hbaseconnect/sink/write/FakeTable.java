package io.hbaseconnect.sink.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.reflect.Reflection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableBuilder;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of one region. Its clock answers at once, and a test answers each read and write. */
final class FakeTable {
  static final TableName NAME = TableName.valueOf("t");

  /** The latest call for each row. */
  final Map<String, CompletableFuture<Object>> reads = new HashMap<>();

  final Map<String, CompletableFuture<Object>> writes = new HashMap<>();
  final List<List<Row>> batches = new ArrayList<>();
  String server = "first";
  Throwable clockFailure;

  /** Each reading is a millisecond later. */
  private long clock = 1000;

  final AsyncTable<?> table =
      proxy(
          AsyncTable.class,
          (method, arguments) ->
              switch (method) {
                case "getName" -> NAME;
                case "append" -> readClock();
                case "get" -> calls(rows(arguments[0]), reads);
                case "batch" -> {
                  batches.add(rows(arguments[0]));
                  yield calls(rows(arguments[0]), writes);
                }
                default -> throw new AssertionError(method);
              });

  AsyncConnection connection() {
    return proxy(
        AsyncConnection.class,
        (method, arguments) -> method.equals("getRegionLocator") ? locator() : builder());
  }

  private Object builder() {
    return proxy(
        AsyncTableBuilder.class, (method, arguments) -> method.equals("build") ? table : builder());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The proxy hands the future to its caller.
  private Object locator() {
    return proxy(
        AsyncTableRegionLocator.class,
        (method, arguments) -> {
          HRegionLocation region =
              new HRegionLocation(
                  RegionInfoBuilder.newBuilder(NAME).setRegionId(1).build(),
                  ServerName.valueOf(server, 1, 1));
          return completedFuture(method.equals("getAllRegionLocations") ? List.of(region) : region);
        });
  }

  private CompletableFuture<Result> readClock() {
    byte[] any = {'d'};
    return clockFailure != null
        ? CompletableFuture.failedFuture(clockFailure)
        : completedFuture(Result.create(List.of(new KeyValue(any, any, any, clock++, any))));
  }

  private static List<Row> rows(Object actions) {
    return ((List<?>) actions).stream().map(Row.class::cast).toList();
  }

  private static List<CompletableFuture<Object>> calls(
      List<Row> actions, Map<String, CompletableFuture<Object>> calls) {
    actions.forEach(
        action -> calls.put(Bytes.toString(action.getRow()), new CompletableFuture<>()));
    return actions.stream().map(action -> calls.get(Bytes.toString(action.getRow()))).toList();
  }

  private static <T> T proxy(Class<T> type, BiFunction<String, Object[], Object> answer) {
    return Reflection.newProxy(
        type, (proxy, method, arguments) -> answer.apply(method.getName(), arguments));
  }
}
