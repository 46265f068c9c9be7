package io.hbaseconnect.source.decode;

import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.source.filter.FilterConditions;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Joins what is declared with what sinks inferred. Declared places come first, then inferred ones
 * in their order, then guesses, so that what is inferred later renames no field.
 */
final class Bindings {
  private final TableDescription known;
  private final TableMapping tableMapping;
  private final FilterConditions conditions;
  private final Map<Place, Binding> bindings = new LinkedHashMap<>();

  private Bindings(TableDescription known, TableMapping tableMapping, FilterConditions conditions) {
    this.known = known;
    this.tableMapping = tableMapping;
    this.conditions = conditions;
  }

  /** For every place but the row key. */
  static List<Binding> of(
      TableDescription known, TableMapping tableMapping, FilterConditions conditions) {
    Bindings all = new Bindings(known, tableMapping, conditions);
    if (known.isRaw()) {
      all.addFamilies();
    } else {
      all.addMapped();
    }
    if (known.isRaw() || known.sentRaw()) {
      all.addMetFamilies();
    }
    if (known.settings().namesRegistry()) {
      all.expectStrays();
    }
    return List.copyOf(all.bindings.values());
  }

  /** The format of a declared entry, given what was written at its place. */
  static Format format(TableMapping tableMapping, Entry entry, @Nullable Format inferred) {
    Type type = entry.type();
    if (inferred == null) {
      return tableMapping.format(entry, entry.isPacked() ? Type.JSON : Type.STRING, false);
    } else if (type == null) {
      return entry.encoding() == null
          ? inferred
          : tableMapping.format(entry, inferred.type(), true);
    }
    boolean inferredShape =
        type.kind() == inferred.type().kind()
            && (type.kind() == Kind.AVRO || (type.kind() == Kind.JSON && type.shape() == null));
    return inferredShape ? inferred : tableMapping.format(entry, type, true);
  }

  private void addFamilies() {
    requireNonNullElse(known.families(), Set.<String>of())
        .forEach(family -> addStrays(Place.Dynamic.of(family), known.defaultFormat(), true));
  }

  /** A family's map outlasts the first mapping, with the columns that the mapping leaves it. */
  private void addMetFamilies() {
    known.met().stream()
        .sorted(Comparator.comparing(Place::toString))
        .forEach(
            place -> {
              if (place instanceof Place.Dynamic family
                  && family.prefix().qualifier().length == 0) {
                addStrays(family, known.defaultFormat(), true);
              }
            });
  }

  /**
   * Tasks meet different cells, and would each register a schema with other maps. These come last,
   * so that a topic that was begun without them keeps its order.
   */
  private void expectStrays() {
    for (Binding map : List.copyOf(bindings.values())) {
      if (map.use() == Binding.Use.DORMANT && map.place() instanceof Place.Dynamic) {
        bindings.remove(map.place());
        bindings.put(map.place(), new Binding(map.entry(), Binding.Use.READ, map.source()));
      }
    }
  }

  private void addMapped() {
    Mapping mapping = tableMapping.withAllFields().mapping();
    Optional<Entry> rest = mapping.rest().filter(entry -> entry.place() instanceof Place.Dynamic);
    mapping.entries().stream()
        .filter(entry -> entry.place() != Place.Role.TTL) // HBase gives no reader a cell's.
        .filter(entry -> entry.place() != Place.Role.KEY && !rest.equals(Optional.of(entry)))
        .forEach(this::addDeclared);
    List<Entry> maps =
        bindings.values().stream()
            .map(Binding::entry)
            .filter(entry -> entry.place() instanceof Place.Dynamic)
            .toList();
    List<Entry> inferred =
        known.catalog().columns().values().stream()
            .filter(entry -> !(entry.place() instanceof Place.Role))
            .toList();
    List<Entry> inferredMaps =
        inferred.stream().filter(entry -> entry.place() instanceof Place.Dynamic).toList();
    for (Entry entry : inferred) {
      if (isElement(entry, maps)
          || (rest.isPresent() && isElement(entry, inferredMaps))
          || (rest.isEmpty() && isInUntypedMap(entry, mapping))) {
        bindings.putIfAbsent(
            entry.place(), new Binding(entry, Binding.Use.ELEMENT, Binding.Source.INFERRED));
      } else if (rest.isPresent() && !isOverflow(entry)) {
        add(entry, true, Binding.Source.INFERRED);
      }
    }
    rest.ifPresent(entry -> addRest(entry, inferred));
  }

