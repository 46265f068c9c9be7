package io.hbaseconnect.cli.status;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.common.metrics.Pace;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RangeWatermarks;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.Watermark;
import io.hbaseconnect.source.send.SnapshotProgress;
import io.hbaseconnect.source.state.TaskReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** How far a source has read one table. */
final class TableStatus {
  /** A source that is no further behind than this, beyond its own pauses, has caught up. */
  private static final Duration CAUGHT_UP = Duration.ofSeconds(30);

  private TableStatus() {}

  /** By what its running tasks report. */
  static StatusLine live(TableConfig config, List<TaskReport> reports, long nowMillis) {
    long deliveredUpTo = reports.stream().mapToLong(TaskReport::deliveredUpTo).min().orElseThrow();
    long retrying = greatest(reports, "retrying-ms");
    String outage =
        retrying == 0 ? "" : " HBase has not answered for " + Words.span(retrying) + ".";
    Map<String, Object> facts = facts(config, deliveredUpTo >= 0);
    facts.put("retryingMs", retrying);
    if (deliveredUpTo < 0) {
      long rows = sum(reports, "snapshot-rows");
      long regions = sum(reports, "snapshot-regions-remaining");
      facts.putAll(ImmutableMap.of("snapshotRows", rows, "snapshotRegionsRemaining", regions));
      long percent = estimates(reports, "snapshot-percent").getMin();
      LongSummaryStatistics times = estimates(reports, "snapshot-ms-left");
      long left = times.getMin() < 0 ? Pace.UNKNOWN : times.getMax();
      facts.putAll(ImmutableMap.of("snapshotPercent", percent, "snapshotMsLeft", left));
      return line(
          config,
          "the snapshot has read "
              + Words.count(rows, "row")
              + ", with "
              + Words.count(regions, "region")
              + " to go. "
              + SnapshotProgress.sentences(percent, left)
              + outage,
          facts,
          false);
    }
    long lag = Math.max(0, nowMillis - deliveredUpTo);
    long sweepAge = greatest(reports, "sweep-age-ms");
    long repairs = sum(reports, "sweep-repairs");
    facts.putAll(ImmutableMap.of("lagMs", lag, "sweepAgeMs", sweepAge, "sweepRepairs", repairs));
    long owed = sum(reports, "owed-keys");
    boolean refills = greatest(reports, TaskReport.REFILLS) > 0;
    facts.putAll(ImmutableMap.of("owedKeys", owed, "refills", refills));
    boolean caughtUp = isCaughtUp(config, lag) && owed == 0 && !refills;
    return line(
        config,
        (caughtUp ? "caught up" : "behind")
            + ", with a lag of "
            + Words.span(lag)
            + ". Every key was checked within the last "
            + Words.span(sweepAge)
            + ", and sweeps have repaired "
            + Words.count(repairs, "row")
            + "."
            + (owed == 0
                ? ""
                : " The topic is owed "
                    + Words.count(owed, "key")
                    + ", on which a transform, a converter or the broker has failed. Set"
                    + " errors.log.enable=true to see why.")
            + (refills ? " Sweeps are sending the whole table to its topic." : "")
            + outage,
        facts,
        caughtUp);
  }

  /** By its stored offsets, which move only with a record. */
  static StatusLine stored(
      TableConfig config, RangeWatermarks offsets, List<RowKey> regionStarts, long nowMillis) {
    NavigableSet<RowKey> starts = new TreeSet<>(regionStarts);
    long regions =
        starts.stream()
            .filter(
                start -> offsets.least(new KeyRange(start, starts.higher(start))).needsSnapshot())
            .count();
    Watermark least = offsets.least(KeyRange.ALL);
    Map<String, Object> facts = facts(config, !least.needsSnapshot());
    if (least.needsSnapshot()) {
      facts.put("snapshotRegionsRemaining", regions);
      return line(
          config,
          "by the stored offsets, the snapshot has " + Words.count(regions, "region") + " to go.",
          facts,
          false);
    } else if (!config.reading().follows() || least.done() >= config.reading().timeEnd()) {
      return line(config, "all has been read.", facts, true);
    }
    long lag = Math.max(0, nowMillis - least.done());
    facts.put("lagMs", lag);
    return line(
        config,
        "by the stored offsets, the lag is at most "
            + Words.span(lag)
            + ". They move only with a record or a heartbeat.",
        facts,
        isCaughtUp(config, lag));
  }

  private static boolean isCaughtUp(TableConfig config, long lag) {
    return lag - config.reading().delayMillis() - config.reading().pollIntervalMillis()
        <= CAUGHT_UP.toMillis();
  }

  private static Map<String, Object> facts(TableConfig config, boolean snapshotEnded) {
    return new LinkedHashMap<>(
        ImmutableMap.of("table", config.table().getNameAsString(), "snapshotEnded", snapshotEnded));
  }

  private static StatusLine line(
      TableConfig config, String text, Map<String, Object> facts, boolean caughtUp) {
    facts.put("caughtUp", caughtUp);
    return new StatusLine(
        "Table " + config.table() + ": " + text,
        facts,
        caughtUp ? Outcome.SUCCESS : Outcome.UNDECIDED);
  }

  /** Tasks read side by side, so the slowest decides. An earlier release's has no estimate. */
  private static LongSummaryStatistics estimates(List<TaskReport> reports, String metric) {
    return reports.stream()
        .mapToLong(report -> report.metrics().getOrDefault(metric, Pace.UNKNOWN))
        .summaryStatistics();
  }

  private static long sum(List<TaskReport> reports, String metric) {
    return reports.stream().mapToLong(report -> report.metric(metric)).sum();
  }

  private static long greatest(List<TaskReport> reports, String metric) {
    return reports.stream().mapToLong(report -> report.metric(metric)).max().orElse(0);
  }
}
