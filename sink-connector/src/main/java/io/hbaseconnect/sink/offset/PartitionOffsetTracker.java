package io.hbaseconnect.sink.offset;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import io.hbaseconnect.sink.change.RecordPosition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition that are not yet acknowledged, oldest first. Acknowledged records
 * leave at once, so one that waits for long does not keep the later ones in memory.
 */
public final class PartitionOffsetTracker {
  private @Nullable TrackedRecord first;
  private @Nullable TrackedRecord last;

  private boolean revoked;

  /** A record's place in its tracker. Its offset cannot be committed until it is acknowledged. */
  public final class TrackedRecord {
    private final RecordPosition position;
    private final long received;
    private @Nullable SinkRecord record;
    private @Nullable TrackedRecord before;
    private @Nullable TrackedRecord after;
    private int unacknowledged = 1;
    private boolean refused;

    private TrackedRecord(SinkRecord record, long received) {
      this.received = received;
      this.record = record;
      position = RecordPosition.of(record);
    }

    /** Must not be called after {@link #forgetRecord}. */
    public SinkRecord record() {
      return requireNonNull(record);
    }

    /**
     * Lets the record go while it is young. Copying waiting records is most of the collector's
     * work.
     */
    public void forgetRecord() {
      record = null;
    }

    public RecordPosition position() {
      return position;
    }

    /** When the task got the record, by the task's ticker. */
    public long received() {
      return received;
    }

    public PartitionOffsetTracker tracker() {
      return PartitionOffsetTracker.this;
    }

    /** The record needs so many more acknowledgements: one for each change, and each report. */
    public void retain(int more) {
      unacknowledged += more;
    }

    /** Until it is, no offset past the record is committed. */
    public boolean isAcknowledged() {
      return unacknowledged == 0;
    }

    /** Whether this is the record's first refusal. Each of its rows can have one. */
    public boolean refuse() {
      boolean firstRefusal = !refused;
      refused = true;
      return firstRefusal;
    }

    /** To be called once all the record is handed on, and again for each {@link #retain}. */
    public void acknowledge() {
      Preconditions.checkState(unacknowledged > 0, "a record is acknowledged twice");
      if (--unacknowledged > 0) {
        return;
      }
      if (before == null) {
        first = after;
      } else {
        before.after = after;
      }
      if (after == null) {
        last = before;
      } else {
        after.before = before;
      }
      before = null;
      after = null;
    }
  }

  public TrackedRecord add(SinkRecord record, long now) {
    TrackedRecord tracked = new TrackedRecord(record, now);
    tracked.before = last;
    if (last == null) {
      first = tracked;
    } else {
      last.after = tracked;
    }
    last = tracked;

    return tracked;
  }

  /** The offset to commit, given the one after the last record that the worker has handed over. */
  public long committable(long delivered) {
    return first == null ? delivered : Math.min(delivered, first.position.offset());
  }

  /** The partition may have a new owner, so none of its records may be sent any more. */
  public void revoke() {
    revoked = true;
  }

  public boolean isRevoked() {
    return revoked;
  }
}
