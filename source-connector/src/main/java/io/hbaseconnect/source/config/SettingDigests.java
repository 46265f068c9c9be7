package io.hbaseconnect.source.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.config.Settings;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Mapping;
import java.util.List;
import java.util.stream.Stream;

/**
 * Digests of what the user has set about a record's key and its value. Offsets hold them, to tell a
 * change that the user asked for from one in the catalog. So their input is a stored format.
 *
 * @param schema stands for all that gives the value its fields, and so includes {@code value}
 */
public record SettingDigests(String key, String value, String schema) {

  static SettingDigests of(Settings settings, boolean relational) {
    String columns = settings.text(MappingSettings.COLUMNS).orElse("");
    boolean own = !settings.below(SourceConfig.FROM_HCATALOG).containsValue(columns.strip());
    List<Entry> entries = own ? Mapping.parse(columns).entries() : List.of();
    List<Entry> address = entries.stream().filter(Entry::isAddress).toList();
    Stream<String> framing =
        own
            ? given(settings, MappingSettings.DELIMITER, MappingSettings.SALT_BUCKETS)
            : Stream.empty();
    Stream<String> typing =
        given(settings, address.isEmpty() ? DecodeSettings.DEFAULT_TYPE : MappingSettings.ENCODING);
    String value =
        of(
            Stream.concat(
                entries.stream(),
                given(settings, MappingSettings.CATALOG_TABLE, MappingSettings.NAME)));
    Stream<String> shaping =
        given(
            settings,
            MappingSettings.FIELDS,
            DecodeSettings.FIELD_NAMES,
            DecodeSettings.DEFAULT_TYPE);
    return new SettingDigests(
        of(Stream.concat(address.stream(), Stream.concat(framing, typing))),
        value,
        of(
            Streams.concat(
                Stream.of(value), shaping, relational ? Stream.of("relational") : Stream.empty())));
  }

  /** Eight hex digits for the text of these items. */
  public static String of(Stream<?> items) {
    return Hashing.murmur3_32_fixed()
        .hashString(String.join("\n", items.map(Object::toString).toList()), UTF_8)
        .toString();
  }

  private static Stream<String> given(Settings settings, String... keys) {
    return Stream.of(keys)
        .filter(settings.given()::containsKey)
        .map(key -> key + "=" + settings.given().get(key));
  }
}
