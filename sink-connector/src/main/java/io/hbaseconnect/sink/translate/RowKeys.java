package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.expression.FieldReaders;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.ChangeEvent;
import io.hbaseconnect.sink.input.RecordFields;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.SettingExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds row keys: from the expression, else the {@code :key} entries, else the record key. */
final class RowKeys {
  private static final Entry WHOLE = Entry.of(Field.Kafka.KEY, Place.Role.KEY);

  private final TopicConfig config;
  private final TableMapping tableMapping;
  private final InferredTypes inferred;
  private final Predicate<@Nullable Object> placeholder;
  private final List<Entry> declared;
  private final List<Function<RecordView, @Nullable ConnectValue>> readers = new ArrayList<>();
  private final RecordKeys recordKeys;
  private final KeySpelling spelling;
  private @Nullable Compiled compiled;

  private record Compiled(
      int generation, boolean infers, List<Entry> parts, List<Type> seen, KeyCodec codec) {}

  RowKeys(
      TopicConfig config,
      TableMapping tableMapping,
      InferredTypes inferred,
      Predicate<@Nullable Object> placeholder) {
    this.placeholder = placeholder;
    this.config = config;
    this.tableMapping = tableMapping;
    this.inferred = inferred;
    recordKeys = new RecordKeys(inferred, config.readsChangeEvents());
    spelling = new KeySpelling(inferred);
    declared = tableMapping.mapping().keyParts();
    declared.forEach(
        part -> readers.add(FieldReaders.ofAddress(part.field(), declared.size() == 1)));
  }

  /** Whether the record's value plays no part. */
  boolean isRecordKey() {
    return config.keyExpression() == null && declared.isEmpty();
  }

  /** Whether a record key without fields stands for a {@code :key} field that the value lacks. */
  boolean takesKeyForField() {
    return config.keyExpression() == null
        && declared.size() == 1
        && declared.get(0).field() instanceof Field.Named;
  }

  /** Throws {@link BadRecord} if neither the config nor the change says what the key is. */
  void requireSource(RoutedRecord routed) {
    ChangeEvent event = routed.event();
    if (event != null && isRecordKey() && !event.hasKey()) {
      throw new BadRecord(
          "the change has no key columns, so it names no row. If its table has a primary key, "
              + event.keySetting()
              + ". If not, give it one, or leave all such tables out with "
              + SinkKeys.KEYLESS_TABLES
              + "=skip. A :key entry in the mapping is right only for columns that are unique and"
              + " never null.");
    }
  }

  /** Whether a column of the change goes into its row key. */
  boolean uses(String column, ChangeEvent event) {
    Expression expression = config.keyExpression();
    if (expression != null) {
      return expression.reads(column);
    }
    return declared.isEmpty()
        ? event.primaryKey().contains(column)
        : declared.stream()
            .anyMatch(part -> column.equalsIgnoreCase(RecordKeys.nameOf(part.field())));
  }

  /** A table whose key has changed sends nothing but such keys, so that stops the task. */
  byte[] of(RoutedRecord routed) {
    requireSource(routed);
    RecordView view = routed.view();
    boolean deletes = routed.mode().onlyDeletes();
    try {
      if (isRecordKey() && view.key().value() == null && !deletes && !config.readsChangeEvents()) {
        ConnectValue generated = ConnectValue.of(routed.position().generatedKey());
        return encode(view, List.of(WHOLE), List.of(generated), true);
      }
      return build(view, !deletes);
    } catch (KeyChange e) {
      String reason = requireNonNull(e.getMessage());
      throw config.readsChangeEvents() ? new FatalRecord(reason) : new BadRecord(reason);
    }
  }

  /** The key of a row that earlier records have written. */
  byte[] find(RecordView view) {
    try {
      return build(view, false);
    } catch (KeyChange e) {
      throw new BadRecord(requireNonNull(e.getMessage()));
    }
  }

