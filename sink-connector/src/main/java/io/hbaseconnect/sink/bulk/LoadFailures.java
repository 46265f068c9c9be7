package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.common.connection.HBaseFailure;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Decides how long a task does without loads after one has failed. Each further failure doubles the
 * time, as a load that is given up was gathered in vain. Times are by the task's ticker.
 */
final class LoadFailures {
  static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

  private static final Duration FIRST_REST = Duration.ofMinutes(5);
  private static final int MOST_DOUBLINGS = 6;

  private final Set<String> kinds = new HashSet<>();
  private int inARow;
  private OptionalLong restEnd = OptionalLong.empty();

  /** Begins a rest, unless there is one. Returns the same as {@link #isNews}. */
  boolean failed(long now, String kind) {
    if (!isResting(now)) {
      restEnd = OptionalLong.of(now + (FIRST_REST.toNanos() << Math.min(inARow++, MOST_DOUBLINGS)));
    }
    return isNews(kind);
  }

  /** Notes a failure, and returns whether it is the first of its kind since a load has worked. */
  boolean isNews(String kind) {
    return kinds.add(kind);
  }

  static boolean passes(Throwable failure) {
    return failure instanceof RetriableException
        || (failure instanceof HBaseFailure sorted
            && sorted.verdict() == HBaseFailure.Verdict.RETRY);
  }

  /** Null while the work is under way, and once it has succeeded. */
  static @Nullable Throwable of(CompletableFuture<?> work) {
    Throwable failure =
        work.isCompletedExceptionally() ? work.handle((result, error) -> error).join() : null;
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  void loaded() {
    inARow = 0;
    kinds.clear();
  }

  boolean isResting(long now) {
    return restEnd.isPresent() && now - restEnd.getAsLong() < 0;
  }
}
