package io.hbaseconnect.sink.task;

import io.hbaseconnect.sink.ManualTicker;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes records in their order, and writes them when it is flushed. Each turn takes a quarter of a
 * second, so that the task's waits end.
 */
final class FakeWrites implements TableWrites, RecordQueue {
  final List<TrackedRecord> queued = new ArrayList<>();
  final List<TrackedRecord> buffered = new ArrayList<>();
  final List<String> events = new ArrayList<>();
  Predicate<TrackedRecord> stuck = record -> false;
  Runnable eachTurn = () -> {};
  RuntimeException catalogFailure;
  boolean full;
  boolean gathering;
  boolean givenUp;

  /** For so many more looks, a write of a revoked partition is under way. */
  int landsAfter;

  private final ManualTicker ticker;

  FakeWrites(ManualTicker ticker) {
    this.ticker = ticker;
  }

  @Override
  public void add(TrackedRecord tracked) {
    queued.add(tracked);
  }

  @Override
  public boolean isEmpty() {
    return queued.isEmpty();
  }

  @Override
  public void advance() {
    if (!full) {
      buffered.addAll(queued);
      queued.clear();
    }
  }

  @Override
  public void pump(FlushMode mode) {
    ticker.advance(Duration.ofMillis(250));
    eachTurn.run();
    if (mode == FlushMode.IMMEDIATE) {
      buffered.stream().filter(stuck.negate()).forEach(TrackedRecord::acknowledge);
      buffered.removeIf(TrackedRecord::isAcknowledged);
    }
  }

  @Override
  public boolean isIdle() {
    return buffered.isEmpty();
  }

  @Override
  public void storeMoves() {
    if (catalogFailure != null) {
      throw catalogFailure;
    }
  }

  @Override
  public void dropRevoked() {
    queued.removeIf(record -> record.tracker().isRevoked());
    buffered.removeIf(record -> record.tracker().isRevoked());
  }

  @Override
  public boolean writesRevoked() {
    ticker.advance(Duration.ofMillis(250));
    if (--landsAfter == 0) {
      events.add("landed");
    }
    return landsAfter > 0;
  }

  @Override
  public void takeBack() {
    events.add("taken back");
  }

  @Override
  public boolean isLoading() {
    return gathering;
  }

  @Override
  public boolean isGatheringLoad() {
    return gathering;
  }

  @Override
  public boolean mustRewind() {
    return givenUp;
  }

  @Override
  public void rewound() {
    givenUp = false;
    gathering = false;
  }

  @Override
  public long nextLook() {
    return Long.MAX_VALUE;
  }

  @Override
  public void polled() {}

  @Override
  public void assigned() {}

  @Override
  public void close() {
    events.add("closed");
  }
}
