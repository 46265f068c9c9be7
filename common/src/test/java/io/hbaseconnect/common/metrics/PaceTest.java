package io.hbaseconnect.common.metrics;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
  @ParameterizedTest
  @CsvSource({
    "160, 750, It has about 3 minutes left.",
    "160, 0, It has about 0 s left.",
    "101, 750, The time left is not known yet.",
    "160, 1000, The time left is not known yet.",
    "160, 1200, The time left is not known yet."
  })
  void timeLeftIsKnownOnceTheWorkHasShrunkForAWhile(long second, double left, String words) {
    Pace pace = new Pace(SECONDS.toNanos(100), 1000);

    assertThat(Pace.sentence(pace.millisLeft(SECONDS.toNanos(second), left))).isEqualTo(words);
  }
}
