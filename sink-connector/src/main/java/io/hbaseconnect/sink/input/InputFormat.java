package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.TopicConfig;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Opens the records of one topic, in their order. There is one implementation for each value of
 * {@code input.format}.
 */
public interface InputFormat {
  /** What a record holds. */
  sealed interface Part {}

  /**
   * As a {@link Truncation}, before its HBase table is known.
   *
   * @param view the record as the table's changes would have it, without a row
   */
  record Removal(Truncation.Kind kind, String source, RecordView view) implements Part {}

  /** Gives the removal of each of its tables, whose names only the catalog has. */
  record DroppedDatabase(String name, Function<String, List<Removal>> ofTable) implements Part {}

  /** As a {@link SchemaChange}, before its HBase table is known. */
  record Definition(String source, Set<String> dropped, RecordView view) implements Part {}

  /**
   * One row of a record.
   *
   * @param view the record with the row's fields as its value
   * @param createsRow whether the row is known to have no cells yet
   */
  record Payload(RecordView view, @Nullable ChangeEvent event, boolean createsRow)
      implements Part {}

  /** The advice is for the user, about settings that look wrong. Each piece comes once. */
  static InputFormat of(TopicConfig config, Consumer<String> advice) {
    return switch (config.envelope()) {
      case PLAIN -> new PlainFormat(advice);
      case DEBEZIUM -> new DebeziumFormat(new UnavailableValue(config.placeholder()));
      case MAXWELL -> new MaxwellFormat(config.sourceTables(), advice);
      case CANAL -> new CanalFormat(config, advice);
      case GOLDENGATE -> new GoldenGateFormat(config.sourceTables(), advice);
    };
  }

  /** Tells the values that stand for "unchanged". Plain records may be Debezium's, unwrapped. */
  static Predicate<@Nullable Object> placeholder(TopicConfig config) {
    return switch (config.envelope()) {
      case PLAIN, DEBEZIUM -> new UnavailableValue(config.placeholder())::matches;
      case MAXWELL, CANAL, GOLDENGATE -> value -> false;
    };
  }

  /** What a record changes, in order. Throws {@link BadRecord} or {@link FatalRecord}. */
  List<Part> open(RecordView view, int partition);
}
