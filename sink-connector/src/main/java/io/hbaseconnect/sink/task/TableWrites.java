package io.hbaseconnect.sink.task;

import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.bulk.Backfill;

/** The writes to all of a task's tables, as a {@link RunningSink} drives them. */
interface TableWrites {
  void polled();

  /** Takes in answers and sends what is due, without waiting. */
  void pump(FlushMode mode);

  /** The nanoseconds after which {@link #pump} may have something to do. */
  long nextLook();

  boolean isIdle();

  /** As {@link TablePipeline#storeMoves}. */
  void storeMoves();

  boolean isLoading();

  boolean isGatheringLoad();

  /** As {@link Backfill#isGivenUp}. */
  boolean mustRewind();

  /** The records that come again must win over their first writes, as after a rebalance. */
  void rewound();

  /** Forgets what the partitions' last owner may have outdated. */
  void assigned();

  void dropRevoked();

  boolean writesRevoked();

  /** Undoes the late writes of partitions that were lost, and waits for that. */
  void takeBack();

  void close();
}
