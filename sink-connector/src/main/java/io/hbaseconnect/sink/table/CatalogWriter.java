package io.hbaseconnect.sink.table;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.MappingConflicts;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.translate.InferredTypes;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;

/**
 * Keeps one catalog entry ahead of its table's cells, while other tasks add to it too. Its calls
 * wait for HBase.
 */
public final class CatalogWriter {
  private final Catalog catalog;
  private final TableName table;
  private final String name;
  private final Supplier<CatalogEntry> latest;
  private final InferredTypes inferred;

  public CatalogWriter(Catalog catalog, TableName table, String mappingName) {
    this.catalog = catalog;
    this.table = table;
    name = mappingName;
    latest = () -> catalog.load(table, mappingName);
    inferred = new InferredTypes(latest.get());
  }

  public InferredTypes inferred() {
    return inferred;
  }

  /**
   * Stores what the config declares, unless it conflicts with the entry, and returns the mapping in
   * force.
   */
  public TableMapping declare(TopicConfig config, String topic) {
    while (true) {
      CatalogEntry entry = inferred.entry();
      TableMapping mapping = config.tableMapping(entry.declared(), topic);
      MappingConflicts.check(table, mapping, entry);
      CatalogEntry declaring = entry.declaring(mapping);
      if (declaring.equals(entry) || store(declaring)) {
        inferred.setLasting(catalog.isWritable());
        return mapping;
      }
    }
  }

  /** Returns false if another task has changed the entry first; that one is then loaded. */
  public boolean storeInferred() {
    return inferred.hasUnstored()
        ? store(inferred.entry())
        : inferred.confirm(Ticker.systemTicker(), latest);
  }

  private boolean store(CatalogEntry changed) {
    Optional<CatalogEntry> stored = catalog.replace(table, name, changed);
    inferred.reset(stored.orElseGet(latest));
    inferred.setLasting(catalog.isWritable());
    return stored.isPresent();
  }
}
