package io.hbaseconnect.source.feed;

import io.hbaseconnect.common.text.Choices;

/** What has led to a record. It is the header {@code hbase.origin}. */
public enum Origin {
  SNAPSHOT,
  POLL,
  LOG,
  SWEEP,
  RESEND;

  private final String header = Choices.name(this);

  public String header() {
    return header;
  }
}
