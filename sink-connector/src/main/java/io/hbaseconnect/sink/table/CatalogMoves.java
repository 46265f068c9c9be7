package io.hbaseconnect.sink.table;

import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.sink.translate.MoveNotes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;

/** Gathers one table's move notes, and takes them to the catalog in batches. It waits for HBase. */
public final class CatalogMoves implements MoveNotes {
  private static final int BATCH = 1000;

  /** So many offsets are looked back, which bounds the notes of a statement that are read. */
  private static final long REACH = 100_000;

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
  public List<byte[]> before(String statement, long offset) {
    store();
    return catalog.moves(table, statement, Math.max(0, offset - REACH), offset);
  }

  public void store() {
    if (count > 0) {
      catalog.noteMoves(table, unstored);
      unstored.clear();
      count = 0;
    }
  }
}
