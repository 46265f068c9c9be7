package io.hbaseconnect.source.feed.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hbaseconnect.source.feed.snapshot.SnapshotShare.Part;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.table.RowExtent;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotShareTest {
  private static final KeyRange LOW = new KeyRange(RowKey.FIRST, RowKey.parse("m"));
  private static final KeyRange HIGH = new KeyRange(RowKey.parse("m"), null);

  @ParameterizedTest
  @CsvSource({
    "user-000000, user-009999, user-002900, 0.29",
    "user-0950, user-1050, user-0990, 0.40",
    "00a1-x, ffe3-y, c000-z, 0.75",
    "aaron, zygmunt, nadia, 0.50",
    "\\x00\\x00\\x00\\x00, \\x00\\x01\\x00\\x00, \\x00\\x00\\x40\\x00, 0.25",
    "k, k999, k500, 0.50",
    "b, d, a, 0",
    "b, d, e, 1",
    "b, b, b, 0"
  })
  void partOfARegionCountsByItsKeys(String first, String last, String reached, double share) {
    SnapshotShare estimate =
        new SnapshotShare(List.of(new Part(KeyRange.ALL, 10)), range -> rows(first, last));

    assertThat(estimate.done(upTo(reached))).isCloseTo(share, within(0.02));
  }

  @Test
  void regionsCountByTheirSize() {
    SnapshotShare estimate =
        new SnapshotShare(
            List.of(new Part(LOW, 100), new Part(HIGH, 300)), range -> rows("r000", "r999"));

    assertThat(estimate.done(RangeWatermarks.NONE)).isZero();
    assertThat(estimate.done(upTo("m"))).isEqualTo(0.25);
    assertThat(estimate.done(upTo("r500"))).isCloseTo(0.625, within(0.01));
  }

  @Test
  void emptyRegionOfASmallTableCountsForNothing() {
    SnapshotShare estimate =
        new SnapshotShare(
            List.of(new Part(LOW, 0), new Part(HIGH, 0)),
            range -> range.equals(LOW) ? Optional.empty() : rows("r000", "r999"));

    assertThat(estimate.done(upTo("r100"))).isCloseTo(0.1, within(0.01));
  }

  private static Optional<RowExtent> rows(String first, String last) {
    return Optional.of(new RowExtent(RowKey.parse(first), RowKey.parse(last)));
  }

  private static RangeWatermarks upTo(String key) {
    return RangeWatermarks.of(new KeyRange(RowKey.FIRST, RowKey.parse(key)), Watermark.at(1));
  }
}
