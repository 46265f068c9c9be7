package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import io.hbaseconnect.sink.input.JsonRowEvent.Heading;
import io.hbaseconnect.sink.input.JsonRowEvent.Remedies;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens Canal's flat messages. Each has the rows that one statement has changed in one table. */
final class CanalFormat extends JsonRowFormat {
  private static final Remedies REMEDIES =
      new Remedies("give the table a primary key", "binlog_row_image=FULL");

  private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9]\\d{0,64})(\\.\\d{1,38})?");

  /** Whether a number gives the same row key as its text. */
  private final boolean keysAreText;

  CanalFormat(TopicConfig config, Consumer<String> advice) {
    super(config.sourceTables(), REMEDIES, advice);
    keysAreText = config.keyExpression() == null && config.mapping().defaultsToText();
  }

  @Override
  List<ChangeEvent> changes(RecordView view) {
    return switch (Envelopes.word(view.envelope(), "type")) {
      case "insert" -> rows(Operation.CREATE, view);
      case "init" -> rows(Operation.SNAPSHOT, view);
      case "update" -> rows(Operation.UPDATE, view);
      case "delete" -> rows(Operation.DELETE, view);
      case "truncate" -> {
        if (skips(view)) {
          yield List.of();
        }
        throw truncated(view);
      }
      case "query", "gtid", "xacommit", "xarollback", "mheartbeat", "tidb_watermark" -> List.of();
      default -> {
        if (!(field(view.envelope(), "isDdl").value() instanceof Boolean ddl && ddl)) {
          throw mismatch(view);
        }
        forgetColumns(view);
        yield List.of();
      }
    };
  }

  private List<ChangeEvent> rows(Operation operation, RecordView view) {
    ConnectValue envelope = view.envelope();
    ConnectValue old = field(envelope, "old");
    ConnectValue data = field(envelope, "data");
    if (data.value() == null && operation == Operation.DELETE) {
      data = old; // As some other writers of this format have it.
    }
    if (data.value() != null && !(data.value() instanceof List)) {
      throw mismatch(view);
    } else if (skips(view)) {
      return List.of();
    } else if (data.value() == null) {
      throw new BadRecord(
          "field \"data\" is missing, as when MySQL logs a statement and not its rows. Set"
              + " binlog_format=ROW.");
    }
    List<ConnectValue> rows = data.elements();
    boolean hasOld = operation == Operation.UPDATE && old.value() != null;
    if (hasOld && old.elements().size() != rows.size()) {
      throw new BadRecord(
          "field \"old\" does not have one element for each of \"data\", so a changed key could be"
              + " missed. Send Canal's messages unchanged.");
    }
    Heading heading = heading(view, names(envelope, "pkNames"), new Object());
    List<ChangeEvent> events = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      Map<String, @Nullable Object> row = typed(row("data", rows.get(i)), envelope);
      ConnectValue changed = hasOld ? old.elements().get(i) : ConnectValue.NULL;
      events.add(
          operation == Operation.UPDATE
              ? mysqlUpdate(heading, typed(optionalRow("old", changed), envelope), row)
              : whole(operation, heading, row));
    }
    return events;
  }

  /**
   * Canal spells a binary column with one character for each byte. A decimal in the key becomes a
   * number, so that it finds its row at any scale.
   */
  private Map<String, @Nullable Object> typed(
      Map<String, @Nullable Object> row, ConnectValue envelope) {
    ConnectValue types = field(envelope, "sqlType");
    row.replaceAll(
        (name, value) -> {
          if (!(value instanceof String text
              && field(types, name).value() instanceof Number type)) {
            return value;
          } else if (type.intValue() == Types.BLOB && ISO_8859_1.newEncoder().canEncode(text)) {
            return ByteBuffer.wrap(text.getBytes(ISO_8859_1));
          }
          return keysAreText
                  && type.intValue() == Types.DECIMAL
                  && DECIMAL.matcher(text).matches()
                  && names(envelope, "pkNames").contains(name)
              ? new BigDecimal(text)
              : value;
        });
    return row;
  }

  private static BadRecord mismatch(RecordView view) {
    return Envelopes.mismatch(
        Options.Envelope.CANAL,
        "the fields \"type\" and \"data\" are missing or not as in a Canal message"
            + " (canal.mq.flatMessage=true).",
        view.envelope());
  }
}
