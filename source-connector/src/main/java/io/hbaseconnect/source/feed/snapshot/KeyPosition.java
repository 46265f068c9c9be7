package io.hbaseconnect.source.feed.snapshot;

import com.google.common.base.CharMatcher;
import io.hbaseconnect.source.offset.RowKey;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a key lies between two others. Keys are read as numbers in the smallest alphabet that fits,
 * since "09" and "10" are neighbours as digits but far apart as bytes.
 */
final class KeyPosition {
  /** So many bytes after the common prefix choose the alphabet. */
  private static final int TELLING = 3;

  /** So many count. */
  private static final int PLACES = 6;

  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher PUNCTUATION = CharMatcher.anyOf(" #-./:;_|");
  private static final List<CharMatcher> ALPHABETS =
      List.of(
          DIGITS,
          DIGITS.or(CharMatcher.inRange('a', 'f')),
          DIGITS.or(CharMatcher.inRange('A', 'F')),
          CharMatcher.inRange('a', 'z'),
          CharMatcher.inRange('A', 'Z'),
          CharMatcher.inRange(' ', '~'));

  private KeyPosition() {}

  /** From 0 at the first key to 1 at the last. */
  static double between(RowKey first, RowKey last, RowKey key) {
    if (!first.isBefore(key) || !key.isBefore(last)) {
      return first.isBefore(key) ? 1 : 0;
    }
    int prefix = Arrays.mismatch(first.bytes(), last.bytes());
    String telling =
        PUNCTUATION.removeFrom(part(first, prefix, TELLING) + part(last, prefix, TELLING));
    CharMatcher alphabet =
        ALPHABETS.stream()
            .filter(letters -> letters.matchesAllOf(telling))
            .findFirst()
            .orElse(CharMatcher.any());
    double low = number(part(first, prefix, PLACES), alphabet);
    double high = number(part(last, prefix, PLACES), alphabet);
    double at = number(part(key, prefix, PLACES), alphabet);
    return high <= low ? 0 : Math.max(0, Math.min(1, (at - low) / (high - low)));
  }

  private static String part(RowKey key, int from, int length) {
    return new String(
        key.bytes(),
        from,
        Math.min(length, key.bytes().length - from),
        StandardCharsets.ISO_8859_1);
  }

  /** A fraction whose places are the text's characters. */
  private static double number(String text, CharMatcher alphabet) {
    double radix = rank(256, alphabet);
    double number = 0;
    for (int i = text.length() - 1; i >= 0; i--) {
      number = (number + rank(text.charAt(i), alphabet)) / radix;
    }
    return number;
  }

  private static long rank(int character, CharMatcher alphabet) {
    return IntStream.range(0, character).filter(less -> alphabet.matches((char) less)).count();
  }
}
