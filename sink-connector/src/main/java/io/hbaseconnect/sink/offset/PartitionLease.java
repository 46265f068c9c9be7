package io.hbaseconnect.sink.offset;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hbaseconnect.common.connection.ConnectionSettings;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether the task may believe that it still owns its partitions. A task that was frozen or cut off
 * can have lost them, and learns so only from a later poll. Until it has polled for a while, what
 * it has in hand may be older than what the new owner has written, and must not be sent.
 *
 * <p>A task that is cut off from Kafka goes on polling, and learns nothing of its lost partitions.
 * That does no harm to puts, which leave at once and need only {@link #isValid}. Records can wait
 * for minutes for a bulk load, which also needs {@link #isConfirmed}. After a hold-up, puts too
 * wait for an answer of the group.
 *
 * <p>All times are by the task's ticker.
 */
public final class PartitionLease {
  /** The task must run at least this often, so that only a real pause looks like one. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** Brokers allow no session under 6 s, and a third of it can pass between two heartbeats. */
  public static final Duration LONGEST_GAP = Duration.ofSeconds(4);

  /** Two of the consumer's heartbeats, one of which tells it that it has left its group. */
  private static final Duration LONGEST_DOUBT = Duration.ofSeconds(10);

  private static final Logger log = LoggerFactory.getLogger(PartitionLease.class);

  private final Duration session;
  private final LongSupplier heartbeatCount;
  private long lastRun;
  private long lastAnswer;
  private long lastSilence;
  private long doubtEnd;
  private boolean doubtful;
  private boolean expired;
  private boolean committing;
  private long heartbeats;
  private long heartbeatsReadAt;

  /** A time before the group's last answer, and before the last one that a poll has followed. */
  private OptionalLong answeredAfter = OptionalLong.empty();

  private OptionalLong confirmedAfter = OptionalLong.empty();

  /**
   * The count of heartbeats at the first poll after a hold-up, and whether it has changed since.
   */
  private OptionalLong countInDoubt = OptionalLong.empty();

  private boolean groupAnswered;

  /**
   * @param heartbeatCount how many heartbeats the group has answered, or 0 if that cannot be seen.
   *     It is slow, so it is asked only after a hold-up, and by {@link #noteHeartbeats}
   */
  public PartitionLease(Duration session, LongSupplier heartbeatCount, long now) {
    this.heartbeatCount = heartbeatCount;
    this.session = session;
    heartbeatsReadAt = now;
    renew(now);
  }

  /** The group has just assigned partitions to the task. */
  public void renew(long now) {
    lastRun = now;
    lastAnswer = now;
    doubtful = false;
    expired = false;
  }

  /** The consumer has been polled, and would have reported a lost partition by now. */
  public void polled(long now) {
    committing = false;
    if (isValid(now)) {
      return;
    } else if (countInDoubt.isEmpty()) {
      countInDoubt = OptionalLong.of(heartbeatCount.getAsLong());
      groupAnswered = countInDoubt.getAsLong() == 0;
    }
    if (now - doubtEnd >= 0 && groupAnswered) {
      renew(now);
    } else if (now - doubtEnd >= 0) {
      // The answer may say that the partitions are lost, which only the next poll reports.
      groupAnswered = heartbeatCount.getAsLong() != countInDoubt.getAsLong();
      doubtEnd = groupAnswered ? now : now + HEARTBEAT.toNanos();
    }
  }

  /**
   * To be called after a poll, which has taken the partitions away if an earlier answer said so.
   */
  public void noteHeartbeats(long now) {
    long answered = heartbeatCount.getAsLong();
    confirmedAfter = answeredAfter;
    // The count falls when the consumer's beans vanish, which is no answer of the group.
    if (answered > heartbeats) {
      answeredAfter = OptionalLong.of(heartbeatsReadAt);
    }
    heartbeats = answered;
    heartbeatsReadAt = now;
  }

  /** Whether the group has answered so lately that no other task can have the partitions yet. */
  public boolean isConfirmed(long now) {
    return confirmedAfter.isPresent() && now - confirmedAfter.getAsLong() <= LONGEST_GAP.toNanos();
  }

  /**
   * The worker has asked for offsets, as it does just before it revokes partitions in good order.
   */
  public void committing() {
    committing = true;
  }

  /**
   * Whether partitions that are closed now have been lost, so that another task may long have had
   * them. After a long pause the worker can commit, or stop the task, before it learns of the loss.
   */
  public boolean isLost(long now) {
    return (!isValid(now) && expired) || !committing;
  }

  /** Whether a write may leave. Each call also notes that the task is running. */
  public boolean isValid(long now) {
    noteGap(now - lastRun, now);
    expired |= now - lastRun > session.toNanos();
    lastRun = now;
    return !doubtful;
  }

  /**
   * HBase has answered. If records had long waited for that, Kafka may have been cut off too. A
   * silence like the last one shows only that HBase is slow.
   */
  public void answered(long waitingSince, long now) {
    long silence = Math.min(now - waitingSince, now - lastAnswer);
    if (silence - lastSilence > LONGEST_GAP.toNanos()) {
      noteGap(silence, now);
    }
    lastSilence =
        silence > LONGEST_GAP.toNanos()
            ? Math.min(silence, ConnectionSettings.CALL_LIMIT.toNanos())
            : 0;
    lastAnswer = now;
  }

  /** The task has been out of touch for so long. */
  public void noteGap(long nanos, long now) {
    if (nanos <= LONGEST_GAP.toNanos()) {
      return;
    }
    long end = now + Math.min(nanos, LONGEST_DOUBT.toNanos());
    if (!doubtful) {
      log.info(
          "The task was held up for {} s. It waits {} s, and until Kafka answers, to learn"
              + " whether it still owns its partitions.",
          NANOSECONDS.toSeconds(nanos),
          NANOSECONDS.toSeconds(end - now));
    }
    doubtEnd = doubtful && doubtEnd - end > 0 ? doubtEnd : end;
    doubtful = true;
    countInDoubt = OptionalLong.empty();
  }
}
