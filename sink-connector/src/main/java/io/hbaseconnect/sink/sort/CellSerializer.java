package io.hbaseconnect.sink.sort;

import io.hbaseconnect.common.sort.ExternalSorter;
import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** A cell's bytes on the worker's disk. */
final class CellSerializer implements ExternalSorter.Serializer<StagedCell> {
  private static final StagedCell.Kind[] KINDS = StagedCell.Kind.values();

  /**
   * A cell's first number has its kind, and this if it belongs to the change and family of the cell
   * before.
   */
  private static final int CONTINUES = 8;

  @Override
  @SuppressWarnings("EnumOrdinal") // Only this program reads the file.
  public void write(StagedCell cell, @Nullable StagedCell before, Encoder out) throws IOException {
    boolean continues =
        before != null
            && before.sequence() == cell.sequence()
            && Arrays.equals(before.family(), cell.family());
    out.writeInt(cell.kind().ordinal() | (continues ? CONTINUES : 0));
    if (!continues) {
      out.writeBytes(cell.row());
      out.writeBytes(cell.family());
      out.writeLong(cell.timestamp());
      out.writeInt(cell.sequence());
      out.writeInt(cell.partition());
    }
    out.writeBytes(cell.qualifier());
    out.writeBytes(cell.value());
  }

  @Override
  public StagedCell read(@Nullable StagedCell before, Decoder in) throws IOException {
    int head = in.readInt();
    StagedCell same = (head & CONTINUES) == 0 ? null : before;
    byte[] row = same == null ? bytes(in) : same.row();
    byte[] family = same == null ? bytes(in) : same.family();
    long timestamp = same == null ? in.readLong() : same.timestamp();
    int sequence = same == null ? in.readInt() : same.sequence();
    int partition = same == null ? in.readInt() : same.partition();
    return new StagedCell(
        row,
        family,
        bytes(in),
        KINDS[head & ~CONTINUES],
        timestamp,
        sequence,
        partition,
        bytes(in));
  }

  private static byte[] bytes(Decoder in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFixed(bytes);
    return bytes;
  }
}
