package io.hbaseconnect.common.codec;

import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Escapes;
import io.hbaseconnect.common.mapping.KeyForm;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Builds row keys from their parts, and takes them apart. Both ways throw {@link BadValue}. */
public final class KeyCodec {
  public static final int MAX_LENGTH = Short.MAX_VALUE;

  private static final byte[] NONE = {};
  private static final byte[] PHOENIX_DESCENDING_END = {(byte) 0xFF};

  private final KeyForm form;
  private final Codec[] codecs;
  private final byte[][] endings;
  private final boolean[] hashed;

  public KeyCodec(KeyForm form) {
    this.form = form;
    int parts = form.parts().size();
    codecs = new Codec[parts];
    endings = new byte[parts][];
    hashed = new boolean[parts];
    for (int i = 0; i < parts; i++) {
      Entry part = form.parts().get(i);
      codecs[i] = partCodec(part);
      hashed[i] = form.salts(i);
      if (codecs[i].width() > 0) {
        endings[i] = NONE;
      } else if (part.descending() && part.encoding() == Encoding.PHOENIX) {
        endings[i] = PHOENIX_DESCENDING_END;
      } else {
        endings[i] = i == parts - 1 ? NONE : Escapes.parse(form.delimiter());
      }
    }
  }

  /** The codec of an entry that has type and encoding, reversed if it says {@code desc}. */
  public static Codec partCodec(Entry part) {
    Codec codec = Codec.of(part.format(), true);
    return part.descending() ? codec.reversed() : codec;
  }

  public KeyForm form() {
    return form;
  }

  public Codec codec(int part) {
    return codecs[part];
  }

  public byte[] encode(List<?> values) {
    byte[][] parts = new byte[values.size()][];
    Arrays.setAll(parts, i -> checked(i, codecs[i].encode(values.get(i))));
    return join(parts);
  }

  /** Returns a part's encoded bytes, unless Phoenix could not read them there. */
  public byte[] checked(int part, byte[] encoded) {
    Entry entry = form.parts().get(part);
    if (entry.encoding() != Encoding.PHOENIX) {
      return encoded;
    } else if (encoded.length == 0
        && (entry.descending() || (part > 0 && part == codecs.length - 1))) {
      throw new BadValue(
          "is empty, which Phoenix takes for NULL and stores under another key",
          "Give it a value, or make it an earlier, ascending part.");
    } else if (holdsEnding(part, encoded)) {
      throw new BadValue(
          "contains the row key's delimiter, at which Phoenix would end it",
          "Make this part the last, or give it a fixed width.");
    }
    return encoded;
  }

  /** The key of all parts, each from {@link #checked}. */
  public byte[] join(byte[][] parts) {
    byte[] key = start(parts);
    if (key.length == 0) {
      throw new BadValue("is empty", "HBase needs a row key of at least one byte.");
    }
    key = form.saltBuckets() == 0 ? key : Bytes.add(new byte[] {salt(parts)}, key);
    if (key.length > MAX_LENGTH) {
      throw new BadValue(
          "has " + key.length + " bytes",
          "HBase allows " + MAX_LENGTH + " in a row key. Use a hash of the long part.");
    }
    return key;
  }

