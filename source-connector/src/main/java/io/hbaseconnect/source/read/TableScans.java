package io.hbaseconnect.source.read;

import static org.apache.hadoop.hbase.HConstants.HBASE_CLIENT_SCANNER_MAX_RESULT_SIZE_KEY;

import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.TimeWindow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.jspecify.annotations.Nullable;

/**
 * Starts the scans of a table, for one state of its mapping. All take a wide row in parts.
 *
 * @param descriptor nothing if the user may not describe the table
 * @param dropped takes the cells that a scan of whole families has no use for
 * @param answerBytes at most, beside the limit that the config sets
 * @param pauses whether a scan ends when it has found nothing for some seconds
 * @param cells the timestamps of the cells that are read as they stand
 */
public record TableScans(
    HBaseClient client,
    TableName table,
    Optional<TableDescriptor> descriptor,
    ReadSettings settings,
    RowDecoder decoder,
    Consumer<Cell> dropped,
    long answerBytes,
    boolean pauses,
    TimeWindow cells) {
  /**
   * A server measures an answer by its MOB references, not by their values, so cells are counted.
   */
  private static final int MOB_CELLS_PER_CALL = 16;

  /**
   * Scans for keys and for a sweep often end early, and the answers that they have asked for are
   * then wasted.
   */
  private static final long SHORT_SCAN_BYTES = 512 << 10;

  private static final long SMALL_ANSWER_BYTES = 64 << 10;

  /** A longer window has too many milliseconds to list. */
  private static final long MOST_LISTED_MILLIS = 30_000;

  public TableScans(
      HBaseClient client,
      TableName table,
      Optional<TableDescriptor> descriptor,
      ReadSettings settings,
      RowDecoder decoder,
      Consumer<Cell> dropped) {
    this(
        client,
        table,
        descriptor,
        settings,
        decoder,
        dropped,
        Long.MAX_VALUE,
        false,
        new TimeWindow(settings.oldestCell(), settings.timeEnd()));
  }

  TableScans inSmallAnswers() {
    return with(SMALL_ANSWER_BYTES, pauses, cells);
  }

  TableScans pausing() {
    return with(Math.min(answerBytes, SHORT_SCAN_BYTES), true, cells);
  }

  /** Scans that find only the live cells with a timestamp in {@code [from, end)}. */
  TableScans dated(long from, long end) {
    long oldest = Math.max(cells.from(), from);
    return with(
        answerBytes, pauses, new TimeWindow(oldest, Math.max(oldest, Math.min(cells.end(), end))));
  }

  TableGets gets() {
    return new TableGets(client, table, settings, decoder);
  }

  /** The rows as they stand. */
  ResultStream rows(KeyRange range) {
    return values(decoder.select(scan(range, cells)));
  }

  /**
   * The same with the other columns of their families. A region server reads a whole family in two
   * thirds of the time that it needs for the same columns by name.
   */
  ResultStream families(KeyRange range) {
    return values(decoder.selectFamilies(scan(range, cells)));
  }

  /** Whether {@link #rows(KeyRange)} names columns. */
  boolean gainsByFamilies() {
    return decoder.select(new Scan()).getFamilyMap().values().stream().anyMatch(Objects::nonNull);
  }

  /** These rows as they stand. Unlike a batch of gets, a scan bounds the size of its answers. */
  ResultStream rows(List<RowKey> keys, boolean cachesBlocks) {
    return values(decoder.select(scan(keys, cells)).setCacheBlocks(cachesBlocks));
  }

  /**
   * In a MOB family a server would test the reference to a value, so it must be known to be none.
   */
  boolean filtersOnServer() {
    return decoder.filter().onServer().isPresent()
        && descriptor.isPresent()
        && decoder.filter().serverColumns().stream()
            .map(column -> descriptor.get().getColumnFamily(column.family()))
            .allMatch(family -> family != null && !family.isMobEnabled());
  }

  /** The rows, without values, less those that the region server can tell will not match. */
  ResultStream matchingKeys(KeyRange range) {
    Scan scan = scan(range, cells);
    decoder
        .filter()
        .serverColumns()
        .forEach(column -> scan.addColumn(column.family(), column.qualifier()));
    return open(
        scan.setFilter(
            new FilterList(decoder.filter().onServer().orElseThrow(), new KeyOnlyFilter())),
        answerBytes);
  }

  /**
   * The window's cells and delete markers, without values.
   *
   * <p>A server seeks anew in its memstore for each cell that is older than a scan's time range. It
   * steps over one that a filter drops, which takes a fifth of the time. But only the time range
   * lets it skip files. So that range begins at the last flush, and a filter lists the window's
   * milliseconds. With 0 among them, the filter never asks for a seek either.
   *
   * @param flushedAt as in {@link TableReader#changes(KeyRange, TimeWindow, OptionalLong)}
   */
  ResultStream changes(KeyRange range, TimeWindow window, OptionalLong flushedAt) {
    long from = flushedAt.orElse(Long.MAX_VALUE);
    // In-memory compaction leaves segments that the time range skips as it does files.
    if (from >= window.from()
        || window.end() - window.from() > MOST_LISTED_MILLIS
        || anyFamily(
            family ->
                family.getInMemoryCompaction() != null
                    && family.getInMemoryCompaction() != MemoryCompactionPolicy.NONE)) {
      return keysOf(raw(scan(range, window)));
    }
    List<Long> millis =
        LongStream.concat(LongStream.of(0), LongStream.range(window.from(), window.end()))
            .boxed()
            .toList();
    return keysOf(
        raw(scan(range, new TimeWindow(Math.max(1, from), window.end())))
            .setFilter(new TimestampsFilter(millis, false)));
  }

  /** The cells and delete markers that these rows have in a window, without values. */
  ResultStream changes(List<RowKey> keys, TimeWindow window) {
    return keysOf(raw(scan(keys, window)));
  }

  /** Their delete markers, among their other empty cells: no stock filter sees a cell's type. */
  ResultStream markers(List<RowKey> keys, TimeWindow window) {
    return open(
        and(
            raw(scan(keys, window)),
            new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(new byte[0]))),
        answerBytes);
  }

  /** The live versions that these rows of a sub-table have in a window. */
  ResultStream versions(List<RowKey> keys, TimeWindow window) {
    return values(decoder.select(scan(keys, window)).readVersions(settings.versions()));
  }

  /** All the live versions in a range of a sub-table. */
  ResultStream versions(KeyRange range) {
    return values(decoder.select(scan(range, cells)).readVersions(settings.versions()));
  }

  /**
   * The newest version of a sub-table's live cells. With a column, only those of its family from
   * there on.
   */
  ResultStream newestCells(KeyRange range, @Nullable Column from) {
    return from == null
        ? rows(range)
        : values(
            scan(range, cells)
                .addFamily(from.family())
                .setFilter(new ColumnRangeFilter(from.qualifier(), true, null, false)));
  }

  /** The newest live version of one cell, if it has any. */
  Optional<Cell> newest(RowKey row, Column column) {
    return newest(row, column, cells);
  }

  /** One version of a cell, if it still lives. */
  Optional<Cell> version(RowKey row, Column column, long timestamp) {
    return newest(row, column, new TimeWindow(timestamp, timestamp + 1));
  }

  private Optional<Cell> newest(RowKey row, Column column, TimeWindow times) {
    try (ResultStream stream =
        open(
            scan(KeyRange.of(row), times)
                .addColumn(column.family(), column.qualifier())
                .setCacheBlocks(true),
            answerBytes)) {
      return Optional.ofNullable(stream.peekCell(row));
    }
  }

  private TableScans with(long mostBytes, boolean pausing, TimeWindow times) {
    return new TableScans(
        client, table, descriptor, settings, decoder, dropped, mostBytes, pausing, times);
  }

  private ResultStream keysOf(Scan scan) {
    return open(and(scan, new KeyOnlyFilter()), Math.min(answerBytes, SHORT_SCAN_BYTES));
  }

  private ResultStream values(Scan scan) {
    if (anyFamily(
        family ->
            family.isMobEnabled()
                && (!scan.hasFamilies() || scan.getFamilyMap().containsKey(family.getName())))) {
      scan.setBatch(1).setCaching(MOB_CELLS_PER_CALL);
    }
    return open(scan.setAllowPartialResults(true), answerBytes);
  }

  private ResultStream open(Scan scan, long mostBytes) {
    if (mostBytes < Long.MAX_VALUE) {
      scan.setMaxResultSize(
          Math.min(
              mostBytes,
              client.settings().number(HBASE_CLIENT_SCANNER_MAX_RESULT_SIZE_KEY, mostBytes)));
    }
    return new ResultStream(client, table, scan.setNeedCursorResult(pauses));
  }

  private boolean anyFamily(Predicate<ColumnFamilyDescriptor> test) {
    return descriptor.stream()
        .flatMap(described -> Arrays.stream(described.getColumnFamilies()))
        .anyMatch(test);
  }

  private Scan raw(Scan scan) {
    return decoder.selectFamilies(scan.setRaw(true).readAllVersions().setAllowPartialResults(true));
  }

  private static Scan and(Scan scan, Filter filter) {
    return scan.setFilter(scan.hasFilter() ? new FilterList(scan.getFilter(), filter) : filter);
  }

  private static Scan scan(List<RowKey> keys, TimeWindow times) {
    return scan(new KeyRange(keys.get(0), keys.get(keys.size() - 1).next()), times)
        .setReadType(Scan.ReadType.PREAD)
        .setFilter(
            new MultiRowRangeFilter(
                keys.stream()
                    .map(
                        key ->
                            new MultiRowRangeFilter.RowRange(key.bytes(), true, key.bytes(), true))
                    .collect(Collectors.toCollection(ArrayList::new))));
  }

  /**
   * The key after one of the greatest length is too long for a scan, so it is named by that one.
   */
  private static Scan scan(KeyRange range, TimeWindow times) {
    Scan scan =
        new Scan()
            .withStartRow(legal(range.start()), !isTooLong(range.start()))
            .setCacheBlocks(false);
    RowKey stop = range.stop();
    try {
      return (stop == null ? scan : scan.withStopRow(legal(stop), isTooLong(stop)))
          .setTimeRange(times.from(), times.end());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isTooLong(RowKey key) {
    return key.bytes().length > KeyCodec.MAX_LENGTH;
  }

  private static byte[] legal(RowKey key) {
    return isTooLong(key) ? Arrays.copyOf(key.bytes(), KeyCodec.MAX_LENGTH) : key.bytes();
  }
}
