package io.hbaseconnect.source.task;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.source.feed.Feed;
import java.time.Duration;
import java.util.Optional;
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
  private static final Duration LONGEST_PAUSE = Duration.ofDays(1);

  private final ScheduledExecutorService timer;
  private final Executor threads;
  private final Consumer<Throwable> onFailure;
  private @Nullable LongSupplier step;
  private @Nullable Future<?> pause;
  private boolean resting;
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
    woken = !resting;
    if (resting && next != null) {
      resting = false;
      Optional.ofNullable(pause).ifPresent(timed -> timed.cancel(false));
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
    resting = true;
    // The timer's order overflows on a pause without end, and would keep shorter ones behind it.
    pause =
        millis == Feed.NEVER
            ? null
            : timer.schedule(this::wake, Math.min(millis, LONGEST_PAUSE.toMillis()), MILLISECONDS);
    return true;
  }
}
