package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.common.text.Choices;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import java.util.List;
import java.util.function.Consumer;

/** A record is one row. */
final class PlainFormat implements InputFormat {
  private final Consumer<String> advice;

  /** How many more records are looked at for an envelope. The first may be heartbeats. */
  private int looks = 100;

  PlainFormat(Consumer<String> advice) {
    this.advice = advice;
  }

  @Override
  public List<Part> open(RecordView view, int partition) {
    if (looks > 0) {
      looks--;
      Envelopes.recognize(Envelopes.parsed(view.value())).ifPresent(this::advise);
    }
    return List.of(new Payload(view, null, DebeziumFormat.hasChangedKey(view)));
  }

  private void advise(Options.Envelope envelope) {
    looks = 0;
    advice.accept(
        "The records look like change envelopes, but are stored as they are. To apply the changes,"
            + " set "
            + SinkKeys.INPUT_FORMAT
            + "="
            + Choices.name(envelope)
            + ".");
  }
}
