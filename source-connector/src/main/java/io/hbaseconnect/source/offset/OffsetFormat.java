package io.hbaseconnect.source.offset;

import com.google.common.primitives.Longs;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.text.Choices;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An offset as Connect's flat map: {@code version}, then for each piece {@code N.from} and, unless
 * it is unread, {@code N.done}. A partly sent row adds {@code N.end} and {@code N.last}. Version 2
 * adds the pieces of what is certain, as {@code cN.from} and so on. Version 3, which is the one
 * that is written, has instead {@code N.state}, the journal's position and the {@link TopicForm}.
 */
public final class OffsetFormat {
  private static final String VERSION_KEY = "version";
  private static final long PLAIN = 1;
  private static final long WITH_CERTAIN = 2;
  private static final long CURRENT = 3;
  private static final String CERTAIN = "c";
  private static final String FROM = ".from";
  private static final String DONE = ".done";
  private static final String END = ".end";
  private static final String LAST = ".last";
  private static final String STATE = ".state";
  private static final String WRITER = "journal.writer";
  private static final String SEQUENCE = "journal.sequence";
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern POSITION = Pattern.compile("(\\S+) (\\S+) (\\d+)");

  private OffsetFormat() {}

  static Map<String, Object> write(
      RangeWatermarks covered, @Nullable TopicForm form, @Nullable JournalPosition journal) {
    Map<String, Object> written = new LinkedHashMap<>();
    written.put(VERSION_KEY, CURRENT);
    write(covered, written);
    if (journal != null) {
      written.put(WRITER, HEX.toHexDigits(journal.writer()));
      written.put(SEQUENCE, journal.sequence());
    }
    if (form != null) {
      TopicFormEntries.write(form, written);
    }
    return written;
  }

  /** Throws an {@link IllegalArgumentException} that names the key at fault. */
  public static SourceOffset read(Map<String, ?> offset) {
    Map<String, ?> left = new TreeMap<>(offset);
    long version = number(left, VERSION_KEY);
    if (version < PLAIN || version > CURRENT) {
      throw new IllegalArgumentException(
          "The offset has version " + version + ", and this plugin reads versions 1 to 3.");
    }
    RangeWatermarks covered = watermarks(left, "");
    if (version == WITH_CERTAIN) {
      // The rest may be that of an aborted transaction. Whoever sets an offset back by hand means
      // both parts.
      covered = watermarks(left, CERTAIN).atMost(covered);
    }
    JournalPosition journal =
        left.containsKey(WRITER)
            ? new JournalPosition(id(left, WRITER), number(left, SEQUENCE))
            : null;
    TopicForm form =
        version == CURRENT && left.keySet().stream().anyMatch(key -> key.startsWith("key."))
            ? TopicFormEntries.read(left)
            : null;
    if (!left.isEmpty()) {
      throw new IllegalArgumentException(
          "The keys "
              + left.keySet()
              + " belong to no piece. Pieces count from 0, and each has N.from.");
    }
    return new SourceOffset(covered, form, journal);
  }

  private static void write(RangeWatermarks watermarks, Map<String, Object> written) {
    int index = 0;
    for (RangeWatermarks.Piece piece : watermarks.pieces(KeyRange.ALL)) {
      String name = Integer.toString(index++);
      written.put(name + FROM, piece.range().start().toString());
      if (!piece.watermark().needsSnapshot()) {
        written.put(name + DONE, piece.watermark().done());
      }
      if (piece.watermark().hasState()) {
        written.put(name + STATE, HEX.toHexDigits(piece.watermark().state()));
      }
      Watermark.Partial partial = piece.watermark().partial();
      if (partial != null) {
        CellPosition last = partial.last();
        written.put(name + END, partial.end());
        written.put(
            name + LAST, Choices.name(last.step()) + " " + last.column() + " " + last.timestamp());
      }
    }
  }

  private static RangeWatermarks watermarks(Map<String, ?> left, String prefix) {
    NavigableMap<RowKey, Watermark> watermarks = new TreeMap<>();
    for (int index = 0; left.containsKey(prefix + index + FROM); index++) {
      String name = prefix + index;
      RowKey from = RowKey.parse(text(left, name + FROM));
      if (watermarks.ceilingKey(from) != null) {
        throw new IllegalArgumentException(
            name + FROM + " must be greater than the key before it.");
      }
      watermarks.put(
          from,
          watermark(left, name)
              .withState(left.containsKey(name + STATE) ? id(left, name + STATE) : 0));
    }
    return RangeWatermarks.of(watermarks);
  }

  private static Watermark watermark(Map<String, ?> left, String name) {
    long done = left.containsKey(name + DONE) ? number(left, name + DONE) : Watermark.UNREAD.done();
    if (!left.containsKey(name + END)) {
      return Watermark.at(done);
    }
    long end = number(left, name + END);
    if (end <= done) {
      throw new IllegalArgumentException(name + END + " must be later than " + name + DONE + ".");
    }
    Matcher last = POSITION.matcher(text(left, name + LAST));
    Optional<CellPosition.Step> step =
        last.matches() ? Choices.find(CellPosition.Step.class, last.group(1)) : Optional.empty();
    if (step.isEmpty()) {
      throw new IllegalArgumentException(
          name + LAST + " has a form like \"cell d:name 1700000000000\".");
    }
    return new Watermark(
        done,
        new Watermark.Partial(
            end,
            new CellPosition(
                step.get(), Column.parse(last.group(2)), Long.parseLong(last.group(3)))),
        0);
  }

  static long number(Map<String, ?> left, String key) {
    Long number = Longs.tryParse(String.valueOf(left.remove(key)).strip());
    if (number == null || number < 0) {
      throw new IllegalArgumentException(key + " must be a whole number that is not negative.");
    }
    return number;
  }

  static String text(Map<String, ?> left, String key) {
    if (left.remove(key) instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException(key + " must be text.");
  }

  /** As text, which no JSON tool rounds. */
  private static long id(Map<String, ?> left, String key) {
    String text = text(left, key);
    if (!text.matches("[0-7]\\p{XDigit}{15}")) {
      throw new IllegalArgumentException(
          key + " must be the 16 hex digits that a task has stored.");
    }
    return HexFormat.fromHexDigitsToLong(text);
  }
}
