package io.hbaseconnect.cli.command;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;

/**
 * Gives variables such as <code>${file:/etc/secrets:port}</code> their values, as a worker does.
 */
record ConfigProviders(Map<String, String> worker, Plugins plugins) {
  private static final String PROVIDERS = "config.providers";

  /** A variable of a provider that the worker does not have stays as it is. */
  Map<String, String> resolve(Map<String, String> given) {
    Map<String, String> resolved = new TreeMap<>(given);
    List<String> names =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(worker.getOrDefault(PROVIDERS, ""));
    for (String name : names) {
      Map<String, String> own =
          new TreeMap<>(Maps.filterValues(resolved, value -> uses(value, name)));
      if (!own.isEmpty()) {
        resolved.putAll(resolve(name, own));
      }
    }
    return resolved;
  }

  private Map<String, String> resolve(String name, Map<String, String> given) {
    Map<String, String> resolved = new TreeMap<>();
    String prefix = PROVIDERS + "." + name;
    Plugin<ConfigProvider> plugin =
        plugins.load(
            prefix + ".class", worker.getOrDefault(prefix + ".class", ""), ConfigProvider.class);
    try (ConfigProvider provider = plugin.instance()) {
      plugin.run(own -> own.configure(WorkerConfig.below(worker, prefix + ".param.")));
      ConfigTransformer transformer = new ConfigTransformer(Map.of(name, provider));
      for (Map.Entry<String, String> setting : given.entrySet()) {
        try {
          resolved.putAll(plugin.call(own -> transformer.transform(Map.ofEntries(setting)).data()));
        } catch (RuntimeException e) {
          throw new Mistake(
              setting.getKey()
                  + ": The config provider "
                  + name
                  + " fails on this machine ("
                  + e.getMessage()
                  + "). Run the command where the worker's files and secrets are at hand.");
        }
      }
    } catch (IOException e) {
      throw new Mistake("The config provider " + name + " did not close: " + e.getMessage());
    }
    return resolved;
  }

  private static boolean uses(String value, String provider) {
    Matcher variables = ConfigTransformer.DEFAULT_PATTERN.matcher(value);
    return variables.results().anyMatch(variable -> variable.group(1).equals(provider));
  }
}
