package io.hbaseconnect.sink.write;

import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;

/**
 * Takes one table's changes to HBase, each row's in order, and acknowledges their records. No
 * method waits, and only the task's thread may call one.
 */
public interface TableSink {
  void add(BufferedChange change);

  /** Takes in what HBase has answered. */
  void collect();

  /** Sends what is due. */
  void dispatch(FlushMode mode);

  /** Whether every record has been acknowledged. */
  boolean isIdle();

  boolean isWriting();

  /** Whether more records would only wait longer, and weigh on the collector meanwhile. */
  boolean isSaturated();

  /** The nanoseconds after which there may be something to do. */
  long nextLook();

  /** The next writes must win over those of the partitions' last owner. */
  void assigned();

  /** Forgets the waiting changes of revoked partitions. */
  void dropRevoked();

  /** Whether a write of a partition that the task no longer owns may yet land, or has only just. */
  boolean writesRevoked();

  /** The deletes that undo what may have landed after the revoked partitions were lost. */
  List<Delete> takeBack();
}
