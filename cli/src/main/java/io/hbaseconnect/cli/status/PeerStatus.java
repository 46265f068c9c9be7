package io.hbaseconnect.cli.status;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import io.hbaseconnect.source.feed.log.peer.SenderQueue;
import java.util.List;
import java.util.Optional;

/** Whether a source's peer brings the log, as its connector has judged. */
final class PeerStatus {
  private PeerStatus() {}

  /** There is no report while the connector does not run, and no queue without the peer. */
  static StatusLine of(String peer, Optional<PeerReport> report, List<SenderQueue> queues) {
    long files =
        report
            .map(PeerReport::backlogFiles)
            .orElse(queues.stream().mapToLong(SenderQueue::filesBehind).sum());
    long lag = queues.stream().mapToLong(SenderQueue::lagMillis).max().orElse(0);
    Optional<String> problem =
        report.isPresent()
            ? report
                .get()
                .problem()
                .map(reason -> "It brings no log, so the source polls. " + reason)
            : Optional.of(
                queues.isEmpty()
                    ? "The connector adds it when it runs."
                    : "No running connector keeps it. See hbase-connect peer remove.");
    ImmutableMap.Builder<String, Object> facts =
        ImmutableMap.<String, Object>builder()
            .put("peer", peer)
            .put("exists", !queues.isEmpty())
            .put("active", problem.isEmpty())
            .put("backlogFiles", files)
            .put("lagMs", lag);
    problem.ifPresent(text -> facts.put("problem", text));
    return new StatusLine(
        "Peer "
            + peer
            + (queues.isEmpty()
                ? ": it does not exist."
                : ": the region servers hold back "
                    + Words.count(files, "log file")
                    + ", with a lag of "
                    + Words.span(lag)
                    + ".")
            + problem.map(text -> " " + text).orElse(""),
        facts.buildOrThrow(),
        problem.isEmpty() ? Outcome.SUCCESS : Outcome.UNDECIDED);
  }
}
