package io.hbaseconnect.sink.write;

import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;

/**
 * The writes that may have landed long after their timestamps. By then a new owner of the partition
 * can have deleted the row, and a major compaction have removed the marker that should hide them.
 *
 * <p>A write is taken back only while its first record is unacknowledged. The next owner then
 * applies all its records again, with a later timestamp. So the table ends the same without the
 * version, whatever it has covered and whoever else has written at that timestamp.
 */
final class LateWrites {
  private record Write(ChangeGroup group, long timestamp) {
    TrackedRecord first() {
      return group.members().get(0).tracked();
    }

    Delete undo() {
      Delete delete = new Delete(group.last().change().row());
      group.changes().stream()
          .flatMap(change -> change.edits().stream())
          .filter(edit -> edit.op() == CellEdit.Op.WRITE)
          .map(CellEdit::column)
          .forEach(column -> delete.addColumn(column.family(), column.qualifier(), timestamp));
      return delete;
    }
  }

  private final List<Write> writes = new ArrayList<>();

  /**
   * Only the task's timestamps count. One that a record brings is the next owner's too, and the
   * server's is not known.
   */
  void add(ChangeGroup group, long timestamp) {
    if (timestamp != RowChange.CLOCK) {
      writes.add(new Write(group, timestamp));
    }
  }

  boolean isEmpty() {
    return writes.isEmpty();
  }

  /** Forgets the writes whose records are acknowledged, or whose partitions have been closed. */
  void prune() {
    writes.removeIf(write -> write.first().isAcknowledged() || write.first().tracker().isRevoked());
  }

  /**
   * Deletes of the exact versions that were put for revoked partitions. A late delete needs none,
   * as it hides only what is older than its record.
   */
  List<Delete> takeBack() {
    List<Delete> deletes =
        writes.stream()
            .filter(write -> write.first().tracker().isRevoked() && !write.first().isAcknowledged())
            .map(Write::undo)
            // A delete that names no cell would remove the whole row.
            .filter(delete -> !delete.isEmpty())
            .toList();
    prune();
    return deletes;
  }
}
