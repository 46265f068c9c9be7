package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.LogPoint;
import io.hbaseconnect.common.catalog.MirroredTable;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.Truncation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which cells a truncate deletes. It is exact only if one partition has all the source table's
 * changes, so that they are either before it or after, and if no one else writes that table's
 * columns.
 */
public final class TruncatePlan {
  private final Predicate<Column> columns;
  private final boolean stamped;

  private TruncatePlan(Predicate<Column> columns, boolean stamped) {
    this.columns = columns;
    this.stamped = stamped;
  }

  /**
   * Nothing if the HBase table has no rows of the source table. A truncate is noted in the entry,
   * so that an older change in another partition is found out. Throws {@link FatalRecord}.
   *
   * @param others the table's entries of other mapping names
   */
  public static Optional<TruncatePlan> of(
      Truncation truncation,
      RecordPosition position,
      TopicConfig config,
      InferredTypes inferred,
      Collection<CatalogEntry> others) {
    String source = truncation.source();
    CatalogEntry entry = inferred.entry();
    MirroredTable own =
        inferred.mirrored(source, position.partitionName()).in(position.partitionName());
    boolean alone = isOnlySource(truncation, config, entry);
    boolean inherits = entry.hasInheritedRows();
    boolean holdsRows = !own.columns().isEmpty() || (inherits && alone);
    LogPoint point = LogPoint.ofRecord(position.timestamp(), truncation.binlog());
    boolean ownTopic = hasStatementTopic(config);
    // The rows that have come since this statement or a later one was noted are not its rows.
    boolean outdated =
        !own.droppedAt().isBefore(point) || (ownTopic && own.truncatedAt() > point.timestamp());
    if ((!holdsRows || outdated) && truncation.kind() != Truncation.Kind.TRUNCATE) {
      if (ownTopic) {
        // Older changes may yet come.
        inferred.note(
            source, inferred.mirrored(source, MirroredTable.NO_PARTITION).droppedAt(point));
      }
      return Optional.empty();
    } else if (truncation.kind() == Truncation.Kind.PARTITION) {
      throw truncation.refusal("Nothing says which rows those were.");
    } else if (own.spread() || !own.partition().equals(position.partitionName())) {
      throw truncation.refusal(
          "Other partitions have its changes, and may be ahead of this record or behind it.");
    } else if (!config.appliesTruncates()) {
      throw truncation.refusal(Truncation.NOT_ASKED_FOR);
    } else if (!inferred.isLasting()) {
      throw truncation.refusal("The catalog is off, so nothing says which cells came from it.");
    }
    TableMapping mapping = config.tableMapping(entry.declared(), position.topic());
    RowMapper mapper = new RowMapper(config, mapping, inferred);
    Predicate<Column> columns = mapper.columnsOf(own.columns());
    if (inherits && !(alone && written(entry).allMatch(columns))) {
      throw truncation.refusal(
          "An earlier release has written cells of table "
              + truncation.table()
              + ", and has not noted whose they are.");
    }
    inferred.note(source, own.truncated(point.timestamp()));
    if (!holdsRows) {
      return Optional.empty();
    }
    Stream<Column> ofOtherTables =
        entry.mirrored().entrySet().stream()
            .filter(
                table -> !table.getKey().equals(source) && !table.getValue().columns().isEmpty())
            .flatMap(table -> written(entry).filter(mapper.columnsOf(table.getValue().columns())));
    if (Stream.concat(ofOtherTables, others.stream().flatMap(TruncatePlan::written))
        .anyMatch(columns)) {
      throw truncation.refusal(
          "Another source table or mapping has the same columns in table "
              + truncation.table()
              + ".");
    }
    return Optional.of(
        new TruncatePlan(columns, mapping.mapping().at(Place.Role.TIMESTAMP).isPresent()));
  }

  /**
   * Whether {@link #of} can ever give a plan. It cannot for a statement in a topic of its own,
   * which is never the partition of the table's changes.
   */
  public static boolean isPossible(Truncation.Kind kind, TopicConfig config) {
    return config.appliesTruncates()
        && switch (kind) {
          case TRUNCATE -> true;
          case DROP -> !hasStatementTopic(config);
          case PARTITION -> false;
        };
  }

  /** Debezium sends all statements but a truncate to a topic of their own. */
  private static boolean hasStatementTopic(TopicConfig config) {
    return config.envelope() == Options.Envelope.DEBEZIUM;
  }

  /** What the truncate does to a row that has these columns. */
  public Optional<RowChange> change(byte[] row, Stream<Column> stored) {
    List<CellEdit> edits = stored.filter(columns).distinct().map(CellEdit::delete).toList();
    long timestamp = stamped ? RowChange.NEWEST : RowChange.CLOCK;
    return edits.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new RowChange(
                row,
                RowChange.Action.EDIT,
                edits,
                null,
                timestamp,
                false,
                null,
                stamped,
                RowChange.FOREVER));
  }

  /** By the claim of a topic that can carry several tables, or else by the HBase table's name. */
  private static boolean isOnlySource(
      Truncation truncation, TopicConfig config, CatalogEntry entry) {
    String source = truncation.source();
    if (!entry.sourceTables().isEmpty()) {
      return !config.sourceTables().merged()
          && entry.sourceTables().values().stream().allMatch(source::equals);
    }
    int schema = source.lastIndexOf('.', source.lastIndexOf('.') - 1) + 1;
    return truncation.table().getNameAsString().endsWith(source.substring(schema));
  }

  private static Stream<Column> written(CatalogEntry entry) {
    return entry.columns().keySet().stream()
        .map(place -> place instanceof Place.Dynamic dynamic ? dynamic.prefix() : place)
        .filter(Column.class::isInstance)
        .map(Column.class::cast);
  }
}
