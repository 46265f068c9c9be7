package io.hbaseconnect.sink.translate;

import com.google.common.collect.Sets;
import io.hbaseconnect.common.catalog.LogPoint;
import io.hbaseconnect.common.catalog.MirroredTable;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.BinlogPosition;
import io.hbaseconnect.sink.input.ChangeEvent;
import io.hbaseconnect.sink.input.RecordFields;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.Truncation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the catalog's {@link MirroredTable} of each database table up to date. Only that tells the
 * cells of a table's former columns from those of another table or program.
 */
final class MirroredColumns {
  private final TopicConfig config;
  private final InferredTypes inferred;
  private final RowKeys keys;

  MirroredColumns(TopicConfig config, InferredTypes inferred, RowKeys keys) {
    this.config = config;
    this.inferred = inferred;
    this.keys = keys;
  }

  /**
   * Takes note of a row before anything is inferred from it, and returns the former columns whose
   * cells it deletes. Throws {@link FatalRecord}.
   */
  Set<String> note(RoutedRecord routed) {
    ChangeEvent event = routed.event();
    if (event == null || event.isDocument()) {
      return Set.of();
    }
    String name = event.table();
    RecordPosition position = routed.position();
    MirroredTable known = inferred.mirrored(name, position.partitionName());
    requireNotOvertaken(routed, name, known);
    known = known.in(position.partitionName());
    boolean elsewhere = !known.partition().equals(position.partitionName());

    Set<String> columns = new HashSet<>();
    RecordFields.forEach(
        Field.Kafka.VALUE, routed.view().value(), (column, value) -> columns.add(column));
    Set<String> lacking =
        event.isWhole() ? Sets.difference(known.columns(), columns).immutableCopy() : Set.of();
    if (!lacking.isEmpty()) {
      inferred.doubt();
      if (event.mayLackLargeColumns()) {
        lacking = Sets.intersection(lacking, known.dropped());
      }
    }
    if (!known.columns().containsAll(columns)
        || !known.dropped().containsAll(lacking)
        || (elsewhere && !known.spread())) {
      inferred.note(name, known.with(columns, lacking, elsewhere));
    }
    return lacking.isEmpty() || config.droppedColumns() == Options.DroppedColumns.KEEP
        ? Set.of()
        : Set.copyOf(Sets.filter(lacking, column -> !isAnothers(column, name)));
  }

  /** Whether a change is of a table that has been dropped since, and so must not be written. */
  boolean precedesDrop(RoutedRecord routed) {
    ChangeEvent event = routed.event();
    return event != null
        && precedesDrop(routed, inferred.mirrored(event.table(), MirroredTable.NO_PARTITION));
  }

  private boolean precedesDrop(RoutedRecord routed, MirroredTable known) {
    long timestamp = Math.max(0, routed.position().timestamp());
    return timestamp <= known.droppedAt().timestamp()
        && config.truncates() != Options.Truncates.SKIP
        && new LogPoint(timestamp, BinlogPosition.of(routed.view())).isBefore(known.droppedAt());
  }

  /** A statement of another partition must not have removed the row of this change. */
  private void requireNotOvertaken(RoutedRecord routed, String name, MirroredTable known) {
    RecordPosition position = routed.position();
    if (precedesDrop(routed, known)) {
      throw new FatalRecord(
          "the source table "
              + BadRecord.brief(name)
              + " or a partition of it was dropped after this change. Move this partition's"
              + " offset past the changes from before that, or to its end if the table is gone"
              + " for good. To write them all the same, set "
              + SinkKeys.TRUNCATES
              + "=skip for this topic.");
    } else if (Math.max(0, position.timestamp()) <= known.truncatedAt()
        && config.truncates() != Options.Truncates.SKIP
        && !known.partition().equals(position.partitionName())) {
      throw Truncation.Kind.TRUNCATE.refusal(
          name,
          "That was applied from "
              + known.partition()
              + ", and this change may be from before it.");
    }
  }

  /** A replay can make any column look dropped, so only a shard, with rows of its own, lets go. */
  private boolean isAnothers(String column, String name) {
    MirroredTable own = inferred.mirrored(name, MirroredTable.NO_PARTITION);
    return inferred.entry().mirrored().entrySet().stream()
        .filter(table -> !table.getKey().equals(name))
        .map(Map.Entry::getValue)
        .anyMatch(
            other ->
                other.columns().contains(column)
                    && !(other.dropped().contains(column) && other.isLike(own)));
  }

  /** Rows that have an ENUM's position in their key would each get a second one under its label. */
  void requireSameKeys(RoutedRecord routed) {
    ChangeEvent event = routed.event();
    if (event == null
        || event.labelled().isEmpty()
        || !inferred.mirrored(event.table(), "").inherited()) {
      return;
    }
    for (String column : event.labelled()) {
      if (keys.uses(column, event)) {
        throw new FatalRecord(
            BadRecord.name(Field.Named.of(column))
                + " is an ENUM or a SET, which the table's row keys hold as a number. Its label"
                + " would miss those rows. Fill a new table.");
      }
    }
  }
}
