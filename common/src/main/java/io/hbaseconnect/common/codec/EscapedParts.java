package io.hbaseconnect.common.codec;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The rest of a row key, from the first part that holds its own delimiter.
 *
 * <p>A key's last part can hold any bytes, so every text with enough delimiters is already the key
 * of some plain parts. The rest is therefore written without the delimiter's first byte: {@code ~1}
 * stands for that byte, {@code ~0} for a tilde, and {@code ~;} ends a part. Where that byte is one
 * of these four signs, {@code ^} takes the sign's place.
 */
final class EscapedParts {
  private final byte avoided;
  private final byte escape;
  private final byte forEscape;
  private final byte forAvoided;
  private final byte forEnd;

  EscapedParts(byte[] delimiter) {
    avoided = delimiter[0];
    escape = sign('~');
    forEscape = sign('0');
    forAvoided = sign('1');
    forEnd = sign(';');
  }

  void write(byte[] part, boolean ends, ByteArrayOutputStream key) {
    for (byte b : part) {
      if (b == avoided || b == escape) {
        key.write(escape);
        key.write(b == avoided ? forAvoided : forEscape);
      } else {
        key.write(b);
      }
    }
    if (ends) {
      key.write(escape);
      key.write(forEnd);
    }
  }

  /** Takes any bytes. Only writing the parts again shows whether they were such a key. */
  List<byte[]> read(byte[] key, int start) {
    List<byte[]> parts = new ArrayList<>();
    ByteArrayOutputStream part = new ByteArrayOutputStream();
    for (int i = start; i < key.length; i++) {
      if (key[i] != escape || i == key.length - 1) {
        part.write(key[i]);
      } else if (key[++i] == forEnd) {
        parts.add(part.toByteArray());
        part.reset();
      } else {
        part.write(key[i] == forAvoided ? avoided : escape);
      }
    }
    parts.add(part.toByteArray());
    return parts;
  }

  private byte sign(char usual) {
    return (byte) (usual == avoided ? '^' : usual);
  }
}
