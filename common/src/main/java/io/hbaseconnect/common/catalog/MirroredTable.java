package io.hbaseconnect.common.catalog;

import com.google.common.collect.Sets;
import java.util.Set;

/**
 * What is known of a database's table whose changes have been written. Nothing here is ever taken
 * back, so tasks that stand at different points of its history do not undo each other's notes.
 *
 * @param columns all that its rows have had
 * @param dropped those that a whole row has lacked, or that a statement has dropped
 * @param partition the first that its changes came in, as {@code topic-0}, or {@link #NO_PARTITION}
 * @param spread whether they have come in others too
 * @param truncatedAt the timestamp of the last truncate's record, or -1
 * @param droppedAt of the last drop that was read while the HBase table had none of its rows
 * @param inherited whether the HBase table had rows before any such notes were kept
 */
public record MirroredTable(
    Set<String> columns,
    Set<String> dropped,
    String partition,
    boolean spread,
    long truncatedAt,
    LogPoint droppedAt,
    boolean inherited) {

  /** For a table of which statements were read, and no change yet. */
  public static final String NO_PARTITION = "";

  public static MirroredTable first(String partition, boolean inherited) {
    return new MirroredTable(Set.of(), Set.of(), partition, false, -1, LogPoint.NONE, inherited);
  }

  /** Whether the two may be shards of one table, of which one has not had the latest ALTER. */
  public boolean isLike(MirroredTable other) {
    return columns.containsAll(other.columns) || other.columns.containsAll(columns);
  }

  public MirroredTable with(Set<String> moreColumns, Set<String> moreDropped, boolean elsewhere) {
    return new MirroredTable(
        Sets.union(columns, moreColumns).immutableCopy(),
        Sets.union(dropped, moreDropped).immutableCopy(),
        partition,
        spread || elsewhere,
        truncatedAt,
        droppedAt,
        inherited);
  }

  /** The table with this as its first partition, unless it has one. */
  public MirroredTable in(String first) {
    return partition.equals(NO_PARTITION)
        ? new MirroredTable(columns, dropped, first, spread, truncatedAt, droppedAt, inherited)
        : this;
  }

  public MirroredTable truncated(long timestamp) {
    return new MirroredTable(
        columns,
        dropped,
        partition,
        spread,
        Math.max(truncatedAt, timestamp),
        droppedAt,
        inherited);
  }

  MirroredTable withNothingInherited() {
    return new MirroredTable(columns, dropped, partition, spread, truncatedAt, droppedAt, false);
  }

  public MirroredTable droppedAt(LogPoint point) {
    return droppedAt.isBefore(point)
        ? new MirroredTable(columns, dropped, partition, spread, truncatedAt, point, inherited)
        : this;
  }
}
