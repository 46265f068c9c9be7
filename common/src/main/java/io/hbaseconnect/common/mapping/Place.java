package io.hbaseconnect.common.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.text.Choices;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/** Where in a table a field is stored. {@code toString} is the mapping's spelling. */
public sealed interface Place permits Place.Role, Place.Dynamic, Column {

  /** A part of a cell's address, its time to live, or the value of a sub-table's cell. */
  enum Role implements Place {
    KEY,
    TIMESTAMP,
    TTL,
    FAMILY,
    QUALIFIER,
    VALUE;

    @Override
    public String toString() {
      return ":" + Choices.name(this);
    }
  }

  /**
   * All the columns that start with a prefix: one for each entry of a map, or field of a record.
   */
  record Dynamic(Column prefix) implements Place {
    public static Dynamic of(String family) {
      return new Dynamic(Column.of(family, ""));
    }

    public Column column(String name) {
      return new Column(prefix.family(), Bytes.add(prefix.qualifier(), name.getBytes(UTF_8)));
    }

    public boolean covers(Column column) {
      return Arrays.equals(prefix.family(), column.family())
          && Bytes.startsWith(column.qualifier(), prefix.qualifier());
    }

    @Override
    public String toString() {
      return prefix + "*";
    }
  }
}
