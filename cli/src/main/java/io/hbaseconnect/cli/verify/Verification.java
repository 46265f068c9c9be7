package io.hbaseconnect.cli.verify;

import com.google.common.collect.Iterators;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.Words;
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
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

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

  /**
   * How much is compared, and how patiently.
   *
   * @param sample chooses keys
   * @param pause the least time between two looks at a key
   * @param patience the longest wait for the connector in each round
   */
  record Limits(Predicate<byte[]> sample, Duration pause, Duration patience) {}

  /** A key's two sides at the last look. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  private record Suspect(long records, byte[] inTable, byte[] address) {
    static Suspect of(byte[] body) {
      BodyReader in = new BodyReader(body);
      return new Suspect(in.number(), in.bytes(), in.bytes());
    }

    Fact fact(byte[] key) {
      return new Fact(key, new BodyWriter().number(records).bytes(inTable).bytes(address).done());
    }
  }

  /** What becomes of a difference. */
  private interface Confirmed {
    void accept(KeyComparison comparison, Fact suspect) throws InterruptedException;
  }

  Verification(Pipeline pipeline, Limits limits, Progress progress) {
    this.pipeline = pipeline;
    this.limits = limits;
    this.progress = progress;
  }

  /** A row counts as repaired once it has been seen to be equal. */
  void run(Findings findings, boolean repairs) throws InterruptedException {
    SortedFacts mended = newFacts();
    settle(
        compareAll(findings),
        findings,
        (comparison, suspect) -> {
          findings.addDifference(comparison.verdict(), comparison::example);
          if (repairs && comparison.repair()) {
            mended.add(suspect);
          }
        });
    if (repairs) {
      Findings after = new Findings(0);
      settle(mended, after, (comparison, suspect) -> {});
      findings.repaired(after.count(Verdict.EQUAL) + after.count(Verdict.GONE));
    }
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
    pipeline.scanTables(fact -> keep(fact, table, "row"));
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
    for (byte[] key = records.leastKey(rows); key != null; key = records.leastKey(rows)) {
      byte[][] row = {Pipeline.ABSENT};
      boolean shared = rows.take(key, body -> row[0] = body) > 1;
      KeyComparison comparison = pipeline.compare(key, row[0]);
      long count = records.take(key, comparison::add);
      Verdict verdict = shared ? Verdict.SHARED_KEY : comparison.verdict();
      if (verdict.isDifference()) {
        suspects.add(new Suspect(count, row[0], comparison.address()).fact(key));
      } else {
        findings.add(verdict);
      }
      progress.tell(() -> Words.count(findings.count(Verdict.EQUAL), "row") + " are equal so far.");
    }
    return suspects;
  }

  /** The first look does not wait for the connector, and so can only clear a suspect. */
  private void settle(SortedFacts first, Findings findings, Confirmed confirmed)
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
      suspects = lookAgain(suspects, pace, last, findings, confirmed);
      pipeline.finishRepairs();
    }
  }

  /**
   * The topic is read after the table, so no row is newer than the records that it is held against.
   */
  private SortedFacts lookAgain(
      SortedFacts suspects, Pace pace, boolean last, Findings findings, Confirmed confirmed)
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
      byte[] row = rows.rest().next().body();
      KeyComparison comparison = pipeline.compare(fact.key(), row);
      Suspect now = new Suspect(records.take(fact.key(), comparison::add), row, before.address);
      boolean still = now.records == before.records && Arrays.equals(row, before.inTable);
      if (!comparison.verdict().isDifference()) {
        findings.add(comparison.verdict());
      } else if (pace == Pace.STOPPED || (pace == Pace.CAUGHT_UP && still)) {
        confirmed.accept(comparison, now.fact(fact.key()));
      } else if (last) {
        findings.add(pace == Pace.BEHIND ? Verdict.LATE : Verdict.CHANGING);
      } else {
        remaining.add(now.fact(fact.key()));
      }
    }
    return remaining;
  }

  private SortedFacts fetch(SortedFacts suspects) {
    SortedFacts table = newFacts();
    FactCursor known = suspects.read();
    Iterators.partition(known.rest(), KEYS_PER_FETCH)
        .forEachRemaining(
            some -> {
              List<byte[]> rows =
                  pipeline.fetch(
                      some.stream()
                          .map(fact -> new Fact(fact.key(), Suspect.of(fact.body()).address))
                          .toList());
              for (int i = 0; i < some.size(); i++) {
                keep(new Fact(some.get(i).key(), rows.get(i)), table, "row");
              }
            });
    return table;
  }

  private void readTopics() {
    pipeline.readTopics(fact -> keep(fact, topic, "record"));
  }

  private void keep(Fact fact, SortedFacts side, String noun) {
    if (limits.sample.test(fact.key())) {
      side.add(fact);
    }
    progress.tell(() -> Words.count(side.size(), noun) + " so far.");
  }
}
