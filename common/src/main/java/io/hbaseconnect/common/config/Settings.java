package io.hbaseconnect.common.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.text.Choices;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** Parsed settings with typed access. Values are never logged, as some may be secret. */
public final class Settings extends AbstractConfig {
  private final Map<String, String> given;

  /** A key whose value is null counts as not given. */
  public Settings(ConfigDef definition, Map<String, String> given) {
    super(definition, withoutNulls(given), false);
    this.given = withoutNulls(given);
  }

  static Map<String, String> withoutNulls(Map<String, String> given) {
    return Collections.unmodifiableMap(new TreeMap<>(Maps.filterValues(given, Objects::nonNull)));
  }

  /** The settings as the user wrote them, declared or not, sorted by key. */
  public Map<String, String> given() {
    return given;
  }

  /** The text of a setting, unless it is unset or blank. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(getString(key)).filter(text -> !text.isBlank());
  }

  /** The items of a list, less the blank ones that a trailing comma leaves. */
  public List<String> items(String key) {
    return requireNonNullElse(getList(key), List.<String>of()).stream()
        .flatMap(String::lines)
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** A setting that was declared with {@link ConfigGroup#choice}. */
  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return Choices.find(type, getString(key)).orElseThrow();
  }

  /** Parses a setting, and reports the parser's {@link IllegalArgumentException} on its key. */
  public <T> Optional<T> parsed(String key, Function<String, T> parser) {
    try {
      return text(key).map(parser);
    } catch (IllegalArgumentException e) {
      throw new InvalidSetting(key, String.valueOf(e.getMessage()));
    }
  }

  /** The given settings that start with the prefix, without it. */
  public Map<String, String> below(String prefix) {
    return below(prefix, given);
  }

  /** The same for settings that no definition has parsed. */
  public static Map<String, String> below(String prefix, Map<String, String> given) {
    Map<String, String> found = new TreeMap<>();
    given.forEach(
        (key, value) -> {
          if (key.startsWith(prefix) && value != null) {
            found.put(key.substring(prefix.length()), value.strip());
          }
        });
    return found;
  }
}
