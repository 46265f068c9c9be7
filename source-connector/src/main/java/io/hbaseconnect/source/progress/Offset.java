package io.hbaseconnect.source.progress;

/**
 * What a slot stores. A worker without exactly-once support also reads the offsets of transactions
 * that were aborted, so an offset that is part of one says what holds without it.
 *
 * @param covered what has been sent, unless this offset's transaction was aborted
 * @param certain what has been sent in any case
 */
public record Offset(Coverage covered, Coverage certain) {
  static final Offset NONE = of(Coverage.NONE);

  /** An offset that no transaction can take back. */
  static Offset of(Coverage covered) {
    return new Offset(covered, covered);
  }

  Offset merge(Offset other) {
    return new Offset(covered.merge(other.covered), certain.merge(other.certain));
  }
}
