package io.hbaseconnect.sink.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.WriteCheck;
import io.hbaseconnect.sink.dedup.AppliedRecords;
import io.hbaseconnect.sink.dedup.GuardMarker;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import io.hbaseconnect.sink.dedup.RowTimes;
import io.hbaseconnect.sink.table.TableFamilies;
import io.hbaseconnect.sink.table.WritePolicy;
import java.util.List;
import org.apache.hadoop.hbase.client.Row;
import org.jspecify.annotations.Nullable;

/** Makes the one {@link WritePlan} for a group and its stored row. */
final class WritePlanner {
  private final ChangeGroup group;
  private final RowReads reads;
  private final StoredRow stored;
  private final TableFamilies families;
  private final WritePolicy policy;
  private final RowChange last;
  private final long clock;
  private final GuardMarker marker;
  private final ChangeResolver resolver;
  private final MutationBuilder mutations;

  /** The timestamp is for the changes that have none of their own. */
  WritePlanner(
      ChangeGroup group, RowReads reads, StoredRow stored, TableFamilies families, long timestamp) {
    this.group = group;
    this.reads = reads;
    this.stored = stored;
    this.families = families;
    policy = group.last().policy();
    last = group.last().change();
    clock = timestamp;
    marker = GuardMarker.parse(stored.value(reads.marker()), stored.timestamp(reads.marker()));
    resolver = new ChangeResolver(stored, families, policy);
    mutations =
        new MutationBuilder(
            last.row(),
            policy.config().durability(),
            timestamp,
            families::isVersioned,
            stored::timestamp);
  }

  /** Throws {@link BadRecord} if the checked cell cannot be read, or the guard cannot tell. */
  WritePlan plan() {
    if (last.followsLog() && marker.applied().follows(group.last().position())) {
      return skip(); // It was applied before this marker began, and later changes have followed it.
    }
    ReplayGuard.Verdict verdict =
        policy
            .guard()
            .judge(
                marker.applied(),
                stored.timestamp(reads.marker()),
                Lists.transform(group.members(), BufferedChange::position),
                policy.guard().mayRepeat(last));
    if (verdict instanceof ReplayGuard.Apply fresh) {
      return apply(fresh.covered(), fresh.before());
    }
    return switch ((ReplayGuard.Replay) verdict) {
      case SKIP -> skip();
      case REPEAT -> repeat();
      case ONE_BY_ONE -> WritePlan.ONE_BY_ONE;
    };
  }

  /** At their own timestamps, the changes leave the row as the records after them have made it. */
  private WritePlan repeat() {
    group.changes().forEach(change -> mutations.add(resolver.listed(change)));
    return new WritePlan(unconditional(), 0, null, WritePlan.Next.NOTHING);
  }

  private WritePlan skip() {
    // The puts before this change have been repeated, and one of its time has overwritten it.
    boolean repeats = !policy.guard().appliesOnce(last);
    if (repeats && last.hasTimestamp()) {
      group.changes().forEach(mutations::add);
    }
    // The puts before this tombstone have been repeated, and its markers may be compacted away.
    long found = marker.times().foundByTombstone();
    if (repeats && last.action() == RowChange.Action.DELETE_ROW && found >= 0) {
      mutations.add(resolver.listed(last.at(found)));
    }
    // An earlier record's outcome had been sent before the row's next write left.
    boolean reportsOutcome =
        last.check() != null && marker.applied().endsWith(group.last().position());
    return new WritePlan(
        unconditional(),
        group.members().size(),
        reportsOutcome ? marker.success() : null,
        WritePlan.Next.NOTHING);
  }

