package io.hbaseconnect.sink.input;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.expression.Expression;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.common.text.Choices;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.WriteMode;
import io.hbaseconnect.sink.input.RoutedRecord.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Finds the table and the mode for each record of one topic. */
public final class RecordRouter {
  private static final String SKIP = "skip";

  private final TopicConfig config;
  private final InputFormat format;
  private final @Nullable TableName table;
  private final Consumer<String> advice;
  private final boolean skipsKeyless;
  private final Set<String> keyless = new HashSet<>();

  /** The advice is for the user, about settings that look wrong. Each piece comes once. */
  public RecordRouter(TopicConfig config, String topic, Consumer<String> advice) {
    this.config = config;
    this.advice = advice;
    skipsKeyless =
        config.keylessTables() == Options.KeylessTables.SKIP
            && config.keyExpression() == null
            && config.mapping().tableMapping(null, topic).mapping().keyParts().isEmpty();
    format = InputFormat.of(config, advice);
    table = config.tableExpression() == null ? config.table(topic) : null;
  }

  /** The table of all the topic's records, unless an expression names it. */
  public @Nullable TableName fixedTable() {
    return table;
  }

  public Routing route(SinkRecord record) {
    Routing routing = new Routing();
    try {
      routing.rows = rows(record, routing);
    } catch (BadRecord e) {
      routing.refusals.add(e);
    } catch (FatalRecord e) {
      routing.failure = e;
    }
    return routing;
  }

  private List<RoutedRecord> rows(SinkRecord record, Routing routing) {
    List<InputFormat.Part> payloads = open(record);
    List<RoutedRecord> rows = new ArrayList<>(payloads.size());
    for (int i = 0; i < payloads.size(); i++) {
      int row = payloads.size() == 1 ? 0 : i + 1;
      if (payloads.get(i) instanceof InputFormat.Removal removal) {
        route(removal).ifPresent(routing.truncations::add);
        continue;
      } else if (payloads.get(i) instanceof InputFormat.DroppedDatabase database) {
        advice.accept(
            "The source database "
                + BadRecord.brief(database.name())
                + " was dropped. That counts as a drop of each of its tables.");
        routing.ofDroppedDatabase = source -> route(database, source);
        continue;
      } else if (payloads.get(i) instanceof InputFormat.Definition definition) {
        route(definition).ifPresent(routing.schemaChanges::add);
        continue;
      }
      try {
        RoutedRecord routed = route(record, row, (InputFormat.Payload) payloads.get(i));
        if (routed != null) {
          rows.add(routed);
        }
      } catch (BadRecord e) {
        routing.refusals.add(new BadRecord(BadRecord.inRow(row, e.getMessage())));
      }
    }
    return rows;
  }

