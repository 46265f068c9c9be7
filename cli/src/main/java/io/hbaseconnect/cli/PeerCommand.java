package io.hbaseconnect.cli;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers.Backlog;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import picocli.CommandLine.Command;

@Command(
    name = "peer",
    description = "Works with the replication peers of sources that follow HBase's log.",
    subcommands = {PeerList.class, PeerRemove.class},
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect peer list source.properties",
      "  hbase-connect peer remove source.properties --connector orders-source --yes"
    })
final class PeerCommand {
  /**
   * One line for each peer of the chosen connectors: its id, its connector, and the log files that
   * it holds back.
   */
  static List<String> describe(ReplicationPeers peers, Predicate<String> connectors, boolean json) {
    Map<String, Backlog> backlogs = peers.backlogs();
    return Maps.filterValues(peers.ours(), connectors::test).entrySet().stream()
        .map(
            peer -> {
              Map<String, Object> fields =
                  ImmutableMap.of(
                      "peer",
                      peer.getKey(),
                      "connector",
                      peer.getValue(),
                      "backlogFiles",
                      backlogs.getOrDefault(peer.getKey(), new Backlog(0, 0)).files());
              return json ? Json.text(fields) : Joiner.on('\t').join(fields.values());
            })
        .toList();
  }
}
