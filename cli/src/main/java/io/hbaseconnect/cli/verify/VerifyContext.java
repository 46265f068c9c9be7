package io.hbaseconnect.cli.verify;

import com.google.common.base.Stopwatch;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.RangeOptions;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.cli.worker.TopicReader;
import io.hbaseconnect.common.connection.HBaseClient;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * What either kind of pipeline works with.
 *
 * @param settings the connector's
 * @param ignored the columns of a sink, or the fields of a source, that are not compared
 */
record VerifyContext(
    Map<String, String> settings,
    WorkerConfig worker,
    RecordConverters converters,
    HBaseClient client,
    RangeOptions chosen,
    Set<String> ignored,
    Findings findings,
    Progress progress) {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);

  /** A look at the connector. */
  interface PaceCheck {
    Pipeline.Pace look() throws InterruptedException;
  }

  /** Waits while the connector is behind, up to a limit. */
  Pipeline.Pace awaitConnector(Duration limit, PaceCheck check) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    Pipeline.Pace pace = check.look();
    for (;
        pace == Pipeline.Pace.BEHIND && waited.elapsed().compareTo(limit) < 0;
        pace = check.look()) {
      progress.tell(() -> "Waiting for the connector.");
      Thread.sleep(LOOK_INTERVAL.toMillis());
    }
    return pace;
  }

  /** Returns the topics whose oldest records are gone. */
  Set<String> noteLostStarts(TopicReader topics) {
    Set<String> lost = topics.withoutStart();
    lost.forEach(
        topic ->
            findings.doubt(
                "The topic "
                    + topic
                    + " has lost its start, so its older records cannot be compared."));
    return lost;
  }
}
