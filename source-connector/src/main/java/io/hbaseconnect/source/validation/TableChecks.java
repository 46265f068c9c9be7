package io.hbaseconnect.source.validation;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** Holds one table's settings against what the cluster says of the table. */
public final class TableChecks {
  private TableChecks() {}

  /**
   * On submit. Returns the decoder that a task would start with, or throws an {@link
   * InvalidSetting}.
   */
  public static RowDecoder check(
      TableConfig config, CatalogEntry entry, Optional<TableDescriptor> descriptor) {
    TableName table = config.table();
    ReadSettings reading = config.reading();
    Set<String> families = descriptor.map(TableDescription::familiesOf).orElse(null);
    RowDecoder decoder =
        new RowDecoder(
            new TableDescription(table, config.decoding(), entry, families, Set.of()),
            config.conditions());
    MappingChecks.check(decoder);
    checkKey(decoder);
    checkVersions(reading, decoder);
    decoder.filter().requireKnownFields();
    RowBounds.of(reading, decoder.keyCodec());
    Optional<String> danger =
        DeleteMarkerRetention.of(table, descriptor, decoder.families()).danger();
    if (reading.deletes() == ReadSettings.Deletes.STRICT
        && reading.needsDeleteMarkers()
        && danger.isPresent()) {
      throw new InvalidSetting(ReadSettings.DELETES, danger.get());
    }
    return decoder;
  }

  /**
   * In a task, whose table or catalog entry can be newer than the config. Returns the faults that a
   * sink may yet mend by recording more, and throws the others as an {@link InvalidSetting}.
   */
  public static List<String> recheck(ReadSettings reading, RowDecoder decoder) {
    TableDescription known = decoder.description();
    boolean hasCatalog = known.settings().mapping().catalogTable().isPresent();
    boolean unrecorded = hasCatalog && !known.catalog().hasMapping();
    boolean unwritten = hasCatalog && known.catalog().isUnwritten();
    boolean infers =
        hasCatalog
            && decoder.tableMapping().mapping().entries().stream()
                .anyMatch(entry -> entry.field() instanceof Field.Rest || entry.isPacked());
    List<String> warnings = new ArrayList<>();
    run(() -> MappingChecks.checkFamilyCase(decoder), false, known.table(), warnings);
    run(() -> MappingChecks.check(decoder), unwritten, known.table(), warnings);
    run(
        () -> checkVersions(reading, decoder),
        unrecorded && !known.settings().mapping().hasMapping(),
        known.table(),
        warnings);
    run(() -> checkKey(decoder), false, known.table(), warnings);
    run(decoder.filter()::requireKnownFields, infers, known.table(), warnings);
    return warnings;
  }

  /** Throws an {@link InvalidSetting} unless the config's converters can carry these records. */
  public static void checkConverters(TableConfig config, RowDecoder decoder) {
    try {
      config.converters().checkKey(decoder.keySchema());
      config.converters().checkValue(decoder.valueSchema());
    } catch (InvalidSetting e) {
      throw TableConfig.about(config.table(), e);
    }
  }

  /** Whether a scan finds any row. */
  public static boolean hasRows(HBaseClient client, TableName table) {
    Scan first =
        new Scan()
            .setOneRowLimit()
            .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    return !client
        .call("read table " + table, hbase -> hbase.getTable(table).scanAll(first))
        .isEmpty();
  }

  private static void run(Runnable check, boolean mayMend, TableName table, List<String> warnings) {
    try {
      check.run();
    } catch (InvalidSetting e) {
      InvalidSetting named = TableConfig.about(table, e);
      if (!mayMend) {
        throw named;
      }
      warnings.add(String.valueOf(named.getMessage()));
    }
  }

  private static void checkKey(RowDecoder decoder) {
    if (decoder.losesKeyFields()) {
      throw new InvalidSetting(
          MappingSettings.DELIMITER,
          "The row keys of table "
              + decoder.description().table()
              + " cannot be read apart, because no delimiter follows a part of variable width. Set"
              + " the delimiter, give all parts but one a width, as in string(8), or read the key"
              + " whole with \"id :key binary\" in "
              + MappingSettings.COLUMNS
              + ".");
    }
  }

  private static void checkVersions(ReadSettings reading, RowDecoder decoder) {
    if (reading.versions() > 1 && !decoder.isSubTable()) {
      throw new InvalidSetting(
          ReadSettings.VERSIONS,
          "A record is the row as it stands, with one version of each cell. For a record for each"
              + " version, give the mapping :qualifier and :value entries.");
    }
  }
}
