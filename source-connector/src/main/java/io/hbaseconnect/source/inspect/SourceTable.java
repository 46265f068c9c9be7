package io.hbaseconnect.source.inspect;

import static java.util.Objects.requireNonNull;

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
import io.hbaseconnect.source.read.HBaseTableReader;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.validation.RowBounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** A table as a source's config reads it now. It sends and stores nothing. */
public final class SourceTable {

  private final TableConfig config;
  private final TableDecoder decoder;
  private final TableReader reader;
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
    reader =
        HBaseTableReader.of(
            new TableScans(
                client, table, descriptor, config.reading(), decoder.current(), cell -> {}));
    keys = new KeyWriter(decoder.current());
  }

  public TableConfig config() {
    return config;
  }

  /** As it was when the table was opened. */
  public RowDecoder decoder() {
    return reader.decoder();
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
    StateRange all = StateRange.of(range);
    for (StateKey from = all.start();
        decoder().readsAnything() && from != null && all.contains(from); ) {
      try (Cursor<StoredRow> rows = reader.scan(all.from(from))) {
        visit(rows, visitor);
        from = rows.stoppedAt();
      }
    }
  }

  /** The first few of a range that have a record. It looks no further than one scan goes. */
  public List<DecodedRow> first(KeyRange range, int count) {
    List<DecodedRow> found = new ArrayList<>();
    if (decoder().readsAnything()) {
      try (Cursor<StoredRow> rows = reader.scan(StateRange.of(range))) {
        for (StoredRow row = rows.next(); row != null && found.size() < count; row = rows.next()) {
          DecodedRow decoded = row.isMissing() ? null : read(row).decoded();
          if (decoded != null && decoded.value() != null) {
            found.add(decoded);
          }
        }
      }
    }
    return found;
  }

  /**
   * Visits each of these addresses, which are in order. A row that is missing has no value, and
   * such a cell is left out.
   */
  public void fetch(List<StateKey> addresses, Consumer<Row> visitor) {
    if (decoder().readsAnything()) {
      try (Cursor<StoredRow> rows =
          reader.fetch(addresses.stream().map(Change::undated).toList())) {
        visit(rows, visitor);
      }
    }
  }

  /** Where a record's key points, with that key as the source would make it. */
  public Optional<Row> locate(ConnectValue key) {
    return keys.address(key)
        .map(address -> new Row(StateKey.of(address.row(), column(address)), keyOf(address), true));
  }

  private void visit(Cursor<StoredRow> rows, Consumer<Row> visitor) {
    for (StoredRow row = rows.next(); row != null; row = rows.next()) {
      if (!row.isMissing() || !decoder().isSubTable()) {
        visitor.accept(read(row));
      }
    }
  }

  private Row read(StoredRow row) {
    RawRow raw = row.raw();
    DecodedRow decoded;
    try {
      decoded = row.oversize() > 0 ? null : decoder.decode(raw, row.readAt());
    } catch (UnreadableRow | BadValue e) {
      return unreadable(raw.withoutCells());
    }
    return decoded == null
            || (decoded.value() != null && raw.weight() > config.reading().maxRecordBytes())
        ? unreadable(raw.withoutCells())
        : new Row(requireNonNull(row.key()), decoded, true);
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
