package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.EntryFormat;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.input.RecordRouter;
import io.hbaseconnect.sink.input.Routing;
import io.hbaseconnect.sink.input.Truncation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Translates records as a task would, with the catalog kept in memory, and prints the changes. */
final class Trial {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(
              com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_SINGLE_QUOTES,
              com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .enable(DeserializationFeature.USE_LONG_FOR_INTS)
          .build();

  final InferredTypes inferred = new InferredTypes(CatalogEntry.EMPTY);
  final List<String> advice = new ArrayList<>();
  final List<Truncation> truncations = new ArrayList<>();
  final TopicConfig config;
  private final String[] settings;
  private final RecordRouter router;
  private final RecordTranslator translator;

  /** Each setting is {@code key=value}. */
  Trial(String... settings) {
    this.settings = settings;
    Map<String, String> given = new HashMap<>();
    for (String setting : settings) {
      given.put(
          setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
    }
    config = new TopicConfigs(given).of("t");
    router = new RecordRouter(config, "t", advice::add);
    translator = new RecordTranslator(config, config.tableMapping(null, "t"), inferred, 1000);
  }

  static Trial mapping(String columns, String... settings) {
    return new Trial(ObjectArrays.concat("mapping.columns=" + columns, settings));
  }

  static SinkRecord record(@Nullable Object key, @Nullable String json) {
    return new SinkRecord(
        "t",
        0,
        null,
        key,
        null,
        json == null ? null : parse(json),
        7,
        5000L,
        org.apache.kafka.common.record.TimestampType.CREATE_TIME);
  }

  static Object parse(String json) {
    try {
      return JSON.readValue(json, Object.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Another task of the same connector, which knows only what the catalog does. */
  Trial restarted(String... changedSettings) {
    Trial next = new Trial(ObjectArrays.concat(settings, changedSettings, String.class));
    next.inferred.reset(EntryFormat.read(EntryFormat.write(inferred.entry())));
    return next;
  }

  /** As {@link #show}, while the catalog holds a later entry, which another task has stored. */
  String showBehind(Trial other, Ticker ticker, SinkRecord record) {
    String text = new String(EntryFormat.write(other.inferred.entry()), UTF_8);
    long revision = inferred.entry().revision() + 1;
    CatalogEntry latest =
        EntryFormat.read(
            text.replaceFirst("\"revision\":\\d+", "\"revision\":" + revision).getBytes(UTF_8));
    return translator
        .translateAndStore(
            router.route(record).rows().get(0),
            change -> change,
            () -> inferred.confirm(ticker, () -> latest))
        .stream()
        .map(Trial::show)
        .collect(joining("; "));
  }

  @Nullable RowChange change(SinkRecord record) {
    return Iterables.getOnlyElement(changes(record), null);
  }

  private List<RowChange> changes(SinkRecord record) {
    try {
      List<RowChange> changes = new ArrayList<>();
      Routing routing = router.route(record);
      routing.followSchema(
          change -> {
            inferred.note(change);
            inferred.storeInMemory();
          },
          () -> inferred.entry().mirrored().keySet());
      truncations.addAll(routing.truncations());
      routing.forEachRow(
          routed -> {
            changes.addAll(translator.translate(routed));
            inferred.reset(inferred.entry());
          },
          Trial::refuse,
          (routed, refusal) -> refuse(refusal));
      return changes;
    } finally {
      inferred.discardUnstored();
    }
  }

  private static void refuse(BadRecord refusal) {
    throw refusal;
  }

  String show(@Nullable Object key, @Nullable String json) {
    return show(record(key, json));
  }

  /** As in {@code EDIT k@5 d:a=1 -d:b}, with the edits sorted. */
  String show(SinkRecord record) {
    List<RowChange> changes = changes(record);
    return changes.isEmpty() ? "nothing" : changes.stream().map(Trial::show).collect(joining("; "));
  }

  private static String show(RowChange change) {
    String time =
        change.timestamp() == RowChange.CLOCK
            ? ""
            : "@" + (change.timestamp() == RowChange.NEWEST ? "newest" : change.timestamp());
    return change.action()
        + " "
        + Bytes.toStringBinary(change.row())
        + time
        + change.edits().stream()
            .sorted(Comparator.comparing(CellEdit::column))
            .map(
                edit ->
                    switch (edit.op()) {
                      case WRITE -> " " + edit.column() + "=" + Bytes.toStringBinary(edit.value());
                      case DELETE -> " -" + edit.column();
                      case KEEP -> " keep " + edit.column();
                    })
            .collect(joining());
  }

  void assertBad(@Nullable Object key, @Nullable String json, String... words) {
    assertThatThrownBy(() -> show(key, json))
        .isInstanceOf(BadRecord.class)
        .hasMessageContainingAll(words);
  }

  List<String> columns() {
    return inferred.entry().columns().values().stream().map(Entry::toString).toList();
  }
}
