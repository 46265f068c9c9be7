package io.hbaseconnect.source.task;

import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.SourceConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;

/** Reads what a source would send in its snapshot, outside a worker and without storing offsets. */
public final class SnapshotPreview {
  private SnapshotPreview() {}

  /** Goes on for as long as the receiver returns true. */
  public static void read(Map<String, String> settings, Predicate<SourceRecord> receiver)
      throws InterruptedException {
    SourceConfig config = new SourceConfig(withoutSideEffects(settings));
    List<TableSplit> splits;
    try (HBaseClient client = HBaseClient.open(config.connection())) {
      splits =
          TableDiscovery.regions(TableDiscovery.find(config, client), client).assign(1).stream()
              .flatMap(List::stream)
              .toList();
    }
    try (TaskReaders readers = TaskReaders.readOnce(config, splits)) {
      for (boolean more = true; more; ) {
        boolean cycled = readers.haveCycled();
        List<SourceRecord> records = readers.poll();
        more = records.stream().allMatch(receiver) && !(cycled && records.isEmpty());
      }
    }
  }

  /** The settings that a preview runs with, which need no right to write. */
  public static Map<String, String> withoutSideEffects(Map<String, String> settings) {
    Map<String, String> own = new HashMap<>(settings);
    own.keySet()
        .removeIf(
            key ->
                key.equals(SourceConfig.HEARTBEAT_TOPIC)
                    || key.endsWith("." + ReadSettings.RECONCILE));
    own.put(ReadSettings.RECONCILE, "false");
    own.remove(LogSettings.CAPTURE);
    // Under reconciliation strict deletes ask for nothing more, and a preview follows no deletes.
    own.replaceAll(
        (key, value) ->
            key.endsWith(ReadSettings.DELETES) && value.strip().equalsIgnoreCase("strict")
                ? "ignore"
                : value);
    return own;
  }
}
