package io.hbaseconnect.cli.command;

import com.google.common.base.Ascii;
import io.hbaseconnect.common.text.Spans;
import java.util.Locale;

/** Numbers and times as people read them. */
public final class Words {
  private Words() {}

  /** As in "1 row" and "1,200 rows". */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** In the largest unit of which there are at least two. */
  public static String span(long millis) {
    return Spans.of(millis);
  }

  /** Users' text, cut to length and without characters that steer a terminal. */
  public static String line(String text, int length) {
    return Ascii.truncate(text, length, "...").replaceAll("\\p{Cc}", " ");
  }
}
