package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.cli.compare.RowRepair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Mutation;

/** Shows the repairs of a sink's rows, and writes them if that was confirmed. */
final class SinkRepairs {
  private static final int BATCH_BYTES = 2 << 20;

  private final VerifyContext context;
  private final boolean confirmed;
  private final boolean deletesExtra;
  private final BiConsumer<RowRepair, CellFormats> show;
  private final Map<TableName, List<Mutation>> waiting = new HashMap<>();
  private long bytes;

  SinkRepairs(
      VerifyContext context,
      boolean confirmed,
      boolean deletesExtra,
      BiConsumer<RowRepair, CellFormats> show) {
    this.context = context;
    this.confirmed = confirmed;
    this.deletesExtra = deletesExtra;
    this.show = show;
  }

  /** Whether rows that no record names are removed. */
  boolean deletesExtra() {
    return deletesExtra;
  }

  /** Returns whether anything is written. */
  boolean add(RowRepair repair, CellFormats formats) {
    show.accept(repair, formats);
    if (!confirmed) {
      context.findings().note("Nothing was written. Add --yes to write these repairs.");
      return false;
    }
    for (Mutation mutation : repair.mutations()) {
      waiting.computeIfAbsent(repair.table(), unused -> new ArrayList<>()).add(mutation);
      bytes += mutation.heapSize();
    }
    if (bytes >= BATCH_BYTES) {
      finish();
    }
    return !repair.writes().isEmpty();
  }

  void finish() {
    waiting.forEach(
        (table, mutations) ->
            context
                .client()
                .call(
                    "write to table " + table, hbase -> hbase.getTable(table).batchAll(mutations)));
    waiting.clear();
    bytes = 0;
  }
}
