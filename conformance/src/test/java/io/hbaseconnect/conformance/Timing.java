package io.hbaseconnect.conformance;

/** Where the timestamps of a row's changes come from. */
enum Timing {
  /** The task reads the server's clock. */
  TASK_CLOCK("auto"),

  /** The server dates all writes, among which are appends and increments. */
  SERVER_CLOCK("always"),

  /** The records' times come in any order. Without the guard, none of them moves. */
  ANY_ORDER("never"),

  /** The records' times never fall, and the guard keeps equal ones in the records' order. */
  RISING("auto"),

  /** A change envelope's times come in any order, and give way to the records' order. */
  LOG_ORDER("always");

  final String guard;

  Timing(String guard) {
    this.guard = guard;
  }

  /** Whether the sink moves timestamps, so that only a column's newest version is promised. */
  boolean movesTimes() {
    return this == RISING || this == LOG_ORDER;
  }
}