  /** Nothing if only a row can name the table, or if HBase cannot have such a name. */
  private Optional<SchemaChange> route(InputFormat.Definition definition) {
    if (definition.dropped().isEmpty() && config.truncates() == Options.Truncates.SKIP) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new SchemaChange(definition.source(), definition.dropped(), holder(definition.view())));
    } catch (BadRecord | InvalidSetting e) {
      return Optional.empty(); // A drop of such a table is warned of.
    }
  }

  /** The table of the changes that a statement is about. They may have another topic. */
  private TableName holder(RecordView statement) {
    return config.tableExpression() == null
        ? config.table(statement.record().topic())
        : table(statement);
  }

  private Stream<Truncation> route(InputFormat.DroppedDatabase database, String source) {
    String prefix = database.name() + ".";
    return source.startsWith(prefix)
        ? database.ofTable().apply(source.substring(prefix.length())).stream()
            .flatMap(removal -> route(removal).stream())
        : Stream.empty();
  }

  /** Whether any other statement than a truncate matters depends on what its HBase table holds. */
  private Optional<Truncation> route(InputFormat.Removal removal) {
    Truncation.Kind kind = removal.kind();
    String source = removal.source();
    Expression expression = config.tableExpression();
    if (keyless.contains(source)) {
      return Optional.empty();
    } else if (config.truncates() == Options.Truncates.SKIP) {
      advice.accept("Its rows stay in HBase, although " + kind.describe(source) + ".");
      return Optional.empty();
    } else if (kind == Truncation.Kind.TRUNCATE && !config.appliesTruncates()) {
      throw kind.refusal(source, Truncation.NOT_ASKED_FOR);
    }
    try {
      if (expression != null && expression.readsRow()) {
        throw new BadRecord(SinkKeys.TABLE_EXPRESSION + " needs the rows' columns.");
      }
      RecordView view = removal.view();
      return Optional.of(new Truncation(kind, source, holder(view), BinlogPosition.of(view)));
    } catch (BadRecord | InvalidSetting e) {
      if (kind == Truncation.Kind.TRUNCATE) {
        throw kind.refusal(source, "Its HBase table is not known: " + e.getMessage());
      }
      advice.accept(
          "No HBase table is changed, although " + kind.describe(source) + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  private List<InputFormat.Part> open(SinkRecord record) {
    if (record.value() == null && config.nullValues() == Options.NullValues.IGNORE) {
      return List.of();
    } else if (record.value() == null && config.nullValues() == Options.NullValues.FAIL) {
      throw new BadRecord(
          "the record is a tombstone, and "
              + SinkKeys.NULL_VALUES
              + " is fail. Set it to delete-row or ignore.");
    }
    return format.open(
        RecordView.of(record, config.mapping().ignoresCase()), record.originalKafkaPartition());
  }

  /** Returns null for a row that is skipped. */
  private @Nullable RoutedRecord route(SinkRecord record, int row, InputFormat.Payload payload) {
    RecordView view = payload.view();
    ChangeEvent event = payload.event();
    if (skipsKeyless && event != null && !event.hasKey()) {
      if (record.value() != null && keyless.add(event.table())) {
        advice.accept(
            "The changes of "
                + BadRecord.brief(event.table())
                + " are skipped, as it has no primary key.");
      }
      return null;
    } else if (!keyless.isEmpty() && event != null) {
      keyless.remove(event.table());
    }
    if (record.value() == null) {
      return new RoutedRecord(
          record, row, view, table(view), WriteMode.DELETE_ROW, Origin.TOMBSTONE, event, false);
    } else if (event != null && event.operation() == ChangeEvent.Operation.DELETE) {
      TableName from = table != null ? table : new BeforeImage(event).deleted(this::table);
      return new RoutedRecord(
          record, row, view, from, WriteMode.DELETE_ROW, Origin.DELETE_EVENT, event, false);
    }
    Expression expression = config.modeExpression();
    WriteMode mode =
        expression == null
            ? config.mode()
            : SettingExpressions.parsed(
                    SinkKeys.MODE_EXPRESSION, expression, view, RecordRouter::mode)
                .orElse(null);
    if (mode == null) {
      return null;
    }
    RoutedRecord routed =
        new RoutedRecord(
            record, row, view, table(view), mode, Origin.VALUE, event, payload.createsRow());
    if (table == null
        && event != null
        && routed.canMove()
        && new BeforeImage(event).left(routed.table(), this::table) != null) {
      throw new BadRecord(
          "the update moves its row to another table, but a change can touch only one. Let "
              + SinkKeys.TABLE_EXPRESSION
              + " use columns that never change. Debezium can also take them into its"
              + " message.key.columns.");
    }
    return routed;
  }

  private TableName table(RecordView view) {
    return table != null
        ? table
        : SettingExpressions.parsed(
            SinkKeys.TABLE_EXPRESSION,
            requireNonNull(config.tableExpression()),
            view,
            config::dataTable);
  }

  /** Empty for a record that is skipped. */
  private static Optional<WriteMode> mode(String text) {
    Optional<WriteMode> mode = Choices.find(WriteMode.class, text);
    if (mode.isEmpty() && !text.strip().equalsIgnoreCase(SKIP)) {
      throw new IllegalArgumentException(
          "The modes are "
              + String.join(", ", Choices.names(WriteMode.class))
              + ", and "
              + SKIP
              + ".");
    }
    return mode;
  }
}
