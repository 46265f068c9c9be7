package io.hbaseconnect.cli.worker;

import com.google.common.base.Throwables;
import io.hbaseconnect.cli.command.WorkerConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * What Kafka tells of some topics' settings. A refusal or an outage is an answer too, since neither
 * is a fault of the connector.
 *
 * @param address Kafka's
 * @param described each topic's settings, with the broker's defaults
 * @param missing the topics that do not exist
 * @param unseen for each other topic, a sentence that says why it was not described
 */
public record TopicSettings(
    String address,
    SortedMap<String, Map<String, String>> described,
    SortedSet<String> missing,
    SortedMap<String, String> unseen) {
  private static final int LIMIT_MILLIS = 10_000;

  public static TopicSettings read(
      WorkerConfig worker, Map<String, String> connector, Set<String> topics)
      throws InterruptedException {
    Map<String, Object> access = worker.kafkaAccess(connector);
    access.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, LIMIT_MILLIS);
    access.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, LIMIT_MILLIS);
    TopicSettings found =
        new TopicSettings(
            String.valueOf(access.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG)).replace(" ", ""),
            new TreeMap<>(),
            new TreeSet<>(),
            new TreeMap<>());
    Admin admin;
    try {
      admin = Admin.create(access);
    } catch (KafkaException e) {
      topics.forEach(topic -> found.unseen.put(topic, reason(e)));
      return found;
    }
    try {
      var resources =
          topics.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
      for (var answer : admin.describeConfigs(resources).values().entrySet()) {
        found.add(answer.getKey().name(), answer.getValue());
      }
    } finally {
      admin.close(Duration.ZERO);
    }
    return found;
  }

  private void add(String topic, Future<Config> answer) throws InterruptedException {
    try {
      Map<String, String> settings = new HashMap<>();
      for (ConfigEntry entry : answer.get().entries()) {
        if (entry.value() != null) {
          settings.put(entry.name(), entry.value());
        }
      }
      described.put(topic, settings);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        missing.add(topic);
      } else {
        unseen.put(topic, reason(e));
      }
    }
  }

  private static String reason(Exception failure) {
    if (failure.getCause() instanceof AuthorizationException) {
      return "The user lacks the right DescribeConfigs on it.";
    } else if (failure.getCause() instanceof TimeoutException) {
      return "Kafka does not answer.";
    }
    return String.valueOf(Throwables.getRootCause(failure).getMessage());
  }
}
