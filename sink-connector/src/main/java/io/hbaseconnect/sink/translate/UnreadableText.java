package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Keeps bytes that were read as text out of row keys. {@code StringConverter} turns each byte that
 * is not UTF-8 into U+FFFD, so different keys or headers reach the sink as one.
 */
final class UnreadableText {
  private UnreadableText() {}

  /** Throws {@link BadRecord} if a part's value is such a key or header. */
  static void refuse(RecordView view, Entry part, ConnectValue value) {
    if (!isDamaged(value.value())) {
      return;
    } else if (part.field() instanceof Field.Kafka kafka && kafka.part() == Field.Part.HEADERS) {
      throw refusal("header");
    } else if (damagedKeys(view).contains(value.value())) {
      throw refusal("key");
    }
  }

  /** The same for what an expression reads, as its result may not show it. */
  static void refuse(RecordView view, Expression expression) {
    for (Header header : view.record().headers()) {
      if (isDamaged(header.value()) && expression.reads("kafka", "headers", header.key())) {
        throw refusal("header");
      }
    }
    if (!damagedKeys(view).isEmpty()) {
      List<String> read = new ArrayList<>();
      view.key()
          .forEachField(
              (name, field) -> {
                if (isDamaged(field.value()) && expression.reads(name)) {
                  read.add(name);
                }
              });
      if (!read.isEmpty() || expression.reads("kafka", "key")) {
        throw refusal("key");
      }
    }
  }

  /** {@code HoistField} moves the text into a field, with the converter's own schema. */
  @SuppressWarnings("ReferenceEquality") // Converters that check their text build their schemas.
  private static List<@Nullable Object> damagedKeys(RecordView view) {
    List<ConnectValue> texts = new ArrayList<>(List.of(view.key()));
    view.key().forEachField((name, field) -> texts.add(field));
    return texts.stream()
        .filter(text -> text.schema() == Schema.OPTIONAL_STRING_SCHEMA && isDamaged(text.value()))
        .<@Nullable Object>map(ConnectValue::value)
        .toList();
  }

  private static boolean isDamaged(@Nullable Object value) {
    return value instanceof String text && text.indexOf('\uFFFD') >= 0;
  }

  private static BadRecord refusal(String part) {
    return new BadRecord(
        "the record's "
            + part
            + " has bytes that are not UTF-8 text, and its converter has replaced them, so other "
            + part
            + "s would share its row. Set "
            + part
            + ".converter to the converter that it was written with, or to"
            + " org.apache.kafka.connect.converters.ByteArrayConverter.");
  }
}
