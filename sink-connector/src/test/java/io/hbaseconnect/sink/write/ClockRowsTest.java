package io.hbaseconnect.sink.write;

import static io.hbaseconnect.sink.write.WriteTimesTest.region;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.mapping.Column;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockRowsTest {
  private static final Column COLUMN = Column.parse("d:v");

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

    Append cell = in(region).orElseThrow();

    assertThat(region.containsRow(cell.getRow())).isTrue();
    assertThat(cell.has(COLUMN.family(), COLUMN.qualifier())).isTrue();
  }

  @Test
  void regionWithoutRoomHasAColumnInItsFirstRow() {
    for (RegionInfo region :
        List.of(region("a", "a\\x00"), region("", "\\x00\\x00"), region("a".repeat(32_760), ""))) {
      Append cell = in(region).orElseThrow();

      assertThat(region.containsRow(cell.getRow())).isTrue();
      assertThat(cell.has(COLUMN.family(), COLUMN.qualifier())).isFalse();
    }
  }

  @Test
  void regionWithRoomIsPreferred() {
    assertThat(in(region("a", "a\\x00"), region("m", "")).orElseThrow().getRow()).startsWith('m');
  }

  @Test
  void regionThatCanHoldNoRowHasNoCell() {
    assertThat(in(region("", "\\x00"))).isEmpty();
  }

  private Optional<Append> in(RegionInfo... regions) {
    return rows.in(List.of(regions), COLUMN, 0);
  }
}
