package io.hbaseconnect.sink.write;

import static io.hbaseconnect.sink.write.WriteTimesTest.region;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockRowsTest {
  private final ClockRows rows = new ClockRows();

  @ParameterizedTest
  @CsvSource({
    "'', ''",
    "'', m",
    "m, ''",
    "abc, b",
    "a, a\\x00\\x00\\x01",
    "'', \\x00\\x00\\x00\\x10"
  })
  void rowLiesInItsRegion(String start, String end) {
    RegionInfo region = region(start, end);

    assertThat(rows.in(region, 0).filter(region::containsRow)).isPresent();
  }

  @Test
  void regionWithoutRoomHasNoRow() {
    assertThat(rows.in(region("a", "a\\x00"), 0)).isEmpty();
    assertThat(rows.in(region("a".repeat(32_760), ""), 0)).isEmpty();
  }
}
