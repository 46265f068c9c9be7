package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.expression.FieldReaders;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.WriteMode;
import io.hbaseconnect.sink.input.RecordFields;
import io.hbaseconnect.sink.input.RoutedRecord;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A record is a row, and its fields are cells. */
final class RowMapper implements CellMapper {
  private static final byte[] PRESENT = {'x'};

  /** The field that a value without fields counts as. */
  static final Field.Named BARE = Field.Named.of("value");

  private final TopicConfig config;
  private final TableMapping tableMapping;
  private final Mapping mapping;
  private final InferredTypes inferred;
  private final WildcardFields wildcard;
  private final Map<Column, SingleCell> cells = new LinkedHashMap<>();
  private final Map<Entry, Function<RecordView, @Nullable ConnectValue>> maps =
      new LinkedHashMap<>();
  private final Set<String> families = new LinkedHashSet<>();
  private final Set<String> keyFields;
  private final Set<String> addressFields;
  private final @Nullable Entry restEntry;
  private final @Nullable WildcardCells rest;
  private final boolean takesBareValues;
  private final boolean phoenix;
  private final Column presence;

  RowMapper(TopicConfig config, TableMapping tableMapping, InferredTypes inferred) {
    this.config = config;
    this.tableMapping = tableMapping;
    this.inferred = inferred;
    mapping = tableMapping.mapping();
    Comparator<String> names =
        config.mapping().ignoresCase() ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
    keyFields = new TreeSet<>(names);
    addressFields = new TreeSet<>(names);
    wildcard = new WildcardFields(tableMapping, config.keyExpression() != null);
    for (Entry entry : mapping.entries()) {
      if (entry.place() instanceof Column column) {
        cells.put(column, new SingleCell(entry, wildcard));
        families.add(column.familyName());
      } else if (entry.place() instanceof Place.Dynamic dynamic) {
        boolean isRest = entry.field() instanceof Field.Rest;
        if (!isRest) {
          maps.put(entry, FieldReaders.of(entry.field()));
        }
        if (!isRest || config.familyExpression() == null) {
          families.add(dynamic.prefix().familyName());
        }
      } else if (entry.field() instanceof Field.Named named) {
        addressFields.add(named.path().get(0));
        if (entry.place() == Place.Role.KEY) {
          keyFields.add(named.path().get(0));
        }
      }
    }
    restEntry = mapping.rest().filter(entry -> !entry.isPacked()).orElse(null);
    rest =
        restEntry == null
            ? null
            : new WildcardCells(restEntry, tableMapping, config.nesting(), wildcard, inferred);
    takesBareValues = takesBareValues(mapping);
    phoenix =
        tableMapping.encoding() == Encoding.PHOENIX
            || mapping.entries().stream().anyMatch(entry -> entry.encoding() == Encoding.PHOENIX);
    presence =
        Column.of(families.stream().findFirst().orElse(tableMapping.family()), Column.PRESENCE);
  }

  /** Whether an entry has a use for a value without fields. */
  static boolean takesBareValues(Mapping mapping) {
    boolean hasRest = mapping.rest().filter(entry -> !entry.isPacked()).isPresent();
    return mapping.entries().stream()
        .anyMatch(
            entry ->
                entry.field().equals(Field.Kafka.VALUE)
                    || (entry.field() instanceof Field.Computed && entry.holdsCells() && !hasRest)
                    || (entry.field() instanceof Field.Rest && entry.isPacked()));
  }

  @Override
  public Set<String> families() {
    return families;
  }

  @Override
  public void add(RoutedRecord routed, RowChangeBuilder builder) {
    RecordView view = routed.view();
    byte[] family = CellMapper.computedFamily(config, view);
    cells.forEach((column, cell) -> cell.add(view, column, builder));
    maps.forEach((entry, reader) -> addMap(entry, builder.read(entry, reader), builder));
    if (!view.value().hasFields()) {
      addBare(view.value(), family, builder);
    } else if (rest != null) {
      rest.add(view.value(), family, builder);
      if (restEntry != null && builder.dropsAbsentFields()) {
        builder.addSweep(columnsOfRest((Place.Dynamic) restEntry.place()));
      }
    }
    if (!builder.droppedColumns().isEmpty()) {
      addDropped(builder);
    }
    boolean puts = builder.mode() == WriteMode.PUT || builder.mode() == WriteMode.DELETE_THEN_PUT;
    boolean exists = puts && (phoenix || (!builder.writes() && holdsOnlyItsAddress(view.value())));
    if (exists) {
      builder.edits().removeIf(edit -> edit.column().equals(presence(family)));
      builder.edits().add(CellEdit.write(presence(family), PRESENT, null));
    }
    if (!maps.isEmpty() || config.nesting() != Options.Nesting.JSON) {
      builder.resolveCollisions();
    }
  }

  @Override
  public RowChange.Action remove(RoutedRecord routed, RowChangeBuilder builder) {
    if (config.nullValues() != Options.NullValues.DELETE_MAPPED) {
      return RowChange.Action.DELETE_ROW;
    }
    cells.keySet().forEach(column -> builder.edits().add(CellEdit.delete(column)));
    maps.keySet().forEach(entry -> addMap(entry, ConnectValue.NULL, builder));
    if (restEntry != null) {
      Place.Dynamic place = (Place.Dynamic) restEntry.place();
      builder.addNull(place.prefix(), columnsOfRest(place));
    }
    if (phoenix || !keyFields.isEmpty()) {
      builder.edits().add(CellEdit.delete(presence));
    }
    builder.resolveCollisions();
    return RowChange.Action.EDIT;
  }

  @Override
  public @Nullable Column cell(RecordView view) {
    return null;
  }

  @Override
  public boolean replacesEarlierRecords() {
    return true;
  }

