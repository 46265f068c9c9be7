package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.table.WritePolicy;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The calls that a table's loads need. None waits. */
interface LoadTarget {
  /** Whether files can be written for the table. It first gives each row with a guard marker. */
  CompletableFuture<Boolean> prepare(WritePolicy policy, Consumer<byte[]> markedRows);

  /**
   * Timestamps after those of the task's puts, which have all passed on each of the table's
   * servers: one for deletes, and one for each version that a column can keep.
   */
  CompletableFuture<CellResolver.Times> reserveTimes(Load load);

  /** Writes and loads the {@link Load#ownedCells}, and gives the number of files. */
  CompletableFuture<Integer> load(Load load, CellResolver.Times times);
}
