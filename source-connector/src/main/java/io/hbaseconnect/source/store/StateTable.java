package io.hbaseconnect.source.store;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.Grants;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.state.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The state table. Calls wait. An outage is thrown as an {@link HBaseFailure}, and any other
 * failure with its remedy.
 */
public final class StateTable implements StateStore {
  @SuppressWarnings("MutablePublicArray") // HBase takes names as arrays, and changes none.
  public static final byte[] FAMILY = {'s'};

  private static final int ROWS_PER_CALL = 1000;

  /** Small regions spread the writes of many tasks over the servers. */
  private static final long REGION_BYTES = 128 << 20;

  private final HBaseClient client;
  private final TableName name;

  public StateTable(HBaseClient client, TableName name) {
    this.client = client;
    this.name = name;
  }

  public boolean exists() {
    return client.exists(name);
  }

  public synchronized void createIfMissing() {
    try {
      if (!exists()) {
        client.create(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                .setMaxFileSize(REGION_BYTES)
                .build(),
            new byte[0][]);
      }
    } catch (HBaseFailure e) {
      throw e.isDenied() ? denied("create") : e;
    }
  }

  /**
   * Throws an {@link InvalidSetting} unless a task could use or create the table. It changes
   * nothing that can be read.
   */
  public void requireUsable() {
    if (!exists()) {
      if (!Grants.allow(
          client,
          Permission.newBuilder(name.getNamespaceAsString())
              .withActions(Permission.Action.CREATE)
              .build())) {
        throw denied("create");
      }
      return;
    }
    byte[] unused = {-1};
    try {
      first(unused, new byte[] {-1, -1}, 1);
      delete(List.of(new StateCell(unused, unused, 0, unused)));
    } catch (HBaseFailure e) {
      if (!e.is(TableNotEnabledException.class)) {
        throw e;
      }
    }
  }

  @Override
  public List<StateCell> within(List<Span> spans) {
    MultiRowRangeFilter filter =
        new MultiRowRangeFilter(
            spans.stream()
                .map(
                    span ->
                        new MultiRowRangeFilter.RowRange(span.start(), true, span.stop(), false))
                .collect(toCollection(ArrayList::new)));
    List<MultiRowRangeFilter.RowRange> sorted = filter.getRowRanges();
    Scan scan =
        new Scan()
            .withStartRow(sorted.get(0).getStartRow())
            .withStopRow(sorted.get(sorted.size() - 1).getStopRow())
            .setFilter(filter);
    return scan(scan).stream().flatMap(List::stream).toList();
  }

  @Override
  public List<List<StateCell>> first(byte[] start, byte[] stop, int rows) {
    return Bytes.compareTo(start, stop) >= 0
        ? List.of()
        : scan(new Scan().withStartRow(start).withStopRow(stop).setLimit(rows));
  }

  @Override
  public List<List<StateCell>> last(byte[] start, byte[] stop, int rows) {
    return Bytes.compareTo(start, stop) >= 0
        ? List.of()
        : scan(
            new Scan()
                .setReversed(true)
                .withStartRow(stop, false)
                .withStopRow(start, true)
                .setLimit(rows));
  }

  @Override
  public Optional<StateCell> firstBefore(byte[] start, byte[] stop, long timestamp) {
    Scan scan =
        new Scan()
            .withStartRow(start)
            .withStopRow(stop)
            .setColumnFamilyTimeRange(FAMILY, 0, timestamp)
            .setLimit(1);
    return Bytes.compareTo(start, stop) >= 0
        ? Optional.empty()
        : scan(scan).stream().flatMap(List::stream).findFirst();
  }

  @Override
  public void put(List<StateCell> cells) {
    for (List<StateCell> some : Lists.partition(cells, ROWS_PER_CALL)) {
      List<Put> puts =
          some.stream()
              .map(
                  cell ->
                      new Put(cell.row())
                          .addColumn(FAMILY, cell.qualifier(), cell.timestamp(), cell.value()))
              .toList();
      call("write", table -> table.putAll(puts));
    }
  }

  @Override
  public void delete(List<StateCell> cells) {
    for (List<StateCell> some : Lists.partition(cells, ROWS_PER_CALL)) {
      List<Delete> deletes =
          some.stream()
              .map(
                  cell ->
                      new Delete(cell.row()).addColumns(FAMILY, cell.qualifier(), cell.timestamp()))
              .toList();
      call("write", table -> table.deleteAll(deletes));
    }
  }

  private List<List<StateCell>> scan(Scan scan) {
    return call(
            "read",
            table ->
                table.scanAll(
                    scan.addFamily(FAMILY).setReadType(Scan.ReadType.PREAD).setCacheBlocks(false)))
        .stream()
        .map(
            row ->
                row.listCells().stream()
                    .map(
                        cell ->
                            new StateCell(
                                row.getRow(),
                                CellUtil.cloneQualifier(cell),
                                cell.getTimestamp(),
                                CellUtil.cloneValue(cell)))
                    .toList())
        .toList();
  }

  public <T extends @Nullable Object> T call(
      String verb, Function<AsyncTable<?>, CompletableFuture<T>> call) {
    try {
      return client.call(
          verb + " the state table " + name, hbase -> call.apply(hbase.getTable(name)));
    } catch (HBaseFailure e) {
      if (e.is(TableNotFoundException.class)) {
        throw new DamagedState("no longer exists");
      } else if (e.is(NoSuchColumnFamilyException.class)) {
        throw new InvalidSetting(
            SourceConfig.STATE_TABLE,
            "Table "
                + name
                + " has no family s. Name another table, or run alter '"
                + name
                + "', 's' in the HBase shell.");
      }
      throw e.isDenied() ? denied(verb) : e;
    }
  }

  /** A grant on the default table would show the user what every other source has recorded. */
  private InvalidSetting denied(String verb) {
    boolean shared =
        name.getNameAsString()
            .equals(SourceConfig.definition().defaultValues().get(SourceConfig.STATE_TABLE));
    String own = shared ? name + "_<user>" : name.getNameAsString();
    return new InvalidSetting(
        ReadSettings.RECONCILE,
        "The user may not "
            + verb
            + " table "
            + name
            + ", in which the source records what it has sent. It holds row keys, so each HBase"
            + " user needs a table that no other uses. "
            + (shared
                ? "Set "
                    + SourceConfig.STATE_TABLE
                    + "="
                    + own
                    + ", after hbase-connect state copy if the source has run before. "
                : "")
            + "An administrator runs create '"
            + own
            + "', 's' and grant '<user>', 'RW', '"
            + own
            + "' in the HBase shell. Or set "
            + ReadSettings.RECONCILE
            + "=false, and miss the changes that a time window cannot see.");
  }
}
