package io.hbaseconnect.cli.status;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers.Backlog;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How far the region servers are behind with a source's log. */
final class PeerStatus {
  /** A busy server is a file or two ahead of its sender. */
  private static final int USUAL_FILES = 10;

  private static final Duration USUAL_LAG = Duration.ofMinutes(10);

  private PeerStatus() {}

  /** The backlog is null if no region server knows the peer. */
  static StatusLine of(String peer, @Nullable Backlog backlog) {
    if (backlog == null) {
      return new StatusLine(
          "Peer "
              + peer
              + ": it does not exist, so the source polls. Restart the connector to add it.",
          ImmutableMap.of("peer", peer, "exists", false),
          Outcome.UNDECIDED);
    }
    boolean behind = backlog.files() > USUAL_FILES || backlog.lagMillis() > USUAL_LAG.toMillis();
    return new StatusLine(
        "Peer "
            + peer
            + ": the region servers hold back "
            + Words.count(backlog.files(), "log file")
            + ", with a lag of "
            + Words.span(backlog.lagMillis())
            + "."
            + (behind
                ? " Check that the tasks run, and that the servers can reach "
                    + LogSettings.HOST
                    + "."
                : ""),
        ImmutableMap.of(
            "peer",
            peer,
            "exists",
            true,
            "backlogFiles",
            backlog.files(),
            "lagMs",
            backlog.lagMillis()),
        behind ? Outcome.UNDECIDED : Outcome.SUCCESS);
  }
}
