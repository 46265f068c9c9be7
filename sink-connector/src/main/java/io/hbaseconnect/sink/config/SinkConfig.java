package io.hbaseconnect.sink.config;

import com.google.common.primitives.Ints;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerConfig;

/** All of a sink's settings. The constructor throws {@link InvalidSetting} for the first fault. */
public final class SinkConfig {
  public static final String CELL_LIMIT = "hbase.client.keyvalue.maxsize";
  public static final long DEFAULT_CELL_LIMIT = 10 << 20;

  private static final String WRITE_BUFFER = "hbase.client.write.buffer";

  private final Settings settings;
  private final ConnectionSettings connection;
  private final TopicConfigs topics;
  private final long writeBuffer;
  private final long cellLimit;
  private final Optional<BulkLoadConfig> bulkLoad;

  public SinkConfig(Map<String, String> given) {
    settings = new Settings(SinkKeys.all(), given);
    connection = new ConnectionSettings(settings);
    topics = new TopicConfigs(settings.given());
    bulkLoad = BulkLoadConfig.read(settings, topics);
    writeBuffer = connection.number(WRITE_BUFFER, 2 << 20);
    long limit = connection.number(CELL_LIMIT, DEFAULT_CELL_LIMIT);
    cellLimit = limit > 0 ? limit : Long.MAX_VALUE;
    if (writeBuffer < 1 || writeBuffer > 128 << 20) {
      throw new InvalidSetting(WRITE_BUFFER, "Expected 1 to 134217728 bytes.");
    }
    if (sendsOutcomes()
        && outcomeProducer().getOrDefault(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, "").isEmpty()) {
      throw new InvalidSetting(
          SinkKeys.OUTCOME_PRODUCER + ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
          "The outcome topic needs the brokers' addresses, which a worker does not tell its"
              + " connectors.");
    } else if (!sendsOutcomes() && settings.text(SinkKeys.OUTCOME_TOPIC).isPresent()) {
      throw new InvalidSetting(
          SinkKeys.OUTCOME_TOPIC,
          "Only checked records have an outcome. Set " + SinkKeys.CHECK_COLUMN + ".");
    }
  }

  public String name() {
    return settings.given().getOrDefault("name", "");
  }

  public ConnectionSettings connection() {
    return connection;
  }

  public TopicConfigs topics() {
    return topics;
  }

  /** Nothing for a sink that only puts. */
  public Optional<BulkLoadConfig> bulkLoad() {
    return bulkLoad;
  }

  /** The consumer's session, or Kafka's default: a worker does not tell its own settings. */
  public Duration session() {
    String own = settings.given().getOrDefault("consumer.override.session.timeout.ms", "");
    return Duration.ofMillis(Objects.requireNonNullElse(Ints.tryParse(own.strip()), 45_000));
  }

  public boolean autoflush() {
    return settings.getBoolean(SinkKeys.AUTOFLUSH);
  }

  public Duration linger() {
    return Duration.ofMillis(
        Math.min(settings.getLong(SinkKeys.LINGER), Duration.ofDays(1).toMillis()));
  }

  /** The bytes of cells in one batch. */
  public long writeBuffer() {
    return writeBuffer;
  }

  /** The most bytes of one cell, with its address. */
  public long cellLimit() {
    return cellLimit;
  }

  public boolean toleratesBadRecords() {
    return settings.given().getOrDefault("errors.tolerance", "").strip().equalsIgnoreCase("all");
  }

  public boolean hasDeadLetterTopic() {
    return !settings.given().getOrDefault("errors.deadletterqueue.topic.name", "").isBlank();
  }

  public boolean hasTransforms() {
    return !settings.given().getOrDefault("transforms", "").isBlank();
  }

  public boolean sendsOutcomes() {
    return !outcomeTopics().isEmpty();
  }

  public List<String> outcomeTopics() {
    return topics.all().stream()
        .map(TopicConfig::check)
        .filter(Objects::nonNull)
        .map(CheckConfig::outcomeTopic)
        .filter(Objects::nonNull)
        .toList();
  }

  public Map<String, String> outcomeProducer() {
    return settings.below(SinkKeys.OUTCOME_PRODUCER);
  }
}
