package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.CheckConfig;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.WriteMode;
import io.hbaseconnect.sink.input.ChangeEvent;
import io.hbaseconnect.sink.input.InputFormat;
import io.hbaseconnect.sink.input.RoutedRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's records into changes of one table. Whatever HBase is known to refuse is caught
 * here. What a record teaches about the table's columns is left in {@link InferredTypes}.
 */
public final class RecordTranslator {
  private final TopicConfig config;
  private final InferredTypes inferred;
  private final long cellLimit;
  private final Predicate<@Nullable Object> placeholder;
  private final RowKeys keys;
  private final RowLocator locator;
  private final SourceTableClaim claim;
  private final WholeRows wholeRows;
  private final FieldReach reach;
  private final Arrivals arrivals;
  private final MirroredColumns mirrored;
  private final boolean followsLog;
  private final @Nullable TimesToLive timesToLive;
  private final CellEncoder encoder;
  private final CellMapper mapper;
  private final @Nullable Timestamps timestamps;
  private final @Nullable WriteCheckBuilder checks;

  public RecordTranslator(
      TopicConfig config, TableMapping tableMapping, InferredTypes inferred, long cellLimit) {
    this(config, tableMapping, inferred, cellLimit, MoveNotes.NONE);
  }

  public RecordTranslator(
      TopicConfig config,
      TableMapping tableMapping,
      InferredTypes inferred,
      long cellLimit,
      MoveNotes moves) {
    this.config = config;
    this.inferred = inferred;
    this.cellLimit = cellLimit;
    Mapping mapping = tableMapping.mapping();
    placeholder = InputFormat.placeholder(config);
    keys = new RowKeys(config, tableMapping, inferred, placeholder);
    encoder = new CellEncoder(tableMapping, inferred);
    mapper =
        mapping.isSubTable()
            ? new SubTableMapper(config, tableMapping, inferred)
            : new RowMapper(config, tableMapping, inferred);
    locator = new RowLocator(config, tableMapping, inferred, mapper, placeholder);
    claim = new SourceTableClaim(config.sourceTables(), inferred);
    wholeRows = new WholeRows(config, tableMapping, inferred);
    reach = new FieldReach(mapping);
    arrivals = new Arrivals(moves);
    mirrored = new MirroredColumns(config, inferred, keys);
    followsLog = mapping.at(Place.Role.TIMESTAMP).filter(config::followsLog).isPresent();
    timesToLive = mapping.at(Place.Role.TTL).map(TimesToLive::new).orElse(null);
    timestamps =
        mapping
            .at(Place.Role.TIMESTAMP)
            .map(entry -> new Timestamps(entry, config.deletesExactly(), inferred))
            .orElse(null);
    checks =
        config.check() == null
            ? null
            : new WriteCheckBuilder(config.check(), tableMapping, inferred);
  }

  /** The families that the config names. Data can name others. */
  public Set<String> families() {
    Set<String> families = new LinkedHashSet<>(mapper.families());
    CheckConfig check = config.check();
    if (check != null && check.column() != null) {
      families.add(check.column().familyName());
    }
    return families;
  }

  public InferredTypes inferred() {
    return inferred;
  }

  /**
   * Translates a row, and stores the types that it infers, unless it is bad or changes nothing. The
   * store returns false if another task has changed the entry first, and the row is translated
   * again.
   */
  public List<RowChange> translateAndStore(
      RoutedRecord routed, UnaryOperator<RowChange> provision, BooleanSupplier store) {
    List<RowChange> changes = new ArrayList<>(1);
    do {
      inferred.discardUnstored();
      changes.clear();
      for (RowChange change : translate(routed)) {
        changes.add(provision.apply(change));
      }
    } while (!changes.isEmpty() && !store.getAsBoolean());
    return changes;
  }

  /** Whether the row's source table was dropped later. A sink writes no such row. */
  public boolean precedesDrop(RoutedRecord routed) {
    return mirrored.precedesDrop(routed);
  }

  /** For those who write neither the table nor the catalog. */
  public List<RowChange> translateInMemory(RoutedRecord routed) {
    return translateAndStore(routed, change -> change, inferred::storeInMemory);
  }

  /** The changes that one row of a record makes, each of another row. Throws {@link BadRecord}. */
  public List<RowChange> translate(RoutedRecord routed) {
    mirrored.requireSameKeys(routed);
    claim.require(routed, locator::of);
    ChangeEvent event = routed.event();
    if (routed.origin() == RoutedRecord.Origin.VALUE) {
      return write(routed);
    } else if (event != null && event.repeatsDelete() && timestamps != null) {
      return List.of(); // It lacks the time of that delete.
    }

    locator.checkRemoval(routed);
    return change(routed, keys.of(routed), builder(routed, false, Set.of()));
  }

