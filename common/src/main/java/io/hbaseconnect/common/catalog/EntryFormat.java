package io.hbaseconnect.common.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.MappingParser;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.text.Choices;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored form of a catalog entry: versioned JSON, with entries in the mapping's own text. */
public final class EntryFormat {
  private static final int NEWEST = 4;
  private static final JsonMapper MAPPER = new JsonMapper();

  private EntryFormat() {}

  public static byte[] write(CatalogEntry entry) {
    ObjectNode root =
        MAPPER.createObjectNode().put("version", version(entry)).put("revision", entry.revision());
    TableMapping declared = entry.declared();
    if (declared != null) {
      ObjectNode node = root.putObject("declared");
      add(node.putArray("columns"), declared.written().entries());
      node.put("encoding", Objects.toString(declared.encoding(), "auto"))
          .put("family", declared.family())
          .put("delimiter", declared.delimiter())
          .put("saltBuckets", declared.saltBuckets());
    }
    ObjectNode inferred = root.putObject("learned");
    KeyForm key = entry.key();
    if (key != null) {
      ObjectNode node = inferred.putObject("key");
      add(node.putArray("parts"), key.parts());
      node.put("delimiter", key.delimiter()).put("saltBuckets", key.saltBuckets());
    }
    add(inferred.putArray("columns"), entry.columns().values());
    if (!entry.keyMismatches().isEmpty()) {
      entry.keyMismatches().stream().sorted().forEach(inferred.putArray("keyMismatches")::add);
    }
    if (!entry.sourceTables().isEmpty()) {
      new TreeMap<>(entry.sourceTables()).forEach(inferred.putObject("sourceTables")::put);
    }
    if (!entry.longIntegers().isEmpty()) {
      entry.longIntegers().stream().sorted().forEach(inferred.putArray("longIntegers")::add);
    }
    KeyOrigin origin = entry.keyOrigin();
    if (!origin.types().isEmpty()) {
      origin.types().stream().map(Type::toString).forEach(inferred.putArray("keyTypes")::add);
    }
    if (!origin.layouts().isEmpty()) {
      new TreeMap<>(origin.layouts()).forEach(inferred.putObject("keyLayouts")::put);
    }
    if (!entry.mirrored().isEmpty()) {
      ObjectNode tables = inferred.putObject("mirrored");
      new TreeMap<>(entry.mirrored()).forEach((name, table) -> add(tables.putObject(name), table));
    }
    return root.toString().getBytes(UTF_8);
  }

  /** Throws an {@link IllegalArgumentException} for bytes that are no entry of a known version. */
  public static CatalogEntry read(byte[] bytes) {
    JsonNode root;
    try {
      root = MAPPER.readTree(bytes);
    } catch (IOException e) {
      throw new IllegalArgumentException("It is not JSON.", e);
    }
    if (!root.path("version").isInt()) {
      throw new IllegalArgumentException(
          "It is no catalog entry. Is this table used for other data?");
    } else if (root.path("version").asInt() < 1 || root.path("version").asInt() > NEWEST) {
      throw new IllegalArgumentException(
          "It has format version "
              + root.path("version").asInt()
              + ", and this plugin knows up to "
              + NEWEST
              + ". Upgrade the plugin.");
    }
    JsonNode declared = root.path("declared");
    JsonNode key = root.path("learned").path("key");
    Map<Place, Entry> columns = new LinkedHashMap<>();
    inferred(root.path("learned").path("columns"))
        .forEach(entry -> columns.put(entry.place(), entry));
    return new CatalogEntry(
        root.required("revision").asLong(),
        declared.isMissingNode()
            ? null
            : new TableMapping(
                new Mapping(entries(declared.required("columns"))),
                Choices.find(Encoding.class, declared.required("encoding").asText()).orElse(null),
                declared.required("family").asText(),
                declared.required("delimiter").asText(),
                declared.required("saltBuckets").asInt(),
                Set.of()),
        key.isMissingNode()
            ? null
            : new KeyForm(
                inferred(key.required("parts")),
                key.required("delimiter").asText(),
                key.required("saltBuckets").asInt()),
        Collections.unmodifiableMap(columns),
        texts(root.path("learned").path("keyMismatches")),
        byTopic(root.path("learned").path("sourceTables")),
        new KeyOrigin(
            root.path("learned")
                .path("keyTypes")
                .valueStream()
                .map(
                    type ->
                        requireNonNull(MappingParser.parseEntry("k :key " + type.asText()).type()))
                .toList(),
            byTopic(root.path("learned").path("keyLayouts"))),
        texts(root.path("learned").path("longIntegers")),
        root.path("learned")
            .path("mirrored")
            .propertyStream()
            .collect(
                Collectors.toUnmodifiableMap(
                    Map.Entry::getKey, table -> mirrored(table.getValue()))));
  }

