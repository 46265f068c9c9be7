package io.hbaseconnect.sink.offset;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PartitionLeaseTest {
  private long heartbeats;
  private final PartitionLease lease =
      new PartitionLease(Duration.ofSeconds(45), () -> heartbeats, 0);

  @Test
  void taskThatKeepsRunningKeepsItsLease() {
    poll(1, 100);

    assertThat(lease.isValid(at(104))).isTrue();
  }

  @Test
  void pauseHoldsWritesUntilTheConsumerHasBeenPolledForAWhile() {
    assertThat(lease.isValid(at(60))).isFalse();
    poll(60, 69);
    assertThat(lease.isValid(at(71))).isFalse();
    poll(71, 71);
    assertThat(lease.isValid(at(71))).isTrue();
  }

  @Test
  void holdUpLastsUntilAPollHasFollowedAnAnswerOfTheGroup() {
    heartbeats = 7;
    poll(60, 200);
    assertThat(lease.isValid(at(200))).isFalse();

    heartbeats++;
    poll(201, 201);
    assertThat(lease.isValid(at(201))).isFalse();
    poll(202, 202);
    assertThat(lease.isValid(at(202))).isTrue();
  }

  @Test
  void answerFromBeforeAHoldUpDoesNotEndIt() {
    heartbeats = 7;
    poll(60, 61);
    heartbeats++;
    poll(120, 200);

    assertThat(lease.isValid(at(200))).isFalse();
  }

  @Test
  void countThatVanishesDoesNotStallTheTask() {
    heartbeats = 7;
    poll(60, 61);
    heartbeats = 0;
    poll(62, 71);

    assertThat(lease.isValid(at(71))).isTrue();
  }

  @Test
  void secondPauseStartsTheWaitAgain() {
    poll(5, 6);
    poll(30, 39);

    assertThat(lease.isValid(at(39))).isFalse();
  }

  @Test
  void assignmentEndsTheDoubt() {
    poll(60, 60);
    lease.renew(at(61));

    assertThat(lease.isValid(at(61))).isTrue();
  }

  @Test
  void answerAfterALongSilenceHoldsWritesOnce() {
    poll(1, 50);
    lease.answered(at(2), at(50));
    assertThat(lease.isValid(at(50))).isFalse();

    poll(51, 60);
    lease.answered(at(2), at(60));
    assertThat(lease.isValid(at(60))).isTrue();
  }

  @Test
  void steadilySlowAnswersHoldWritesOnce() {
    poll(1, 6);
    lease.answered(at(0), at(6));
    assertThat(lease.isValid(at(6))).isFalse();
    poll(7, 18);
    lease.answered(at(0), at(18));
    assertThat(lease.isValid(at(18))).isTrue();
    poll(19, 40);
    lease.answered(at(0), at(40));
    assertThat(lease.isValid(at(40))).isFalse();
  }

  @Test
  void idleTimeIsNoSilence() {
    poll(1, 50);
    lease.answered(at(49), at(50));

    assertThat(lease.isValid(at(50))).isTrue();
  }

  @Test
  void partitionsThatAreClosedWithoutACommitAreLost() {
    lease.committing();
    poll(1, 1);

    assertThat(lease.isLost(at(1))).isTrue();
  }

  @Test
  void neitherAShortPauseNorAnOutageMakesALossOfAnOrderlyEnd() {
    poll(1, 100);
    lease.answered(at(1), at(100));
    lease.committing();

    assertThat(lease.isLost(at(120))).isFalse();
  }

  @Test
  void pausePastTheSessionIsALossUntilPollsShowOtherwise() {
    poll(60, 61);
    lease.committing();
    assertThat(lease.isLost(at(61))).isTrue();

    poll(62, 71);
    lease.committing();
    assertThat(lease.isLost(at(77))).isFalse();
  }

  @Test
  void heartbeatCountsOnceAPollHasFollowedIt() {
    noteHeartbeats(1, 1);
    assertThat(lease.isConfirmed(at(1))).isFalse();

    noteHeartbeats(1, 2);
    assertThat(lease.isConfirmed(at(2))).isTrue();
  }

  @Test
  void pollsWithoutHeartbeatsProveNothing() {
    for (int second = 1; second <= 5; second++) {
      lease.polled(at(second));
      noteHeartbeats(1, second);
    }

    assertThat(lease.isConfirmed(at(5))).isFalse();
    assertThat(lease.isValid(at(5))).isTrue();
  }

  @Test
  void countThatFallsIsNoHeartbeat() {
    noteHeartbeats(7, 1);
    noteHeartbeats(7, 10);
    noteHeartbeats(0, 11);
    noteHeartbeats(0, 12);

    assertThat(lease.isConfirmed(at(12))).isFalse();
  }

  @Test
  void assignmentDoesNotConfirmTheLease() {
    lease.renew(at(1));

    assertThat(lease.isConfirmed(at(1))).isFalse();
  }

  private void noteHeartbeats(long answered, int second) {
    heartbeats = answered;
    lease.noteHeartbeats(at(second));
  }

  private void poll(int from, int to) {
    for (int second = from; second <= to; second++) {
      lease.polled(at(second));
    }
  }

  private static long at(int second) {
    return SECONDS.toNanos(second);
  }
}
