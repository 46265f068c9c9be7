package io.hbaseconnect.sink.task;

import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;

/** The records that a {@link RunningSink} has got, and its {@link TableWrites} have yet to take. */
interface RecordQueue {
  void add(TrackedRecord tracked);

  boolean isEmpty();

  void dropRevoked();

  /** Passes on as many records as the pipeline takes. */
  void advance();
}
