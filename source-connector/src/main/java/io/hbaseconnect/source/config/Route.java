package io.hbaseconnect.source.config;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.config.Transforms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a config puts between a table's records and Kafka. The state holds these digests, so their
 * input is a stored format.
 *
 * @param topic nothing if a transform may change it
 * @param routing stands for the topic's name, and for the transforms that may change it
 * @param shaping stands for all transforms, their predicates, and the converters
 * @param keyTransforms stands for Kafka's transforms that change the key
 * @param keyConverter empty if that is left to the worker. Its form of decimals matters to few
 *     keys, and is left out
 */
public record Route(
    Optional<String> topic,
    String routing,
    String shaping,
    String keyTransforms,
    String keyConverter) {
  /** Where a plugin connects to, and as whom, changes no record. */
  private static final Pattern ACCESS =
      Pattern.compile(
          "(?i)(.*\\.)?(hbase|ssl|sasl|auth|bearer|kerberos)\\..*|.*(password|secret|token|credentials?|keytab|principal|user|username|url|uri|host|port|servers)");

  static Route of(String topic, Map<String, String> given) {
    List<String> aliases = Transforms.aliases(given);
    List<String> routers =
        aliases.stream()
            .filter(alias -> !Transforms.keepsTopic(Transforms.type(given, alias)))
            .toList();
    return new Route(
        routers.isEmpty() ? Optional.of(topic) : Optional.empty(),
        SettingDigests.of(Stream.concat(Stream.of(topic), describe(routers.stream(), given))),
        SettingDigests.of(
            Stream.concat(
                describe(aliases.stream(), given),
                Stream.of("key", "value", "header").map(part -> converter(part, given)))),
        SettingDigests.of(
            describe(
                aliases.stream()
                    .filter(
                        alias ->
                            Transforms.type(given, alias).matches("org\\.apache\\.kafka\\..*Key")),
                given)),
        converter("key", Maps.filterKeys(given, key -> !key.endsWith(".decimal.format"))));
  }

  /** The names that a config gives its transforms and predicates do not count. */
  private static Stream<String> describe(Stream<String> aliases, Map<String, String> given) {
    return aliases.map(
        alias -> {
          Map<String, String> transform = below("transforms." + alias + ".", given);
          String predicate = transform.remove("predicate");
          return transform
              + (predicate == null ? "" : " if " + below("predicates." + predicate + ".", given));
        });
  }

  private static Map<String, String> below(String prefix, Map<String, String> given) {
    Map<String, String> own = Settings.below(prefix, given);
    own.keySet().removeIf(ACCESS.asMatchPredicate());
    return own;
  }

  /** Its class. Both JSON converters count as one, with the two settings that change the form. */
  private static String converter(String part, Map<String, String> given) {
    String name = new Converters(given).name(part);
    Map<String, String> own = below(part + ".converter.", given);
    boolean exact = name.equals("ExactJson");
    return exact || name.equals("Json")
        ? Ascii.toLowerCase(
            "json "
                + own.getOrDefault("schemas.enable", Boolean.toString(!exact))
                + " "
                + own.getOrDefault("decimal.format", exact ? "numeric" : "base64"))
        : name;
  }
}
