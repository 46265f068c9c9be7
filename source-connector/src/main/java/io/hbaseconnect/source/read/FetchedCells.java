package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.table.Change;
import io.hbaseconnect.source.table.Cursor;
import io.hbaseconnect.source.table.StoredRow;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A sub-table's cells by their keys, as they stand. */
final class FetchedCells implements Cursor<StoredRow> {
  /** A batch of gets has no bound on the size of its answer. */
  private static final int CELLS_PER_CALL = 32;

  private final TableGets gets;
  private final RowDecoder decoder;
  private final Iterator<List<Change>> calls;
  private final Deque<StoredRow> fetched = new ArrayDeque<>();
  private final Set<List<?>> withdrawn = new HashSet<>();

  FetchedCells(TableScans scans, List<Change> changes) {
    gets = scans.gets();
    decoder = scans.decoder();
    calls = Lists.partition(changes, CELLS_PER_CALL).iterator();
  }

  @Override
  public @Nullable StoredRow next() {
    if (fetched.isEmpty() && calls.hasNext()) {
      List<StateKey> keys = Lists.transform(calls.next(), Change::key);
      List<Result> cells =
          gets.getAll(
              Lists.transform(keys, key -> gets.cell(key.row(), requireNonNull(key.column()))));
      long readAt = System.nanoTime();
      for (int i = 0; i < keys.size(); i++) {
        fetched.add(toStored(keys.get(i), cells.get(i), readAt));
      }
    }
    return fetched.pollFirst();
  }

  @Override
  public void close() {}

  private StoredRow toStored(StateKey key, Result found, long readAt) {
    RowKey row = key.row();
    Column column = requireNonNull(key.column());
    return !found.isEmpty() && decoder.concerns(found.rawCells()[0])
        ? StoredRow.of(key, RawRow.cell(row.bytes(), column, found.rawCells()[0]), true, readAt)
        : StoredRow.of(
            key,
            RawRow.deleted(row.bytes(), column.family(), column.qualifier(), 0),
            withdraws(row, column),
            readAt);
  }

  /**
   * A record key that lacks the family or the qualifier is shared by several cells, and goes only
   * with the last of them.
   */
  private boolean withdraws(RowKey row, Column gone) {
    TableMapping mapping = decoder.tableMapping();
    byte[] family =
        mapping.written().at(Place.Role.FAMILY).isPresent()
            ? gone.family()
            : Bytes.toBytes(mapping.family());
    boolean hasQualifier = decoder.keyHasQualifier();
    if (hasQualifier && Arrays.equals(family, gone.family())) {
      return true;
    }
    return (hasQualifier || withdrawn.add(List.of(row, gone.familyName())))
        && gets.getAll(List.of(gets.probe(row, family, hasQualifier ? gone.qualifier() : null)))
            .get(0)
            .isEmpty();
  }
}
