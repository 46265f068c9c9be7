package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.translate.RowLocator.Address;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A row that has come to an address, in hashes. Its bytes are a stored format.
 *
 * @param offset of its record, or -1 if an earlier task had that
 * @param columns each value's hash by its name's. None if the row has changed since it came
 */
record Arrival(HashCode address, long offset, Map<Integer, Long> columns) {
  private static final byte VERSION = 1;
  private static final HashFunction HASH = Hashing.murmur3_128();
  private static final int ADDRESS_BYTES = 16;

  static HashCode hash(Address address) {
    return HASH.newHasher()
        .putInt(address.row().remaining())
        .putBytes(address.row().duplicate())
        .putString(address.cell() == null ? "" : address.cell().toString(), UTF_8)
        .hash();
  }

  /** Of states of one row. A later state's value takes the place of an earlier one's. */
  static Map<Integer, Long> hash(ConnectValue... states) {
    Map<Integer, Long> columns = new TreeMap<>();
    for (ConnectValue state : states) {
      state.forEachField(
          (name, column) ->
              columns.put(
                  HASH.hashString(name, UTF_8).asInt(),
                  HASH.hashString(
                          BadRecord.about("the row", () -> Json.text(column.plain())), UTF_8)
                      .asLong()));
    }
    return columns;
  }

  static Arrival parse(byte[] note) {
    ByteBuffer in = ByteBuffer.wrap(note);
    if (in.get() != VERSION) {
      throw new ConnectException(
          "A move note in the catalog is not of format version 1. Upgrade the plugin.");
    }
    byte[] address = new byte[ADDRESS_BYTES];
    in.get(address);
    Map<Integer, Long> columns = new TreeMap<>();
    while (in.hasRemaining()) {
      columns.put(in.getInt(), in.getLong());
    }
    return new Arrival(HashCode.fromBytes(address), -1, columns);
  }

  byte[] bytes() {
    ByteBuffer out =
        ByteBuffer.allocate(1 + ADDRESS_BYTES + columns.size() * (Integer.BYTES + Long.BYTES))
            .put(VERSION)
            .put(address.asBytes());
    columns.forEach((name, value) -> out.putInt(name).putLong(value));
    return out.array();
  }

  /** Whether no column that both have tells another row from this one. */
  boolean mayBe(Map<Integer, Long> other) {
    return columns.entrySet().stream()
        .allMatch(
            column ->
                other.getOrDefault(column.getKey(), column.getValue()).equals(column.getValue()));
  }
}
