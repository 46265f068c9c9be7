package io.hbaseconnect.source.validation;

import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/** What would endanger the source's guarantee under a valid config, each with its remedy. */
public final class SourceConfigWarnings {
  private SourceConfigWarnings() {}

  public static List<String> of(
      TableConfig config, RowDecoder decoder, Optional<TableDescriptor> descriptor) {
    List<String> warnings = new ArrayList<>(ofRecords(config, decoder));
    addForChanges(config, decoder, descriptor, warnings);
    return warnings;
  }

  /** Those that also concern a reader who follows no changes. */
  public static List<String> ofRecords(TableConfig config, RowDecoder decoder) {
    List<String> warnings = new ArrayList<>();
    for (String family : MappingChecks.missingFamilies(decoder)) {
      warnings.add(
          "Table "
              + config.table()
              + " has no family "
              + family
              + ", so the fields that are mapped to it are null. Correct the mapping, or add the"
              + " family.");
    }
    config.converters().decimalDanger("key", decoder.keySchema()).ifPresent(warnings::add);
    config.converters().decimalDanger("value", decoder.valueSchema()).ifPresent(warnings::add);
    return warnings;
  }

  private static void addForChanges(
      TableConfig config,
      RowDecoder decoder,
      Optional<TableDescriptor> descriptor,
      List<String> warnings) {
    TableName table = config.table();
    ReadSettings reading = config.reading();
    if (!reading.follows()) {
      return;
    } else if (reading.deletes() == ReadSettings.Deletes.IGNORE) {
      warnings.add(
          "Deleted rows of table "
              + table
              + " stay in its topic. Set "
              + ReadSettings.DELETES
              + "=tombstone to withdraw them.");
    }
    if (reading.reconciles()) {
      return;
    }
    if (config.output().isRelational()
        && decoder.keyHasQualifier()
        && reading.needsDeleteMarkers()) {
      warnings.add(
          "When a row or family of table "
              + table
              + " is deleted, its cells stay in the topic: a delete event needs a cell's qualifier,"
              + " which only the sweep knows. Set "
              + ReadSettings.RECONCILE
              + "=true.");
    }
    List<byte[]> families = decoder.families();
    TableMapping written = decoder.description().catalog().declared();
    if (written != null
        && written.written().at(Place.Role.TIMESTAMP).isPresent()
        && reading.lookbackMillis() == 0) {
      warnings.add(
          "A sink writes table "
              + table
              + " with its records' own timestamps, and a cell that arrives late is not seen. Set"
              + " scan.lookback.ms to twice the longest delay.");
    }
    for (byte[] family :
        reading.deletes() == ReadSettings.Deletes.IGNORE ? List.<byte[]>of() : families) {
      DeleteMarkerRetention.of(table, descriptor, List.of(family))
          .danger()
          .ifPresent(warnings::add);

      if (descriptor
          .filter(known -> known.getColumnFamily(family).getTimeToLive() != HConstants.FOREVER)
          .isPresent()) {
        warnings.add(
            "Cells of family "
                + Bytes.toString(family)
                + " in table "
                + table
                + " expire, which gives no tombstone. Give the topic the same retention, or run in"
                + " the HBase shell: alter '"
                + table
                + "', {NAME => '"
                + Bytes.toString(family)
                + "', TTL => 'FOREVER'}");
      }
    }
  }
}
