package io.hbaseconnect.sink.translate;

/** A key that is not made as the table's keys are, and so could miss its row or hit another. */
final class KeyChange extends RuntimeException {
  KeyChange(String reason) {
    super(reason, null, false, false);
  }
}
