package io.hbaseconnect.source.progress;

import com.google.common.base.Suppliers;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One task's view of one table. It plans by what all slots know, and stores only its own facts:
 * those that it gains, and those of its slot that no certain one has overtaken. A fact that merely
 * equals another slot's is kept, or two tasks could each drop it for the other's sake.
 */
public final class Progress {
  private final boolean transactional;
  private volatile Coverage known;
  private volatile Supplier<Coverage> committed;
  private Coverage own;

  /**
   * Resumes from the stored offsets.
   *
   * @param floor what need not be read, whatever the offsets say
   * @param transactional whether the worker sends in transactions. Only such a worker is sure to
   *     have read no aborted offset
   */
  public Progress(int slot, Map<Integer, Offset> stored, Mark floor, boolean transactional) {
    this.transactional = transactional;
    Function<Offset, Coverage> believed = transactional ? Offset::covered : Offset::certain;
    own =
        believed
            .apply(stored.getOrDefault(slot, Offset.NONE))
            .withoutOutdated(merged(stored, Offset::certain));
    committed = Suppliers.ofInstance(own);
    known = merged(stored, believed).merge(Coverage.of(Span.ALL, floor));
  }

  /** The first stretch that is behind {@code end}. A partly sent row first finishes its window. */
  public Optional<Stretch> next(Span share, long end, boolean follow) {
    for (Coverage.Piece piece : known.pieces(share)) {
      Mark mark = piece.mark();
      Mark.Partial partial = mark.partial();
      if (mark.needsFirstPass() || (follow && (mark.done() < end || partial != null))) {
        return Optional.of(new Stretch(piece.span(), mark, partial == null ? end : partial.end()));
      }
    }
    return Optional.empty();
  }

  /** Notes keys whose records have all been handed on. */
  public void advance(Coverage gained) {
    known = known.merge(gained);
    own = own.merge(gained);
  }

  /** The offset for a record with which this much more is sent. */
  public RecordOffset offset(Supplier<Coverage> gained) {
    Coverage before = own;
    return new RecordOffset(this, () -> before.merge(gained.get()));
  }

  /** What all slots and this task have covered. Any thread may ask. */
  public Coverage known() {
    return known;
  }

  /** With transactions the worker answers for a record only after its commit. */
  void answered(Supplier<Coverage> covered) {
    if (transactional) {
      committed = Suppliers.memoize(covered::get);
    }
  }

  Offset toStore(Coverage covered) {
    return transactional ? new Offset(covered, committed.get()) : Offset.of(covered);
  }

  private static Coverage merged(Map<Integer, Offset> stored, Function<Offset, Coverage> part) {
    return stored.values().stream().map(part).reduce(Coverage.NONE, Coverage::merge);
  }
}
