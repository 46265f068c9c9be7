package io.hbaseconnect.source;

import static io.hbaseconnect.source.Throttle.MAX_UNANSWERED;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ThrottleTest {
  private static final Duration BRIEF = Duration.ofMillis(1);
  private static final Duration ENDLESS = Duration.ofDays(1);

  @Test
  void waitsPastTheLimitUntilEnoughRecordsAreAnswered() throws Exception {
    Throttle throttle = new Throttle(ENDLESS, ENDLESS);
    throttle.sent(MAX_UNANSWERED + 1);
    throttle.answered();
    assertThat(throttle.awaitRoom()).isTrue();
    throttle.sent(2);
    FutureTask<Boolean> room = new FutureTask<>(throttle::awaitRoom);
    Thread poller = new Thread(room);
    poller.start();
    while (poller.isAlive() && poller.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }

    throttle.answered();
    assertThat(room).isNotDone();
    throttle.answered();

    assertThat(room.get()).isTrue();
  }

  @Test
  void waitsThatKafkaDoesNotAnswerAdmitNothing() throws InterruptedException {
    Throttle throttle = new Throttle(BRIEF, ENDLESS);
    throttle.sent(2 * MAX_UNANSWERED);
    throttle.answered();

    for (int wait = 0; wait < 5; wait++) {
      assertThat(throttle.awaitRoom()).isFalse();
    }
  }

  @Test
  void recordsThatAreNeverAnsweredDoNotStopTheTask() throws InterruptedException {
    Throttle throttle = new Throttle(BRIEF, BRIEF);
    throttle.sent(10 * MAX_UNANSWERED);
    throttle.answered();

    assertThat(throttle.awaitRoom()).isTrue();
  }
}
