package io.hbaseconnect.cli.verify;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.cli.compare.Example;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.BodyReader;
import io.hbaseconnect.cli.spill.BodyWriter;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.spill.FactCursor;
import io.hbaseconnect.cli.spill.SortedFacts;
import io.hbaseconnect.cli.verify.Pipeline.KeyComparison;
import io.hbaseconnect.cli.verify.Pipeline.Pace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Compares the two sides of a pipeline while both go on changing. A key that differs is only a
 * suspect. It becomes a difference once the connector has caught up, and neither side has changed
 * since the look before.
 */
final class Verification implements AutoCloseable {
  /** A suspect that has changed in so many rounds is given up. */
  private static final int ROUNDS = 3;

  private static final int KEYS_PER_FETCH = 500;

  private final Pipeline pipeline;
  private final Limits limits;
  private final Progress progress;
  private final List<SortedFacts> opened = new ArrayList<>();
  private final SortedFacts topic = newFacts();

  /** Counts the topic's keys roughly, in 5 MB. The table should have about as many rows. */
  private final BloomFilter<byte[]> keys =
      BloomFilter.create(Funnels.byteArrayFunnel(), 30_000_000, 0.5);

  /**
   * How much is compared, and how patiently.
   *
   * @param sample chooses keys
   * @param pause the least time between two looks at a key
   * @param patience the longest wait for the connector in each round
   */
  record Limits(Predicate<byte[]> sample, Duration pause, Duration patience) {}

  /**
   * A key's two sides at the last look.
   *
   * @param inTable a digest of the row
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  private record Suspect(Verdict verdict, long records, long inTable, byte[] address) {
    static Suspect of(byte[] body) {
      BodyReader in = new BodyReader(body);
      return new Suspect(in.choice(Verdict.class), in.number(), in.number(), in.bytes());
    }

    Fact fact(byte[] key) {
      return new Fact(
          key,
          new BodyWriter().choice(verdict).number(records).number(inTable).bytes(address).done());
    }
  }

  /** What becomes of a suspect. It still has the verdict with which it came. */
  private interface Settled {
    void accept(Verdict verdict, KeyComparison comparison, byte[] key, Suspect suspect)
        throws InterruptedException;
  }

  Verification(Pipeline pipeline, Limits limits, Progress progress) {
    this.pipeline = pipeline;
    this.limits = limits;
    this.progress = progress;
  }

  /** A row counts as repaired once it has been seen to be equal. */
  void run(Findings findings, boolean repairs) throws InterruptedException {
    if (repairs) {
      findings.beginRepairs();
    }
    SortedFacts mended = newFacts();
    settle(
        compareAll(findings),
        findings,
        (verdict, comparison, key, suspect) -> {
          if (!verdict.isDifference()) {
            findings.add(verdict);
            return;
          }
          Supplier<Example> example = Suppliers.memoize(comparison::example);
          findings.addDifference(key, verdict, example);
          if (repairs && comparison.repair()) {
            mended.add(
                new Suspect(verdict, suspect.records, suspect.inTable, suspect.address).fact(key));
          } else if (repairs) {
            findings.showStillWrong(key, verdict, example);
          }
        });
    settle(
        mended,
        findings,
        (verdict, comparison, key, suspect) -> {
          if (verdict == Verdict.EQUAL || verdict == Verdict.GONE) {
            findings.addRepaired(key, suspect.verdict);
          } else if (comparison.verdict().isDifference()) {
            findings.showStillWrong(key, suspect.verdict, comparison::example);
          }
        });
    pipeline.conclude(limits.patience);
  }

  @Override
  public void close() {
    opened.forEach(SortedFacts::close);
  }

  private SortedFacts newFacts() {
    SortedFacts facts = new SortedFacts();
    opened.add(facts);
    return facts;
  }