  /** The columns that rows with these fields can have been written to. */
  Predicate<Column> columnsOf(Set<String> fields) {
    Predicate<Entry> own =
        entry -> !(entry.field() instanceof Field.Named) || isAmong(entry, fields);
    Set<Column> single = restColumns(fields);
    single.add(presence);
    cells.keySet().stream()
        .filter(column -> own.test(mapping.at(column).orElseThrow()))
        .forEach(single::add);
    return maps.keySet().stream()
        .filter(own)
        .map(map -> columnsOf(map, (Place.Dynamic) map.place()))
        .reduce(single::contains, Predicate::or);
  }

  /** A column that has left its table counts as null, unless another now fills its cell. */
  private void addDropped(RowChangeBuilder builder) {
    Set<String> dropped = builder.droppedColumns();
    Set<Column> gone = restColumns(dropped);
    for (Entry entry : mapping.cells()) {
      if (isAmong(entry, dropped) && builder.read(entry, FieldReaders.of(entry.field())) == null) {
        if (entry.place() instanceof Column column) {
          gone.add(column);
        } else {
          addMap(entry, ConnectValue.NULL, builder);
        }
      }
    }
    builder.edits().forEach(edit -> gone.remove(edit.column()));
    gone.forEach(column -> builder.edits().add(CellEdit.delete(column)));
  }

  /** The columns that {@code *} has given to these fields, or to their members. */
  private Set<Column> restColumns(Set<String> fields) {
    Set<Column> columns = new HashSet<>();
    if (restEntry == null) {
      return columns;
    }
    Map<Place, Entry> known = inferred.entry().columns();
    if (config.familyExpression() == null && inferred.isFull()) {
      fields.stream()
          .filter(wildcard::has)
          .map(((Place.Dynamic) restEntry.place())::column)
          .filter(column -> !known.containsKey(column))
          .forEach(columns::add);
    }
    for (Entry entry : known.values()) {
      if (entry.place() instanceof Column column
          && isAmong(entry, fields)
          && wildcard.has((Field.Named) entry.field())) {
        columns.add(column);
      }
    }
    columns.removeIf(column -> tableMapping.written().at(column).isPresent());
    return columns;
  }

  private boolean isAmong(Entry entry, Set<String> fields) {
    return entry.field() instanceof Field.Named field
        && (fields.contains(field.path().get(0))
            || (config.mapping().ignoresCase()
                && fields.stream().anyMatch(field.path().get(0)::equalsIgnoreCase)));
  }

  /**
   * Without a complete catalog, nothing tells the columns that {@code *} wrote from other writers'.
   */
  private Predicate<Column> columnsOfRest(Place.Dynamic place) {
    Map<Place, Entry> known = inferred.entry().columns();
    boolean complete = inferred.isComplete();
    boolean roams =
        config.nesting() == Options.Nesting.FAMILIES || config.familyExpression() != null;
    return column -> {
      Entry owner = known.get(column);
      return tableMapping.written().at(column).isEmpty()
          && (owner == null
              ? !complete && place.covers(column)
              : (roams || place.covers(column))
                  && owner.field() instanceof Field.Named field
                  && wildcard.has(field));
    };
  }

  private Column presence(byte @Nullable [] family) {
    return family == null || !families.isEmpty()
        ? presence
        : new Column(family, presence.qualifier());
  }

  private void addMap(Entry entry, @Nullable ConnectValue data, RowChangeBuilder builder) {
    Place.Dynamic place = (Place.Dynamic) entry.place();
    if (data == null) {
      if (builder.dropsAbsentFields()) {
        builder.addSweep(columnsOf(entry, place));
      }
    } else if (data.value() == null) {
      builder.addNull(place.prefix(), columnsOf(entry, place));
    } else if (builder.isUnchanged(data)) {
      builder.addUnchanged(entry.field(), columnsOf(entry, place));
    } else {
      DynamicColumns.add(entry, place, RecordFields.opened(entry.field(), data), true, builder);
      if (builder.dropsAbsentEntries()) {
        builder.addSweep(columnsOf(entry, place));
      }
    }
  }

  /**
   * The columns under a map's prefix that neither the mapping nor the catalog gives to another
   * field.
   */
  private Predicate<Column> columnsOf(Entry map, Place.Dynamic place) {
    Map<Place, Entry> known = inferred.entry().columns();
    String within = map.field() + ".";
    return column -> {
      Entry owner = known.get(column);
      return place.covers(column)
          && !column.equals(presence)
          && tableMapping.written().at(column).isEmpty()
          && (owner == null || owner.field().toString().startsWith(within))
          && tableMapping.written().entries().stream()
              .noneMatch(
                  other ->
                      other.place() instanceof Place.Dynamic narrower
                          && narrower.covers(column)
                          && narrower.prefix().qualifier().length
                              > place.prefix().qualifier().length);
    };
  }

  private void addBare(ConnectValue value, byte @Nullable [] family, RowChangeBuilder builder) {
    if (!takesBareValues) {
      Column column =
          Column.of(
              family == null ? tableMapping.family() : new String(family, UTF_8), BARE.name());
      Entry entry =
          mapping
              .at(column)
              .orElseGet(
                  () -> restEntry == null ? Entry.of(BARE, column) : restEntry.with(BARE, column));
      builder.add(entry, column, value);
    }
  }

  private boolean holdsOnlyItsAddress(ConnectValue value) {
    Set<String> filled = new HashSet<>();
    RecordFields.forEach(
        Field.Kafka.VALUE,
        value,
        (name, field) -> {
          if (field.value() != null) {
            filled.add(name);
          }
        });
    return addressFields.containsAll(filled) && filled.stream().anyMatch(keyFields::contains);
  }
}