  private List<RowChange> write(RoutedRecord routed) {
    reach.require(routed);
    Set<String> dropped = mirrored.note(routed);
    byte[] row = keys.of(routed);
    RowLocator.Address left = locator.leftBy(routed, row);
    boolean moves = left != null;
    wholeRows.require(routed, moves);
    RowChangeBuilder builder = builder(routed, moves, dropped);
    List<RowChange> changes =
        left == null || arrivals.isTaken(routed, left)
            ? change(routed, row, builder)
            : move(routed, left, row, builder);
    arrivals.written(routed, moves, locator::of);
    return changes;
  }

  private List<RowChange> move(
      RoutedRecord routed, RowLocator.Address left, byte[] row, RowChangeBuilder builder) {
    Column cell = left.cell();
    if (cell != null && left.row().equals(ByteBuffer.wrap(row))) {
      builder.edits().add(CellEdit.delete(cell));
      return change(routed, row, builder);
    } else if (checks != null) {
      throw new BadRecord(
          "the update changes the row key, but a check cannot cover two rows. Build the row key"
              + " from the primary key, or drop the check.");
    }
    List<RowChange> changes = new ArrayList<>(2);
    changes.add(vacate(routed, left.row().array()));
    changes.addAll(change(routed, row, builder));
    return changes;
  }

  /** Removes what a delete of the old row would, at the update's own time. */
  private RowChange vacate(RoutedRecord update, byte[] row) {
    ChangeEvent event = requireNonNull(update.event());
    RoutedRecord removal =
        new RoutedRecord(
            update.record(),
            update.row(),
            event.viewOf(event.before()),
            update.table(),
            WriteMode.DELETE_ROW,
            RoutedRecord.Origin.DELETE_EVENT,
            event,
            false);
    RowChangeBuilder builder = builder(removal, false, Set.of());
    RowChange.Action action = mapper.remove(removal, builder);
    long timestamp = timestamps == null ? RowChange.CLOCK : timestamps.of(update);
    return new RowChange(
        row,
        action,
        builder.edits(),
        builder.sweep(),
        timestamp,
        false,
        null,
        followsLog,
        RowChange.FOREVER);
  }

  private RowChangeBuilder builder(RoutedRecord routed, boolean moves, Set<String> dropped) {
    return new RowChangeBuilder(routed, moves, dropped, config.nullFields(), encoder, placeholder);
  }

  private List<RowChange> change(RoutedRecord routed, byte[] row, RowChangeBuilder builder) {
    RowChange.Action action =
        routed.origin() == RoutedRecord.Origin.VALUE
            ? fill(routed, builder)
            : mapper.remove(routed, builder);
    if (action != RowChange.Action.DELETE_ROW && builder.isEmpty()) {
      if (checks == null) {
        return List.of();
      }
      action = RowChange.Action.EDIT; // Its check still has an outcome.
    }
    for (CellEdit edit : builder.edits()) {
      if (edit.size(row) > cellLimit) {
        throw new BadRecord(
            (edit.field() == null ? "the record" : BadRecord.name(edit.field()))
                + " makes a cell of "
                + edit.size(row)
                + " bytes, but hbase.client.keyvalue.maxsize is "
                + cellLimit
                + ". Send less, or raise that limit and the servers'.");
      }
    }
    long timestamp = timestamps == null ? RowChange.CLOCK : timestamps.of(routed);
    boolean exact = config.deletesExactly() && routed.mode().onlyDeletes();
    return List.of(
        new RowChange(
            row,
            action,
            builder.edits(),
            builder.isEmpty() ? null : builder.sweep(),
            timestamp,
            exact,
            checks == null ? null : checks.of(routed.view()),
            followsLog,
            timesToLive == null || !builder.writes()
                ? RowChange.FOREVER
                : timesToLive.of(routed.view())));
  }

  private RowChange.Action fill(RoutedRecord routed, RowChangeBuilder builder) {
    if (routed.mode() != WriteMode.DELETE_ROW) {
      mapper.add(routed, builder);
    }
    return switch (routed.mode()) {
      case PUT, DELETE_QUALIFIERS -> RowChange.Action.EDIT;
      case DELETE_THEN_PUT -> RowChange.Action.REPLACE;
      case APPEND -> RowChange.Action.APPEND;
      case INCREMENT -> RowChange.Action.INCREMENT;
      case DELETE_FAMILY -> RowChange.Action.DELETE_FAMILIES;
      case DELETE_ROW -> RowChange.Action.DELETE_ROW;
    };
  }
}
