package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.spill.Fact;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;

/** A fact's key, which tells the tables of one connector apart. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
record TableKey(TableName table, byte[] key) {
  static TableKey of(byte[] bytes) {
    int end = Bytes.indexOf(bytes, (byte) 0);
    return new TableKey(
        TableName.valueOf(Bytes.head(bytes, end)), Bytes.tail(bytes, bytes.length - end - 1));
  }

  byte[] bytes() {
    return Bytes.add(table.getName(), new byte[1], key);
  }

  /** Fetches each table's rows by its facts' bodies. The facts are in the order of their keys. */
  static List<byte[]> fetchByTable(
      List<Fact> facts, BiFunction<TableName, List<byte[]>, List<byte[]>> fetch) {
    Map<TableName, List<byte[]>> bodies = new LinkedHashMap<>();
    facts.forEach(
        fact ->
            bodies
                .computeIfAbsent(of(fact.key()).table, table -> new ArrayList<>())
                .add(fact.body()));
    List<byte[]> rows = new ArrayList<>();
    bodies.forEach((table, some) -> rows.addAll(fetch.apply(table, some)));
    return rows;
  }
}
