package io.hbaseconnect.sink.input;

import static io.hbaseconnect.sink.input.Envelopes.field;

import com.google.common.primitives.Longs;
import io.hbaseconnect.common.catalog.LogPoint;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;

/** Where in MySQL's binary log Debezium has read a change or a statement. */
public final class BinlogPosition {
  private static final int POSITION_BITS = 40;

  private BinlogPosition() {}

  /** As {@link LogPoint#binlog}. */
  public static long of(RecordView view) {
    ConnectValue source = field(view.envelope(), "source");
    String file = Envelopes.word(source, "file");
    Long number = Longs.tryParse(file.substring(file.lastIndexOf('.') + 1));
    return number != null && field(source, "pos").value() instanceof Number position
        ? (number << POSITION_BITS) + position.longValue()
        : 0;
  }
}
