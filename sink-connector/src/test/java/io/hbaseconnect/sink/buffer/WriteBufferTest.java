package io.hbaseconnect.sink.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.sink.Changes;
import io.hbaseconnect.sink.ManualTicker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WriteBufferTest {
  private final ManualTicker ticker = new ManualTicker();
  private final WriteBuffer buffer = new WriteBuffer(1000, Duration.ofMillis(50), ticker);
  private final Changes changes = new Changes(Map.of());

  @Test
  void batchIsDueWhenItsOldestChangeHasLingered() {
    assertThat(buffer.dueIn(FlushMode.IMMEDIATE)).isEqualTo(Long.MAX_VALUE);
    add("a", "1");
    ticker.advance(Duration.ofMillis(30));
    add("b", "1");

    assertThat(buffer.dueIn(FlushMode.LINGER)).isEqualTo(20_000_000);
    assertThat(buffer.dueIn(FlushMode.CATCH_UP)).isEqualTo(470_000_000);
    assertThat(buffer.dueIn(FlushMode.IMMEDIATE)).isZero();
    ticker.advance(Duration.ofMillis(20));
    assertThat(buffer.dueIn(FlushMode.LINGER)).isZero();
  }

  @Test
  void fullBatchIsDueAtOnce() {
    add("a", "x".repeat(1000));
    assertThat(buffer.dueIn(FlushMode.LINGER)).isZero();
  }

  @Test
  void batchHasItsRowsInKeyOrderAndCoalesced() {
    add("b", "1");
    add("a", "2");
    add("b", "3");
    assertThat(Changes.show(take())).isEqualTo("a=2 b=3");
  }

  @Test
  void rowsThatAreDueTogetherLeaveInOneOrderBeforeAnyLaterRow() {
    List.of("d", "b", "e", "c").forEach(row -> add(row, "1"));
    assertThat(Changes.show(buffer.take(column -> false, 2))).isEqualTo("b=1 c=1");
    add("a", "1");
    add("e", "2");

    assertThat(buffer.dueIn(FlushMode.CATCH_UP)).isZero();
    assertThat(Changes.show(take())).isEqualTo("d=1 e=2");
    assertThat(buffer.dueIn(FlushMode.LINGER)).isPositive();
    assertThat(Changes.show(take())).isEqualTo("a=1");
  }

  @Test
  void rowWaitsUntilItsLastWriteIsReleased() {
    add("a", "1");
    List<TakenRow> first = take();
    add("a", "2");
    add("b", "3");

    assertThat(Changes.show(take())).isEqualTo("b=3");
    first.forEach(buffer::release);
    assertThat(Changes.show(take())).isEqualTo("a=2");
  }

  @Test
  void suspectsGoFirstAndOneByOne() {
    add("a", "1");
    add("a", "2");
    TakenRow refused = take().get(0);
    add("b", "3");
    refused.putBack(true);
    buffer.release(refused);

    assertThat(buffer.dueIn(FlushMode.LINGER)).isZero();
    assertThat(Changes.show(take())).isEqualTo("a=1");
  }

  @Test
  void revokedPartitionLeavesNothing() {
    add("a", "1");
    add("b", "1");
    buffer.take(column -> false, 1).forEach(buffer::release);
    add("c", "1");
    changes.tracker.revoke();
    assertThat(buffer.removeRevoked()).hasSize(2);
    assertThat(buffer.isEmpty()).isTrue();
  }

  private void add(String row, String value) {
    buffer.add(changes.put(row, value, ticker.read()));
  }

  private List<TakenRow> take() {
    return buffer.take(column -> false, 100);
  }
}
