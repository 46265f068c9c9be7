package io.hbaseconnect.source.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.feed.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RepeaterTest {
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
  private final List<Throwable> failures = new ArrayList<>();
  private final Repeater repeater = new Repeater(timer, Runnable::run, failures::add);
  private int steps;

  @AfterEach
  void stopTimer() {
    timer.shutdownNow();
  }

  @Test
  void pauseWithoutEndStaysOffTheTimerAndEndsByWaking() {
    repeater.start(
        () -> {
          steps++;
          return Feed.NEVER;
        });
    assertThat(timer.getQueue()).isEmpty();

    repeater.wake();

    assertThat(steps).isEqualTo(2);
  }

  @Test
  void wakingDuringAStepCausesAnother() {
    repeater.start(
        () -> {
          if (++steps == 1) {
            repeater.wake();
          }
          return Feed.NEVER;
        });

    assertThat(steps).isEqualTo(2);
  }

  @Test
  void stepThatThrowsIsTheLast() {
    repeater.start(
        () -> {
          throw new IllegalStateException("step " + ++steps);
        });
    repeater.wake();

    assertThat(failures).map(Throwable::getMessage).containsExactly("step 1");
  }
}