  /**
   * What the keys with these leading parts start with, after their salt byte. The last of fewer
   * than all parts is left open, so that "a" also starts the keys of "ab".
   */
  public byte[] start(byte[][] leading) {
    if (leading.length == 1 && endings[0].length == 0) {
      return leading[0];
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    EscapedParts escaped = null;
    for (int i = 0; i < leading.length; i++) {
      boolean last = i == leading.length - 1;
      boolean open = last && leading.length < codecs.length;
      if (escaped == null && !open && holdsEnding(i, leading[i])) {
        escaped = new EscapedParts(endings[i]);
      }
      if (escaped != null) {
        escaped.write(leading[i], !last, key);
      } else {
        key.writeBytes(leading[i]);
        key.writeBytes(open ? NONE : endings[i]);
      }
    }
    return key.toByteArray();
  }

  /** The values of the key's parts. An empty part that is no string or binary is null. */
  public List<@Nullable Object> decode(byte[] key) {
    List<@Nullable Object> values = new ArrayList<>(codecs.length);
    int at = form.saltBuckets() == 0 ? 0 : 1;
    for (int i = 0; i < codecs.length; i++) {
      int end = end(i, key, at);
      if (end < 0 && endings[i].length > 0) {
        addEscaped(key, at, values);
        return values;
      } else if (end < at || end > key.length) {
        throw lacksParts();
      }
      values.add(decode(i, key, at, end - at));
      at = end + endings[i].length;
    }
    if (at != key.length) {
      throw new BadValue(
          "goes on after the last part of the mapping's key", "Check the :key entries.");
    }
    return values;
  }

  /**
   * Whether keys can be taken apart. A variable-width part without a delimiter can be followed only
   * by fixed-width parts.
   */
  public boolean isDecodable() {
    return IntStream.range(0, codecs.length - 1)
        .allMatch(i -> codecs[i].width() > 0 || endings[i].length > 0 || widthAfter(i) >= 0);
  }

  /** Adds the values of the key's remaining parts, the first of which holds its delimiter. */
  private void addEscaped(byte[] key, int start, List<@Nullable Object> values) {
    int first = values.size();
    EscapedParts escaped = new EscapedParts(endings[first]);
    List<byte[]> rest = escaped.read(key, start);
    ByteArrayOutputStream again = new ByteArrayOutputStream();
    for (int i = 0; i < rest.size(); i++) {
      escaped.write(rest.get(i), i < rest.size() - 1, again);
    }
    if (first + rest.size() != codecs.length
        || !holdsEnding(first, rest.get(0))
        || !Arrays.equals(again.toByteArray(), 0, again.size(), key, start, key.length)) {
      throw lacksParts();
    }
    rest.forEach(part -> values.add(decode(values.size(), part, 0, part.length)));
  }

  private @Nullable Object decode(int part, byte[] bytes, int offset, int length) {
    int width = codecs[part].width();
    if (width > 0 && length != width) {
      throw Storage.wrongWidth(length, width);
    }
    return codecs[part].decode(bytes, offset, length);
  }

  private BadValue lacksParts() {
    return new BadValue(
        "does not have the " + codecs.length + " parts of the mapping's key",
        "Check the :key entries and row.key.delimiter.");
  }

  /** Also if its last bytes and the ending's first are an ending together. */
  private boolean holdsEnding(int part, byte[] encoded) {
    byte[] ending = endings[part];
    return ending.length > 0 && indexOf(Bytes.add(encoded, ending), ending, 0) != encoded.length;
  }

  private int end(int part, byte[] key, int start) {
    if (endings[part].length > 0) {
      return indexOf(key, endings[part], start);
    } else if (part == codecs.length - 1) {
      return key.length;
    }
    if (codecs[part].width() > 0) {
      return start + codecs[part].width();
    }
    int after = widthAfter(part);
    return after < 0 ? -1 : key.length - after;
  }

  /** The bytes of all later parts, or -1 if they vary. */
  private int widthAfter(int part) {
    int sum = 0;
    for (int i = part + 1; i < codecs.length; i++) {
      if (codecs[i].width() == 0) {
        return -1;
      }
      sum += codecs[i].width();
    }
    return sum;
  }

  private byte salt(byte[][] parts) {
    int hash = 1;
    for (int i = 0; i < parts.length; i++) {
      for (byte b : hashed[i] ? Bytes.add(parts[i], endings[i]) : NONE) {
        hash = 31 * hash + b;
      }
    }
    return (byte) Math.abs(hash % form.saltBuckets());
  }

  private static int indexOf(byte[] bytes, byte[] wanted, int from) {
    for (int i = from; i + wanted.length <= bytes.length; i++) {
      if (Arrays.equals(bytes, i, i + wanted.length, wanted, 0, wanted.length)) {
        return i;
      }
    }
    return -1;
  }
}
