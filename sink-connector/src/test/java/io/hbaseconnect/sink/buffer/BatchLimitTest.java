package io.hbaseconnect.sink.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BatchLimitTest {
  @Test
  void onlyARefusalThatOutlastsARefillMakesBatchesSmaller() {
    BatchLimit limit = new BatchLimit();
    limit.throttled(1000, 200);
    assertThat(limit.rows()).isEqualTo(1500);
    limit.throttled(1000, 1200);
    assertThat(limit.rows()).isEqualTo(500);
    limit.passed(500, 10);
    assertThat(limit.rows()).isEqualTo(563);
  }

  @Test
  void runIsAsLongAsHBaseWritesInTwoSeconds() {
    BatchLimit limit = new BatchLimit();
    assertThat(limit.runRows()).isEqualTo(1500);
    limit.passed(1500, 20);
    assertThat(limit.runRows()).isEqualTo(15_000);
    limit.passed(1500, 499);
    assertThat(limit.runRows()).isEqualTo(6000);
    limit.passed(1500, 10_000);
    assertThat(limit.runRows()).isEqualTo(1500);
  }
}
