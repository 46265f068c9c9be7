package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadFailuresTest {
  private final LoadFailures failures = new LoadFailures();

  @Test
  void restDoublesUpToALimitAndOnlyTheFirstFailureIsNews() {
    int now = 0;
    for (int rest : new int[] {5, 10, 20, 40, 80, 160, 320, 320}) {
      assertThat(failures.failed(at(now), "disk")).isEqualTo(now == 0);
      now += rest;
      assertThat(failures.isResting(at(now - 1))).isTrue();
      assertThat(failures.isResting(at(now))).isFalse();
    }
  }

  @Test
  void failuresOfSeveralTablesCountAsOne() {
    failures.failed(at(0), "disk");

    assertThat(failures.failed(at(1), "disk")).isFalse();
    assertThat(failures.isResting(at(5))).isFalse();
  }

  @Test
  void loadThatWorksEndsTheSeries() {
    failures.failed(at(0), "disk");
    failures.loaded();

    assertThat(failures.failed(at(10), "disk")).isTrue();
    assertThat(failures.isResting(at(15))).isFalse();
  }

  @Test
  void eachKindOfFailureIsNewsOnce() {
    assertThat(failures.isNews("outage")).isTrue();
    assertThat(failures.isResting(at(0))).isFalse();

    assertThat(failures.failed(at(1), "disk")).isTrue();
    assertThat(failures.failed(at(10), "outage")).isFalse();
    assertThat(failures.failed(at(30), "disk")).isFalse();
  }

  private static long at(int minute) {
    return MINUTES.toNanos(minute);
  }
}
