package io.hbaseconnect.source.feed.log.peer;

import static io.hbaseconnect.source.store.StateTable.FAMILY;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.hbaseconnect.source.feed.log.LogEdit;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.LogRows.Portion;
import io.hbaseconnect.source.store.StateTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Takes edits from the task that a region server has chosen to the tasks that own their keys. It is
 * a ring in one row of the state table: a cell counts the portions, and each takes the next of a
 * fixed number of cells. So it has one order and a bounded size, and needs no deletes. Calls wait,
 * as those of {@link StateTable} do.
 */
public final class EditQueue {
  private static final byte[] COUNT = {};
  private static final int SLOTS = 512;
  private static final int SLOTS_PER_CALL = 32;

  /** A task that is further behind has long found the rows by scans. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private final StateTable table;
  private final byte[] row;

  public EditQueue(StateTable table, LogRows rows) {
    this.table = table;
    row = rows.editsRow();
  }

  /** The number of the last portion; 0 if there has been none. */
  public long last() {
    byte[] count =
        table.call("read", hbase -> hbase.get(new Get(row).addColumn(FAMILY, COUNT))).value();
    return count == null ? 0 : Bytes.toLong(count);
  }

  public synchronized void add(ListMultimap<String, LogEdit> edits) {
    boolean added = false;
    while (!added) {
      added = addAfter(last(), edits);
    }
  }

  /** A portion without edits tells each task that some may have been left out. */
  void addGap() {
    add(ImmutableListMultimap.of());
  }

  /** The next few portions after one, up to the last. None if the first of them is gone. */
  public List<Portion> read(long after, long last) {
    long[] numbers = LongStream.rangeClosed(after + 1, last).limit(SLOTS_PER_CALL).toArray();
    if (numbers.length == 0) {
      return List.of();
    }
    Get get = new Get(row).setCacheBlocks(false);
    Arrays.stream(numbers).forEach(number -> get.addColumn(FAMILY, slot(number)));
    Result cells = table.call("read", hbase -> hbase.get(get));
    List<Portion> portions = new ArrayList<>();
    for (long number : numbers) {
      byte[] value = cells.getValue(FAMILY, slot(number));
      Portion portion = value == null ? null : LogRows.readPortion(value);
      if (portion == null || portion.number() != number) {
        break;
      }
      portions.add(portion);
    }
    return portions;
  }

  /** False if another task has come first. */
  private boolean addAfter(long last, ListMultimap<String, LogEdit> edits) {
    long number = last + 1;
    RowMutations puts;
    try {
      puts =
          RowMutations.of(
              List.of(
                  new Put(row).addColumn(FAMILY, COUNT, Bytes.toBytes(number)),
                  new Put(row)
                      .addColumn(FAMILY, slot(number), LogRows.write(new Portion(number, edits)))
                      .setTTL(LIFETIME.toMillis())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    CheckAndMutate.Builder unchanged =
        last == 0
            ? CheckAndMutate.newBuilder(row).ifNotExists(FAMILY, COUNT)
            : CheckAndMutate.newBuilder(row).ifEquals(FAMILY, COUNT, Bytes.toBytes(last));
    return table.call("write", hbase -> hbase.checkAndMutate(unchanged.build(puts))).isSuccess();
  }

  private static byte[] slot(long number) {
    return Bytes.toBytes((short) (number % SLOTS));
  }
}
