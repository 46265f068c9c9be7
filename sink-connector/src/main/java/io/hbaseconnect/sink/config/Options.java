package io.hbaseconnect.sink.config;

/** The values of the sink's other choice settings. */
public final class Options {
  private Options() {}

  /** What a tombstone does. */
  public enum NullValues {
    DELETE_ROW,
    DELETE_MAPPED,
    IGNORE,
    FAIL
  }

  /** What a field does that is there and null. */
  public enum NullFields {
    DELETE,
    IGNORE,
    EMPTY
  }

  /** What {@code *} does with a struct, map or array. */
  public enum Nesting {
    JSON,
    FLATTEN,
    FAMILIES,
    SPREAD
  }

  public enum DeleteVersions {
    ALL,
    EXACT
  }

  public enum Duplicates {
    OVERWRITE,
    ADVANCE
  }

  public enum Envelope {
    PLAIN,
    DEBEZIUM,
    MAXWELL,
    CANAL,
    GOLDENGATE
  }

  /** What a record does that comes round to a table it has been in. */
  public enum Loops {
    FAIL,
    IGNORE,
    WRITE
  }

  /** What a truncate of a database's table does. */
  public enum Truncates {
    FAIL,
    APPLY,
    SKIP
  }

  /** What becomes of the cell of a column that a database's table no longer has. */
  public enum DroppedColumns {
    DELETE,
    KEEP
  }

  /** What the changes of a table without a primary key do. */
  public enum KeylessTables {
    FAIL,
    SKIP
  }

  public enum CheckFailure {
    SKIP,
    ERROR
  }

  public enum Guard {
    AUTO,
    ALWAYS,
    NEVER
  }
}
