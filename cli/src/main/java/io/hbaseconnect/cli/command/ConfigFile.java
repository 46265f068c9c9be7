package io.hbaseconnect.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Utf8;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.catalog.hive.HCatalog;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.LiveChecks;
import io.hbaseconnect.sink.HBaseSinkConnector;
import io.hbaseconnect.sink.config.HiveEntries;
import io.hbaseconnect.source.HBaseSourceConnector;
import io.hbaseconnect.source.config.SourceConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigTransformer;

/** A connector's settings, from a file in one of the two forms that a worker takes. */
public record ConfigFile(Map<String, String> settings) {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  public static ConfigFile parse(String name, byte[] bytes) throws IOException {
    Map<String, String> settings = new TreeMap<>();
    String text = new String(bytes, UTF_8);
    try {
      if (text.indexOf('\0') >= 0) {
        throw new Mistake(name + " is not UTF-8 text. Save it as UTF-8.");
      } else if (text.stripLeading().startsWith("{")
          || name.toLowerCase(Locale.ROOT).endsWith(".json")) {
        JsonNode root = JSON.readTree(bytes);
        if (root.path("name").isValueNode()) {
          settings.put("name", root.path("name").asText());
        }
        for (Map.Entry<String, JsonNode> setting :
            (root.has("config") ? root.get("config") : root).properties()) {
          if (setting.getValue().isContainerNode()) {
            throw new Mistake(
                name
                    + ": \""
                    + setting.getKey()
                    + "\" is an array or object, but a worker takes only text. Separate items by"
                    + " commas.");
          } else if (!setting.getValue().isNull()) {
            settings.put(setting.getKey(), setting.getValue().asText());
          }
        }
      } else {
        settings.putAll(PropertiesFile.read(name, bytes));
      }
    } catch (JsonProcessingException e) {
      throw new Mistake(
          name
              + " is not JSON, or has a key twice"
              + (e.getLocation() == null
                  ? "."
                  : ", near line "
                      + e.getLocation().getLineNr()
                      + " and column "
                      + e.getLocation().getColumnNr()
                      + "."));
    } catch (IllegalArgumentException e) {
      throw new Mistake(
          name + " has a broken Unicode escape. Double each backslash that stands for itself.");
    }
    return new ConfigFile(settings);
  }

  /** With the table and mapping of its HCatalog entries. It registers none. */
  public ConfigFile completed() {
    if (settings.keySet().stream().noneMatch(key -> key.endsWith(MappingSettings.HCATALOG_TABLE))) {
      return this;
    }
    return new ConfigFile(
        isSink() ? HiveEntries.resolve(settings) : HCatalog.resolve(settings, SourceConfig.TABLES));
  }

  /**
   * The keys whose values were saved as UTF-8 and then read as ISO 8859-1, as in a .properties
   * file.
   */
  public List<String> garbledKeys() {
    return settings.keySet().stream()
        .filter(
            key -> {
              String value = requireNonNull(settings.get(key));
              return !US_ASCII.newEncoder().canEncode(value)
                  && ISO_8859_1.newEncoder().canEncode(value)
                  && Utf8.isWellFormed(value.getBytes(ISO_8859_1));
            })
        .toList();
  }

  /** The keys whose values still have a config provider's variable. */
  public List<String> unresolvedKeys() {
    return List.copyOf(
        Maps.filterValues(
                settings, value -> ConfigTransformer.DEFAULT_PATTERN.matcher(value).find())
            .keySet());
  }

  public boolean isSink() {
    String connector = settings.getOrDefault("connector.class", "").toLowerCase(Locale.ROOT);
    if (connector.contains("hbasesink") || connector.contains("hbasesource")) {
      return connector.contains("hbasesink");
    }
    throw new Mistake(
        "connector.class must be "
            + HBaseSinkConnector.class.getName()
            + " or "
            + HBaseSourceConnector.class.getName()
            + ".");
  }

  /** A connection to the config's cluster. One that does not answer is named within seconds. */
  public HBaseClient connect() {
    ConnectionSettings connection =
        new ConnectionSettings(new Settings(ConnectionSettings.define(new ConfigDef()), settings));
    LiveChecks.run(connection, answers -> {});
    return HBaseClient.open(connection);
  }

  /** The faults by which a worker would refuse the config, each with its key. */
  public List<String> faults() {
    Config answer =
        (isSink() ? new HBaseSinkConnector() : new HBaseSourceConnector()).validate(settings);
    List<String> faults = new ArrayList<>();
    answer.configValues().forEach(value -> faults.addAll(value.errorMessages()));
    if (isSink()
        && settings.getOrDefault("topics", "").isBlank()
            == settings.getOrDefault("topics.regex", "").isBlank()) {
      faults.add("topics: A sink needs either topics or topics.regex.");
    }
    return faults;
  }

  public static void require(List<String> faults) {
    if (!faults.isEmpty()) {
      throw new Mistake(String.join(System.lineSeparator(), faults));
    }
  }
}
