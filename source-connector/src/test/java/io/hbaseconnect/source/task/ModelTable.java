package io.hbaseconnect.source.task;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.LiveRegions;
import io.hbaseconnect.source.table.LiveTable;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import io.hbaseconnect.source.table.ServerClock;
import io.hbaseconnect.source.table.StoredRow;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.table.TimeWindow;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A {@link ModelWorld}'s table as one task sees it. While a call waits for it, the task's other
 * threads can go on.
 */
final class ModelTable implements LiveTable, LiveRegions, TableReader, ServerClock {
  private static final int CLOCK_LAG_MILLIS = 200;

  private final ModelWorld world;
  private final Runnable meanwhile;
  private final int lag;
  private final TableDecoder decoder;

  ModelTable(ModelWorld world, Runnable meanwhile) {
    this.world = world;
    this.meanwhile = meanwhile;
    decoder = Examples.decoder(() -> CatalogEntry.EMPTY, world.config().table(Examples.TABLE));
    lag = world.random.nextInt(CLOCK_LAG_MILLIS);
  }

  @Override
  public TableDecoder tableDecoder() {
    return decoder;
  }

  @Override
  public RowDecoder decoder() {
    return decoder.current();
  }

  @Override
  public long millis() {
    return world.clock.millis() - lag;
  }

  @Override
  public long latestMillis() {
    return millis() + CLOCK_LAG_MILLIS;
  }

  @Override
  public Regions list() {
    return new Regions(world.regions);
  }

  @Override
  public Optional<Region.Load> load(Region region) {
    return Optional.of(new Region.Load(world.writes.count(region), 0, 1, 0, 0, 0));
  }

  @Override
  public TableReader refresh() {
    return this;
  }

  @Override
  public TableReader reader() {
    return this;
  }

  @Override
  public TableReader inSmallAnswers() {
    return this;
  }

  @Override
  public void idle() {}

  @Override
  public void requireRights() {}

  @Override
  public String lineage() {
    return "";
  }

  @Override
  public Optional<TableDescriptor> descriptor() {
    return Optional.empty();
  }

  @Override
  public List<KeyRange> bounds() {
    return List.of(KeyRange.ALL);
  }

  @Override
  public Cursor<Change> changes(KeyRange range, TimeWindow window, OptionalLong flushedAt) {
    world.windowScans++;
    return cursor(
        changes(
            world.traces.keySet().stream().filter(range::contains).map(StateKey::of).toList(),
            window));
  }

  @Override
  public List<Change> changes(List<StateKey> keys, TimeWindow window) {
    return keys.stream()
        .flatMap(
            key ->
                world.traces.getOrDefault(key.row(), List.of()).stream()
                    .filter(
                        trace -> window.from() <= trace.newest() && trace.newest() < window.end())
                    .reduce(Change::and)
                    .stream())
        .toList();
  }

  @Override
  public Cursor<StoredRow> fetch(List<Change> changes) {
    return cursor(changes.stream().map(change -> read(change.key().row(), true)).toList());
  }

  @Override
  public Cursor<StoredRow> versions(List<RowKey> rows, TimeWindow window) {
    throw new AssertionError("The model's table is read by rows.");
  }

  @Override
  public Cursor<StoredRow> snapshot(KeyRange range) {
    return scan(StateRange.of(range));
  }

  @Override
  public Cursor<StoredRow> scan(StateRange range) {
    return cursor(
        world.table.keySet().stream()
            .filter(row -> range.contains(StateKey.of(row)))
            .map(row -> read(row, false))
            .toList());
  }

  @Override
  public StateKey firstOutside(StateRange range, TimeWindow window) {
    return world.table.keySet().stream()
        .filter(row -> world.timestamps.getOrDefault(row, 7L) < window.from())
        .map(StateKey::of)
        .filter(range::contains)
        .findFirst()
        .orElse(range.stop());
  }

  private StoredRow read(RowKey row, boolean withdraws) {
    String value = world.table.get(row);
    RawRow raw =
        value == null
            ? RawRow.missingRow(row.bytes(), 0)
            : RawRow.row(
                Result.create(
                    new Cell[] {
                      new KeyValue(
                          row.bytes(),
                          new byte[] {'d'},
                          new byte[] {'v'},
                          world.timestamps.getOrDefault(row, 7L),
                          Bytes.toBytes(value))
                    }),
                0);
    return StoredRow.of(StateKey.of(row), raw, withdraws, world.ticker.read());
  }

  private <T> Cursor<T> cursor(List<T> found) {
    Iterator<T> each = found.iterator();
    return new Cursor<>() {
      @Override
      public T next() {
        meanwhile.run();
        return each.hasNext() ? each.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}
