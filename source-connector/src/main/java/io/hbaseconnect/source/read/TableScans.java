package io.hbaseconnect.source.read;

import static org.apache.hadoop.hbase.HConstants.HBASE_CLIENT_SCANNER_MAX_RESULT_SIZE_KEY;

import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.jspecify.annotations.Nullable;

/**
 * The scans of one cycle. All take a wide row in parts.
 *
 * @param descriptor nothing if the user may not describe the table
 */
public record TableScans(
    HBaseClient client,
    TableName table,
    Optional<TableDescriptor> descriptor,
    ReadSettings settings,
    RowDecoder decoder,
    boolean pauses,
    long oldestCell,
    long timeEnd) {
  /**
   * A server measures an answer by its MOB references, not by their values, so cells are counted.
   */
  private static final int MOB_CELLS_PER_CALL = 16;

  /** A sweep's step is short. With small answers the server reads on while the task compares. */
  private static final long SWEEP_CALL_BYTES = 512 << 10;

  public TableScans(
      HBaseClient client,
      TableName table,
      Optional<TableDescriptor> descriptor,
      ReadSettings settings,
      RowDecoder decoder) {
    this(
        client,
        table,
        descriptor,
        settings,
        decoder,
        false,
        settings.oldestCell(),
        settings.timeEnd());
  }

  /** The rows as they stand. */
  ResultStream rows(KeyRange range, Runnable whileWaiting) {
    return values(live(range, oldestCell, timeEnd).setCacheBlocks(false), whileWaiting);
  }

  /**
   * The same with the other columns of their families. A region server reads a whole family in two
   * thirds of the time that it needs for the same columns by name.
   */
  ResultStream families(KeyRange range, Runnable whileWaiting) {
    Scan scan = between(bounded(range), oldestCell, timeEnd);
    return values(decoder.selectFamilies(scan).setCacheBlocks(false), whileWaiting);
  }

  /** Whether {@link #rows(KeyRange, Runnable)} names columns. */
  boolean gainsByFamilies() {
    return decoder.select(new Scan()).getFamilyMap().values().stream().anyMatch(Objects::nonNull);
  }

  /**
   * In a MOB family a server would test the reference to a value, so it must be known to be none.
   */
  public boolean filtersOnServer() {
    return decoder.filter().onServer().isPresent()
        && descriptor.isPresent()
        && decoder.filter().serverColumns().stream()
            .map(column -> descriptor.get().getColumnFamily(column.family()))
            .allMatch(family -> family != null && !family.isMobEnabled());
  }

  /** The rows, without values, less those that the region server can tell will not match. */
  public ResultStream matchingKeys(KeyRange range, Runnable whileWaiting) {
    Scan scan = between(bounded(range), oldestCell, timeEnd);
    decoder
        .filter()
        .serverColumns()
        .forEach(column -> scan.addColumn(column.family(), column.qualifier()));
    scan.setFilter(new FilterList(decoder.filter().onServer().orElseThrow(), new KeyOnlyFilter()));
    return open(scan.setCacheBlocks(false), whileWaiting);
  }

  /** These rows as they stand. Unlike a batch of gets, a scan bounds the size of its answers. */
  ResultStream rows(List<RowKey> keys, boolean cachesBlocks, Runnable whileWaiting) {
    return values(
        live(around(keys), oldestCell, timeEnd)
            .setReadType(Scan.ReadType.PREAD)
            .setCacheBlocks(cachesBlocks)
            .setFilter(only(keys)),
        whileWaiting);
  }

  /** The cells and delete markers that these rows have in a window, without values. */
  public ResultStream changes(List<RowKey> keys, TimeWindow window) {
    return open(
        raw(around(keys), window).setFilter(new FilterList(only(keys), new KeyOnlyFilter())),
        () -> {});
  }

  /**
   * The newest version of a sub-table's live cells. With a column, only those of one row and family
   * from there on.
   */
  public ResultStream newestCells(KeyRange range, @Nullable Column from) {
    Scan scan =
        from == null
            ? live(range, oldestCell, timeEnd)
            : between(bounded(range), oldestCell, timeEnd)
                .addFamily(from.family())
                .setFilter(new ColumnRangeFilter(from.qualifier(), true, null, false));
    return values(scan.setCacheBlocks(false), () -> {});
  }

  public TableGets gets() {
    return new TableGets(client, table, settings, decoder);
  }

  /**
   * For a sweep: its scans take small answers, and pause when they have found nothing for some
   * seconds.
   */
  public TableScans pausing() {
    return new TableScans(client, table, descriptor, settings, decoder, true, oldestCell, timeEnd);
  }

  /** Scans that find only the live cells with a timestamp in {@code [from, end)}. */
  public TableScans dated(long from, long end) {
    long oldest = Math.max(oldestCell, from);
    return new TableScans(
        client,
        table,
        descriptor,
        settings,
        decoder,
        pauses,
        oldest,
        Math.max(oldest, Math.min(timeEnd, end)));
  }

  private static KeyRange around(List<RowKey> keys) {
    return new KeyRange(keys.get(0), keys.get(keys.size() - 1).next());
  }

  private static Filter only(List<RowKey> keys) {
    return new MultiRowRangeFilter(
        keys.stream()
            .map(key -> new MultiRowRangeFilter.RowRange(key.bytes(), true, key.bytes(), true))
            .collect(Collectors.toCollection(ArrayList::new)));
  }

  /** A sub-table's live cells. A wide row comes in several results. */
  public ResultStream cells(KeyRange range, TimeWindow window, Runnable whileWaiting) {
    Scan scan =
        window.isSnapshot()
            ? live(range, oldestCell, timeEnd)
            : live(range, window.from(), window.end());
    return values(scan.readVersions(settings.versions()).setCacheBlocks(false), whileWaiting);
  }

  /** The newest live version of one cell, if it has any. */
  public Optional<Cell> newest(RowKey row, Column column) {
    return newest(row, column, oldestCell, timeEnd);
  }

  /** One version of a cell, if it still lives. */
  public Optional<Cell> version(RowKey row, Column column, long timestamp) {
    return newest(row, column, timestamp, timestamp + 1);
  }

  private Optional<Cell> newest(RowKey row, Column column, long from, long end) {
    Scan scan =
        between(bounded(KeyRange.of(row)), from, end)
            .addColumn(column.family(), column.qualifier());
    try (ResultStream stream = open(scan, () -> {})) {
      return Optional.ofNullable(stream.peek()).map(result -> result.rawCells()[0]);
    }
  }

  /** The window's cells and delete markers, without values. */
  public ResultStream changes(KeyRange range, TimeWindow window, Runnable whileWaiting) {
    return open(raw(range, window).setFilter(new KeyOnlyFilter()), whileWaiting);
  }

  /**
   * The window's delete markers, among its other empty cells: no stock filter sees a cell's type.
   */
  public ResultStream markers(KeyRange range, TimeWindow window, Runnable whileWaiting) {
    boolean wanted = !window.isEmpty() && settings.deletes() != ReadSettings.Deletes.IGNORE;
    return wanted
        ? open(
            raw(range, window)
                .setFilter(
                    new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(new byte[0]))),
            whileWaiting)
        : ResultStream.empty();
  }

  private ResultStream values(Scan scan, Runnable whileWaiting) {
    boolean readsMob =
        descriptor.stream()
            .flatMap(described -> Arrays.stream(described.getColumnFamilies()))
            .anyMatch(
                family ->
                    family.isMobEnabled()
                        && (!scan.hasFamilies()
                            || scan.getFamilyMap().containsKey(family.getName())));
    if (readsMob) {
      scan.setBatch(1).setCaching(MOB_CELLS_PER_CALL);
    }
    return open(scan.setAllowPartialResults(true), whileWaiting);
  }

  private ResultStream open(Scan scan, Runnable whileWaiting) {
    if (pauses) {
      long configured =
          client.settings().number(HBASE_CLIENT_SCANNER_MAX_RESULT_SIZE_KEY, SWEEP_CALL_BYTES);
      scan.setNeedCursorResult(true).setMaxResultSize(Math.min(configured, SWEEP_CALL_BYTES));
    }
    return ResultStream.open(client, table, scan, whileWaiting);
  }

  private Scan live(KeyRange range, long from, long end) {
    return decoder.select(between(bounded(range), from, end));
  }

  private Scan raw(KeyRange range, TimeWindow window) {
    return decoder.selectFamilies(
        between(bounded(range), window.from(), window.end())
            .setRaw(true)
            .readAllVersions()
            .setAllowPartialResults(true)
            .setCacheBlocks(false));
  }

  /**
   * The key after one of the greatest length is too long for a scan, so it is named by that one.
   */
  private static Scan bounded(KeyRange range) {
    Scan scan = new Scan().withStartRow(legal(range.start()), !isTooLong(range.start()));
    RowKey stop = range.stop();
    return stop == null ? scan : scan.withStopRow(legal(stop), isTooLong(stop));
  }

  private static boolean isTooLong(RowKey key) {
    return key.bytes().length > KeyCodec.MAX_LENGTH;
  }

  private static byte[] legal(RowKey key) {
    return isTooLong(key) ? Arrays.copyOf(key.bytes(), KeyCodec.MAX_LENGTH) : key.bytes();
  }

  private static Scan between(Scan scan, long from, long end) {
    try {
      return scan.setTimeRange(from, end);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
