package io.hbaseconnect.sink.bulk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.sort.SortedChanges;
import io.hbaseconnect.sink.sort.StagedCell;
import io.hbaseconnect.sink.table.WritePolicy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/**
 * The changes of one bulk load, and those that must follow it as puts. Of each partition it holds
 * back only its first record, which is enough to keep the offset from passing any.
 */
final class Load implements AutoCloseable {
  private final SortedChanges changes = new SortedChanges();
  private final Map<PartitionOffsetTracker, Integer> partitions = new HashMap<>();
  private final List<TrackedRecord> firsts = new ArrayList<>();
  private final Set<WritePolicy> policies = new HashSet<>();
  private final List<BufferedChange> followers = new ArrayList<>();
  private final Set<ByteBuffer> followedRows = new HashSet<>();
  private final boolean ownTimestamps;
  private final long openedAt;
  private boolean open = true;
  private AtomicBoolean cancelled = new AtomicBoolean();

  /** All its changes will have timestamps of their own, or none. */
  Load(boolean ownTimestamps, long now) {
    this.ownTimestamps = ownTimestamps;
    openedAt = now;
  }

  SortedChanges changes() {
    return changes;
  }

  long openedAt() {
    return openedAt;
  }

  static long changesOf(Collection<Load> loads) {
    return loads.stream().mapToLong(load -> load.changes().count()).sum();
  }

  boolean isOpen() {
    return open;
  }

  /** A row that has a follower takes no more, so that its changes keep their order. */
  boolean takes(RowChange change) {
    return open
        && change.hasTimestamp() == ownTimestamps
        && (followedRows.isEmpty() || !followedRows.contains(ByteBuffer.wrap(change.row())));
  }

  void add(BufferedChange buffered, Predicate<Column> versioned) {
    TrackedRecord record = buffered.tracked();
    Integer partition = partitions.get(record.tracker());
    if (partition == null) {
      partition = firsts.size();
      partitions.put(record.tracker(), partition);
      firsts.add(record);
    } else {
      record.acknowledge();
    }
    policies.add(buffered.policy());
    changes.add(
        buffered.change(),
        partition,
        buffered.weight(),
        ownTimestamps ? column -> false : versioned);
  }

  void follow(BufferedChange buffered) {
    followers.add(buffered);
    followedRows.add(ByteBuffer.wrap(buffered.change().row()));
  }

  List<BufferedChange> followers() {
    return followers;
  }

  void seal() {
    open = false;
  }

  /** A row's delete spares the markers of every replay guard. */
  boolean holdsData(ColumnFamilyDescriptor family) {
    return !ReplayGuard.owns(family)
        && policies.stream()
            .noneMatch(policy -> Arrays.equals(policy.guard().family(), family.getName()));
  }

  /** The numbers of the partitions that the task no longer owns. */
  BitSet revoked() {
    BitSet revoked = new BitSet();
    partitions.forEach((tracker, number) -> revoked.set(number, tracker.isRevoked()));
    return revoked;
  }

  boolean isWhollyRevoked() {
    return partitions.keySet().stream().allMatch(PartitionOffsetTracker::isRevoked);
  }

  /**
   * The cells of the partitions that the task owns now. They end in a {@link CancellationException}
   * after {@link #cancelWriting}.
   */
  Iterator<StagedCell> ownedCells() {
    BitSet revoked = revoked();
    AtomicBoolean own = new AtomicBoolean();
    cancelled = own;
    return Iterators.filter(
        changes.cells(),
        cell -> {
          if (own.get()) {
            throw new CancellationException();
          }
          return !revoked.get(requireNonNull(cell).partition());
        });
  }

  /** Whether the attempt that the last {@link #ownedCells} began has been cancelled. */
  BooleanSupplier cancellation() {
    return cancelled::get;
  }

  void cancelWriting() {
    cancelled.set(true);
  }

  void acknowledge() {
    firsts.forEach(TrackedRecord::acknowledge);
  }

  @Override
  public void close() {
    changes.close();
  }
}
