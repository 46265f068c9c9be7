package io.hbaseconnect.cli.spill;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.hbaseconnect.common.mapping.Column;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;
import org.jspecify.annotations.Nullable;

/** Writes the parts of a fact's body, for a {@link BodyReader} of the same run of the program. */
public final class BodyWriter {
  private static final int LONGEST_NUMBER = 10;

  /** The locks of the JDK's streams would take a fifth of the time of {@code verify}. */
  private byte[] body = new byte[256];

  private int size;

  public BodyWriter number(long number) {
    makeRoom(LONGEST_NUMBER);
    size += BinaryData.encodeLong(number, body, size);
    return this;
  }

  public BodyWriter flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  public BodyWriter choice(Enum<?> choice) {
    return text(choice.name());
  }

  public BodyWriter text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  public BodyWriter bytes(byte[] bytes) {
    number(bytes.length).makeRoom(bytes.length);
    System.arraycopy(bytes, 0, body, size, bytes.length);
    size += bytes.length;
    return this;
  }

  public BodyWriter nullableBytes(byte @Nullable [] bytes) {
    return bytes == null ? flag(false) : flag(true).bytes(bytes);
  }

  public BodyWriter column(Column column) {
    return bytes(column.family()).bytes(column.qualifier());
  }

  public byte[] done() {
    return Arrays.copyOf(body, size);
  }

  private void makeRoom(int more) {
    body = Bytes.ensureCapacity(body, size + more, size);
  }
}
