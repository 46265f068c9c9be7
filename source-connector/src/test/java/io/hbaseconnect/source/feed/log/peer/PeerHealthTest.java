package io.hbaseconnect.source.feed.log.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.ManualTicker;
import io.hbaseconnect.source.config.LogSettings;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PeerHealthTest {
  private final ManualTicker ticker = new ManualTicker();
  private final PeerHealth health = new PeerHealth(new LogSettings.Limits(120_000, 5), ticker);

  @Test
  void idleSenderIsNoFault() {
    lookEachMinute(10, queue("a", 1, 0, 0));

    assertThat(health.fault()).isEmpty();
    assertThat(health.hasDelivered()).isFalse();
  }

  @Test
  void senderThatLagsAndDeliversIsNoFault() {
    for (int shipped = 1; shipped < 10; shipped++) {
      lookEachMinute(1, queue("a", 1, shipped, 3_600_000));
    }

    assertThat(health.fault()).isEmpty();
    assertThat(health.hasDelivered()).isTrue();
  }

  @Test
  void oneServerThatCannotDeliverIsNamedOnceTheTimeIsUp() {
    lookEachMinute(5, queue("a", 1, 9, 0), queue("b", 1, 0, 0));
    lookEachMinute(2, queue("a", 1, 9, 0), queue("b", 1, 0, 500));
    assertThat(health.fault()).isEmpty();

    lookEachMinute(1, queue("a", 1, 9, 0), queue("b", 1, 0, 500));

    assertThat(health.fault().orElseThrow()).contains("server b has delivered nothing");
    assertThat(health.hasDelivered()).isFalse();
  }

  @Test
  void senderThatNeverStartsIsAFaultUnlessItsServerHasNoLog() {
    lookEachMinute(3, new SenderQueue("a", "p", false, 0, 0, 0, false));
    assertThat(health.fault()).isEmpty();

    lookEachMinute(3, new SenderQueue("a", "p", false, 1, 0, 0, false));

    assertThat(health.fault()).isPresent();
  }

  @Test
  void openLogsOfMultiwalAreNoBacklog() {
    lookEachMinute(1, queue("a", 0, 0, 0));
    lookEachMinute(2, queue("a", 40, 1, 0));
    assertThat(health.backlogFiles()).isZero();

    lookEachMinute(1, queue("a", 45, 2, 0));
    assertThat(health.backlogFiles()).isEqualTo(5);
    assertThat(health.fault()).isEmpty();

    lookEachMinute(1, queue("a", 46, 3, 0));
    assertThat(health.fault().orElseThrow()).contains("capture.log.backlog.files");
  }

  @Test
  void allLogsOfADeadServerAreBacklog() {
    lookEachMinute(1, queue("a", 1, 1, 0), new SenderQueue("a", "p-dead", true, 3, 0, 0, true));

    assertThat(health.backlogFiles()).isEqualTo(3);
  }

  private void lookEachMinute(int times, SenderQueue... queues) {
    for (int look = 0; look < times; look++) {
      ticker.advance(Duration.ofMinutes(1));
      health.look(List.of(queues));
    }
  }

  private static SenderQueue queue(String server, long files, long shipped, long lagMillis) {
    return new SenderQueue(server, "p", false, files, shipped, lagMillis, true);
  }
}
