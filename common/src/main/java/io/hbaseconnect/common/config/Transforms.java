package io.hbaseconnect.common.config;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;

/** What a connector's config says of its transforms. */
public final class Transforms {
  private Transforms() {}

  /** Their names, in order. */
  public static List<String> aliases(Map<String, String> given) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(given.getOrDefault("transforms", ""));
  }

  public static String type(Map<String, String> given, String alias) {
    return given.getOrDefault("transforms." + alias + ".type", "").strip();
  }

  /** Their classes, in order. */
  public static List<String> types(Map<String, String> given) {
    return aliases(given).stream().map(alias -> type(given, alias)).toList();
  }

  /** Whether all are known to leave a record's topic alone. */
  public static boolean keepTopics(Map<String, String> given) {
    return types(given).stream().allMatch(Transforms::keepsTopic);
  }

  public static boolean keepsTopic(String type) {
    return type.startsWith("org.apache.kafka.")
        ? !type.endsWith("Router")
        : type.endsWith("HBaseLookup");
  }
}
