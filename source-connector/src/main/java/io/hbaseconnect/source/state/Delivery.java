package io.hbaseconnect.source.state;

/** How the worker sends a task's records and offsets, as far as the task knows. */
public enum Delivery {
  UNKNOWN,
  /** With exactly-once support. Such a worker reads only committed offsets. */
  TRANSACTIONAL,
  /** Without it. Such a worker may also read the offsets of aborted transactions. */
  PLAIN
}
