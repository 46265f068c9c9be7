package io.hbaseconnect.sink.change;

import com.google.common.base.Ascii;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A record that cannot be written. The message gives field and remedy, and none of its values. */
public final class BadRecord extends RuntimeException {
  private static final int LONGEST_NAME = 120;

  public BadRecord(String reason) {
    super(reason, null, false, false);
  }

  /** The subject comes before words such as "holds a fraction". */
  public static BadRecord of(String subject, BadValue cause) {
    return new BadRecord(subject + " " + cause.getMessage());
  }

  public static BadRecord of(Entry entry, Format format, BadValue cause) {
    return new BadRecord(
        name(entry.field())
            + " "
            + cause.problem()
            + ", but "
            + brief(entry.place())
            + " is mapped as "
            + brief(format.type())
            + ". "
            + cause.remedy());
  }

  public static String name(Field field) {
    return "field \"" + brief(field instanceof Field.Named named ? named.name() : field) + "\"";
  }

  /**
   * Says which row a reason is about, if its record has several. See {@link RecordPosition#row}.
   */
  public static String inRow(int row, @Nullable String reason) {
    return (row <= 0 ? "" : "row " + row + ": ") + reason;
  }

  /** Names can come from data, and be of any length. */
  public static String brief(Object name) {
    return Ascii.truncate(name.toString(), LONGEST_NAME, "...");
  }

  /** Runs a step, and names its subject if it meets a bad value. */
  public static <T extends @Nullable Object> T about(String subject, Supplier<T> step) {
    try {
      return step.get();
    } catch (BadValue e) {
      throw of(subject, e);
    }
  }
}
