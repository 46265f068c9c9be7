package io.hbaseconnect.source.decode;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.hadoop.hbase.Cell;

/**
 * Stands for the record that a row gives, in 64 bits. It covers the mapped cells and what the user
 * has declared about each, but nothing that the catalog infers. So a changed mapping changes the
 * digests of just the rows that it concerns, and a column that a sink adds changes none.
 *
 * <p>The state table holds digests, so their input is a stored format.
 */
public final class RowDigest {
  /** Of a row that is missing or does not match the filter. */
  public static final long ABSENT = 0;

  /** Of a row that is too large to hold. */
  public static final long TOO_LARGE = 2;

  /** No other digest lacks this bit. */
  private static final long ORDINARY = 4;

  private final TableMapping mapping;
  private final long seed;
  private final long undeclared;
  private final boolean coversTime;

  RowDigest(TableDescription known, TableMapping mapping) {
    this.mapping = mapping;
    List<String> roles =
        mapping.written().entries().stream()
            .filter(entry -> entry.place() instanceof Place.Role role && role != Place.Role.TTL)
            .map(this::describe)
            .toList();
    seed = of(known.settings().fieldNames() + String.join(",", roles));
    undeclared = of(String.valueOf(known.settings().defaultType()));
    coversTime = mapping.written().at(Place.Role.TIMESTAMP).isPresent();
  }

  /** A digest that also depends on a setting's text. */
  public static long with(long digest, long setting) {
    return digest == ABSENT
        ? ABSENT
        : hash(
            ByteBuffer.allocate(2 * Long.BYTES)
                .order(LITTLE_ENDIAN)
                .putLong(digest)
                .putLong(setting));
  }

  public static long of(String text) {
    return MurmurHash3.hash128x64(text.getBytes(UTF_8))[0];
  }

  /**
   * Stands for the entry that declares a column, or all those with a prefix; 0 if there is none.
   */
  long declaration(Column column) {
    return mapping
        .written()
        .at(column)
        .or(
            () ->
                mapping.written().entries().stream()
                    .filter(
                        entry -> entry.place() instanceof Place.Dynamic map && map.covers(column))
                    .max(
                        Comparator.comparingInt(
                            entry -> ((Place.Dynamic) entry.place()).prefix().qualifier().length)))
        .filter(
            entry ->
                !(entry.field() instanceof Field.Rest && entry.type() == null && !entry.isPacked()))
        .map(entry -> of(describe(entry)))
        .orElse(0L);
  }

  /** The input is gathered first, because a streaming hasher is slow with such small pieces. */
  long of(Cell[] cells, CellRouter router) {
    int most = 2 * Long.BYTES;
    for (Cell cell : cells) {
      most += cell.getSerializedSize();
    }
    ByteBuffer input = ByteBuffer.allocate(most).order(LITTLE_ENDIAN).putLong(seed);
    long newest = -1;
    for (Cell cell : cells) {
      CellReader reader = router.find(cell);
      if (!reader.equals(CellReader.IGNORED)) {
        newest = Math.max(newest, cell.getTimestamp());
        byte family = cell.getFamilyLength();
        int qualifier = cell.getQualifierLength();
        int value = cell.getValueLength();
        input
            .putLong(reader.declaration() == 0 ? undeclared : reader.declaration())
            .put(family)
            .putInt(qualifier)
            .putInt(value)
            .put(cell.getFamilyArray(), cell.getFamilyOffset(), family)
            .put(cell.getQualifierArray(), cell.getQualifierOffset(), qualifier)
            .put(cell.getValueArray(), cell.getValueOffset(), value);
      }
    }
    return newest < 0 ? ABSENT : hash(input.putLong(coversTime ? newest : 0));
  }

  private static long hash(ByteBuffer input) {
    return MurmurHash3.hash128x64(input.array(), input.arrayOffset(), input.position(), 0)[0]
        | ORDINARY;
  }

  private String describe(Entry entry) {
    return mapping.declaredFormat(entry).map(entry::with).orElse(entry)
        + " "
        + Mapping.named(entry).map(mapping::chooses).toList();
  }
}
