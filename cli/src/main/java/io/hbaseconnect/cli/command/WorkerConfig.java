package io.hbaseconnect.cli.command;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A worker's settings, and what they make of a connector's. */
public final class WorkerConfig {
  /** For a command that was given no worker's file. */
  public static final WorkerConfig NONE = new WorkerConfig(Map.of());

  private static final Pattern ACCESS =
      Pattern.compile("bootstrap\\.servers|client\\.dns\\.lookup|(security|ssl|sasl)\\..*");

  private final Map<String, String> settings;
  private final Plugins plugins;

  public WorkerConfig(Map<String, String> settings) {
    this.settings = settings;
    plugins =
        new Plugins(
            Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(settings.getOrDefault("plugin.path", ""))
                .map(Path::of)
                .toList());
  }

  static WorkerConfig parse(byte[] file) throws IOException {
    Properties worker = new Properties();
    worker.load(new ByteArrayInputStream(file));
    return new WorkerConfig(
        new TreeMap<>(Maps.transformValues(Maps.fromProperties(worker), String::strip)));
  }

  public WorkerConfig with(String key, String value) {
    Map<String, String> changed = new TreeMap<>(settings);
    changed.put(key, value);
    return new WorkerConfig(changed);
  }

  public Plugins plugins() {
    return plugins;
  }

  /**
   * Settings with the values that the worker's config providers give for their variables. The
   * worker's own are resolved only as they are needed, since this machine may lack its other files.
   */
  public Map<String, String> resolve(Map<String, String> given) {
    return new ConfigProviders(settings, plugins).resolve(given);
  }

  public boolean knowsKafka() {
    return settings.containsKey(BOOTSTRAP_SERVERS_CONFIG);
  }

  /** The address and the login with which a connector's consumer reaches Kafka. */
  public Map<String, Object> kafkaAccess(Map<String, String> connector) {
    if (!knowsKafka()) {
      throw new Mistake(
          "Kafka's address is not known. Give --worker-config with the worker's file, or"
              + " --bootstrap-server.");
    }
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(below(settings, "consumer."));
    all.putAll(below(connector, "consumer.override."));
    return new HashMap<>(resolve(Maps.filterKeys(all, key -> ACCESS.matcher(key).matches())));
  }

  /** What the connector, or else the worker, sets for its consumer. */
  public String consumer(Map<String, String> connector, String key, String fallback) {
    String value =
        connector.getOrDefault(
            "consumer.override." + key, settings.getOrDefault("consumer." + key, fallback));
    return resolve(Map.of(key, value)).getOrDefault(key, fallback);
  }

  /** The settings that hold for a converter: the connector's if it names one, else the worker's. */
  public Map<String, String> converter(String key, Map<String, String> connector) {
    return connector.getOrDefault(key, "").isBlank()
        ? resolve(Maps.filterKeys(settings, name -> name.equals(key) || name.startsWith(key + ".")))
        : connector;
  }

  /** The settings that start with a prefix, without it. A plugin gets their blanks too. */
  public static Map<String, String> below(Map<String, String> all, String prefix) {
    Map<String, String> own = new TreeMap<>();
    Maps.filterKeys(all, key -> key.startsWith(prefix))
        .forEach((key, value) -> own.put(key.substring(prefix.length()), value));
    return own;
  }
}