  private WritePlan apply(int covered, AppliedRecords before) {
    WriteCheck check = last.check();
    Column markerColumn = reads.marker();
    boolean passes = check == null || check.passes(stored.value(check.column()));
    Column checked = check != null && passes ? check.column() : null;
    if (checked != null && markerColumn != null && stored.conditions().isEmpty()) {
      // A condition on two cells is a filter, and a filter is false on a row that does not exist.
      mutations.mark(markerColumn, GuardMarker.NONE.bytes());
      return new WritePlan(conditional(markerColumn, null), 0, null, WritePlan.Next.READ_AGAIN);
    }
    List<RowChange> changes =
        passes ? group.changesAfter(covered, families::isVersioned) : List.of();
    boolean unlisted = reads.replacesByFamilies(group);
    if (unlisted && clock == RowChange.CLOCK) {
      return WritePlan.READ_AGAIN; // The server would give the delete and the put one timestamp.
    } else if (changes.stream().anyMatch(this::mayTie)) {
      if (reads.history() == null) {
        return WritePlan.READ_AGAIN;
      } else if (group.members().size() > 1 && changes.stream().anyMatch(this::ties)) {
        return WritePlan.ONE_BY_ONE;
      }
    }
    RowTimes times = marker.times();
    for (RowChange change : changes) {
      if (unlisted) {
        mutations.deleteWrittenFamilies(change, clock - 1);
      }
      times = add(change, times);
    }
    // A put that can be repeated needs no marker, unless it has moved.
    boolean marks =
        markerColumn != null
            && !(policy.guard().mayRepeat(last)
                && times.equals(marker.times())
                && changes.stream().noneMatch(change -> change.deletes() || ties(change)));
    if (marks) {
      AppliedRecords applied = before;
      for (BufferedChange member : group.members().subList(covered, group.members().size())) {
        applied = applied.and(member.position());
      }
      mutations.mark(requireNonNull(markerColumn), new GuardMarker(applied, passes, times).bytes());
    }
    return new WritePlan(
        conditional(marks ? markerColumn : null, checked),
        covered,
        check == null ? null : passes,
        WritePlan.Next.NOTHING);
  }

  /** Adds a change at its final timestamp, and returns the row's times after it. */
  private RowTimes add(RowChange change, RowTimes before) {
    RowTimes times = before;
    long timestamp = change.timestamp();
    if (timestamp == RowChange.NEWEST) {
      timestamp = resolver.newest(change);
      times = times.withTombstone(timestamp);
    } else if (change.followsLog()) {
      timestamp = times.inLogOrder(change);
      // Within one write, nothing would order two cells of one timestamp.
      if (timestamp == times.runEnd() && (!mutations.isEmpty() || policy.advances(change))) {
        timestamp++;
      }
      timestamp = policy.advances(change) ? resolver.free(change.at(timestamp), times) : timestamp;
      times = times.withRun(timestamp, timestamp);
    } else if (policy.advances(change)) {
      timestamp = resolver.free(change, times);
      times = times.advanced(change.timestamp(), timestamp);
    } else if (ties(change)) {
      timestamp = resolver.afterEqualTimes(change, times);
      times = times.withRun(change.timestamp(), timestamp);
    }
    if (timestamp < 0) {
      return times;
    }
    mutations.add(resolver.listed(timestamp == change.timestamp() ? change : change.at(timestamp)));
    return timestamp != RowChange.CLOCK && change.deletes() ? times.withDelete(timestamp) : times;
  }

  private boolean mayTie(RowChange change) {
    return change.hasTimestamp()
        && !change.followsLog()
        && !policy.advances(change)
        && marker.times().mayTie(change.timestamp());
  }

  private boolean ties(RowChange change) {
    return mayTie(change)
        && (marker.times().isInRun(change.timestamp())
            || resolver.afterEqualTimes(change, marker.times()) != change.timestamp());
  }

  private @Nullable Row unconditional() {
    return mutations.isEmpty() ? null : mutations.build();
  }

  private @Nullable Row conditional(@Nullable Column markerColumn, @Nullable Column checked) {
    return mutations.isEmpty() || (markerColumn == null && checked == null)
        ? unconditional()
        : mutations.build(WriteConditions.unchanged(last.row(), markerColumn, checked, stored));
  }
}