  private static void add(ObjectNode node, MirroredTable table) {
    table.columns().stream().sorted().forEach(node.putArray("columns")::add);
    table.dropped().stream().sorted().forEach(node.putArray("dropped")::add);
    node.put("partition", table.partition())
        .put("spread", table.spread())
        .put("truncatedAt", table.truncatedAt())
        .put("inherited", table.inherited());
    if (!table.droppedAt().equals(LogPoint.NONE)) {
      node.putObject("droppedAt")
          .put("timestamp", table.droppedAt().timestamp())
          .put("binlog", table.droppedAt().binlog());
    }
  }

  private static MirroredTable mirrored(JsonNode node) {
    JsonNode drop = node.path("droppedAt");
    return new MirroredTable(
        texts(node.required("columns")),
        texts(node.required("dropped")),
        node.required("partition").asText(),
        node.required("spread").asBoolean(),
        node.required("truncatedAt").asLong(),
        drop.isMissingNode()
            ? LogPoint.NONE
            : new LogPoint(drop.required("timestamp").asLong(), drop.required("binlog").asLong()),
        node.required("inherited").asBoolean());
  }

  private static Set<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).collect(Collectors.toUnmodifiableSet());
  }

  private static Map<String, String> byTopic(JsonNode object) {
    return object
        .propertyStream()
        .collect(
            Collectors.toUnmodifiableMap(Map.Entry::getKey, topic -> topic.getValue().asText()));
  }

  /** The oldest version that can hold the entry, so that workers of an earlier release read it. */
  private static int version(CatalogEntry entry) {
    TableMapping declared = entry.declared();
    KeyForm key = entry.key();
    List<Entry> entries =
        Stream.of(
                entry.columns().values(),
                declared == null ? List.<Entry>of() : declared.written().entries(),
                key == null ? List.<Entry>of() : key.parts())
            .flatMap(Collection::stream)
            .toList();
    if (!entry.keyOrigin().equals(KeyOrigin.NONE)
        || !entry.longIntegers().isEmpty()
        || !entry.mirrored().isEmpty()
        || entries.stream().anyMatch(declaration -> declaration.place() == Place.Role.TTL)) {
      return 4;
    } else if (entries.stream().anyMatch(Entry::isTranscoded)) {
      return 3;
    }
    boolean precise =
        entries.stream().map(Entry::type).anyMatch(type -> type != null && type.hasTimePrecision());
    return precise || !entry.keyMismatches().isEmpty() || !entry.sourceTables().isEmpty() ? 2 : 1;
  }

  private static void add(ArrayNode array, Collection<Entry> entries) {
    entries.forEach(entry -> array.add(entry.toString()));
  }

  private static List<Entry> inferred(JsonNode array) {
    List<Entry> entries = entries(array);
    for (Entry entry : entries) {
      if (entry.type() == null || entry.encoding() == null) {
        throw new IllegalArgumentException(
            "The inferred entry \"" + entry + "\" lacks its type or encoding.");
      }
    }
    return entries;
  }

  private static List<Entry> entries(JsonNode array) {
    return array.valueStream().map(text -> MappingParser.parseEntry(text.asText())).toList();
  }
}
