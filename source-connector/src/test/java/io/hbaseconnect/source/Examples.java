package io.hbaseconnect.source;

import com.google.common.base.Splitter;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Escapes;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.TableDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;

/** Configs, catalog entries and rows for tests, from short text. */
public final class Examples {
  public static final TableName TABLE = TableName.valueOf("t");

  private Examples() {}

  /** Each setting is {@code key=value}. */
  public static Map<String, String> settings(String... settings) {
    Map<String, String> all =
        new HashMap<>(Map.of("hbase.zookeeper.quorum", "127.0.0.1", "tables", "t"));
    for (String setting : settings) {
      all.put(
          setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
    }
    return all;
  }

  public static TableConfig config(String... settings) {
    return new SourceConfig(settings(settings)).table(TABLE);
  }

  /** What a sink with this mapping records, if it writes these key parts and columns. */
  public static CatalogEntry catalog(String declared, String inferred) {
    TableMapping tableMapping =
        new TableMapping(Mapping.parse(declared), null, "d", "|", 0, Set.of());
    CatalogEntry entry = CatalogEntry.EMPTY.declaring(tableMapping);
    List<Entry> key = new ArrayList<>();
    for (String line : Splitter.on(';').split(inferred)) {
      Entry one = Mapping.parse(line).entries().get(0);
      if (one.place() == Place.Role.KEY) {
        key.add(one);
      } else {
        entry = entry.with(one);
      }
    }
    return entry.with(tableMapping.keyForm(key));
  }

  public static TableDecoder decoder(Supplier<CatalogEntry> catalog, String... settings) {
    return decoder(catalog, config(settings));
  }

  public static TableDecoder decoder(Supplier<CatalogEntry> catalog, TableConfig config) {
    return new TableDecoder(
        TABLE, config.decoding(), config.conditions(), catalog, new TreeSet<>(Set.of("d", "e")));
  }

  /** Each cell is {@code family:qualifier=value}, with timestamp 7. {@code \xNN} spells a byte. */
  public static RawRow row(String key, String... cells) {
    return RawRow.row(
        Result.create(
            Stream.of(cells)
                .map(
                    text -> {
                      Column column = Column.parse(text.substring(0, text.indexOf('=')));
                      return (Cell)
                          new KeyValue(
                              Escapes.parse(key),
                              column.family(),
                              column.qualifier(),
                              7,
                              Escapes.parse(text.substring(text.indexOf('=') + 1)));
                    })
                .sorted(CellComparator.getInstance())
                .toList()),
        0);
  }
}
