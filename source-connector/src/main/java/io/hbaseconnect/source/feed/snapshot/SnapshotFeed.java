package io.hbaseconnect.source.feed.snapshot;

import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.offset.RowKey;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Consumer;

/** Asks once for all the keys that have no watermark yet, a region at a time. */
public final class SnapshotFeed implements Feed {
  private final FeedContext context;
  private final Consumer<Set<RowKey>> onBegin;
  private boolean asked;

  /** The listener hears where the table's regions start. */
  public SnapshotFeed(FeedContext context, Consumer<Set<RowKey>> onBegin) {
    this.context = context;
    this.onBegin = onBegin;
  }

  @Override
  public long step() {
    if (!asked && context.needsSnapshot()) {
      long end = context.visibleUpTo();
      context.table().refresh();
      NavigableSet<RowKey> cuts = context.regions().list().cuts();
      onBegin.accept(cuts);
      context
          .queue()
          .add(
              context.progress().behind(context.split(), end, false).stream()
                  .flatMap(chunk -> chunk.cutAt(cuts).stream())
                  .map(Work.Snapshot::new)
                  .toList());
      asked = true;
    }
    return NEVER;
  }
}