  /** Returns the suspects. */
  private SortedFacts compareAll(Findings findings) {
    progress.begin("Reading the topic.");
    readTopics();
    progress.begin("Reading the table.");
    SortedFacts table = newFacts();
    long expected = keys.expectedFpp() < 1 ? keys.approximateElementCount() : 0;
    try (Progress.Gauge gauge = progress.gauge("row", expected)) {
      pipeline.scanTables(
          fact -> {
            keep(fact, table);
            gauge.advance(1);
          });
    }
    readTopics();
    progress.begin(
        "Comparing "
            + Words.count(topic.size(), "record")
            + " with "
            + Words.count(table.size(), "row")
            + ".");
    SortedFacts suspects = newFacts();
    FactCursor records = topic.read();
    FactCursor rows = table.read();
    try (Progress.Gauge gauge = progress.gauge("item", topic.size() + table.size())) {
      for (byte[] key = records.leastKey(rows); key != null; key = records.leastKey(rows)) {
        byte[][] row = {Pipeline.ABSENT};
        long rowCount = rows.take(key, body -> row[0] = body);
        KeyComparison comparison = pipeline.compare(key, row[0]);
        long count = records.take(key, comparison::add);
        Verdict verdict = rowCount > 1 ? Verdict.SHARED_KEY : comparison.verdict();
        if (verdict.isDifference()) {
          suspects.add(new Suspect(verdict, count, digest(row[0]), comparison.address()).fact(key));
        } else {
          findings.add(verdict);
        }
        gauge.advance(count + rowCount);
      }
    }
    return suspects;
  }

  /** The first look does not wait for the connector, and so can only clear a suspect. */
  private void settle(SortedFacts first, Findings findings, Settled settled)
      throws InterruptedException {
    SortedFacts suspects = first;
    for (int round = 0; round <= ROUNDS && suspects.size() > 0; round++) {
      progress.begin(
          "Looking again at "
              + Words.count(suspects.size(), "row")
              + (round == 0 ? "." : ", once the connector has caught up."));
      Thread.sleep(limits.pause.toMillis());
      Pace pace = round == 0 ? Pace.BEHIND : pipeline.awaitConnector(limits.patience);
      if (pace == Pace.STOPPED) {
        findings.note("The connector is not running, so what differs may only be waiting for it.");
      }
      boolean last = round == ROUNDS || (round > 0 && pace != Pace.CAUGHT_UP);
      suspects = lookAgain(suspects, pace, last, settled);
      pipeline.finishRepairs();
    }
  }

  /**
   * The topic is read after the table, so no row is newer than the records that it is held against.
   */
  private SortedFacts lookAgain(SortedFacts suspects, Pace pace, boolean last, Settled settled)
      throws InterruptedException {
    SortedFacts table = fetch(suspects);
    readTopics();
    SortedFacts remaining = newFacts();
    FactCursor known = suspects.read();
    FactCursor records = topic.read();
    FactCursor rows = table.read();
    while (known.rest().hasNext()) {
      Fact fact = known.rest().next();
      Suspect before = Suspect.of(fact.body());
      byte[][] row = {Pipeline.ABSENT};
      rows.take(fact.key(), body -> row[0] = body);
      KeyComparison comparison = pipeline.compare(fact.key(), row[0]);
      long count = records.take(fact.key(), comparison::add);
      Suspect now = new Suspect(before.verdict, count, digest(row[0]), before.address);
      boolean still = now.records == before.records && now.inTable == before.inTable;
      Verdict verdict = comparison.verdict();
      if (!verdict.isDifference() || pace == Pace.STOPPED || (pace == Pace.CAUGHT_UP && still)) {
        settled.accept(verdict, comparison, fact.key(), now);
      } else if (last) {
        settled.accept(
            pace == Pace.BEHIND ? Verdict.LATE : Verdict.CHANGING, comparison, fact.key(), now);
      } else {
        remaining.add(now.fact(fact.key()));
      }
    }
    return remaining;
  }

  private SortedFacts fetch(SortedFacts suspects) {
    SortedFacts table = newFacts();
    Iterator<Fact> addresses =
        Iterators.transform(
            suspects.read().rest(), fact -> new Fact(fact.key(), Suspect.of(fact.body()).address));
    try (Progress.Gauge gauge = progress.gauge("row", suspects.size())) {
      Iterators.partition(addresses, KEYS_PER_FETCH)
          .forEachRemaining(
              some -> {
                pipeline.fetch(some, table::add);
                gauge.advance(some.size());
              });
    }
    return table;
  }

  private void readTopics() {
    pipeline.readTopics(
        fact -> {
          keys.put(fact.key());
          keep(fact, topic);
        });
  }

  private void keep(Fact fact, SortedFacts side) {
    if (limits.sample.test(fact.key())) {
      side.add(fact);
    }
  }

  private static long digest(byte[] row) {
    return Hashing.farmHashFingerprint64().hashBytes(row).asLong();
  }
}
