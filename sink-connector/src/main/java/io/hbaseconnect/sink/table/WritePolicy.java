package io.hbaseconnect.sink.table;

import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.dedup.ReplayGuard;

/** How one topic's changes are written. The changes of a topic share one instance. */
public final class WritePolicy {
  private final TopicConfig config;
  private final ReplayGuard guard;

  public WritePolicy(TopicConfig config, boolean guardsAll, boolean hasTransforms) {
    this.config = config;
    guard = new ReplayGuard(config, guardsAll, hasTransforms);
  }

  public TopicConfig config() {
    return config;
  }

  public ReplayGuard guard() {
    return guard;
  }

  /**
   * Whether the task gives the change its timestamp, so that it cannot land late and win. Beside
   * appends and increments it must not, as the server stamps those itself.
   */
  public boolean stamps(RowChange change) {
    return change.timestamp() == RowChange.CLOCK && !guard.guardsAll() && !config.needsGuard();
  }

  /** Whether the server dates the change's cells, so that their timestamp is not known. */
  public boolean leavesTimeToServer(RowChange change) {
    return change.action() == RowChange.Action.APPEND
        || change.action() == RowChange.Action.INCREMENT
        || (change.timestamp() == RowChange.CLOCK && !stamps(change));
  }

  public boolean advances(RowChange change) {
    return config.advances() && !change.exact() && change.timestamp() != RowChange.NEWEST;
  }
}
