package io.hbaseconnect.sink.task;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.translate.InferredTypes;
import io.hbaseconnect.sink.translate.TruncatePlan;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Walks through a table, and makes a change of each row that a truncate empties. Those changes are
 * written like any others of its record, so a crash or a replay can only repeat them.
 *
 * <p>The table's earlier changes must have been written, and no later one may be taken before the
 * end. Its calls wait for HBase, and can be made again after an {@link HBaseFailure}.
 */
final class TableTruncation {
  private static final Logger log = LoggerFactory.getLogger(TableTruncation.class);
  private static final int PAGE_ROWS = 1000;

  private final Truncation truncation;
  private final RecordPosition position;
  private final TopicConfig config;
  private final HBaseClient client;
  private final Catalog catalog;
  private @Nullable TruncatePlan plan;
  private byte[] after = HConstants.EMPTY_START_ROW;

  TableTruncation(
      Truncation truncation,
      RecordPosition position,
      TopicConfig config,
      HBaseClient client,
      Catalog catalog) {
    this.truncation = truncation;
    this.position = position;
    this.config = config;
    this.client = client;
    this.catalog = catalog;
  }

  TableName table() {
    return truncation.table();
  }

  boolean hasBegun() {
    return plan != null;
  }

  /** Gives the changes of some more rows, and tells if it has ended. Throws {@link FatalRecord}. */
  boolean advance(Consumer<RowChange> changes) {
    TruncatePlan current = plan != null ? plan : plan().orElse(null);
    if (current == null) {
      log.warn("{}: {}. Table {} has none of its rows.", position, truncation, table());
      return true;
    } else if (plan == null) {
      log.info("{}: {}, so its rows are deleted from table {}.", position, truncation, table());
      plan = current;
    }
    List<Result> rows = page();
    for (Result row : rows) {
      current
          .change(
              row.getRow(),
              Arrays.stream(row.rawCells())
                  .filter(cell -> cell.getType() == Cell.Type.Put)
                  .map(Column::of))
          .ifPresent(changes);
      after = row.getRow();
    }
    if (rows.size() == PAGE_ROWS) {
      return false;
    }
    // This refuses if the task of another partition has begun to write rows meanwhile.
    plan = plan().orElse(current);
    return true;
  }

  /** Only a raw scan comes back in time from a long stretch of rows that are deleted already. */
  private List<Result> page() {
    Scan scan =
        new Scan()
            .withStartRow(after, after.length == 0)
            .setRaw(true)
            .setFilter(new KeyOnlyFilter())
            .setCacheBlocks(false)
            .setLimit(PAGE_ROWS);
    return client.call("read table " + table(), hbase -> hbase.getTable(table()).scanAll(scan));
  }

  /** The entries are read before the table is found missing, so no new table's are cleared. */
  private Optional<TruncatePlan> plan() {
    String name = config.mapping().name();
    while (true) {
      Map<String, CatalogEntry> entries = catalog.list(table());
      CatalogEntry stored = entries.getOrDefault(name, CatalogEntry.EMPTY);
      boolean exists = client.exists(table());
      InferredTypes inferred = new InferredTypes(exists ? stored : stored.withNothingInferred());
      inferred.setLasting(catalog.isWritable() || !exists);
      Optional<TruncatePlan> made =
          TruncatePlan.of(
              truncation,
              position,
              config,
              inferred,
              Maps.filterKeys(entries, other -> !other.equals(name)).values());
      if (!inferred.hasUnstored() || catalog.replace(table(), name, inferred.entry()).isPresent()) {
        return made;
      }
    }
  }
}
