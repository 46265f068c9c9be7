package io.hbaseconnect.source.decode;

import com.google.common.base.Ascii;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Column;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;

/**
 * Warns once of a column that a table's mapping does not name. Scans bring only the cells that they
 * drop, so a mapped cell costs nothing. Thread-safe.
 */
public final class UnmappedColumns {
  private static final int MAX_NAME = 200;

  private final TableDecoder table;
  private final Consumer<String> warnings;
  private final AtomicBoolean warned = new AtomicBoolean();

  public UnmappedColumns(TableDecoder table, Consumer<String> warnings) {
    this.table = table;
    this.warnings = warnings;
  }

  /** Takes a cell or delete marker that a scan has dropped. */
  public void dropped(Cell cell) {
    if (warned.get() || !table.current().isUnmapped(cell)) {
      return;
    }
    // A sink records a column before it writes it, so only an entry loaded now is final.
    table.refresh();
    RowDecoder decoder = table.current();
    if (decoder.isUnmapped(cell) && warned.compareAndSet(false, true)) {
      warnings.accept(
          "Table "
              + decoder.description().table()
              + " has the column "
              + Ascii.truncate(Column.of(cell).toString(), MAX_NAME, "...")
              + ", which its mapping does not name, so it never reaches the topic. Add it to "
              + (decoder.description().settings().mapping().hasMapping()
                  ? MappingSettings.COLUMNS
                  : "the catalog's mapping with hbase-connect mapping put")
              + ". To leave it out on purpose, list the wanted fields in "
              + MappingSettings.FIELDS
              + ". This task names no further columns of the table.");
    }
  }
}
