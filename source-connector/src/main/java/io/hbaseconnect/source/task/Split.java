package io.hbaseconnect.source.task;

import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.feed.KeyQueue;
import io.hbaseconnect.source.feed.log.LoggedChanges;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.send.SnapshotProgress;
import io.hbaseconnect.source.send.SourceMetrics;
import java.util.Optional;

/**
 * What there is of a split before HBase has answered.
 *
 * @param logged where the log's edits go, if the table follows it
 */
record Split(
    TableConfig config,
    KeyRange range,
    StoredOffsets stored,
    SplitProgress progress,
    KeyQueue queue,
    Optional<LoggedChanges> logged,
    SourceMetrics metrics,
    SnapshotProgress snapshot) {
  static Split of(
      TaskContext task,
      TableSplit split,
      StoredOffsets stored,
      Runnable wakeSender,
      Runnable wakeLog) {
    TableConfig config = task.config().table(split.table());
    return new Split(
        config,
        split.range(),
        stored,
        new SplitProgress(task.task(), stored, config.reading()),
        new KeyQueue(task.keysBytes(), wakeSender),
        task.config().followsLog(split.table())
            ? Optional.of(
                new LoggedChanges(
                    split.range(), config.reading().delayMillis(), 2 * task.keysBytes(), wakeLog))
            : Optional.empty(),
        new SourceMetrics(),
        new SnapshotProgress(split, task.snapshotLimiter()));
  }
}
