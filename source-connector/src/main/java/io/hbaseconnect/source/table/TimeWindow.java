package io.hbaseconnect.source.table;

/** The timestamps in {@code [from, end)}. */
public record TimeWindow(long from, long end) {
  public boolean isEmpty() {
    return from >= end;
  }
}
