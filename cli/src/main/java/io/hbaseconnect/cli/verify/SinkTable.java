package io.hbaseconnect.cli.verify;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.hbaseconnect.cli.compare.ExpectedRow;
import io.hbaseconnect.cli.compare.StoredCell;
import io.hbaseconnect.cli.spill.BodyReader;
import io.hbaseconnect.cli.spill.BodyWriter;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.GuardFamily;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.read.ResultStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads a table's rows as bodies of facts, without the guard markers of any sink. */
final class SinkTable {
  /** The body of a row that is too large to hold. */
  private static final byte[] TOO_LARGE = {1};

  private final HBaseClient client;
  private final TableName name;
  private final boolean exists;
  private final Optional<TableDescriptor> descriptor;
  private final Set<byte[]> guards = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  SinkTable(HBaseClient client, TableName name, String guardFamily) {
    this.client = client;
    this.name = name;
    exists = client.exists(name);
    descriptor = exists ? client.describe(name) : Optional.empty();
    guards.addAll(List.of(Bytes.toBytes(guardFamily), Bytes.toBytes(GuardFamily.DEFAULT_NAME)));
    descriptor.stream()
        .flatMap(table -> Arrays.stream(table.getColumnFamilies()))
        .filter(ReplayGuard::owns)
        .forEach(family -> guards.add(family.getName()));
  }

  /** Nothing for a row that is too large. */
  static Optional<Map<Column, StoredCell>> cells(byte[] body) {
    if (Arrays.equals(body, TOO_LARGE)) {
      return Optional.empty();
    }
    Map<Column, StoredCell> cells = new HashMap<>();
    for (BodyReader in = new BodyReader(body); in.hasMore(); ) {
      cells.put(in.column(), new StoredCell(in.number(), in.bytes()));
    }
    return Optional.of(cells);
  }

  boolean exists() {
    return exists;
  }

  /** The time before which a column's cells have expired. */
  long expiredBefore(Column column, long nowMillis) {
    return descriptor
        .map(table -> table.getColumnFamily(column.family()))
        .filter(family -> family.getTimeToLive() != HConstants.FOREVER)
        .map(family -> nowMillis - SECONDS.toMillis(family.getTimeToLive()))
        .orElse(Long.MIN_VALUE);
  }

  /** Gives each row's key and body. */
  void scan(KeyRange range, BiConsumer<byte[], byte[]> rows) {
    RowKey stop = range.stop();
    read(
        new Scan()
            .withStartRow(range.start().bytes())
            .withStopRow(stop == null ? HConstants.EMPTY_END_ROW : stop.bytes()),
        rows);
  }

  /** The same for some keys, which are in order. Unlike a get's, a scan's answers are bounded. */
  void fetch(List<byte[]> keys, BiConsumer<byte[], byte[]> rows) {
    List<RowRange> ranges = new ArrayList<>();
    keys.forEach(key -> ranges.add(new RowRange(key, true, key, true)));
    read(
        new Scan()
            .withStartRow(keys.get(0))
            .withStopRow(keys.get(keys.size() - 1), true)
            .setFilter(new MultiRowRangeFilter(ranges)),
        rows);
  }

  /** A wide row is taken in parts. */
  private void read(Scan scan, BiConsumer<byte[], byte[]> rows) {
    if (!exists) {
      return;
    }
    scan.setCacheBlocks(false).setAllowPartialResults(true);
    try (ResultStream results = new ResultStream(client, name, scan)) {
      for (RowKey row = results.nextRow(); row != null; row = results.nextRow()) {
        Body body =
            results.takeRow(
                row,
                Body::new,
                (sum, part) -> {
                  part.listCells().forEach(sum::add);
                  return true;
                });
        if (body != null && body.bytes > 0) {
          rows.accept(row.bytes(), body.done());
        }
      }
    }
  }

  private final class Body {
    private final BodyWriter out = new BodyWriter();
    private long bytes;

    void add(Cell cell) {
      Column column = Column.of(cell);
      if (!guards.contains(column.family())) {
        bytes += ExpectedRow.CELL_OVERHEAD + cell.getQualifierLength() + cell.getValueLength();
        if (bytes <= ExpectedRow.MAX_BYTES) {
          out.column(column).number(cell.getTimestamp()).bytes(CellUtil.cloneValue(cell));
        }
      }
    }

    byte[] done() {
      return bytes > ExpectedRow.MAX_BYTES ? TOO_LARGE : out.done();
    }
  }
}
