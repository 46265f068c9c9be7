package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;

import com.google.common.collect.Streams;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import io.hbaseconnect.sink.input.JsonRowEvent.Heading;
import io.hbaseconnect.sink.input.JsonRowEvent.Remedies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens Canal's flat messages. Each has the rows that one statement has changed in one table. */
final class CanalFormat extends JsonRowFormat {
  private static final Remedies REMEDIES =
      new Remedies("send Canal's messages unchanged", "binlog_row_image=FULL");

  private final Map<@Nullable Object, CanalColumns> types = new HashMap<>();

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
      case "truncate", "query", "gtid", "xacommit", "xarollback", "mheartbeat", "tidb_watermark" ->
          List.of();
      default -> {
        if (!(field(view.envelope(), "isDdl").value() instanceof Boolean ddl && ddl)) {
          throw mismatch(view);
        }
        forgetColumns(view);
        yield List.of();
      }
    };
  }

  @Override
  List<? extends Part> removals(RecordView view) {
    String type = Envelopes.word(view.envelope(), "type");
    List<? extends Part> named =
        type.equals("truncate") ? removal(Truncation.Kind.TRUNCATE, view) : mysqlRemovals(view);
    boolean bare = type.equals("erase") && field(view.envelope(), "sql").value() == null;
    return bare ? removal(Truncation.Kind.DROP, view) : named;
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
    List<String> keyColumns = names(envelope, "pkNames");
    CanalColumns columns = columns(envelope, keysAreText ? keyColumns : List.of());
    Heading heading = heading(view, keyColumns, new Object()).withLabelled(columns.labelled());
    List<Map<String, @Nullable Object>> rows =
        data.elements().stream().map(row -> columns.read(row("data", row))).toList();
    if (operation != Operation.UPDATE) {
      return rows.stream().map(row -> whole(operation, heading, row)).toList();
    }
    List<CanalOldRows.Old> olds =
        CanalOldRows.pair(
            rows,
            old.elements().stream().map(row -> columns.read(optionalRow("old", row))).toList(),
            keyColumns);
    return Streams.zip(
            rows.stream(),
            olds.stream(),
            (row, its) -> mysqlUpdate(heading, its.changed().keySet(), its.before(), row))
        .toList();
  }

  private CanalColumns columns(ConnectValue envelope, List<String> numberKeys) {
    return types.compute(
        field(envelope, "table").value(),
        (table, last) ->
            last != null && last.fits(envelope, numberKeys)
                ? last
                : new CanalColumns(envelope, numberKeys));
  }

  private static BadRecord mismatch(RecordView view) {
    return Envelopes.mismatch(
        Options.Envelope.CANAL,
        "the fields \"type\" and \"data\" are missing or not as in a Canal message"
            + " (canal.mq.flatMessage=true).",
        view.envelope());
  }
}