  private byte[] build(RecordView view, boolean infers) {
    Expression expression = config.keyExpression();
    if (expression != null) {
      UnreadableText.refuse(view, expression);
      ConnectValue key =
          ConnectValue.of(SettingExpressions.value(SinkKeys.KEY_EXPRESSION, expression, view));
      if (key.value() == null) {
        throw new BadRecord(SinkKeys.KEY_EXPRESSION + " gives null. Every record needs a row key.");
      }
      // Several :key entries describe the result's parts for readers, and the catalog has them.
      return declared.size() > 1
          ? unframed(key)
          : encode(view, declared.isEmpty() ? List.of(WHOLE) : declared, List.of(key), infers);
    } else if (!declared.isEmpty()) {
      List<ConnectValue> values = new ArrayList<>(readers.size());
      for (int i = 0; i < readers.size(); i++) {
        values.add(
            requireNonNullElse(
                RecordFields.read(declared.get(i), readers.get(i), view), ConnectValue.NULL));
      }
      if (values.size() == 1) {
        values.set(0, recordKeys.soleField(view, declared.get(0).field(), values.get(0), infers));
      }
      return encode(view, declared, values, infers);
    } else if (view.key().value() != null) {
      Map<Field, ConnectValue> fields = recordKeys.parts(view, infers);
      List<Entry> parts = new ArrayList<>(fields.size());
      fields.keySet().forEach(field -> parts.add(Entry.of(field, Place.Role.KEY)));
      return encode(view, parts, List.copyOf(fields.values()), infers);
    }
    throw new BadRecord(
        "the record has no key, so it names no row. Send a key, or add a :key entry to the"
            + " mapping.");
  }

  private byte[] unframed(ConnectValue key) {
    Format format = key.value() instanceof byte[] ? Format.RAW : KeyForm.wholeText(declared);
    KeyCodec codec = new KeyCodec(tableMapping.keyForm(List.of(WHOLE.with(format))));
    return BadRecord.about("the row key", () -> codec.encode(List.of(requireNonNull(key.value()))));
  }

  private byte[] encode(
      RecordView view, List<Entry> parts, List<ConnectValue> given, boolean infers) {
    List<ConnectValue> values = asStored(given);
    List<Type> seen = new ArrayList<>(parts.size());
    byte[][] encoded = new byte[parts.size()][];
    int part = 0;
    try {
      for (; part < encoded.length; part++) {
        ConnectValue value = values.get(part);
        if (value.value() == null || placeholder.test(value.value())) {
          throw new BadValue(
              "is missing or null",
              "It is part of the row key, so every record needs it, and a tombstone needs it in its"
                  + " key.");
        }
        UnreadableText.refuse(view, parts.get(part), value);
        KeySpelling.Spelled spelled = spelling.of(part, parts.get(part), value);
        values.set(part, spelled.value());
        seen.add(spelled.type());
      }
      KeyCodec codec = codec(parts, values, seen, infers);
      for (part = 0; part < encoded.length; part++) {
        Codec partCodec = codec.codec(part);
        Object value = CellEncoder.plainFor(parts.get(part), partCodec, values.get(part));
        encoded[part] = codec.checked(part, CellEncoder.encode(parts.get(part), partCodec, value));
      }
      return codec.join(encoded);
    } catch (BadValue e) {
      String whole =
          "the row key from "
              + (config.keyExpression() != null
                  ? SinkKeys.KEY_EXPRESSION
                  : BadRecord.name(parts.get(0).field()));
      throw BadRecord.of(
          part < encoded.length ? BadRecord.name(parts.get(part).field()) : whole, e);
    }
  }

  /** A part that the table's keys hold as a union's struct stays one. */
  private List<ConnectValue> asStored(List<ConnectValue> values) {
    KeyForm known = inferred.entry().key();
    if (known == null) {
      return new ArrayList<>(values);
    } else if (known.parts().size() != values.size()) {
      throw new KeyChange(
          "the row key has "
              + values.size()
              + " parts, but the table's keys have "
              + known.parts().size()
              + ". Send keys of one form, or set "
              + SinkKeys.KEY_EXPRESSION
              + ".");
    }
    List<ConnectValue> stored = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      stored.add(values.get(i).storedAs(known.parts().get(i).type()));
    }
    return stored;
  }

  /** A delete teaches nothing: its key often comes as text where the values have a number. */
  private KeyCodec codec(
      List<Entry> parts, List<ConnectValue> values, List<Type> seen, boolean infers) {
    Compiled last = compiled;
    if (last != null
        && last.generation == inferred.generation()
        && (last.infers || !infers)
        && last.seen.equals(seen)
        && last.parts.equals(parts)) {
      return last.codec;
    }
    KeyForm known = inferred.entry().key();
    List<Entry> written = new ArrayList<>();
    List<Entry> recorded = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Entry part = known == null ? parts.get(i) : known.parts().get(i);
      FormatChoice choice =
          FormatChoice.verbatim(
              tableMapping, parts.get(i), known == null ? null : part.format(), seen.get(i));
      written.add(parts.get(i).with(choice.written()));
      recorded.add(part.with(choice.recorded()));
    }
    if (infers) {
      KeyForm form = tableMapping.keyForm(recorded);
      spelling.keep(parts, values, form);
      inferred.infer(form);
    }
    KeyCodec codec = new KeyCodec(tableMapping.keyForm(written));
    compiled = new Compiled(inferred.generation(), infers, parts, seen, codec);
    return codec;
  }
}
