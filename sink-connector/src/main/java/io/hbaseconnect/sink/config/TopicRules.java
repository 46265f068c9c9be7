package io.hbaseconnect.sink.config;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;

/** What a topic's settings must obey together. */
final class TopicRules {
  private static final String ANY_TOPIC = "topic";

  private TopicRules() {}

  static void check(TopicConfig config) {
    config.table(ANY_TOPIC);
    Expression key = config.keyExpression();
    require(
        key == null || !key.isConstant(),
        SinkKeys.KEY_EXPRESSION,
        "A constant would put every record in one row. Use a field, without quotes, as in shop +"
            + " ':' + id.");
    require(
        config.sourceTables().choosesAll()
            || (config.readsChangeEvents() && config.envelope() != Options.Envelope.DEBEZIUM),
        SinkKeys.INPUT_TABLES,
        "It needs "
            + SinkKeys.INPUT_FORMAT
            + " maxwell, canal or goldengate. Other records are chosen by their topics.");
    // Otherwise the mapping may come from the catalog, and is checked when that has been read.
    if (config.mapping().hasMapping() || config.mapping().catalogTable().isEmpty()) {
      config.tableMapping(null, ANY_TOPIC);
    }
  }

  static void check(TopicConfig config, TableMapping tableMapping) {
    Mapping mapping = tableMapping.mapping();
    boolean stamped = mapping.at(Place.Role.TIMESTAMP).isPresent();
    String stamp = " Add one to the mapping, as in \"updated :timestamp\".";
    require(
        stamped || !config.deletesExactly(),
        SinkKeys.DELETE_VERSIONS,
        "exact needs a :timestamp entry to name the version." + stamp);
    require(
        stamped || !config.advances(),
        SinkKeys.DUPLICATES,
        "advance needs a :timestamp entry." + stamp);
    require(
        config.guard() != Options.Guard.NEVER
            || mapping.at(Place.Role.TIMESTAMP).filter(config::followsLog).isEmpty(),
        SinkKeys.GUARD,
        "The times of changes are not in the order of the database's log, and only the guard can"
            + " keep that order. Set auto, or drop the :timestamp entry.");
    require(
        !config.appliesTruncates()
            || ((config.isAlways(WriteMode.PUT) || config.isAlways(WriteMode.DELETE_THEN_PUT))
                && config.check() == null
                && !config.deletesExactly()
                && !mapping.isSubTable()),
        SinkKeys.TRUNCATES,
        "apply needs rows that mirror the database's: the mode put or delete-then-put, and no"
            + " check, sub-table or exact deletes. Set fail or skip.");
    require(
        !config.headerConverter().isEmpty() || !config.readsHeaderText(mapping),
        TopicConfig.HEADER_CONVERTER,
        "The config reads a header, but a worker's default converter guesses its type, so that"
            + " 00501 would become 501. Set header.converter="
            + "org.apache.kafka.connect.storage.StringConverter on this connector.");
    boolean placesFamily =
        mapping.isSubTable()
            ? mapping.at(Place.Role.FAMILY).isEmpty()
            : mapping.rest().filter(rest -> rest.place() instanceof Place.Dynamic).isPresent();
    require(
        config.familyExpression() == null || placesFamily,
        SinkKeys.FAMILY_EXPRESSION,
        "The mapping already gives every cell its family. Add \"* d:*\" to it, or drop this"
            + " setting.");
    require(
        !tableMapping.family().equals(config.guardFamily()),
        MappingSettings.FAMILY,
        reserved(config));
    for (Entry entry : mapping.cells()) {
      Place place =
          entry.place() instanceof Place.Dynamic dynamic ? dynamic.prefix() : entry.place();
      require(
          !(place instanceof Column column && column.familyName().equals(config.guardFamily())),
          MappingSettings.COLUMNS,
          reserved(config));
      Format format = tableMapping.declaredFormat(entry).orElse(null);
      if (config.isAlways(WriteMode.INCREMENT)) {
        boolean counter =
            format == null
                ? entry.encoding() == null || entry.encoding() == Encoding.BYTES
                : format.equals(Format.COUNTER);
        require(
            counter && !entry.isPacked(),
            MappingSettings.COLUMNS,
            "\"" + entry + "\" cannot be incremented. A counter is always long bytes.");
      } else if (config.isAlways(WriteMode.APPEND)) {
        require(
            (format == null || format.isAppendable()) && !entry.isPacked(),
            MappingSettings.COLUMNS,
            "\"" + entry + "\" cannot be appended to. Map it as string or binary.");
      }
    }
  }

  private static String reserved(TopicConfig config) {
    return "The family "
        + config.guardFamily()
        + " is the replay guard's. Choose another, or set "
        + SinkKeys.GUARD_FAMILY
        + ".";
  }

  private static void require(boolean holds, String key, String reason) {
    if (!holds) {
      throw new InvalidSetting(key, reason);
    }
  }
}
