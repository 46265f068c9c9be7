package io.hbaseconnect.cli.compare;

import com.google.common.collect.Sets;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.text.Choices;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The result of one {@code verify}. */
public final class Findings {
  private static final List<Verdict> JUDGED =
      List.of(Verdict.EQUAL, Verdict.MISSING, Verdict.EXTRA, Verdict.DIFFERENT);

  private static final List<Verdict> DIFFERENCES = JUDGED.subList(1, JUDGED.size());

  private final Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
  private final Examples examples;
  private final Set<String> doubts = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** By the kind of difference that each row had. */
  private final Map<Verdict, Long> repaired = new EnumMap<>(Verdict.class);

  private final List<Example> repairedExamples = new ArrayList<>();
  private final Examples stillWrong;
  private boolean repairing;

  /** It keeps so many examples of each kind of difference. */
  public Findings(int maxExamples) {
    examples = new Examples(maxExamples);
    stillWrong = new Examples(maxExamples);
  }

  public void add(Verdict verdict) {
    add(verdict, 1);
  }

  public void add(Verdict verdict, long count) {
    counts.merge(verdict, count, Long::sum);
  }

  public void addDifference(byte[] key, Verdict verdict, Supplier<Example> example) {
    examples.offer(key, verdict, example);
    if (examples.isFull()) {
      note("Further examples were left out for their size.");
    }
    add(verdict);
  }

  /** Says what keeps the whole result from being "equal". */
  public void doubt(String sentence) {
    doubts.add(sentence);
  }

  /** Says what helps to understand the result. */
  public void note(String sentence) {
    notes.add(sentence);
  }

  /** From now on, the report tells the rows that were repaired from those that are still wrong. */
  public void beginRepairs() {
    repairing = true;
  }

  /** For a key that had this difference, and has since been seen to be equal. */
  public void addRepaired(byte[] key, Verdict difference) {
    repaired.merge(difference, 1L, Long::sum);
    examples.of(key).ifPresent(repairedExamples::add);
  }

  /** For a key that has had no repair, or differs after it. */
  public void showStillWrong(byte[] key, Verdict verdict, Supplier<Example> example) {
    stillWrong.offer(key, verdict, example);
  }

  public long count(Verdict verdict) {
    return counts.getOrDefault(verdict, 0L);
  }

  public long differences() {
    return counts.keySet().stream().filter(Verdict::isDifference).mapToLong(this::count).sum();
  }

  public Outcome outcome() {
    return differences() > repaired()
        ? Outcome.PIPELINE_WRONG
        : doubts.isEmpty() && unjudged().isEmpty() ? Outcome.SUCCESS : Outcome.UNDECIDED;
  }

  public String json() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put(
        "result",
        switch (outcome()) {
          case SUCCESS -> "equal";
          case PIPELINE_WRONG -> "different";
          case UNDECIDED, FAILURE -> "undecided";
        });
    JUDGED.forEach(verdict -> json.put(Choices.name(verdict), count(verdict)));
    if (repairing) {
      json.put("repaired", repaired());
    }
    Map<String, Long> unjudged = new LinkedHashMap<>();
    unjudged().forEach(verdict -> unjudged.put(Choices.name(verdict), count(verdict)));
    json.put("unjudged", unjudged);
    json.put("refused", count(Verdict.REFUSED));
    json.put("notes", List.copyOf(Sets.union(doubts, notes)));
    json.put("examples", examples.all().stream().map(Example::json).toList());
    if (repairing) {
      json.put("repairedRows", json(this::repaired, repairedExamples));
      json.put("stillWrong", json(this::stillWrong, stillWrong.all()));
    }
    return Json.text(json);
  }

  public List<String> lines() {
    List<String> lines = repairing ? repairLines() : differenceLines();
    if (count(Verdict.REFUSED) > 0) {
      lines.add(
          line("refused", count(Verdict.REFUSED)) + "  the sink has skipped it as a bad record");
    }
    unjudged()
        .forEach(
            verdict -> lines.add(line("not judged", count(verdict)) + "  " + verdict.reason()));
    lines.addAll(Sets.union(doubts, notes));
    lines.add(
        switch (outcome()) {
          case SUCCESS ->
              differences() == 0
                  ? "The topic and the table agree."
                  : "The topic and the table agree now.";
          case PIPELINE_WRONG ->
              "The topic and the table disagree on "
                  + Words.count(differences() - repaired(), "row")
                  + ".";
          case UNDECIDED, FAILURE -> "No difference is known, but not everything could be judged.";
        });
    return lines;
  }

  private List<String> differenceLines() {
    List<String> lines = new ArrayList<>();
    examples.all().forEach(example -> lines.add(example.text()));
    JUDGED.forEach(verdict -> lines.add(line(Choices.name(verdict), count(verdict))));
    return lines;
  }

  private List<String> repairLines() {
    List<String> lines = new ArrayList<>();
    addSection("Repaired:", repairedExamples, lines);
    addSection("Still wrong:", stillWrong.all(), lines);
    lines.add(String.format("%24s %13s %13s", "found", "repaired", "still wrong"));
    lines.add(line("equal", count(Verdict.EQUAL)));
    for (Verdict kind : DIFFERENCES) {
      lines.add(
          String.format(
              "%s %13s %13s",
              line(Choices.name(kind), count(kind)),
              Words.number(repaired(kind)),
              Words.number(stillWrong(kind))));
    }
    return lines;
  }

  private static void addSection(String heading, Collection<Example> shown, List<String> lines) {
    if (!shown.isEmpty()) {
      lines.add(heading);
      shown.forEach(example -> lines.add(example.text().indent(2).stripTrailing()));
    }
  }

  private static Map<String, Object> json(ToLongFunction<Verdict> rows, Collection<Example> shown) {
    Map<String, Object> json = new LinkedHashMap<>();
    DIFFERENCES.forEach(kind -> json.put(Choices.name(kind), rows.applyAsLong(kind)));
    json.put("examples", shown.stream().map(Example::json).toList());
    return json;
  }

  private long repaired() {
    return DIFFERENCES.stream().mapToLong(this::repaired).sum();
  }

  private long repaired(Verdict kind) {
    return repaired.getOrDefault(kind, 0L);
  }

  private long stillWrong(Verdict kind) {
    return count(kind) - repaired(kind);
  }

  private List<Verdict> unjudged() {
    return counts.keySet().stream().filter(Verdict::isUnjudged).toList();
  }

  private static String line(String name, long count) {
    return String.format("%-10s %13s", name, Words.number(count));
  }
}
