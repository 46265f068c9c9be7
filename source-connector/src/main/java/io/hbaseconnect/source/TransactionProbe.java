package io.hbaseconnect.source;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the worker sends a task's records in transactions, which Connect's API does not
 * say. One that does calls {@code commit} on the polling thread at each boundary, also with nothing
 * to commit. One that does not calls it on another thread, until it has polled for the last time.
 *
 * <p>A worker that does neither counts as one without transactions, which can repeat records and
 * loses none that a committed offset would have kept.
 */
final class TransactionProbe {
  private final boolean commitsByInterval;
  private final Duration patience;
  private @Nullable Thread poller;
  private Optional<Boolean> transactional = Optional.empty();

  /** Unless boundaries come by interval, each poll is one, and a single empty poll tells. */
  TransactionProbe(boolean commitsByInterval, Duration patience) {
    this.commitsByInterval = commitsByInterval;
    this.patience = patience;
  }

  /** Called by each poll, which must give no record until there is an answer. */
  synchronized Optional<Boolean> polled() throws InterruptedException {
    if (poller == null) {
      poller = Thread.currentThread();
    } else if (transactional.isEmpty() && !commitsByInterval) {
      transactional = Optional.of(false);
    } else {
      long deadline = System.nanoTime() + patience.toNanos();
      while (transactional.isEmpty() && deadline - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    }
    return transactional;
  }

  synchronized void committed() {
    if (poller != null && transactional.isEmpty()) {
      transactional = Optional.of(Thread.currentThread().equals(poller));
      notifyAll();
    }
  }
}
