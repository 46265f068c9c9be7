package io.hbaseconnect.sink.bulk;

import static java.util.Objects.requireNonNullElse;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a task's consumer publishes over JMX, and Connect does not tell the task. Consumers with one
 * client id share their beans, so only those under the id that the worker makes for the task count.
 */
public final class ConsumerBeans {
  private static final Logger log = LoggerFactory.getLogger(ConsumerBeans.class);
  private static final String COORDINATOR = "consumer-coordinator-metrics";

  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final String clientId;
  private boolean warned;

  public ConsumerBeans(String connector, int task) {
    clientId = "connector-consumer-" + connector + "-" + task;
  }

  /**
   * The records that it has yet to fetch, in the partitions that it has fetched from. None if its
   * heartbeats cannot be seen, without which no load is written.
   */
  long lag() {
    if (own(COORDINATOR).isEmpty()) {
      if (!warned) {
        log.warn(
            "The task uses only puts, as it finds no JMX beans of a consumer {}. For bulk loads,"
                + " set neither consumer.override.client.id nor the worker's consumer.client.id,"
                + " and keep the JMX reporter in consumer.metric.reporters. If that is so already,"
                + " restart the task: a predecessor that was slow to stop has removed the beans.",
            clientId);
      }
      warned = true;
      return 0;
    }
    // Some clients publish a topic twice: with its dots, and with underscores in their place.
    Map<String, Long> partitions = new HashMap<>();
    own("consumer-fetch-manager-metrics").stream()
        .filter(bean -> bean.getKeyProperty("partition") != null)
        .forEach(
            bean ->
                partitions.merge(
                    tag(bean, "topic").replace('.', '_') + "/" + tag(bean, "partition"),
                    read(bean, "records-lag"),
                    Math::max));
    return partitions.values().stream().mapToLong(Long::longValue).sum();
  }

  /** How many of its heartbeats the group's coordinator has answered. */
  public long heartbeats() {
    return own(COORDINATOR).stream().mapToLong(bean -> read(bean, "heartbeat-total")).sum();
  }

  private List<ObjectName> own(String type) {
    try {
      return server.queryNames(new ObjectName("kafka.consumer:type=" + type + ",*"), null).stream()
          .filter(bean -> clientId.equals(tag(bean, "client-id")))
          .toList();
    } catch (JMException e) {
      throw new ConnectException("Cannot find the consumer's metrics.", e);
    }
  }

  /** A partition's bean gets its attributes one by one, and goes when the partition does. */
  private long read(ObjectName bean, String attribute) {
    try {
      return ((Number) server.getAttribute(bean, attribute)).longValue();
    } catch (InstanceNotFoundException | AttributeNotFoundException e) {
      return 0;
    } catch (JMException e) {
      throw new ConnectException("Cannot read the consumer's " + attribute + ".", e);
    }
  }

  private static String tag(ObjectName bean, String key) {
    String value = requireNonNullElse(bean.getKeyProperty(key), "");
    return value.startsWith("\"") ? ObjectName.unquote(value) : value;
  }
}
