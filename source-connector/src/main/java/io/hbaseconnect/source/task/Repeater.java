package io.hbaseconnect.source.task;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps of one feed or sender, each after the pause that the last has asked for. It has a
 * thread only during a step, and waits for no other's. Thread-safe.
 */
final class Repeater {
  private final ScheduledExecutorService timer;
  private final Executor threads;
  private final Consumer<Throwable> onFailure;
  private @Nullable LongSupplier step;
  private @Nullable Future<?> pause;
  private boolean woken;

  Repeater(ScheduledExecutorService timer, Executor threads, Consumer<Throwable> onFailure) {
    this.timer = timer;
    this.threads = threads;
    this.onFailure = onFailure;
  }

  /** The step returns the milliseconds until the next. One that throws is the last. */
  synchronized void start(LongSupplier next) {
    step = next;
    threads.execute(() -> run(next));
  }

  /** Ends the pause, or else the next one. */
  synchronized void wake() {
    LongSupplier next = step;
    woken = pause == null;
    if (pause != null && next != null) {
      pause.cancel(false);
      pause = null;
      threads.execute(() -> run(next));
    }
  }

  private void run(LongSupplier next) {
    try {
      long millis;
      do {
        millis = next.getAsLong();
      } while (!Thread.currentThread().isInterrupted() && !rests(millis));
    } catch (RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }

  private synchronized boolean rests(long millis) {
    if (millis == 0 || woken) {
      woken = false;
      return false;
    }
    pause = timer.schedule(this::wake, millis, MILLISECONDS);
    return true;
  }
}
