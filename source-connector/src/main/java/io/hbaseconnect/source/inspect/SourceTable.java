package io.hbaseconnect.source.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.KeyWriter;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.decode.TableDescription;
import io.hbaseconnect.source.decode.UnreadableRow;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.read.ResultStream;
import io.hbaseconnect.source.read.RowFetcher;
import io.hbaseconnect.source.read.SnapshotRows;
import io.hbaseconnect.source.read.TableGets;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.WholeRow;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.validation.RowBounds;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** A table as a source's config reads it now. It sends and stores nothing. */
public final class SourceTable {
  private static final int CELLS_PER_CALL = 32;

  private final TableConfig config;
  private final TableDecoder decoder;
  private final TableScans scans;
  private final KeyWriter keys;
  private final long openedAt = System.nanoTime();

  /**
   * A row, or a sub-table's cell.
   *
   * @param decoded null if not even its key can be read
   * @param readable false for one that the source would skip or fail on. It then has no value
   */
  public record Row(StateKey address, @Nullable DecodedRow decoded, boolean readable) {}

  public SourceTable(HBaseClient client, TableConfig config) {
    this.config = config;
    TableName table = config.table();
    Catalog catalog = new Catalog(client, config.decoding().mapping().catalogTable());
    Optional<TableDescriptor> descriptor = client.describe(table);
    decoder =
        new TableDecoder(
            table,
            config.decoding(),
            config.conditions(),
            () -> catalog.load(table, config.decoding().mapping().name()),
            descriptor.map(TableDescription::familiesOf).orElse(null));
    scans = new TableScans(client, table, descriptor, config.reading(), decoder.current());
    keys = new KeyWriter(decoder.current());
  }

  public TableConfig config() {
    return config;
  }

  /** As it was when the table was opened. */
  public RowDecoder decoder() {
    return scans.decoder();
  }

  /** The keys that both the config and these bounds choose, in order. */
  public List<KeyRange> ranges(RowBounds.Bound start, RowBounds.Bound stop) {
    List<KeyRange> asked = RowBounds.of(start, stop, decoder().keyCodec());
    return RowBounds.of(config.reading(), decoder().keyCodec()).stream()
        .flatMap(own -> asked.stream().map(own::intersect))
        .filter(range -> !range.isEmpty())
        .toList();
  }

  /** Visits what a range holds, in order. */
  public void scan(KeyRange range, Consumer<Row> visitor) {
    if (!decoder().readsAnything()) {
      return;
    } else if (decoder().isSubTable()) {
      scanCells(range, visitor);
      return;
    }
    try (SnapshotRows rows = new SnapshotRows(scans, range, () -> {})) {
      for (RowKey row = rows.nextRow(); row != null; row = rows.nextRow()) {
        WholeRow cells = rows.take(row);
        if (cells.bytes() > 0) {
          visitor.accept(read(row, cells, rows.readAt()));
        }
      }
    }
  }

  /** Visits each of these addresses, which are in order. One that is missing has no value. */
  public void fetch(List<StateKey> addresses, Consumer<Row> visitor) {
    if (!decoder().readsAnything()) {
      return;
    } else if (!decoder().isSubTable()) {
      List<RowKey> rows = addresses.stream().map(StateKey::row).toList();
      new RowFetcher(scans, false, () -> {})
          .fetch(
              rows, (index, cells, readAt) -> visitor.accept(read(rows.get(index), cells, readAt)));
      return;
    }
    TableGets gets = scans.gets();
    for (List<StateKey> some : Lists.partition(addresses, CELLS_PER_CALL)) {
      List<Result> found =
          gets.getAll(
              Lists.transform(some, key -> gets.cell(key.row(), requireNonNull(key.column()))));
      long readAt = System.nanoTime();
      found.stream()
          .filter(result -> !result.isEmpty())
          .forEach(result -> visitor.accept(read(result.rawCells()[0], readAt)));
    }
  }

  /** Where a record's key points, with that key as the source would make it. */
  public Optional<Row> locate(ConnectValue key) {
    return keys.address(key)
        .map(address -> new Row(StateKey.of(address.row(), column(address)), keyOf(address), true));
  }

  private void scanCells(KeyRange range, Consumer<Row> visitor) {
    try (ResultStream cells = scans.newestCells(range, null)) {
      for (Result part = cells.peek(); part != null; cells.skip(), part = cells.peek()) {
        for (Cell cell : part.rawCells()) {
          visitor.accept(read(cell, cells.readAt()));
        }
      }
    }
  }

  private Row read(RowKey row, WholeRow cells, long readAt) {
    RawRow missing = RawRow.missingRow(row.bytes(), 0);
    Result result = cells.result();
    return cells.isTooLarge()
        ? unreadable(missing)
        : read(result == null ? missing : RawRow.row(result, 0), missing, readAt);
  }

  private Row read(Cell cell, long readAt) {
    byte[] row = CellUtil.cloneRow(cell);
    Column column = Column.of(cell);
    return read(
        RawRow.cell(row, column, cell),
        RawRow.deleted(row, column.family(), column.qualifier(), 0),
        readAt);
  }

  private Row read(RawRow raw, RawRow address, long readAt) {
    DecodedRow decoded;
    try {
      decoded = decoder.decode(raw, readAt);
    } catch (UnreadableRow | BadValue e) {
      return unreadable(address);
    }
    return decoded == null
            || (decoded.value() != null && raw.weight() > config.reading().maxRecordBytes())
        ? unreadable(address)
        : new Row(StateKey.of(raw.row(), column(raw)), decoded, true);
  }

  private Row unreadable(RawRow address) {
    return new Row(StateKey.of(address.row(), column(address)), keyOf(address), false);
  }

  /** An address without cells raises no fault, and needs no newer catalog entry. */
  private @Nullable DecodedRow keyOf(RawRow address) {
    return decoder.decode(address, openedAt);
  }

  private static @Nullable Column column(RawRow raw) {
    byte[] family = raw.family();
    return family == null ? null : new Column(family, requireNonNull(raw.qualifier()));
  }
}
