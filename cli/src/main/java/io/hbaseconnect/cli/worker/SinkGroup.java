package io.hbaseconnect.cli.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.WorkerConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A sink's consumer group. */
public final class SinkGroup implements AutoCloseable {
  private final Admin admin;
  private final String id;

  public SinkGroup(WorkerConfig worker, Map<String, String> sink) {
    admin = Admin.create(worker.kafkaAccess(sink));
    id =
        worker.consumer(
            sink,
            ConsumerConfig.GROUP_ID_CONFIG,
            "connect-" + sink.getOrDefault("name", "").strip());
  }

  /** Lacks the partitions for which nothing has been committed. */
  public Map<TopicPartition, Long> committed() throws InterruptedException {
    return Map.copyOf(
        Maps.transformValues(
            Maps.filterValues(
                await(admin.listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata()),
                Objects::nonNull),
            OffsetAndMetadata::offset));
  }

  /** Whether any of the sink's tasks runs. */
  public boolean hasMembers() throws InterruptedException {
    return !requireNonNull(await(admin.describeConsumerGroups(List.of(id)).all()).get(id))
        .members()
        .isEmpty();
  }

  @Override
  public void close() {
    admin.close();
  }

  private <T> T await(Future<T> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new Mistake(
          "Cannot describe the consumer group "
              + id
              + ". "
              + Throwables.getRootCause(e).getMessage());
    }
  }
}
