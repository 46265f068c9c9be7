package io.hbaseconnect.source.state;

import java.util.OptionalLong;

/** What the journal must know of the worker, and Connect's answers do not say. Thread-safe. */
public interface Worker {
  Delivery delivery();

  /**
   * Connect answers alike for a record that a transform has filtered out and for one that has
   * failed. This number rises with each failure. Nothing if the config tolerates none.
   */
  OptionalLong failures();
}
