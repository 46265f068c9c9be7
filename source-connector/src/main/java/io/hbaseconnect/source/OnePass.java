package io.hbaseconnect.source;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.connection.Cluster;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.progress.Share;
import io.hbaseconnect.source.scan.Readers;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Reads what a source would send in its first pass, outside a worker and without storing offsets.
 */
public final class OnePass {
  private OnePass() {}

  /** Goes on for as long as the receiver returns true. */
  public static void read(Map<String, String> settings, Predicate<SourceRecord> receiver)
      throws InterruptedException {
    SourceConfig config =
        new SourceConfig(
            Maps.filterKeys(settings, key -> !key.equals(SourceConfig.HEARTBEAT_TOPIC)));
    List<Share> shares;
    try (Cluster cluster = Cluster.open(config.connection())) {
      shares =
          Tables.regions(Tables.find(config, cluster), cluster).deal(1).stream()
              .flatMap(List::stream)
              .toList();
    }
    try (Readers readers = new Readers(config, 0)) {
      readers.readOnce(shares);
      for (boolean more = true; more; ) {
        boolean passed = readers.havePassed();
        List<SourceRecord> records = readers.poll();
        more = records.stream().allMatch(receiver) && !(passed && records.isEmpty());
      }
    }
  }
}
