package io.hbaseconnect.source.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.state.Delivery;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeliveryProbeTest {
  private final DeliveryProbe probe = new DeliveryProbe();

  @Test
  void commitOnThePollingThreadMeansTransactions() {
    probe.polled();
    probe.committed();

    assertThat(probe.delivery()).isEqualTo(Delivery.TRANSACTIONAL);
  }

  @Test
  void commitBeforeTheFirstPollAndAnswerOnThePollingThreadTellNothing() {
    probe.committed();
    probe.polled();
    probe.answered();

    assertThat(probe.delivery()).isEqualTo(Delivery.UNKNOWN);
  }

  @Test
  void commitOnAnotherThreadMeansNone() {
    probe.polled();
    CompletableFuture.runAsync(probe::committed).join();

    assertThat(probe.delivery()).isEqualTo(Delivery.PLAIN);
  }

  @Test
  void answerOnAnotherThreadMeansNoneWhereverTheLastCommitRuns() {
    probe.polled();
    CompletableFuture.runAsync(probe::answered).join();
    probe.committed();

    assertThat(probe.delivery()).isEqualTo(Delivery.PLAIN);
  }
}
