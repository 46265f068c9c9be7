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

  private final Metrics metrics =
      new Metrics(
          new MetricConfig(),
          List.of(new JmxReporter()),
          Time.SYSTEM,
          new KafkaMetricsContext("kafka.connect"));
  private int sends;

  @AfterEach
  void unpublish() {
    metrics.close();
  }

  @Test
  void quickDeadLetterIsSentOnce() {
    // Of a record that the converter could not read, which is not the task's concern.
    publishFailures().record();

    assertThat(reject(() -> {})).isDone();
    assertThat(sends).isOne();
  }

  @Test
  void refusedDeadLetterFailsTheTask() {
    Sensor failures = publishFailures();

    assertThatThrownBy(() -> reject(failures::record))
        .hasMessageContaining("does not take this record");
  }

  @Test
  void withoutBeansThreeQuickSendsCountAsARefusal() {
    assertThatThrownBy(() -> reject(() -> {})).hasMessageContaining("does not take this record");
    assertThat(sends).isEqualTo(3);
  }

  private Sensor publishFailures() {
    Sensor failures = metrics.sensor("failures");
    failures.add(
        metrics.metricName(
            "deadletterqueue-produce-failures",
            "task-error-metrics",
            "",
            "connector",
            CONNECTOR,
            "task",
            "2"),
        new CumulativeSum());
    return failures;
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
