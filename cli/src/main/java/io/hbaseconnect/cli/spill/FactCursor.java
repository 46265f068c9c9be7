package io.hbaseconnect.cli.spill;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks through facts in the order of their keys. */
public final class FactCursor {
  private final PeekingIterator<Fact> facts;

  FactCursor(Iterator<Fact> facts) {
    this.facts = Iterators.peekingIterator(facts);
  }

  /** The lesser of the next keys here and there; null if both have ended. */
  public byte @Nullable [] leastKey(FactCursor other) {
    return !facts.hasNext()
        ? other.nextKey()
        : !other.facts.hasNext() || Fact.BY_KEY.compare(facts.peek(), other.facts.peek()) <= 0
            ? nextKey()
            : other.nextKey();
  }

  /** Hands on the bodies of a key's facts and counts them. It passes over all lesser keys. */
  public long take(byte[] key, Consumer<byte[]> receiver) {
    long count = 0;
    while (facts.hasNext()
        && Arrays.compareUnsigned(requireNonNull(facts.peek()).key(), key) <= 0) {
      Fact fact = requireNonNull(facts.next());
      if (Arrays.equals(fact.key(), key)) {
        receiver.accept(fact.body());
        count++;
      }
    }
    return count;
  }

  public Iterator<Fact> rest() {
    return facts;
  }

  private byte @Nullable [] nextKey() {
    return facts.hasNext() ? requireNonNull(facts.peek()).key() : null;
  }
}
