package io.hbaseconnect.sink.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.CumulativeSum;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The worker returns a future that has succeeded both for a refusal and for a very quick send. */
class KafkaRecordReporterTest {
  private static final String CONNECTOR = "sales:orders";
  private static final String REFUSED = "does not take this record";

  private final Metrics metrics =
      new Metrics(
          new MetricConfig(),
          List.of(new JmxReporter()),
          Time.SYSTEM,
          new KafkaMetricsContext("kafka.connect"));
  private final Sensor requests = publish("deadletterqueue-produce-requests");
  private final Sensor failures = publish("deadletterqueue-produce-failures");
  private int sends;

  @AfterEach
  void unpublish() {
    metrics.close();
  }

  @Test
  void quickDeadLetterIsSentOnce() {
    // Of a record that the converter could not read, which is not the task's concern.
    refuse();

    assertThat(reject(requests::record)).isDone();
    assertThat(sends).isOne();
  }

  @Test
  void refusedDeadLetterFailsTheTask() {
    requests.record();

    assertThatThrownBy(() -> reject(this::refuse)).hasMessageContaining(REFUSED);
  }

  @Test
  void cancelledTaskDoesNotTrustTheCountsOfItsSuccessor() {
    requests.record();

    assertThatThrownBy(() -> reject(() -> {})).hasMessageContaining(REFUSED);
  }

  @Test
  void withoutBeansThreeQuickSendsCountAsARefusal() {
    metrics.close();

    assertThatThrownBy(() -> reject(requests::record)).hasMessageContaining(REFUSED);
    assertThat(sends).isEqualTo(3);
  }

  private void refuse() {
    requests.record();
    failures.record();
  }

  private Sensor publish(String name) {
    Sensor sensor = metrics.sensor(name);
    sensor.add(
        metrics.metricName(name, "task-error-metrics", "", "connector", CONNECTOR, "task", "2"),
        new CumulativeSum());
    return sensor;
  }

  private Future<?> reject(Runnable onSend) {
    SinkConfig config =
        new SinkConfig(
            Map.of(
                "name", CONNECTOR,
                "hbase.zookeeper.quorum", "localhost",
                "errors.tolerance", "all",
                "errors.deadletterqueue.topic.name", "dead"));
    try (KafkaRecordReporter reporter =
        new KafkaRecordReporter(
            config,
            2,
            (record, error) -> {
              sends++;
              onSend.run();
              return CompletableFuture.completedFuture(null);
            })) {
      SinkRecord record = new SinkRecord("t", 0, null, null, null, null, 0);
      return reporter.reject(new PartitionOffsetTracker().add(record, 0), "It is bad.");
    }
  }
}
