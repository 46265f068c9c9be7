package io.hbaseconnect.source.send;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.source.table.Interruption;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The bounded queue between a task's readers and {@code poll}. */
public final class ChangeEventQueue {
  private static final int MAX_RECORDS = 4096;
  private static final long MAX_BYTES = 8 << 20;
  private static final long POLL_MILLIS = 500;

  private List<SourceRecord> records = new ArrayList<>();
  private long bytes;
  private @Nullable Throwable failure;

  /** Waits for room. */
  synchronized void add(List<SourceRecord> more, long weight) {
    try {
      while (records.size() >= MAX_RECORDS || bytes >= MAX_BYTES) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Interruption.stopping(e);
    }
    if (failure == null) {
      records.addAll(more);
      bytes += weight;
      notifyAll();
    }
  }

  /** Fails the task, once the records that are already here have been taken. */
  public synchronized void fail(Throwable cause) {
    failure = requireNonNullElse(failure, cause);
    notifyAll();
  }

  /** All that is here, after a short wait if nothing is. */
  public synchronized List<SourceRecord> take() throws InterruptedException {
    long deadline = System.nanoTime() + MILLISECONDS.toNanos(POLL_MILLIS);
    while (records.isEmpty() && failure == null && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    if (records.isEmpty() && failure != null) {
      throw failure instanceof KafkaException known
          ? known
          : new ConnectException("A reader has failed.", failure);
    }
    List<SourceRecord> taken = records;
    records = new ArrayList<>();
    bytes = 0;
    notifyAll();
    return taken;
  }
}
