package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import io.hbaseconnect.source.config.LogSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells from one look after another at a peer's senders whether the peer does harm. */
final class PeerHealth {
  private final LogSettings.Limits limits;
  private final Ticker ticker;
  private Map<List<String>, Watched> watched = Map.of();

  /**
   * @param openFiles no server says how many logs it writes at once, but no queue is ever shorter
   * @param movedAt when the sender last had no work, or had delivered more
   */
  private record Watched(SenderQueue queue, long openFiles, long movedAt) {
    long backlog() {
      return queue.files() - openFiles;
    }
  }

  PeerHealth(LogSettings.Limits limits, Ticker ticker) {
    this.limits = limits;
    this.ticker = ticker;
  }

  void look(List<SenderQueue> queues) {
    Map<List<String>, Watched> next = new HashMap<>();
    for (SenderQueue queue : queues) {
      List<String> key = List.of(queue.server(), queue.id());
      Watched before = watched.get(key);
      boolean stalls =
          before != null
              && before.queue.hasWork()
              && queue.hasWork()
              && before.queue.shipped() == queue.shipped();
      // A server opens its first log only when it gets a region.
      long open =
          before == null || before.openFiles == 0
              ? queue.files()
              : Math.min(before.openFiles, queue.files());
      next.put(
          key,
          new Watched(
              queue,
              queue.recovered() ? 0 : open,
              before != null && stalls ? before.movedAt : ticker.read()));
    }
    watched = next;
  }

  /** Why the peer must go, with what to check. */
  Optional<String> fault() {
    for (Watched one : watched.values()) {
      long stalledMillis = NANOSECONDS.toMillis(ticker.read() - one.movedAt);
      if (stalledMillis >= limits.timeoutMillis()) {
        return Optional.of(
            "The region server "
                + one.queue.server()
                + " has delivered nothing within "
                + LogSettings.TIMEOUT
                + ". Check that the tasks run, and that the server can reach "
                + LogSettings.HOST
                + " at "
                + LogSettings.PORTS
                + ", without TLS.");
      } else if (one.backlog() > limits.backlogFiles()) {
        return Optional.of(
            "The region server "
                + one.queue.server()
                + " has held back more log files than "
                + LogSettings.BACKLOG
                + " allows. Its sender is disabled, or slower than its writers.");
      }
    }
    return Optional.empty();
  }

  /** Whether edits have come, and from each server that has any. */
  boolean hasDelivered() {
    return watched.values().stream().anyMatch(one -> one.queue.shipped() > 0)
        && watched.values().stream()
            .noneMatch(one -> one.queue.hasWork() && one.queue.shipped() == 0);
  }

  long backlogFiles() {
    return watched.values().stream().mapToLong(Watched::backlog).sum();
  }
}
