package io.hbaseconnect.source.state;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.offset.RowKey;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a record is about, a row or a sub-table's cell, as bytes that sort in the order of a scan. A
 * row's zero bytes are spelled 00 01, so that 00 00 can lead to its family, and 00 from there to
 * the qualifier. Any prefix of a key is a boundary between keys.
 */
public final class StateKey implements Comparable<StateKey> {
  private final byte[] bytes;

  StateKey(byte[] bytes) {
    this.bytes = bytes;
  }

  /** A row, and the boundary before its cells. */
  public static StateKey of(RowKey row) {
    return of(row.bytes(), null);
  }

  public static StateKey of(byte[] row, @Nullable Column column) {
    if (column == null && !Bytes.contains(row, (byte) 0)) {
      return new StateKey(row);
    }
    ByteArrayDataOutput key = ByteStreams.newDataOutput(row.length);
    int from = 0;
    for (int at = 0; at < row.length; at++) {
      if (row[at] == 0) {
        key.write(row, from, at + 1 - from);
        key.write(1);
        from = at + 1;
      }
    }
    key.write(row, from, row.length - from);
    if (column != null) {
      key.writeShort(0);
      key.write(column.family());
      key.write(0);
      key.write(column.qualifier());
    }
    return new StateKey(key.toByteArray());
  }

  public RowKey row() {
    if (!Bytes.contains(bytes, (byte) 0)) {
      return new RowKey(bytes);
    }
    ByteArrayDataOutput row = ByteStreams.newDataOutput();
    int end = rowEnd();
    for (int at = 0; at < end; at += bytes[at] == 0 ? 2 : 1) {
      row.write(bytes[at]);
    }
    return new RowKey(row.toByteArray());
  }

  /** Null for a row. */
  public @Nullable Column column() {
    int family = rowEnd() + 2;
    for (int at = family; at < bytes.length; at++) {
      if (bytes[at] == 0) {
        return new Column(
            Arrays.copyOfRange(bytes, family, at), Arrays.copyOfRange(bytes, at + 1, bytes.length));
      }
    }
    return null;
  }

  /** Null is the table's end. */
  public boolean isBefore(@Nullable StateKey other) {
    return other == null || compareTo(other) < 0;
  }

  /** The least key that is greater than this one. */
  public StateKey next() {
    return new StateKey(Arrays.copyOf(bytes, bytes.length + 1));
  }

  /** How many bytes it takes. */
  public int length() {
    return bytes.length;
  }

  /** The array must not be changed. */
  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(StateKey other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StateKey key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return Bytes.toStringBinary(bytes);
  }

  private int rowEnd() {
    int at = 0;
    while (at < bytes.length && (bytes[at] != 0 || (at + 1 < bytes.length && bytes[at + 1] == 1))) {
      at += bytes[at] == 0 ? 2 : 1;
    }
    return at;
  }
}
