package io.hbaseconnect.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransactionProbeTest {
  private final TransactionProbe byPoll = new TransactionProbe(false, Duration.ZERO);
  private final TransactionProbe byInterval = new TransactionProbe(true, Duration.ZERO);

  @Test
  void commitAfterTheFirstPollMeansTransactions() throws InterruptedException {
    assertThat(byPoll.polled()).isEmpty();
    byPoll.committed();

    assertThat(byPoll.polled()).contains(true);
  }

  @Test
  void secondPollWithNoCommitSinceTheFirstMeansNone() throws InterruptedException {
    byPoll.committed();
    byPoll.polled();

    assertThat(byPoll.polled()).contains(false);
  }

  @Test
  void byIntervalThereIsNoAnswerUntilACommit() throws InterruptedException {
    byInterval.polled();
    assertThat(byInterval.polled()).isEmpty();
    byInterval.committed();

    assertThat(byInterval.polled()).contains(true);
  }

  @Test
  void commitOnAnotherThreadMeansNoneWhateverFollows() throws InterruptedException {
    byInterval.polled();
    CompletableFuture.runAsync(byInterval::committed).join();
    byInterval.committed();

    assertThat(byInterval.polled()).contains(false);
  }
}
