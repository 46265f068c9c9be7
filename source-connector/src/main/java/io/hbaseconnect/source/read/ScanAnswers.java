package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.table.Interruption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/**
 * The answers to one scan. One is fetched while the one before it is worked on, and then the
 * scanner waits, so memory stays at a few times the scan's largest answer. The consumer's methods
 * run on HBase's network threads.
 */
final class ScanAnswers implements AdvancedScanResultConsumer {
  private final RowKey start;
  private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
  private volatile @Nullable ScanContinuity continuity;
  private boolean closed;

  /**
   * What has come.
   *
   * @param resumer lets the scan go on; null in its last answer
   * @param pausedAt where a scan that asks for a cursor has ended, having found nothing for a while
   */
  record Answer(
      List<Result> results,
      @Nullable ScanResumer resumer,
      @Nullable Throwable failure,
      @Nullable RowKey pausedAt,
      long arrivedAt) {
    static Answer last(@Nullable Throwable failure, @Nullable RowKey pausedAt) {
      return new Answer(List.of(), null, failure, pausedAt, System.nanoTime());
    }

    boolean isLast() {
      return resumer == null;
    }

    private void resume() {
      if (resumer != null) {
        resumer.resume();
      }
    }
  }

  ScanAnswers(RowKey start) {
    this.start = start;
  }

  /** Null if none has come within the time. */
  @Nullable Answer poll(long millis) {
    Answer answer = Interruption.await(() -> answers.poll(millis, MILLISECONDS));
    if (answer != null) {
      answer.resume();
    }
    return answer;
  }

  /** A waiting scanner is woken, so that it can be ended on its server. */
  void close() {
    synchronized (answers) {
      closed = true;
    }
    answers.forEach(Answer::resume);
  }

  @Override
  public void onScanMetricsCreated(ScanMetrics counters) {
    continuity = new ScanContinuity(counters);
  }

  @Override
  public void onNext(Result[] results, ScanController controller) {
    synchronized (answers) {
      if (goesOn(controller)) {
        answers.add(
            new Answer(
                Arrays.asList(results), controller.suspend(), null, null, System.nanoTime()));
      }
    }
  }

  @Override
  public void onHeartbeat(ScanController controller) {
    synchronized (answers) {
      RowKey reached = controller.cursor().map(cursor -> new RowKey(cursor.getRow())).orElse(start);
      if (goesOn(controller) && start.isBefore(reached)) {
        closed = true;
        answers.add(Answer.last(null, reached));
        controller.terminate();
      }
    }
  }

  @Override
  public void onError(Throwable error) {
    answers.add(Answer.last(error, null));
  }

  @Override
  public void onComplete() {
    answers.add(
        Answer.last(
            requireNonNull(continuity).holdsAtEnd() ? null : new ScanContinuity.Broken(), null));
  }

  private boolean goesOn(ScanController controller) {
    if (!closed && !requireNonNull(continuity).holdsAtAnswer()) {
      closed = true;
      onError(new ScanContinuity.Broken());
    }
    if (closed) {
      controller.terminate();
    }
    return !closed;
  }
}
