package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BackfillProgressTest {
  private final BackfillProgress progress = new BackfillProgress();

  @Test
  void gatheringIsToldEveryHalfMinuteWithItsTimeLeft() {
    assertThat(at(100, 1, 8000)).isEmpty();
    assertThat(at(129, 900, 7100)).isEmpty();
    assertThat(at(130, 1000, 7000))
        .isEqualTo(
            "The task has gathered 1000 changes for bulk loads. It has read 12% of its backlog, and"
                + " 7000 records remain. It has about 3 minutes left.");
    assertThat(at(131, 1100, 6900)).isEmpty();
    assertThat(at(400, 8000, 0)).endsWith("and is writing their files.");
    assertThat(at(500, 0, 0)).isEmpty();
    assertThat(at(900, 1, 5000)).isEmpty();
  }

  @Test
  void backlogThatGrowsHasNoTimeLeft() {
    at(0, 1, 8000);

    assertThat(at(30, 1000, 9000)).contains("read 0%").endsWith("not known yet.");
  }

  private String at(long second, long gathered, long lag) {
    return progress.report(SECONDS.toNanos(second), gathered, lag).orElse("");
  }
}
