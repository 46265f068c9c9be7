package io.hbaseconnect.sink.bulk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.common.ConnectorThreads;
import io.hbaseconnect.sink.config.BulkLoadConfig;
import io.hbaseconnect.sink.offset.PartitionLease;
import io.hbaseconnect.sink.sort.SortedChanges;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the tables of one task share for bulk loads: its lag, its disk and heap, and one thread that
 * writes files.
 */
public final class Backfill implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Backfill.class);

  /** The heap for changes that have not been spilled. */
  private static final long HEAP_BYTES = 32 << 20;

  private static final long LAG_INTERVAL = MILLISECONDS.toNanos(100);

  /** For a file system that never answers. */
  private static final Duration LONGEST_WORK = Duration.ofMinutes(30);

  private final BulkLoadConfig config;
  private final BulkLoader loader;
  private final ConsumerBeans consumer;
  private final PartitionLease lease;
  private final Ticker ticker;
  private final ExecutorService thread;
  private final Set<Load> loads = new HashSet<>();
  private final LoadFailures failures = new LoadFailures();
  private final BackfillProgress progress = new BackfillProgress();
  private boolean givenUp;
  private long lag;
  private long nextLook;

  /** It begins by removing the files that a crash has left. */
  public Backfill(
      BulkLoadConfig config,
      BulkLoader loader,
      ConsumerBeans consumer,
      PartitionLease lease,
      Ticker ticker) {
    this.config = config;
    this.loader = loader;
    this.consumer = consumer;
    this.lease = lease;
    this.ticker = ticker;
    nextLook = ticker.read();
    thread = Executors.newSingleThreadExecutor(ConnectorThreads.sink("bulk-load"));
    thread.execute(
        () -> {
          try {
            loader.removeLeftovers();
          } catch (KafkaException e) {
            log.warn(
                "Files that an earlier task has staged stay until the next start. {}",
                e.getMessage());
          }
        });
  }

  /** To be called after each poll of a task that has partitions. */
  public void polled() {
    long now = ticker.read();
    if (now - nextLook >= 0) {
      lag = consumer.lag();
      lease.noteHeartbeats(now);
      nextLook = now + LAG_INTERVAL;
      progress.report(now, Load.changesOf(loads), lag).ifPresent(log::info);
    }
  }

  /** Whether records wait for a load. */
  public boolean isLoading() {
    return !loads.isEmpty();
  }

  /** Whether a load is being gathered, which a commit should not cut short. */
  public boolean isGathering() {
    return loads.stream().anyMatch(Load::isOpen);
  }

  /**
   * Whether the loads have been given up, so that the task must drop all records that are not
   * acknowledged, and read them again. No load is begun or written until {@link #rewound}.
   */
  public boolean isGivenUp() {
    return givenUp;
  }

  public void rewound() {
    givenUp = false;
  }

  @Override
  public void close() {
    loads.forEach(Load::cancelWriting);
    thread.execute(
        () -> {
          loads.forEach(Load::close);
          loader.close();
        });
    thread.shutdown();
  }

  BulkLoader loader() {
    return loader;
  }

  <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, thread)
        .orTimeout(LONGEST_WORK.toMillis(), MILLISECONDS);
  }

  boolean wantsLoad() {
    return lag >= config.minLag() && !givenUp && !failures.isResting(ticker.read());
  }

  /** Begins no load for a while. */
  void rest(LoadFailure failure) {
    report(failures.failed(ticker.read(), failure.kind()), failure.reason());
  }

  /** Tells of a failure that has cost no load, and so needs no rest. */
  void report(LoadFailure failure) {
    report(failures.isNews(failure.kind()), failure.reason());
  }

  private void report(boolean news, String reason) {
    if (news) {
      log.warn("The task goes on with puts, and tries a bulk load again later. {}", reason);
    } else {
      log.debug("Another bulk load has failed. {}", reason);
    }
  }

  /** As {@link #rest}, and the records of all present loads go as puts too. */
  void giveUp(LoadFailure failure) {
    givenUp = true;
    loader.preferMoving();
    rest(failure);
  }

  void loaded() {
    failures.loaded();
  }

  /** A topic that is being written never has a lag of none. */
  boolean isCaughtUp() {
    return lag <= config.minLag() / 100;
  }

  /**
   * Whether a load's files are too small to be worth their compaction. One that was cut short would
   * be followed by more of its size.
   */
  boolean wasTooSmall(Load load, boolean cutShort) {
    return load.changes().count() < config.minLag() / 10
        || (cutShort && load.changes().diskBytes() < config.spillBytes() / 32);
  }

  /**
   * The loads that are being gathered share half of the disk, and those that are being written the
   * other.
   */
  boolean mustSeal(Load load) {
    return diskBytes(Load::isOpen) >= config.spillBytes() / 2
        && isLargest(load, SortedChanges::diskBytes);
  }

  boolean isFull() {
    return diskBytes(load -> true) >= config.spillBytes();
  }

  boolean mustSpill(Load load) {
    return loads.stream().mapToLong(any -> any.changes().heapBytes()).sum() >= HEAP_BYTES
        && isLargest(load, SortedChanges::heapBytes);
  }

  void opened(Load load) {
    loads.add(load);
  }

  void ended(Load load) {
    loads.remove(load);
    load.close();
  }

  private long diskBytes(Predicate<Load> chosen) {
    return loads.stream().filter(chosen).mapToLong(load -> load.changes().diskBytes()).sum();
  }

  private boolean isLargest(Load load, ToLongFunction<SortedChanges> size) {
    return loads.stream()
        .filter(Load::isOpen)
        .allMatch(other -> size.applyAsLong(other.changes()) <= size.applyAsLong(load.changes()));
  }
}
