package io.hbaseconnect.source.feed.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.source.ManualTicker;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.SweepPosition;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SweepSchedulerTest {
  private static final StateKey MIDDLE = StateKey.of(RowKey.parse("m"));
  private static final StateRange ALL = StateRange.of(KeyRange.ALL);

  private final ManualTicker ticker = new ManualTicker();
  private final InstantSource clock = () -> Instant.EPOCH.plusNanos(ticker.read());

  @Test
  void sweepsRestBetweenTheEndOfOneAndTheStartOfTheNext() {
    SweepScheduler sweeps = new SweepScheduler(ALL, 60_000, clock, Optional.empty());
    assertThat(sweeps.dueIn()).isEqualTo(60_000);
    ticker.advance(Duration.ofSeconds(60));
    sweeps.rest();
    sweeps.reached(MIDDLE);
    ticker.advance(Duration.ofSeconds(20));
    assertThat(sweeps.dueIn()).isZero();
    assertThat(sweeps.ageMillis()).isEqualTo(80_000);

    sweeps.reached(null);

    assertThat(sweeps.dueIn()).isEqualTo(60_000);
    assertThat(sweeps.ageMillis()).isEqualTo(20_000);
  }

  @Test
  void restartGoesOnWhereTheSweepWasUnlessThatKeyHasLeftTheSplit() {
    Optional<SweepPosition> stored = Optional.of(new SweepPosition(0, 0, 0, MIDDLE));
    StateRange low = ALL.before(StateKey.of(RowKey.parse("f")));
    assertThat(new SweepScheduler(ALL, 60_000, clock, stored).rest()).isEqualTo(ALL.from(MIDDLE));
    assertThat(new SweepScheduler(low, 60_000, clock, stored).rest()).isEqualTo(low);
  }

  @Test
  void restartsDoNotPutASweepOff() {
    Optional<SweepPosition> stored =
        new SweepScheduler(ALL, 60_000, clock, Optional.empty()).toStore();
    ticker.advance(Duration.ofSeconds(45));
    assertThat(new SweepScheduler(ALL, 60_000, clock, stored).dueIn()).isEqualTo(15_000);
  }

  @Test
  void stepsOfAllTablesShareTheTasksTime() {
    SweepPacer pacer = new SweepPacer(10, ticker);
    ticker.advance(Duration.ofMillis(100));
    pacer.worked(0);
    assertThat(pacer.dueIn()).isEqualTo(900);
    pacer.worked(0);
    assertThat(pacer.dueIn()).isEqualTo(1900);
  }
}
