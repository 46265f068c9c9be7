package io.hbaseconnect.source.table;

import io.hbaseconnect.source.state.StateKey;
import org.jspecify.annotations.Nullable;

/**
 * What a scan finds, in key order. Its calls wait, and throw {@link
 * io.hbaseconnect.common.connection.HBaseFailure}.
 */
public interface Cursor<T> extends AutoCloseable {
  /** Null at the end. */
  @Nullable T next();

  /** Waits up to a second for more. If none has come, {@link #next} may take long. */
  default boolean awaitNext() {
    return true;
  }

  /** Where a scan that has ended early is to go on; null unless it has. */
  default @Nullable StateKey stoppedAt() {
    return null;
  }

  @Override
  void close();
}
