package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.expression.FieldReaders;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.input.RecordFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An entry whose field, or packed fields, go to a single cell. */
final class SingleCell {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");

  private final Entry entry;

  /** The words of a computed field, among which are the names of the fields that it reads. */
  private final List<String> words;

  private final WildcardFields wildcard;
  private final @Nullable Function<RecordView, @Nullable ConnectValue> reader;

  /** The shape of the last packed cell, which the next one usually has too. */
  private Type shape = Type.struct(Map.of());

  SingleCell(Entry entry, WildcardFields wildcard) {
    this.entry = entry;
    this.wildcard = wildcard;
    words =
        entry.field() instanceof Field.Computed computed
            ? WORD.matcher(computed.expression()).results().map(MatchResult::group).toList()
            : List.of();
    reader = entry.isPacked() ? null : FieldReaders.of(entry.field());
  }

  void add(RecordView view, Column column, RowChangeBuilder builder) {
    if (entry.field() instanceof Field.Computed && builder.mode().onlyDeletes()) {
      builder.edits().add(CellEdit.delete(column));
    } else if (computesFromUnchanged(view, builder)) {
      builder.addUnchanged(entry.field(), column);
    } else if (reader != null) {
      ConnectValue data = builder.read(entry, reader);
      if (data == null && entry.field() instanceof Field.Named && builder.dropsAbsentFields()) {
        builder.edits().add(CellEdit.delete(column));
      } else if (data != null) {
        // What a record's own part holds is typed by its converter's habit, and not by its author.
        boolean bare =
            entry.field() instanceof Field.Kafka kafka
                && kafka.path().isEmpty()
                && data.value() instanceof String;
        builder.add(entry, column, bare ? ConnectValue.of(data.value()) : data);
      }
    } else if (builder.mode().onlyDeletes()) {
      builder.edits().add(CellEdit.delete(column));
    } else if (entry.field() instanceof Field.Rest && !view.value().hasFields()) {
      builder.add(entry, column, view.value());
    } else {
      pack(
          view.value().storedAs(builder.encoder().storedType(entry)),
          view.anyCase(),
          column,
          builder);
    }
  }

  /** Whether all the fields that an expression names are unchanged. A mixture is refused. */
  private boolean computesFromUnchanged(RecordView view, RowChangeBuilder builder) {
    String unchanged = null;
    boolean others = false;
    for (String word : words) {
      ConnectValue data = view.value().field(word);
      if (data != null && builder.isUnchanged(data)) {
        unchanged = word;
      } else {
        others |= data != null;
      }
    }
    if (unchanged != null && others) {
      throw BadRecord.of(BadRecord.name(Field.Named.of(unchanged)), sharesItsCell());
    }
    return unchanged != null;
  }

  private static BadValue sharesItsCell() {
    return new BadValue(
        "is Debezium's placeholder for an unchanged value, but its cell is written as a whole",
        "Give it a cell of its own, or set REPLICA IDENTITY FULL.");
  }

  private void pack(ConnectValue value, boolean anyCase, Column column, RowChangeBuilder builder) {
    Packing packing = new Packing(builder);
    if (entry.field() instanceof Field.Packed packed) {
      for (Field.Named field : packed.fields()) {
        ConnectValue member =
            BadRecord.about(BadRecord.name(field), () -> value.at(field.path(), anyCase));
        if (member == null && !builder.isDocument()) {
          throw new BadRecord(
              BadRecord.name(field)
                  + " is missing, but "
                  + entry.place()
                  + " is written as a whole. Send it, as null if need be.");
        }
        packing.add(field.name(), member == null ? ConnectValue.NULL : member);
      }
    } else {
      RecordFields.forEach(
          Field.Kafka.VALUE,
          value,
          (name, member) -> {
            if (wildcard.has(name)) {
              packing.add(name, member);
            }
          });
    }
    if (!packing.names.equals(shape.names()) || !packing.types.equals(shape.children())) {
      shape = new Type(Kind.STRUCT, 0, 0, List.copyOf(packing.names), List.copyOf(packing.types));
    }
    builder
        .edits()
        .add(
            CellEdit.write(
                column,
                builder.encoder().encode(entry, shape, packing.values, builder.mode()),
                entry.field()));
  }

  /** The members of one packed cell. A null without a schema has a value and no type. */
  private static final class Packing {
    final List<String> names = new ArrayList<>();
    final List<Type> types = new ArrayList<>();
    final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    private final RowChangeBuilder builder;

    Packing(RowChangeBuilder builder) {
      this.builder = builder;
    }

    void add(String name, ConnectValue member) {
      try {
        if (builder.isUnchanged(member)) {
          throw sharesItsCell();
        }
        Type type = member.type();
        if (type != null) {
          names.add(name);
          types.add(type);
        }
        values.put(name, member.plain());
      } catch (BadValue e) {
        throw BadRecord.of(BadRecord.name(Field.Named.of(name)), e);
      }
    }
  }
}
