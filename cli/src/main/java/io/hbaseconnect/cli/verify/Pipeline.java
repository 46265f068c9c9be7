package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.compare.Example;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.Fact;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * A connector's topics and tables, as a {@link Verification} needs them. Both sides give facts
 * under the same keys. What a fact's body means is the pipeline's own affair.
 */
interface Pipeline extends AutoCloseable {
  /** The body for a key that the table lacks. */
  byte[] ABSENT = {};

  /** Whether the connector has written all that it had to when the wait began. */
  enum Pace {
    CAUGHT_UP,
    BEHIND,
    STOPPED
  }

  /** Gives the facts of the records that have come since the last call. */
  void readTopics(Consumer<Fact> facts);

  /** Gives a fact for each row. */
  void scanTables(Consumer<Fact> facts);

  /**
   * Gives the present fact of each key, which is at the address that its comparison has given. The
   * keys are in order. One that the table lacks can be left out.
   */
  void fetch(List<Fact> addresses, Consumer<Fact> facts);

  Pace awaitConnector(Duration limit) throws InterruptedException;

  KeyComparison compare(byte[] key, byte[] inTable);

  /** Completes the repairs that comparisons have begun. */
  void finishRepairs() throws InterruptedException;

  /** Adds the findings that concern no key. It may wait for the connector, up to the limit. */
  default void conclude(Duration limit) throws InterruptedException {}

  @Override
  void close();

  /** One key's row, held against its records. */
  interface KeyComparison {
    /** Takes the body of the key's next record. */
    void add(byte[] inTopic);

    Verdict verdict();

    /** All that {@link Pipeline#fetch} needs besides the key. */
    byte[] address();

    Example example();

    /** Returns false if nothing is done about this difference. */
    boolean repair() throws InterruptedException;
  }
}
