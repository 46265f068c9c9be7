package io.hbaseconnect.sink;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.Version;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.SinkConfigWarnings;
import io.hbaseconnect.sink.task.RunningSink;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adapts Connect's life cycle to a {@link RunningSink}. */
public final class HBaseSinkTask extends SinkTask {
  static final String NUMBER = "task.number";

  private static final Logger log = LoggerFactory.getLogger(HBaseSinkTask.class);

  private @Nullable RunningSink sink;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> settings) {
    SinkConfig config = new SinkConfig(settings);
    SinkConfigWarnings.of(config).forEach(warning -> log.warn("{}", warning));
    sink = RunningSink.start(config, Integer.parseInt(settings.getOrDefault(NUMBER, "0")), context);
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    requireNonNull(sink).assigned();
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    requireNonNull(sink).put(records);
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> delivered) {
    return requireNonNull(sink).preCommit(delivered);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    if (sink != null) {
      sink.revoked(partitions);
    }
  }

  @Override
  public void stop() {
    if (sink != null) {
      sink.close();
    }
  }
}
