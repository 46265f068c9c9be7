package io.hbaseconnect.source.feed.log;

import java.io.IOException;

/** The caller is no region server of this cluster, or does not speak like one. */
public final class RefusedCallerException extends IOException {
  /** The reason follows "It", and holds nothing that the caller has sent. */
  public RefusedCallerException(String reason) {
    super("It " + reason + ".");
  }
}
