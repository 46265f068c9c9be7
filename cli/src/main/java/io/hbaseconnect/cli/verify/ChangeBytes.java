package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.compare.ExpectedRow;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.BodyReader;
import io.hbaseconnect.cli.spill.BodyWriter;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A record's change of one row within a fact's body. */
final class ChangeBytes {
  private enum Form {
    EDITS,
    RECORD,
    UNKNOWABLE
  }

  /** Where a change has come from, and its topic's name after the transforms. */
  record Origin(RecordPosition position, String routedTopic) {}

  private ChangeBytes() {}

  /** Which cells a change sweeps is code and not data, so for such a change the record is kept. */
  static byte[] write(ConsumerRecord<byte[], byte[]> record, SinkTranslation.Change made) {
    RowChange change = made.change();
    BodyWriter out =
        new BodyWriter()
            .text(record.topic())
            .number(record.partition())
            .number(record.offset())
            .number(record.timestamp())
            .text(made.lane().topic());
    if (change.check() != null || change.exact() || made.lane().config().advances()) {
      return out.choice(Form.UNKNOWABLE)
          .choice(change.check() != null ? Verdict.CHECKED : Verdict.VERSIONED)
          .done();
    } else if (change.ttl() != RowChange.FOREVER) {
      return out.choice(Form.UNKNOWABLE).choice(Verdict.EXPIRED).done();
    } else if (change.sweep() != null) {
      return RecordBytes.write(record, out.choice(Form.RECORD)).done();
    }
    out.choice(Form.EDITS)
        .choice(change.action())
        .number(change.timestamp())
        .number(change.followsLog() ? 1 : 0);
    change.edits().forEach(edit -> out.choice(edit.op()).column(edit.column()).bytes(edit.value()));
    return out.done();
  }

  /** Applies a change to its row. */
  static Origin apply(byte[] body, byte[] row, ExpectedRow expected, SinkTranslation translation) {
    BodyReader in = new BodyReader(body);
    RecordPosition position =
        new RecordPosition(in.text(), (int) in.number(), in.number(), in.number());
    Origin origin = new Origin(position, in.text());
    switch (in.choice(Form.class)) {
      case UNKNOWABLE -> expected.applyUnknowable(in.choice(Verdict.class), position);
      case EDITS -> expected.apply(edits(row, in), position);
      case RECORD -> {
        // What other records have taught the translation can make it refuse this one now.
        translation.forRepeats().of(RecordBytes.read(position.topic(), in), refusal -> {}).stream()
            .map(SinkTranslation.Change::change)
            .filter(change -> change.sweep() != null && Arrays.equals(change.row(), row))
            .reduce((earlier, later) -> later)
            .ifPresentOrElse(
                change -> expected.apply(change, position),
                () -> expected.applyUnknowable(Verdict.BAD_RECORD, position));
      }
    }
    return origin;
  }

  private static RowChange edits(byte[] row, BodyReader in) {
    RowChange.Action action = in.choice(RowChange.Action.class);
    long timestamp = in.number();
    boolean followsLog = in.number() == 1;
    List<CellEdit> edits = new ArrayList<>();
    while (in.hasMore()) {
      edits.add(new CellEdit(in.choice(CellEdit.Op.class), in.column(), in.bytes(), null));
    }
    return new RowChange(
        row, action, edits, null, timestamp, false, null, followsLog, RowChange.FOREVER);
  }
}
