package io.hbaseconnect.source.feed.resend;

import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.sent.SplitState;
import io.hbaseconnect.source.sent.StateComparison;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Change;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names the keys of one request after another, and notes each as served once Kafka has its records.
 */
public final class ResendFeed implements Feed {
  private final FeedContext context;
  private final SplitState state;
  private final StateComparison comparison;
  private final ResendQueue requests;
  private final ResendInbox inbox;
  private final InstantSource clock;
  private final Deque<StateRange> ranges = new ArrayDeque<>();
  private @Nullable Serving serving;

  private record Serving(ResendQueue.Queued request, Work.Mark last) {}

  public ResendFeed(
      FeedContext context,
      StateComparison comparison,
      ResendQueue requests,
      ResendInbox inbox,
      InstantSource clock) {
    this.context = context;
    state = comparison.split();
    this.comparison = comparison;
    this.requests = requests;
    this.inbox = inbox;
    this.clock = clock;
  }

  @Override
  public long step() {
    StateRange split = StateRange.of(context.split());
    if (serving == null) {
      boolean ready = !context.needsSnapshot() && state.isComparable();
      serving =
          ready && inbox.hasRequests(requests.rows())
              ? requests.next(split, state.ids(), clock.millis()).map(this::begin).orElse(null)
              : null;
      return serving == null ? ResendInbox.INTERVAL.toMillis() : 0;
    } else if (ranges.isEmpty() ? !serving.last.isDelivered() : !serving.last.isReached()) {
      return WAIT_MILLIS;
    } else if (ranges.isEmpty()) {
      requests.served(serving.request, split, state.ids());
      serving = null;
    } else {
      StateComparison.Findings found =
          comparison.everything(context.table().reader(), ranges.getFirst());
      serving = name(serving.request, found.differing());
      found.rest(ranges.removeFirst()).ifPresent(ranges::addFirst);
    }
    return 0;
  }

  private Serving begin(ResendQueue.Queued queued) {
    Serving begun =
        name(
            queued,
            queued.request().keys().stream()
                .filter(StateRange.of(context.split())::contains)
                .map(Change::undated)
                .toList());
    ranges.addAll(queued.request().ranges());
    return begun;
  }

  private Serving name(ResendQueue.Queued queued, List<Change> keys) {
    context.table().requireRights();
    return new Serving(
        queued, context.queue().addAndMark(List.of(new Work.Keys(Origin.RESEND, keys))));
  }
}
