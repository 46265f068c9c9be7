package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.WriteMode;
import io.hbaseconnect.sink.input.RecordFields;
import io.hbaseconnect.sink.input.RoutedRecord;
import java.util.List;

/**
 * Refuses a value whose converter has left the mapping's fields out of reach. They would all count
 * as absent, and the record would write nothing, or the wrong cells.
 */
final class FieldReach {
  private final List<Field.Named> wanted;
  private final boolean needsFields;
  private final boolean opensPayload;

  FieldReach(Mapping mapping) {
    boolean whole = RowMapper.takesBareValues(mapping);
    List<Field.Named> inCells = mapping.cells().stream().flatMap(Mapping::named).toList();
    boolean namesBareValue = inCells.contains(RowMapper.BARE);
    // Beside a whole value, the parts of an address come from the record key.
    wanted = namesBareValue ? List.of() : whole ? inCells : mapping.namedFields();
    needsFields = !whole && !namesBareValue && !inCells.isEmpty() && mapping.rest().isEmpty();
    opensPayload = mapping.cells().stream().anyMatch(FieldReach::mayOpenPayload);
  }

  /** Throws {@link BadRecord}. */
  void require(RoutedRecord routed) {
    RecordView view = routed.view();
    if (routed.mode() == WriteMode.DELETE_ROW || routed.event() != null) {
      return;
    }
    ConnectValue value = view.value();
    if (value.hasFields()) {
      if (!opensPayload && RecordFields.isWrappedWithSchema(value)) {
        throw new BadRecord(
            "the value is JSON with its schema, so its fields are out of reach within"
                + " \"payload\". "
                + RecordFields.converterFor("value", value));
      }
    } else if (!wanted.isEmpty()) {
      ConnectValue document = RecordFields.opened(Field.Kafka.VALUE, value);
      if (needsFields
          || RecordFields.isWrappedWithSchema(document)
          || wanted.stream().anyMatch(field -> has(document, field, view.anyCase()))) {
        throw new BadRecord(
            "the value has come without fields, so the mapping's are out of reach. "
                + RecordFields.converterFor("value", document)
                + " To store it whole, map kafka.value in "
                + MappingSettings.COLUMNS
                + ".");
      }
    }
  }

  private static boolean has(ConnectValue document, Field.Named field, boolean anyCase) {
    return BadRecord.about(BadRecord.name(field), () -> document.at(field.path(), anyCase)) != null;
  }

  private static boolean mayOpenPayload(Entry entry) {
    if (entry.field() instanceof Field.Computed computed) {
      Expression expression = Expression.compile(computed.expression());
      return expression.reads("payload") || expression.reads("kafka", "value");
    }
    return (entry.field() instanceof Field.Kafka kafka && kafka.part() == Field.Part.VALUE)
        || Mapping.named(entry).anyMatch(field -> field.path().get(0).equals("payload"));
  }
}
