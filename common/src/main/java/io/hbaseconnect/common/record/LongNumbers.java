package io.hbaseconnect.common.record;

import com.google.common.collect.MapMaker;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries a number that neither a long nor a double holds from a converter to a connector.
 *
 * <p>Connect has no such value without a schema: {@code Flatten} and {@code Cast} fail on a record
 * with a {@link BigDecimal}. So the number travels as a string, and is known again by that string's
 * identity. Equal text from anywhere else stays text, and so does what a transform makes of it.
 */
public final class LongNumbers {
  /** Weak keys are compared by identity, and an entry goes with its record. */
  private static final Map<String, BigDecimal> CARRIED = new MapMaker().weakKeys().makeMap();

  private LongNumbers() {}

  /** The number as text, for a record's key or value. */
  public static String carrier(BigDecimal number) {
    // BigDecimal keeps its own string, and an entry must not hold on to its key.
    String text = new String(number.toString().toCharArray());
    CARRIED.put(text, number);
    return text;
  }

  /** The number that this very string carries, if it does. */
  static @Nullable BigDecimal carriedBy(String text) {
    char first = text.isEmpty() ? ' ' : text.charAt(0);
    return first == '-' || (first >= '0' && first <= '9') ? CARRIED.get(text) : null;
  }
}
