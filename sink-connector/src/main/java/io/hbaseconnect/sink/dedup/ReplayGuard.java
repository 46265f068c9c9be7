package io.hbaseconnect.sink.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.GuardFamily;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.dedup.AppliedRecords.Evidence;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;

/**
 * The replay guard of one topic: which changes need a marker, and what a marker says of records.
 */
public final class ReplayGuard {

  private final TopicConfig config;
  private final boolean guardsAll;
  private final boolean hasTransforms;
  private final byte[] family;

  /** What to do with some records of one row and partition. */
  public sealed interface Verdict {}

  /** Apply all but the first {@code covered}, and add them to {@code before} in the marker. */
  public record Apply(int covered, AppliedRecords before) implements Verdict {}

  /** The verdicts that leave the marker as it is. */
  public enum Replay implements Verdict {
    /** They have been applied. */
    SKIP,
    /** They may have been applied, and it does no harm to apply them again. */
    REPEAT,
    /** They differ, so each needs a verdict of its own. */
    ONE_BY_ONE
  }

  public ReplayGuard(TopicConfig config, boolean guardsAll, boolean hasTransforms) {
    this.config = config;
    this.guardsAll = guardsAll;
    this.hasTransforms = hasTransforms;
    family = config.guardFamily().getBytes(UTF_8);
  }

  public static ColumnFamilyDescriptor newFamily(byte[] name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(name)
        .setTimeToLive((int) Duration.ofDays(30).toSeconds())
        .setValue(GuardFamily.FLAG, "true")
        .build();
  }

  /** Whether a family is the guard's of any sink. */
  public static boolean owns(ColumnFamilyDescriptor family) {
    return family.getValue(GuardFamily.FLAG.getBytes(UTF_8)) != null;
  }

  public byte[] family() {
    return family;
  }

  /** Where a row has the marker of this record's partition. */
  public Column column(RecordPosition record) {
    return new Column(family, GuardMarker.qualifier(config.guardId(), record));
  }

  public boolean guardsAll() {
    return guardsAll;
  }

  /** Whether the change is applied once, however often its record comes. */
  public boolean appliesOnce(RowChange change) {
    return guardsAll || change.followsLog();
  }

  /** Whether the change leaves a marker. A delete does, so that a put of its time can follow it. */
  public boolean guards(RowChange change) {
    return appliesOnce(change) || (ordersEqualTimes(change) && change.deletes());
  }

  /** Whether the row's marker is read, if the table has any. */
  public boolean ordersEqualTimes(RowChange change) {
    return change.timestamp() != RowChange.CLOCK && config.guard() != Options.Guard.NEVER;
  }

  /**
   * A delete that is worked out from the stored row and has an explicit time would, if repeated,
   * take later records' cells with it, and its markers would keep them from being put again.
   */
  public boolean mayRepeat(RowChange change) {
    return !appliesOnce(change) && change.hasTimestamp() && !change.sweeps();
  }

  /**
   * Throws {@link BadRecord} for a single record of which the marker tells nothing.
   *
   * @param written when the marker was written
   * @param repeatable whether the records {@link #mayRepeat}
   */
  public Verdict judge(
      AppliedRecords applied, long written, List<RecordPosition> records, boolean repeatable) {
    int replayed = 0;
    Evidence evidence = evidence(applied, written, records.get(0));
    while (evidence == Evidence.APPLIED || (repeatable && evidence == Evidence.NONE)) {
      if (++replayed == records.size()) {
        return repeatable ? Replay.REPEAT : Replay.SKIP;
      }
      evidence = evidence(applied, written, records.get(replayed));
    }
    if (evidence == Evidence.NEW && !(repeatable && replayed > 0)) {
      return new Apply(replayed, applied);
    } else if (evidence == Evidence.RECREATED_TOPIC && replayed == 0) {
      return new Apply(0, AppliedRecords.NONE);
    } else if (records.size() > 1) {
      return Replay.ONE_BY_ONE;
    } else if (records.get(0).row() == RecordPosition.EVERY_ROW) {
      return Replay.SKIP; // The row is from after the truncate.
    }
    throw new BadRecord(
        "its row's replay guard marker is at offset "
            + applied.lastOffset()
            + ", but was not written for this record, so it may or may not have been applied. If"
            + " the topic was recreated, set a new "
            + SinkKeys.GUARD_ID
            + ". If you moved the offsets back, move them past this record again.");
  }

  /** A transform can set a record's timestamp, which then proves nothing about its topic's age. */
  private Evidence evidence(AppliedRecords applied, long written, RecordPosition record) {
    Evidence evidence = applied.about(record, written);
    return evidence == Evidence.RECREATED_TOPIC && hasTransforms ? Evidence.NONE : evidence;
  }
}
