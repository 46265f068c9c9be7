package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.net.Address;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class WriteTimesTest {
  private static final long EPOCH = 1_700_000_000_000L;
  private static final Address ONE = Address.fromParts("one", 1);
  private static final Address TWO = Address.fromParts("two", 1);

  private final WriteTimes times = new WriteTimes();

  @Test
  void keysKeepTheirLatestTimestampThroughSplitsAndMerges() {
    times.given(region("", "m"), 900);
    times.given(region("m", "\\x80"), 100);
    times.given(region("", "c"), 800);

    assertThat(times.latest(region("", "c"))).isEqualTo(900);
    assertThat(times.latest(region("m", "p"))).isEqualTo(100);
    assertThat(times.latest(region("c", ""))).isEqualTo(900);
    assertThat(times.latest(region("\\x80", ""))).isZero();
    assertThat(times.latest()).isEqualTo(900);
  }

  @Test
  void serversAreReadAgainOnlyAfterAFailureOrAnAssignment() {
    CompletableFuture<LongSummaryStatistics> failed = times.takeover(CompletableFuture::new);
    failed.completeExceptionally(new IOException());
    CompletableFuture<LongSummaryStatistics> second = times.takeover(CompletableFuture::new);

    assertThat(second).isNotSameAs(failed).isSameAs(times.takeover(CompletableFuture::new));
    times.assigned();
    assertThat(times.takeover(CompletableFuture::new)).isNotSameAs(second);
  }

  @Test
  void suspendedMachineShowsOnce() {
    assertThat(times.missed(ONE, reading(0, 0, 0))).isZero();
    assertThat(times.missed(TWO, reading(0, 0, 0))).isZero();

    assertThat(times.missed(ONE, reading(61_000, 1000, 1000))).isEqualTo(at(60_000));
    assertThat(times.missed(TWO, reading(61_000, 1000, 1000))).isZero();
  }

  @Test
  void suspendedMachineShowsOnAServerThatWasNotReadBefore() {
    times.missed(ONE, reading(0, 0, 0));

    assertThat(times.missed(TWO, reading(61_000, 1000, 1000))).isEqualTo(at(60_000));
  }

  @Test
  void neitherSkewNorASlowAnswerLooksLikeASuspension() {
    times.missed(ONE, reading(20_000, 0, 0));
    times.missed(TWO, reading(0, 0, 9000));

    assertThat(times.missed(TWO, reading(10_000, 10_000, 10_000))).isZero();
    assertThat(times.missed(ONE, reading(30_000, 10_000, 10_000))).isZero();
  }

  static RegionInfo region(String start, String end) {
    return RegionInfoBuilder.newBuilder(TableName.valueOf("t"))
        .setStartKey(Bytes.toBytesBinary(start))
        .setEndKey(Bytes.toBytesBinary(end))
        .build();
  }

  private static ClockReading reading(long server, long asked, long answered) {
    return new ClockReading(EPOCH + server, at(asked), at(answered));
  }

  private static long at(long millis) {
    return MILLISECONDS.toNanos(millis);
  }
}
