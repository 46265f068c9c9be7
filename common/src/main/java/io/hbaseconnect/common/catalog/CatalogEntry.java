package io.hbaseconnect.common.catalog;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One named mapping of a table. What was declared is kept apart from what sinks inferred while they
 * wrote: a sink maps by the declared part alone, and a reader uses both.
 *
 * @param revision counts the changes, so that no two states of an entry have the same bytes
 * @param key the form of the row keys that were written
 * @param columns for each place that was written, in the order of first use, an entry with type and
 *     encoding. Its field is the one that first went there. A {@code family:*} place stands for a
 *     map's entries or, with the field {@code *}, for the columns past {@link #MAX_COLUMNS}. A
 *     column whose field lies within a map's field is an element that brought its own type
 * @param keyMismatches the topics whose record keys have been seen not to give the rows that their
 *     values went to, so that a tombstone cannot find its row
 * @param sourceTables for each topic that can carry several tables of a database, the one whose
 *     rows went here
 * @param longIntegers the places of text that have had an integer which a double would round
 * @param mirrored the tables of a database whose changes were written or whose statements were
 *     read, by their full names
 */
public record CatalogEntry(
    long revision,
    @Nullable TableMapping declared,
    @Nullable KeyForm key,
    Map<Place, Entry> columns,
    Set<String> keyMismatches,
    Map<String, String> sourceTables,
    KeyOrigin keyOrigin,
    Set<String> longIntegers,
    Map<String, MirroredTable> mirrored) {
  public static final CatalogEntry EMPTY = new CatalogEntry(0, null, null, Map.of());

  /** The most columns that are inferred through {@code *}. */
  public static final int MAX_COLUMNS = 1000;

  public CatalogEntry(
      long revision,
      @Nullable TableMapping declared,
      @Nullable KeyForm key,
      Map<Place, Entry> columns) {
    this(revision, declared, key, columns, Set.of(), Map.of(), KeyOrigin.NONE, Set.of(), Map.of());
  }

  /**
   * The entry with this declaration. The choice of fields is a connector's own, and is not kept.
   */
  public CatalogEntry declaring(TableMapping tableMapping) {
    return new CatalogEntry(
        revision,
        tableMapping.withAllFields(),
        key,
        columns,
        keyMismatches,
        sourceTables,
        keyOrigin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry with(KeyForm form) {
    return new CatalogEntry(
        revision,
        declared,
        form,
        columns,
        keyMismatches,
        sourceTables,
        keyOrigin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry with(KeyOrigin origin) {
    return new CatalogEntry(
        revision,
        declared,
        key,
        columns,
        keyMismatches,
        sourceTables,
        origin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry with(Entry column) {
    Map<Place, Entry> more = new LinkedHashMap<>(columns);
    more.put(column.place(), column);
    return new CatalogEntry(
        revision,
        declared,
        key,
        Collections.unmodifiableMap(more),
        keyMismatches,
        sourceTables,
        keyOrigin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry withKeyMismatch(String topic, boolean mismatch) {
    Set<String> topics = new TreeSet<>(keyMismatches);
    if (mismatch) {
      topics.add(topic);
    } else {
      topics.remove(topic);
    }
    return new CatalogEntry(
        revision,
        declared,
        key,
        columns,
        Collections.unmodifiableSet(topics),
        sourceTables,
        keyOrigin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry withSourceTable(String topic, String table) {
    Map<String, String> tables = new TreeMap<>(sourceTables);
    tables.put(topic, table);
    return new CatalogEntry(
        revision,
        declared,
        key,
        columns,
        keyMismatches,
        Collections.unmodifiableMap(tables),
        keyOrigin,
        longIntegers,
        mirrored);
  }

  public CatalogEntry withLongIntegers(Place place) {
    Set<String> places = new TreeSet<>(longIntegers);
    places.add(place.toString());
    return new CatalogEntry(
        revision,
        declared,
        key,
        columns,
        keyMismatches,
        sourceTables,
        keyOrigin,
        Collections.unmodifiableSet(places),
        mirrored);
  }

  public CatalogEntry with(String name, MirroredTable table) {
    Map<String, MirroredTable> more = new TreeMap<>(mirrored);
    more.put(name, table);
    return new CatalogEntry(
        revision,
        declared,
        key,
        columns,
        keyMismatches,
        sourceTables,
        keyOrigin,
        longIntegers,
        Collections.unmodifiableMap(more));
  }

  /**
   * The entry for a table that is empty again. A truncate that came before any row still counts.
   */
  public CatalogEntry withNothingInferred() {
    return new CatalogEntry(
        revision,
        declared,
        null,
        Map.of(),
        Set.of(),
        Map.of(),
        KeyOrigin.NONE,
        Set.of(),
        Map.copyOf(
            Maps.transformValues(
                Maps.filterValues(mirrored, table -> table.columns().isEmpty()),
                MirroredTable::withNothingInherited)));
  }

  /** Whether no sink has written through this entry. */
  public boolean isUnwritten() {
    return key == null && columns.isEmpty();
  }

  /** Whether it tells how to read the table. It can hold only notes on a database's statements. */
  public boolean hasMapping() {
    return declared != null || !isUnwritten();
  }

  /** Whether rows were written that no {@link #mirrored} table accounts for. */
  public boolean hasInheritedRows() {
    return mirrored.values().stream().anyMatch(MirroredTable::inherited)
        || (key != null && mirrored.isEmpty());
  }

  CatalogEntry next() {
    return new CatalogEntry(
        revision + 1,
        declared,
        key,
        columns,
        keyMismatches,
        sourceTables,
        keyOrigin,
        longIntegers,
        mirrored);
  }
}
