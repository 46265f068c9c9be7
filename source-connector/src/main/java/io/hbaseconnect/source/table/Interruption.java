package io.hbaseconnect.source.table;

import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Readers are interrupted only when their task stops. */
public final class Interruption {
  private Interruption() {}

  /** A call that waits. */
  public interface Wait<T extends @Nullable Object> {
    T call() throws InterruptedException;
  }

  public static <T extends @Nullable Object> T await(Wait<T> wait) {
    try {
      return wait.call();
    } catch (InterruptedException e) {
      throw stopping(e);
    }
  }

  public static ConnectException stopping(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ConnectException("The task is stopping.", cause);
  }
}
