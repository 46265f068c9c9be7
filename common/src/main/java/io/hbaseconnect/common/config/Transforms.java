package io.hbaseconnect.common.config;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;

/** What a connector's config says of its transforms. */
public final class Transforms {
  private Transforms() {}

  /** Their classes, in order. */
  public static List<String> types(Map<String, String> given) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(given.getOrDefault("transforms", ""))
        .map(alias -> given.getOrDefault("transforms." + alias + ".type", "").strip())
        .toList();
  }

  /** Whether all are known to leave a record's topic alone. */
  public static boolean keepTopics(Map<String, String> given) {
    return types(given).stream()
        .allMatch(
            type ->
                type.startsWith("org.apache.kafka.")
                    ? !type.endsWith("Router")
                    : type.endsWith("HBaseLookup"));
  }
}
