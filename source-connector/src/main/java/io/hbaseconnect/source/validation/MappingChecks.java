package io.hbaseconnect.source.validation;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.MappingConflicts;
import io.hbaseconnect.common.config.FamilyCase;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDescription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;

/** Holds a reader's mapping against the catalog and the table's families. */
public final class MappingChecks {
  private MappingChecks() {}

  /** Throws an {@link InvalidSetting} if the mapping would misread the table, or read nothing. */
  public static void check(RowDecoder decoder) {
    TableName table = decoder.description().table();
    CatalogEntry entry = decoder.description().catalog();
    MappingSettings mapping = decoder.description().settings().mapping();
    Set<String> families = decoder.description().families();
    checkFamilyCase(decoder);
    if (mapping.hasMapping()) {
      MappingConflicts.check(
          table, decoder.tableMapping(), withoutRawReads(entry, decoder.tableMapping()));
    } else if (!entry.hasMapping() && !mapping.name().equals("default")) {
      throw new InvalidSetting(
          MappingSettings.NAME,
          "The catalog has no mapping \""
              + mapping.name()
              + "\" for table "
              + table
              + ". Let a sink record it first, or set "
              + MappingSettings.COLUMNS
              + ".");
    }
    if (!decoder.readsAnything() && entry.isUnwritten()) {
      throw new InvalidSetting(
          MappingSettings.COLUMNS,
          "The mapping reads no family of table "
              + table
              + ", which has "
              + families
              + ". Name one in an entry or in "
              + MappingSettings.FAMILY
              + ".");
    }
  }

  /**
   * Throws an {@link InvalidSetting} for a family that the table has only in another letter case.
   */
  public static void checkFamilyCase(RowDecoder decoder) {
    TableDescription known = decoder.description();
    Set<String> families = known.families();
    if (families != null && !known.isRaw()) {
      FamilyCase.check(known.table(), decoder.tableMapping(), families);
    }
  }

  /** The families that the mapping names and the table lacks, as far as they can be listed. */
  public static List<String> missingFamilies(RowDecoder decoder) {
    Set<String> families = decoder.description().families();
    TableMapping tableMapping = decoder.tableMapping();
    if (families == null) {
      return List.of();
    }
    return tableMapping.mapping().cells().stream()
        .filter(entry -> tableMapping.written().at(entry.place()).isPresent())
        .flatMap(entry -> family(entry.place(), tableMapping).stream())
        .distinct()
        .filter(family -> !families.contains(family))
        .toList();
  }

  private static Optional<String> family(Place place, TableMapping tableMapping) {
    if (place instanceof Column column) {
      return Optional.of(column.familyName());
    } else if (place instanceof Place.Dynamic map) {
      return Optional.of(map.prefix().familyName());
    }
    return tableMapping.written().at(Place.Role.FAMILY).isPresent()
        ? Optional.empty()
        : Optional.of(tableMapping.family());
  }

  /** Bytes that are read as they are cannot be misread. */
  private static CatalogEntry withoutRawReads(CatalogEntry entry, TableMapping tableMapping) {
    List<Entry> key = tableMapping.written().keyParts();
    boolean rawKey = key.size() == 1 && Type.BINARY.equals(key.get(0).type());
    Map<Place, Entry> columns =
        Maps.filterKeys(
            entry.columns(),
            place ->
                tableMapping
                    .written()
                    .at(place)
                    .filter(own -> Type.BINARY.equals(own.type()))
                    .isEmpty());
    return new CatalogEntry(
        entry.revision(), entry.declared(), rawKey ? null : entry.key(), columns);
  }
}
