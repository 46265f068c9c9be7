package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SourceTables;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import io.hbaseconnect.sink.input.JsonRowEvent.Heading;
import io.hbaseconnect.sink.input.JsonRowEvent.Remedies;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the records of Oracle GoldenGate's JSON formatter, in its operation format. */
final class GoldenGateFormat extends JsonRowFormat {
  private static final Remedies REMEDIES =
      new Remedies(
          "add ${primarykeycolumns[primary_keys]} to GoldenGate's metaColumnsTemplate",
          "ADD TRANDATA with ALLCOLS, and LOGALLSUPCOLS, NOCOMPRESSUPDATES and NOCOMPRESSDELETES"
              + " for the Extract");

  GoldenGateFormat(SourceTables tables, Consumer<String> advice) {
    super(tables, REMEDIES, advice);
  }

  @Override
  List<ChangeEvent> changes(RecordView view) {
    ConnectValue envelope = view.envelope();
    String type = Envelopes.word(envelope, "op_type");
    if (!List.of("i", "u", "d", "t").contains(type)) {
      throw Envelopes.mismatch(
          Options.Envelope.GOLDENGATE,
          "field \"op_type\" is missing or none of I, U, D, T, so the value is no GoldenGate"
              + " operation.",
          envelope);
    } else if (type.equals("t") || skips(view)) {
      return List.of();
    }
    // All the operations of a transaction have the time of its commit.
    Heading heading =
        heading(view, names(envelope, "primary_keys"), field(envelope, "op_ts").value());
    return List.of(
        switch (type) {
          case "i" -> whole(Operation.CREATE, heading, row("after", field(envelope, "after")));
          case "u" -> compressedUpdate(heading, envelope);
          default -> whole(Operation.DELETE, heading, row("before", field(envelope, "before")));
        });
  }

  @Override
  List<Removal> removals(RecordView view) {
    return Envelopes.word(view.envelope(), "op_type").equals("t")
        ? removal(Truncation.Kind.TRUNCATE, view)
        : List.of();
  }

  /**
   * A column that {@code after} lacks has not changed. Nor has a key column that {@code before}
   * lacks, and any column may be one if the envelope does not name them.
   */
  private ChangeEvent compressedUpdate(Heading heading, ConnectValue envelope) {
    Map<String, @Nullable Object> before = optionalRow("before", field(envelope, "before"));
    Map<String, @Nullable Object> after = overlay(before, row("after", field(envelope, "after")));
    List<String> key = heading.keyColumns();
    Map<String, @Nullable Object> stable =
        key.isEmpty() ? after : Maps.filterKeys(after, key::contains);
    return update(heading, overlay(stable, before), after, Image.DOUBTFUL);
  }
}