  private void addDeclared(Entry entry) {
    Entry inferred = known.catalog().columns().get(entry.place());
    Entry typed =
        entry.with(format(tableMapping, entry, inferred == null ? null : inferred.format()));
    Type type = entry.type();
    if (type != null && (!type.kind().isDocument() || type.shape() != null)) {
      add(typed, true, Binding.Source.DECLARED);
    } else if (inferred != null) {
      add(typed, true, Binding.Source.INFERRED);
    } else {
      add(
          typed,
          known.catalog().columns().isEmpty() || entry.place() instanceof Place.Role,
          Binding.Source.GUESSED);
    }
  }

  /** Columns that no entry names go into a map for each family that {@code *} has written to. */
  private void addRest(Entry rest, List<Entry> inferred) {
    inferred.stream()
        .filter(Bindings::isOverflow)
        .forEach(entry -> addStrays((Place.Dynamic) entry.place(), entry.format(), true));
    Format format = tableMapping.declaredFormat(rest).orElse(known.defaultFormat());
    addStrays((Place.Dynamic) rest.place(), format, inferred.isEmpty());
    for (Binding binding : List.copyOf(bindings.values())) {
      if (binding.place() instanceof Column column
          && tableMapping.written().at(column).isEmpty()
          && binding.use() == Binding.Use.READ
          && !((Place.Dynamic) rest.place()).covers(column)) {
        addStrays(Place.Dynamic.of(column.familyName()), format, false);
      }
    }
  }

  private void addStrays(Place.Dynamic place, Format format, boolean expected) {
    add(
        Entry.of(Field.Named.of(place.prefix().familyName()), place).with(format),
        expected,
        Binding.Source.GUESSED);
  }

  private void add(Entry entry, boolean expected, Binding.Source source) {
    boolean tested = entry.field() instanceof Field.Named named && conditions.uses(named.path());
    Binding.Use use =
        !isWanted(entry)
            ? Binding.Use.IGNORED
            : expected || tested || known.met().contains(entry.place())
                ? Binding.Use.READ
                : Binding.Use.DORMANT;
    bindings.putIfAbsent(entry.place(), new Binding(entry, use, source));
  }

  private boolean isWanted(Entry entry) {
    if (tableMapping.fields().isEmpty()
        || entry.place() instanceof Place.Role
        || entry.field() instanceof Field.Rest) {
      return true;
    } else if (entry.field() instanceof Field.Packed packed) {
      return packed.fields().stream().anyMatch(this::isWanted);
    }
    return entry.field() instanceof Field.Named named
        ? isWanted(named)
        : tableMapping.fields().contains(entry.field().toString());
  }

  private boolean isWanted(Field.Named field) {
    return tableMapping.chooses(field) || conditions.uses(field.path());
  }

  private static boolean isOverflow(Entry entry) {
    return entry.field() instanceof Field.Rest && entry.place() instanceof Place.Dynamic;
  }

  private static boolean isElement(Entry entry, List<Entry> maps) {
    return entry.field() instanceof Field.Named element
        && maps.stream()
            .anyMatch(
                map ->
                    covers(map, entry)
                        && map.field() instanceof Field.Named around
                        && element.path().size() > around.path().size()
                        && Collections.indexOfSubList(element.path(), around.path()) == 0);
  }

  private static boolean isInUntypedMap(Entry entry, Mapping mapping) {
    return mapping.entries().stream().anyMatch(map -> map.type() == null && covers(map, entry));
  }

  static boolean covers(Entry map, Entry entry) {
    return map.place() instanceof Place.Dynamic dynamic
        && entry.place() instanceof Column column
        && dynamic.covers(column);
  }
}
