package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;

/** How rows differ from their model, in the three kinds that {@code verify} counts. */
record Differences(Map<String, ?> missing, Map<String, ?> extra, Map<String, ?> different) {
  static Differences between(
      Map<String, Map<String, String>> expected, Map<String, Map<String, String>> found) {
    MapDifference<String, Map<String, String>> all = Maps.difference(expected, found);
    return new Differences(
        all.entriesOnlyOnLeft(), all.entriesOnlyOnRight(), all.entriesDiffering());
  }

  List<Integer> counts() {
    return List.of(missing.size(), extra.size(), different.size());
  }

  void assertNone(String where) {
    assertThat(counts())
        .as(
            "%s: missing %.1000s, extra %.1000s, different %.1000s",
            where, missing, extra, different)
        .containsOnly(0);
  }
}
