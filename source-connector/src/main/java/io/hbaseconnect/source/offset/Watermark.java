package io.hbaseconnect.source.offset;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How far a key has been read. Of two watermarks the greater says more.
 *
 * @param done every change before this time has been sent; negative before the snapshot
 * @param partial the part of the next window that has been sent as well
 * @param state the id under which the state table records what was sent; 0 if it does not
 */
public record Watermark(long done, @Nullable Partial partial, long state)
    implements Comparable<Watermark> {
  public static final Watermark UNREAD = at(-1);

  private static final Comparator<Watermark> ORDER =
      Comparator.comparingLong(Watermark::done)
          .thenComparing(
              Watermark::partial,
              Comparator.nullsFirst(
                  Comparator.comparingLong(Partial::end).thenComparing(Partial::last)))
          .thenComparingLong(Watermark::state);

  /** Of a row's records for the window that ends at {@code end}, those up to {@code last}. */
  public record Partial(long end, CellPosition last) {}

  public static Watermark at(long done) {
    return new Watermark(done, null, 0);
  }

  public boolean needsSnapshot() {
    return done < 0;
  }

  public boolean hasState() {
    return state != 0;
  }

  /** Whether an earlier attempt has sent this record of a partly sent row. */
  public boolean hasSent(CellPosition position) {
    return partial != null && position.compareTo(partial.last) <= 0;
  }

  public Watermark withState(long id) {
    return new Watermark(done, partial, id);
  }

  @Override
  public int compareTo(Watermark other) {
    return ORDER.compare(this, other);
  }
}
