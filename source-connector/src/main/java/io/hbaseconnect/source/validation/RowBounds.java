package io.hbaseconnect.source.validation;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.mapping.Escapes;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.filter.QuotedText;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The ranges that {@code row.start} and {@code row.stop} choose: one, or one in each salt bucket.
 */
public final class RowBounds {
  private RowBounds() {}

  /** A setting or option that may give a key's leading parts. */
  public record Bound(String name, Optional<String> text) {}

  /** In key order. Throws an {@link InvalidSetting} if a bound does not fit the key. */
  public static List<KeyRange> of(ReadSettings settings, KeyCodec codec) {
    return of(
        new Bound(ReadSettings.ROW_START, settings.rowStart()),
        new Bound(ReadSettings.ROW_STOP, settings.rowStop()),
        codec);
  }

  /** The same for bounds of another name. */
  public static List<KeyRange> of(Bound from, Bound to, KeyCodec codec) {
    byte[] start = from.text.map(text -> bound(from.name, text, codec)).orElse(new byte[0]);
    byte[] stop = to.text.map(text -> bound(to.name, text, codec)).orElse(new byte[0]);
    if (stop.length > 0 && Arrays.compareUnsigned(start, stop) >= 0) {
      throw new InvalidSetting(
          to.name,
          "The range holds no key, because its stop is not after its start. Keys are compared as"
              + " bytes: text sorts 10 before 9, desc reverses a part, and the bytes encoding sorts"
              + " negative numbers last.");
    }
    int buckets = codec.form().saltBuckets();
    if (buckets == 0 || start.length + stop.length == 0) {
      return List.of(new KeyRange(new RowKey(start), stop.length == 0 ? null : new RowKey(stop)));
    }
    return IntStream.range(0, buckets)
        .mapToObj(
            bucket ->
                new KeyRange(
                    salted(bucket, start),
                    stop.length > 0
                        ? salted(bucket, stop)
                        : bucket + 1 < buckets ? salted(bucket + 1, stop) : null))
        .toList();
  }

  /** The row key of all its parts, which are written as a bound's. */
  public static RowKey key(String name, String text, KeyCodec codec) {
    return reading(
        name,
        codec,
        () -> {
          List<String> values = values(text, codec);
          if (values.size() < codec.form().parts().size()) {
            throw new IllegalArgumentException(
                "The key is \""
                    + codec.form()
                    + "\". Give a value for each part, with commas between.");
          }
          return new RowKey(codec.join(encode(codec, values)));
        });
  }

  private static RowKey salted(int bucket, byte[] key) {
    return new RowKey(Bytes.add(new byte[] {(byte) bucket}, key));
  }

  private static byte[] bound(String setting, String text, KeyCodec codec) {
    return reading(
        setting,
        codec,
        () -> {
          byte[] bound = codec.start(encode(codec, values(text, codec)));
          if (bound.length >= KeyCodec.MAX_LENGTH) {
            throw new IllegalArgumentException("This is longer than a row key can be.");
          }
          return bound;
        });
  }

  private static List<String> values(String text, KeyCodec codec) {
    int parts = codec.form().parts().size();
    List<String> values =
        (parts == 1 ? List.of(text) : QuotedText.split(text, ","))
            .stream().map(QuotedText::unquote).toList();
    if (values.size() > parts) {
      throw new IllegalArgumentException(
          "There are " + values.size() + " values, but the key has " + parts + " parts.");
    }
    return values;
  }

  private static <T> T reading(String setting, KeyCodec codec, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (BadValue e) {
      throw new InvalidSetting(
          setting, "A value " + e.problem() + ", but the key is \"" + codec.form() + "\".");
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(setting, String.valueOf(e.getMessage()));
    }
  }

  private static byte[][] encode(KeyCodec keys, List<String> values) {
    byte[][] parts = new byte[values.size()][];
    for (int i = 0; i < parts.length; i++) {
      Codec codec = keys.codec(i);
      String value = values.get(i);
      parts[i] =
          codec.encode(codec.format().type().kind() == Kind.BINARY ? Escapes.parse(value) : value);
    }
    return parts;
  }
}
