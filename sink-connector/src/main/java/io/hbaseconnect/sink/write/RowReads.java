package io.hbaseconnect.sink.write;

import com.google.common.math.LongMath;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.buffer.ChangeGroup;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.WriteCheck;
import io.hbaseconnect.sink.table.TableFamilies;
import io.hbaseconnect.sink.table.WritePolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What must be read of a row before a group can be decided. Each part is null if it is not needed.
 */
record RowReads(
    @Nullable Column marker,
    @Nullable Get conditions,
    @Nullable Get survey,
    @Nullable Scan history,
    @Nullable Get references) {
  private static final RowReads NOTHING = new RowReads(null, null, null, null, null);

  private static final String RAW_MOB = "hbase.mob.scan.raw";

  /** A run of duplicates that is longer than this may land on a taken timestamp. */
  private static final long HISTORY_MILLIS = Duration.ofHours(1).toMillis();

  /**
   * @param thorough whether to take what few rows need too: delete markers and MOB references
   * @param unread whether {@link FamilyDeletes} need no list of the row's columns or families
   */
  static RowReads of(ChangeGroup group, TableFamilies families, boolean thorough, boolean unread) {
    WritePolicy policy = group.last().policy();
    RowChange change = group.changes().get(0);
    boolean guarded =
        policy.guard().appliesOnce(change)
            || (policy.guard().ordersEqualTimes(change) && families.has(policy.guard().family()));
    boolean listsFamilies = change.action() == RowChange.Action.DELETE_ROW && !unread;
    boolean listsColumns = (change.sweeps() && !unread) || change.timestamp() == RowChange.NEWEST;
    WriteCheck check = change.check();
    boolean covers = change.ttl() != RowChange.FOREVER && policy.leavesTimeToServer(change);
    if (!guarded
        && !covers
        && check == null
        && !listsFamilies
        && !listsColumns
        && !policy.advances(change)) {
      return NOTHING;
    }
    Column marker = guarded ? policy.guard().column(group.last().tracked().position()) : null;
    Get conditions = new Get(change.row());
    for (Column column : Arrays.asList(marker, check == null ? null : check.column())) {
      if (column != null) {
        conditions.addColumn(column.family(), column.qualifier());
      }
    }
    if (covers) {
      for (CellEdit edit : change.edits()) {
        if (edit.op() == CellEdit.Op.WRITE && !families.isVersioned(edit.column())) {
          conditions.addColumn(edit.column().family(), edit.column().qualifier());
        }
      }
    }
    Get survey =
        listsColumns || listsFamilies
            ? new Get(change.row())
                .setFilter(new KeyOnlyFilter())
                .setMaxResultsPerColumnFamily(listsColumns ? -1 : 1)
            : null;
    return new RowReads(
        marker,
        conditions.hasFamilies() ? conditions : null,
        survey,
        policy.advances(change) || (thorough && guarded && change.hasTimestamp())
            ? history(group.changes())
            : null,
        thorough && guarded && check != null
            ? new Get(change.row())
                .addColumn(check.column().family(), check.column().qualifier())
                .setAttribute(RAW_MOB, Bytes.toBytes(true))
            : null);
  }

  boolean replacesByFamilies(ChangeGroup group) {
    return survey == null && group.last().change().action() == RowChange.Action.REPLACE;
  }

  private static Scan history(List<RowChange> changes) {
    RowChange change = changes.get(0);
    LongSummaryStatistics times =
        changes.stream().mapToLong(RowChange::timestamp).summaryStatistics();
    try {
      return new Scan()
          .withStartRow(change.row())
          .withStopRow(change.row(), true)
          .setRaw(true)
          .readAllVersions()
          .setTimeRange(times.getMin(), LongMath.saturatedAdd(times.getMax(), HISTORY_MILLIS))
          .setFilter(new KeyOnlyFilter())
          .setOneRowLimit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
