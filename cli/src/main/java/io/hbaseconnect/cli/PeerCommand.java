package io.hbaseconnect.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.hbaseconnect.source.feed.log.peer.ReplicationPeers;
import io.hbaseconnect.source.feed.log.peer.SenderQueue;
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
  /** The peers of the chosen connectors. One is in use while a task listens for it. */
  static List<Map<String, Object>> describe(ReplicationPeers peers, Predicate<String> connectors) {
    ListMultimap<String, SenderQueue> queues = peers.queues();
    return Maps.filterValues(peers.ours(), connectors::test).entrySet().stream()
        .<Map<String, Object>>map(
            peer ->
                ImmutableMap.of(
                    "peer",
                    peer.getKey(),
                    "connector",
                    peer.getValue(),
                    "backlogFiles",
                    queues.get(peer.getKey()).stream().mapToLong(SenderQueue::filesBehind).sum(),
                    "inUse",
                    peers.hasReceivers(peer.getKey())))
        .toList();
  }
}
