package io.hbaseconnect.cli.verify;

import static java.util.stream.Collectors.groupingBy;

import io.hbaseconnect.cli.spill.Fact;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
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

  /** Each table's facts, in their order. */
  static Map<TableName, List<Fact>> byTable(List<Fact> facts) {
    return facts.stream().collect(groupingBy(fact -> of(fact.key()).table));
  }

  /** For a fetch that gives a small body for each of the facts' bodies, in their order. */
  static void fetchByTable(
      List<Fact> addresses,
      BiFunction<TableName, List<byte[]>, List<byte[]>> fetch,
      Consumer<Fact> facts) {
    byTable(addresses)
        .forEach(
            (table, some) -> {
              List<byte[]> bodies = fetch.apply(table, some.stream().map(Fact::body).toList());
              for (int i = 0; i < some.size(); i++) {
                facts.accept(new Fact(some.get(i).key(), bodies.get(i)));
              }
            });
  }
}
