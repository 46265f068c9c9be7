package io.hbaseconnect.sink.table;

import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.sink.translate.MoveNotes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;

/** Gathers one table's move notes, and takes them to the catalog in batches. It waits for HBase. */
public final class CatalogMoves implements MoveNotes {
  private static final int BATCH = 1000;

  private final Catalog catalog;
  private final TableName table;
  private final Map<String, Map<Long, byte[]>> unstored = new HashMap<>();
  private int count;

  public CatalogMoves(Catalog catalog, TableName table) {
    this.catalog = catalog;
    this.table = table;
  }

  @Override
  public void add(String statement, long offset, byte[] note) {
    unstored.computeIfAbsent(statement, unused -> new HashMap<>()).put(offset, note);
    if (++count >= BATCH) {
      store();
    }
  }

  @Override
  public void before(String statement, long offset, Consumer<byte[]> notes) {
    store();
    catalog.moves(table, statement, offset, notes);
  }

  public void store() {
    if (count > 0) {
      catalog.noteMoves(table, unstored);
      unstored.clear();
      count = 0;
    }
  }
}
