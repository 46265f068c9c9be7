package io.hbaseconnect.source.feed.log;

import io.hbaseconnect.source.feed.ChangeIndex;
import io.hbaseconnect.source.feed.Feed;
import io.hbaseconnect.source.feed.FeedContext;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.feed.Work;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.sent.StateComparison;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.TableReader;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the rows that the log brings, at once. As the split's {@link ChangeIndex} it names them
 * again when the watermark passes their writes.
 *
 * <p>A sub-table's versions must come in order, and so wait for their windows. Only a row with a
 * cell that no window will show is compared with the state at once.
 */
public final class LogFeed implements Feed, ChangeIndex {
  private static final Logger log = LoggerFactory.getLogger(LogFeed.class);

  /** Further rows of a sub-table wait for the sweep. */
  private static final int MAX_TO_COMPARE = 1000;

  private final FeedContext context;
  private final LoggedChanges changes;
  private final StateComparison comparison;
  private final Set<StateRange> toCompare = new LinkedHashSet<>();
  private Optional<String> scopeProblem = Optional.empty();

  public LogFeed(FeedContext context, LoggedChanges changes, StateComparison comparison) {
    this.context = context;
    this.changes = changes;
    this.comparison = comparison;
  }

  @Override
  public long step() {
    if (!changes.hasInbox() && toCompare.isEmpty()) {
      return NEVER;
    } else if (!context.queue().hasRoom()) {
      return WAIT_MILLIS;
    }
    TableReader table = context.table().reader();
    List<LoggedChanges.Named> fresh =
        changes.accept(
            context.clock().millis(), context.progress().known(), context.regions().list());
    if (table.decoder().isSubTable()) {
      fresh.stream()
          .filter(row -> row.escapesWindows() && comparison.split().isComparable())
          .limit(Math.max(0, MAX_TO_COMPARE - toCompare.size()))
          .forEach(row -> toCompare.add(StateRange.of(KeyRange.of(row.edits().row()))));
    } else if (!fresh.isEmpty()) {
      context
          .queue()
          .add(
              List.of(
                  new Work.Keys(
                      Origin.LOG, fresh.stream().map(row -> row.edits().change()).toList())));
    }
    if (!toCompare.isEmpty()) {
      compare(table, toCompare.iterator().next());
    }
    return 0;
  }

  /**
   * The log is no substitute for a scan where a family is not sent. Nor is it for all versions of a
   * cell, as an edit that comes late finds only the newest.
   */
  @Override
  public Answer answer(ScanChunk chunk, Optional<Region> region, TableReader table) {
    Optional<String> problem =
        ReplicationScope.problem(
            table.decoder().description().table(), table.descriptor(), table.decoder().families());
    if (!problem.equals(scopeProblem)) {
      problem.ifPresent(text -> log.warn("The task goes on scanning. {}", text));
      scopeProblem = problem;
    }
    if (problem.isPresent()
        || (table.decoder().isSubTable() && context.settings().versions() > 1)) {
      changes.interrupt();
    }
    return changes.answer(chunk, region, context.clock().millis());
  }

  private void compare(TableReader table, StateRange row) {
    StateComparison.Findings found = comparison.differences(table, row, Long.MAX_VALUE);
    if (!found.differing().isEmpty()) {
      context.table().requireRights();
    }
    context.queue().add(List.of(new Work.Keys(Origin.LOG, found.differing())));
    toCompare.remove(row);
    found.rest(row).ifPresent(toCompare::add);
  }
}
