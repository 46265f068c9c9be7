package io.hbaseconnect.sink.change;

import io.hbaseconnect.common.mapping.Column;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Packs the edits of changes that will wait, for puts and bulk loads alike. A row's values become
 * one array, and consecutive rows with the same columns share the rest. Copying the objects of
 * waiting rows is most of the collector's work.
 */
public final class EditPacker {
  /** Beyond this, copying the values costs more than their objects do. */
  private static final int MAX_BYTES = 64 << 10;

  /** An edit, and its value's array without the contents. */
  private static final int EDIT_OVERHEAD = 48;

  private static final byte[] NOTHING = {};

  private CellEdit[] shape = {};

  /** A change, and about the heap that its row key and its edits add. */
  public record Packed(RowChange change, long weight) {}

  /** The size is the change's own. */
  public Packed pack(RowChange change, long size) {
    List<CellEdit> edits = change.edits();
    long unpacked = size + (long) EDIT_OVERHEAD * edits.size();
    if (size > MAX_BYTES || edits.isEmpty()) {
      return new Packed(change, unpacked);
    }
    boolean shared = edits.size() == shape.length;
    int end = Integer.BYTES * edits.size();
    int length = end;
    for (int i = 0; i < edits.size(); i++) {
      shared = shared && isAlike(edits.get(i), shape[i]);
      length += edits.get(i).value().length;
    }
    if (!shared) {
      shape = new CellEdit[edits.size()];
      Arrays.setAll(shape, i -> withValue(edits.get(i), NOTHING));
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    for (CellEdit edit : edits) {
      bytes.put(end, edit.value());
      end += edit.value().length;
      bytes.putInt(end);
    }
    return new Packed(
        change.with(new PackedEdits(shape, bytes.array())),
        shared ? change.row().length + length : unpacked);
  }

  private static boolean isAlike(CellEdit edit, CellEdit other) {
    Column column = edit.column();
    return edit.op() == other.op()
        && column.equals(other.column())
        && Objects.equals(edit.field(), other.field());
  }

  private static CellEdit withValue(CellEdit edit, byte[] value) {
    return new CellEdit(edit.op(), edit.column(), value, edit.field());
  }

  /** The bytes say where each value ends, and then have the values. Each read copies its value. */
  private static final class PackedEdits extends AbstractList<CellEdit> implements RandomAccess {
    private final CellEdit[] shape;
    private final byte[] bytes;

    PackedEdits(CellEdit[] shape, byte[] bytes) {
      this.shape = shape;
      this.bytes = bytes;
    }

    @Override
    public CellEdit get(int index) {
      ByteBuffer ends = ByteBuffer.wrap(bytes);
      int start = index == 0 ? Integer.BYTES * size() : ends.getInt(Integer.BYTES * (index - 1));
      return withValue(
          shape[index], Arrays.copyOfRange(bytes, start, ends.getInt(Integer.BYTES * index)));
    }

    @Override
    public int size() {
      return shape.length;
    }
  }
}
