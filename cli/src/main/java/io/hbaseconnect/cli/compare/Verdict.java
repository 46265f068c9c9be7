package io.hbaseconnect.cli.compare;

/**
 * What is found for one key. The side that the connector writes is held against the side that it
 * reads.
 */
public enum Verdict {
  EQUAL(""),

  /** Neither side has it, so it is not counted. */
  GONE(""),

  /** A bad record that the sink has refused too, and gone past. It has left nothing to compare. */
  REFUSED(""),
  MISSING(""),
  EXTRA(""),
  DIFFERENT(""),
  CHANGING("it changed at every look"),
  LATE("the connector has not caught up within --wait"),
  ACCUMULATED("appends and increments depend on what the cell held before"),
  CHECKED("a checked write depends on what the row held then"),
  VERSIONED("exact deletes and advanced timestamps depend on the row's other versions"),
  UNORDERED("its records are in several partitions, which have no common order"),
  EXPIRED("its cells may have expired by their own or their family's TTL"),
  LOST_START("its records may be among those that the topic has lost"),
  UNWANTED("deletes=ignore, time.range.start or a transform leaves it out"),
  UNREADABLE("it is too large, or the source cannot decode or transform it"),
  SHARED_KEY("several rows or cells have one record key"),
  OVERTAKEN("a truncate, or a record that the converter cannot read now, may have changed it"),
  OTHER_KEYS("the topic has kept an earlier form of its keys"),
  CLOCK_KEYS("a transform makes keys or timestamps from the clock"),
  BAD_RECORD("it is a record that a converter, a transform or the mapping refuses");

  private final String reason;

  Verdict(String reason) {
    this.reason = reason;
  }

  public boolean isDifference() {
    return this == MISSING || this == EXTRA || this == DIFFERENT;
  }

  /** Whether nothing is known of the key. */
  public boolean isUnjudged() {
    return !reason.isEmpty();
  }

  String reason() {
    return reason;
  }
}
