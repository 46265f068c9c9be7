package io.hbaseconnect.source.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.expression.FieldReaders;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.source.decode.RowDecoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Works out what a record names, with the bytes that a sink would write for the same values. */
final class LookupKeys {
  private final @Nullable Expression expression;
  private final TableMapping tableMapping;
  private final KeyCodec keys;
  private final boolean subTable;
  private final List<Part> keyParts = new ArrayList<>();
  private final @Nullable Part family;
  private final @Nullable Part qualifier;

  /** Without a codec, the place holds each value's own text or bytes. */
  private record Part(Function<RecordView, @Nullable ConnectValue> reader, @Nullable Codec codec) {
    byte @Nullable [] read(RecordView view) {
      return encode(requireNonNullElse(reader.apply(view), ConnectValue.NULL));
    }

    byte @Nullable [] encode(ConnectValue data) {
      Object value = codec == null ? data.plain() : data.plainFor(codec.format().type());
      return value == null ? null : codec == null ? verbatim(value) : codec.encode(value);
    }
  }

  LookupKeys(RowDecoder decoder, @Nullable Expression expression) {
    this.expression = expression;
    tableMapping = decoder.tableMapping();
    keys = decoder.keyCodec();
    subTable = decoder.isSubTable();
    List<Entry> parts = keys.form().parts();
    for (int i = 0; i < parts.size(); i++) {
      Entry part = parts.get(i);
      boolean declared =
          tableMapping.written().keyParts().stream()
              .anyMatch(own -> own.type() != null && own.field().equals(part.field()));
      keyParts.add(
          new Part(
              FieldReaders.ofAddress(part.field(), parts.size() == 1),
              declared || !isVerbatim(part.format()) ? keys.codec(i) : null));
    }
    family =
        tableMapping
            .written()
            .at(Place.Role.FAMILY)
            .map(entry -> new Part(FieldReaders.ofAddress(entry.field(), false), null))
            .orElse(null);
    Entry inferred = decoder.description().catalog().columns().get(Place.Role.QUALIFIER);
    qualifier =
        tableMapping
            .written()
            .at(Place.Role.QUALIFIER)
            .map(
                entry -> {
                  Format format =
                      tableMapping
                          .declaredFormat(entry)
                          .orElse(
                              inferred == null || isVerbatim(inferred.format())
                                  ? null
                                  : inferred.format());
                  return new Part(
                      FieldReaders.ofAddress(entry.field(), false),
                      format == null ? null : Codec.of(format));
                })
            .orElse(null);
  }

  /**
   * Returns null if a part is null or absent, so that the record names nothing. Throws {@link
   * BadValue}.
   */
  @Nullable LookupKey of(RecordView view) {
    byte[] row = expression == null ? fromFields(view) : fromResult(expression.evaluate(view));
    if (row == null || !subTable) {
      return row == null ? null : new LookupKey(ByteBuffer.wrap(row), null, null);
    }
    byte[] name = family == null ? tableMapping.family().getBytes(UTF_8) : family.read(view);
    byte[] cell = qualifier == null ? null : qualifier.read(view);
    if (name == null || (qualifier != null && cell == null)) {
      return null;
    }
    return new LookupKey(
        ByteBuffer.wrap(row), ByteBuffer.wrap(name), cell == null ? null : ByteBuffer.wrap(cell));
  }

  private byte @Nullable [] fromFields(RecordView view) {
    if (keys.form().parts().get(0).field().equals(Field.Kafka.KEY) && view.key().hasFields()) {
      Map<String, ConnectValue> fields =
          view.key().value() instanceof Map ? new TreeMap<>() : new LinkedHashMap<>();
      view.key().forEachField(fields::put);
      return joined(fields.values().stream().map(ConnectValue::plain).toList());
    }
    return join(i -> keyParts.get(i).read(view));
  }

  private byte @Nullable [] fromResult(@Nullable Object result) {
    if (result instanceof List<?> values) {
      return values.size() == keyParts.size()
          ? join(i -> keyParts.get(i).encode(ConnectValue.of(values.get(i))))
          : joined(values);
    }
    return keyParts.size() == 1
        ? join(i -> keyParts.get(0).encode(ConnectValue.of(result)))
        : joined(Collections.singletonList(result));
  }

  /** For keys whose parts the mapping does not describe. */
  private byte @Nullable [] joined(List<? extends @Nullable Object> values) {
    if (values.isEmpty() || values.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    Entry raw = Entry.of(Field.Kafka.KEY, Place.Role.KEY).with(Format.RAW);
    KeyForm form =
        new KeyForm(
            Collections.nCopies(values.size(), raw),
            keys.form().delimiter(),
            keys.form().saltBuckets());
    Codec text = Codec.of(KeyForm.wholeText(keys.form().parts()));
    return new KeyCodec(form)
        .encode(
            values.stream()
                .map(value -> value instanceof byte[] ? value : text.encode(requireNonNull(value)))
                .toList());
  }

  private byte @Nullable [] join(IntFunction<byte @Nullable []> part) {
    byte[][] parts = new byte[keyParts.size()][];
    for (int i = 0; i < parts.length; i++) {
      byte[] bytes = part.apply(i);
      if (bytes == null || (bytes.length == 0 && parts.length == 1)) {
        return null;
      }
      parts[i] = keys.checked(i, bytes);
    }
    return keys.join(parts);
  }

  private static boolean isVerbatim(Format format) {
    return format.isPlainText() || format.equals(Format.RAW);
  }

  private static byte[] verbatim(Object value) {
    return value instanceof byte[] bytes ? bytes : Texts.of(value).getBytes(UTF_8);
  }
}
