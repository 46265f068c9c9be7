package io.hbaseconnect.common.metrics;

import java.lang.management.ManagementFactory;
import java.util.OptionalLong;
import javax.management.JMException;
import javax.management.ObjectName;

/** The worker's counts of a task's errors, which it tells the task only through JMX. */
public final class TaskErrorMetrics {
  private final String bean;

  public TaskErrorMetrics(String connector, int task) {
    bean =
        "kafka.connect:type=task-error-metrics,connector="
            + inBeanName(connector)
            + ",task="
            + task;
  }

  /** The records that have failed in any stage. Empty if the worker publishes no beans. */
  public OptionalLong recordFailures() {
    return read("total-record-failures");
  }

  /**
   * The dead letters that have been sent and have not failed, or 0 if the worker publishes no
   * beans. A failure is counted before its future is done.
   */
  public long deadLetters() {
    OptionalLong sent = read("deadletterqueue-produce-requests");
    OptionalLong failed = read("deadletterqueue-produce-failures");
    return sent.isPresent() && failed.isPresent() ? sent.getAsLong() - failed.getAsLong() : 0;
  }

  private OptionalLong read(String attribute) {
    try {
      Object count =
          ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName(bean), attribute);
      return OptionalLong.of(((Number) count).longValue());
    } catch (JMException unpublished) {
      return OptionalLong.empty();
    }
  }

  /** As Kafka spells a tag. Its own class for that is not in the same package in all versions. */
  private static String inBeanName(String connector) {
    return connector.matches("[\\w\\-%. \t]*") ? connector : ObjectName.quote(connector);
  }
}
