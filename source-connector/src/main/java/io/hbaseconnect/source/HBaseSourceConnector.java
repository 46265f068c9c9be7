package io.hbaseconnect.source;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.Version;
import io.hbaseconnect.common.catalog.hive.MetastoreWait;
import io.hbaseconnect.source.assignment.RegionMonitor;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.peer.PeerKeeper;
import io.hbaseconnect.source.offset.OffsetFormat;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.validation.SourceValidator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Sends the rows of HBase tables to Kafka, and then follows their changes. */
public final class HBaseSourceConnector extends SourceConnector {
  private @Nullable MetastoreWait entries;
  private volatile @Nullable RegionMonitor monitor;
  private volatile @Nullable PeerKeeper peer;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return SourceConfig.definition();
  }

  @Override
  public Config validate(Map<String, String> given) {
    return SourceValidator.validate(given);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return HBaseSourceTask.class;
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    return ExactlyOnceSupport.SUPPORTED;
  }

  @Override
  public void start(Map<String, String> given) {
    entries = MetastoreWait.start(given, context(), SourceConfig::resolve, this::startMonitor);
  }

  private void startMonitor(Map<String, String> settings) {
    SourceConfig config = new SourceConfig(settings);
    RegionMonitor started =
        new RegionMonitor(config, context()::requestTaskReconfiguration, this::fail);
    started.start();
    monitor = started;
    PeerKeeper keeper = new PeerKeeper(config, started::tables, context());
    peer = keeper;
    keeper.start();
  }

  /** Connect never stops a connector that has failed, and its peer must not stay. */
  private void fail(Exception cause) {
    if (peer != null) {
      peer.close();
    }
    context().raiseError(cause);
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    Map<String, String> settings = requireNonNull(entries).settings();
    List<List<TableSplit>> assignments = requireNonNull(monitor).assign(maxTasks);
    return IntStream.range(0, assignments.size())
        .mapToObj(task -> HBaseSourceTask.config(settings, task, assignments.get(task)))
        .toList();
  }

  /**
   * Refuses what no task would find or understand. A null offset clears its partition, whatever it
   * is.
   */
  @Override
  public boolean alterOffsets(
      Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
    for (Map.Entry<Map<String, ?>, Map<String, ?>> change : offsets.entrySet()) {
      try {
        if (change.getValue() != null) {
          SourcePartition.parse(change.getKey());
          OffsetFormat.read(change.getValue());
        }
      } catch (IllegalArgumentException e) {
        throw new ConnectException(
            "Cannot store the offset for " + change.getKey() + ". " + e.getMessage(), e);
      }
    }
    return true;
  }

  @Override
  public void stop() {
    if (entries != null) {
      entries.close();
    }
    if (monitor != null) {
      monitor.close();
    }
    if (peer != null) {
      peer.close();
    }
  }
}
