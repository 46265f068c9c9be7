package io.hbaseconnect.source.read;

import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.FutureUtils;
import org.jspecify.annotations.Nullable;

/** The gets of one cycle or step. Calls wait, and throw {@link HBaseFailure}. */
record TableGets(HBaseClient client, TableName table, ReadSettings settings, RowDecoder decoder) {
  /**
   * Asks for one key of a row's mapped cells. Only a get that finds nothing proves that they are
   * gone: a scan can end early without a word.
   */
  Get probe(RowKey row) {
    Get get =
        new Get(row.bytes())
            .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    decoder.select(new Scan()).getFamilyMap().forEach(get.getFamilyMap()::put);
    try {
      return get.setTimeRange(settings.oldestCell(), settings.timeEnd());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #probe(RowKey)}, for one cell, or with a null qualifier for a family. */
  Get probe(RowKey row, byte[] family, byte @Nullable [] qualifier) {
    Get get = probe(row);
    get.getFamilyMap().clear();
    return qualifier == null ? get.addFamily(family) : get.addColumn(family, qualifier);
  }

  /** Asks for the newest version of a cell. */
  Get cell(RowKey row, Column column) {
    return probe(row, column.family(), column.qualifier()).setFilter(null);
  }

  /** Whether each row has a mapped cell. */
  List<Boolean> find(List<RowKey> rows) {
    List<Get> probes = rows.stream().map(this::probe).toList();
    return client
        .call("read table " + table, hbase -> hbase.getTable(table).getAll(probes))
        .stream()
        .map(result -> !result.isEmpty())
        .toList();
  }

  /** For gets that each name one family. One that has been dropped has no cells. */
  List<Result> getAll(List<Get> gets) {
    String action = "read table " + table;
    return client.call(
        action,
        hbase ->
            FutureUtils.allOf(
                hbase.getTable(table).get(gets).stream()
                    .map(
                        call ->
                            call.exceptionallyCompose(
                                error ->
                                    HBaseFailure.of(action, error)
                                            .is(NoSuchColumnFamilyException.class)
                                        ? CompletableFuture.completedFuture(Result.EMPTY_RESULT)
                                        : CompletableFuture.failedFuture(error)))
                    .toList()));
  }
}
