package io.hbaseconnect.e2e.benchmark;

import com.google.common.math.DoubleMath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The results, as Markdown tables and a chart of the ratios. Only the log compares them with their
 * targets.
 */
final class Report {
  private static final int BAR_START = 330;
  private static final int PIXELS_PER_DOUBLING = 80;

  private final List<String> lines =
      new ArrayList<>(
          List.of("| Work | Ours | Compared with | Ratio |", "| --- | --- | --- | --- |"));
  private final List<String> sized =
      new ArrayList<>(
          List.of(
              "| Work | Records | Ours | The bare client | Our rate over its | Ours, a tenth | Its,"
                  + " a tenth |",
              "| --- | --- | --- | --- | --- | --- | --- |"));
  private final Map<String, Double> bars = new LinkedHashMap<>();

  /** How long some work took us, and a bare client. */
  record Seconds(double ours, double bare) {}

  void sizes(String work, int records, Seconds tenth, Seconds all) {
    String line =
        String.format(
            Locale.ROOT,
            "| %s | %,d | %.1f s | %.1f s | %.2f | %.1f s | %.1f s |",
            work,
            records,
            all.ours,
            all.bare,
            all.bare / all.ours,
            tenth.ours,
            tenth.bare);
    sized.add(line);
    System.err.println(line);
  }

  /** Both samples are records a second. */
  void ratio(String work, Sample ours, String rival, Sample theirs, double target) {
    Sample ratio = ours.over(theirs);
    row(
        work,
        ours.print("%,.0f") + "/s",
        rival + ": " + theirs.print("%,.0f") + "/s",
        ratio.print("%.2f"),
        Double.toString(target),
        ratio.median() >= target);
    bars.put(work + " : " + rival, ratio.median());
  }

  void row(String work, String ours, String rival, String ratio, String target, boolean holds) {
    String line = "| " + String.join(" | ", work, ours, rival, ratio) + " |";
    lines.add(line);
    System.err.println(holds ? line : line + " misses its target of " + target);
  }

  String table() {
    return String.join("\n", lines) + "\n\n" + String.join("\n", sized) + "\n";
  }

  String chart() {
    StringBuilder svg = new StringBuilder();
    int y = 40;
    for (Map.Entry<String, Double> bar : bars.entrySet()) {
      double ratio = bar.getValue();
      svg.append(
          String.format(
              Locale.ROOT,
              "<text x='%d' y='%d' text-anchor='end'>%s</text><rect x='%d' y='%d' width='%d'"
                  + " height='16' fill='#4c8dae'/><rect x='%d' y='%d' width='2' height='22'/><text"
                  + " x='%d' y='%d'>%.2f</text>\n",
              BAR_START - 8,
              y + 13,
              bar.getKey(),
              BAR_START,
              y,
              width(ratio),
              BAR_START + width(1),
              y - 3,
              BAR_START + Math.max(width(ratio), width(1)) + 8,
              y + 13,
              ratio));
      y += 28;
    }
    return "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='"
        + y
        + "' font-family='sans-serif' font-size='13'>\n"
        + "<rect width='100%' height='100%' fill='white'/>\n"
        + "<text x='10' y='20'>Our rate over the other's, on a logarithmic scale. The black mark is"
        + " an equal rate.</text>\n"
        + svg
        + "</svg>\n";
  }

  private static int width(double ratio) {
    return (int) Math.max(1, PIXELS_PER_DOUBLING * DoubleMath.log2(ratio / 0.2));
  }
}
