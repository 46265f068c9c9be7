package io.hbaseconnect.conformance;

import static org.awaitility.Awaitility.await;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.RowChange.Action;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes what the manual says of a change, with HBase's client and none of the sink's logic. */
record PlainClient(AsyncTable<?> table) {
  /** Every version that a reader sees of each row, in HBase's order. */
  List<List<Cell>> read(Stream<byte[]> rows) {
    List<Get> gets = rows.map(row -> new Get(row).readAllVersions()).toList();
    gets.forEach(
        get -> History.VERSIONS.keySet().forEach(family -> get.addFamily(Bytes.toBytes(family))));
    return table.getAll(gets).join().stream().map(PlainClient::cells).toList();
  }

  /** Returns once the server's clock, which is this machine's, has passed the mutations' time. */
  void send(List<Mutation> mutations) {
    table.batchAll(mutations).join();
    long millis = System.currentTimeMillis() + 1;
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> System.currentTimeMillis() > millis);
  }

  /** The mutations of one change, given its row's cells. No two of them concern one column. */
  static List<Mutation> mutations(RowChange change, List<Cell> stored, boolean ownTime) {
    byte[] row = change.row();
    long time = ownTime ? time(change, stored) : RowChange.CLOCK;
    List<Mutation> mutations = new ArrayList<>();
    if (time < 0) {
      return mutations;
    } else if (change.action() == Action.DELETE_ROW && !change.exact()) {
      return List.of(new Delete(row, time));
    } else if (change.action() == Action.DELETE_ROW || change.action() == Action.DELETE_FAMILIES) {
      for (String family : History.VERSIONS.keySet()) {
        byte[] name = Bytes.toBytes(family);
        if (deleted(change).test(new Column(name, new byte[0]))) {
          Delete delete = new Delete(row);
          mutations.add(
              change.exact() ? delete.addFamilyVersion(name, time) : delete.addFamily(name, time));
        }
      }
      return mutations;
    }
    Stream.concat(change.edits().stream().map(CellEdit::column), stored.stream().map(Column::of))
        .distinct()
        .filter(deleted(change))
        .map(
            column ->
                change.exact()
                    ? new Delete(row).addColumn(column.family(), column.qualifier(), time)
                    : new Delete(row).addColumns(column.family(), column.qualifier(), time))
        .forEach(mutations::add);
    change.edits().stream()
        .filter(edit -> edit.op() == CellEdit.Op.WRITE)
        .forEach(edit -> mutations.add(write(change, edit, time)));
    return mutations;
  }

  /** A change's own time. Without one it is that of the newest cell that it deletes, if any. */
  static long time(RowChange change, List<Cell> stored) {
    return change.timestamp() != RowChange.NEWEST
        ? change.timestamp()
        : stored.stream()
            .filter(cell -> deleted(change).test(Column.of(cell)))
            .mapToLong(Cell::getTimestamp)
            .max()
            .orElse(-1);
  }

  private static Mutation write(RowChange change, CellEdit edit, long time) {
    byte[] family = edit.column().family();
    byte[] qualifier = edit.column().qualifier();
    return change.action() == Action.APPEND
        ? new Append(change.row()).addColumn(family, qualifier, edit.value())
        : change.action() == Action.INCREMENT
            ? new Increment(change.row()).addColumn(family, qualifier, Bytes.toLong(edit.value()))
            : new Put(change.row()).addColumn(family, qualifier, time, edit.value());
  }

  private static Predicate<Column> deleted(RowChange change) {
    Predicate<Column> others =
        change.sweep() != null ? change.sweep() : column -> change.action() == Action.REPLACE;
    return switch (change.action()) {
      case DELETE_ROW -> column -> true;
      case DELETE_FAMILIES ->
          column ->
              change.edits().stream()
                  .anyMatch(edit -> edit.column().familyName().equals(column.familyName()));
      case EDIT, REPLACE, APPEND, INCREMENT ->
          column ->
              change.edits().stream()
                  .filter(edit -> edit.column().equals(column))
                  .findAny()
                  .map(edit -> edit.op() == CellEdit.Op.DELETE)
                  .orElse(others.test(column));
    };
  }

  private static List<Cell> cells(Result result) {
    return result.isEmpty() ? List.of() : result.listCells();
  }
}
