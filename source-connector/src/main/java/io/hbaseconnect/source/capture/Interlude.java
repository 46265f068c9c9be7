package io.hbaseconnect.source.capture;

import java.util.function.BooleanSupplier;

/** Work that does not wait for the end of a slow scan. It may send records of its own. */
record Interlude(BooleanSupplier isDue, Runnable work) {
  static final Interlude NONE = new Interlude(() -> false, () -> {});
}
