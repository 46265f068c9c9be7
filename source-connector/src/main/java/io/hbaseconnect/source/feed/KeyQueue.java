package io.hbaseconnect.source.feed;

import com.google.common.collect.ImmutableList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work between a split's feeds and its sender. No call waits: a feed asks for room before it
 * looks for keys. Work stays until it is done, so a failure loses none. Thread-safe.
 */
public final class KeyQueue {
  private final long capacityBytes;
  private final Runnable wakeSender;
  private final Deque<Work> waiting = new ArrayDeque<>();
  private long bytes;

  public KeyQueue(long capacityBytes, Runnable wakeSender) {
    this.capacityBytes = capacityBytes;
    this.wakeSender = wakeSender;
  }

  /** Whether there is so much room that a scan is worth starting. */
  public synchronized boolean hasRoom() {
    return bytes <= capacityBytes / 2;
  }

  /** Whether a running scan should stop. */
  public synchronized boolean isFull() {
    return bytes >= capacityBytes;
  }

  public void add(List<? extends Work> more) {
    synchronized (this) {
      waiting.addAll(more);
      bytes += more.stream().mapToLong(Work::weight).sum();
    }
    if (!more.isEmpty()) {
      wakeSender.run();
    }
  }

  /** Adds work with a mark behind it. */
  public Work.Mark addAndMark(List<? extends Work> more) {
    Work.Mark mark = new Work.Mark();
    add(ImmutableList.<Work>builder().addAll(more).add(mark).build());
    return mark;
  }

  public synchronized @Nullable Work first() {
    return waiting.peekFirst();
  }

  public synchronized void removeFirst() {
    bytes -= waiting.removeFirst().weight();
  }
}
