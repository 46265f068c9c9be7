package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Numbers;
import io.hbaseconnect.common.expression.FieldReaders;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.input.RecordFields;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The time for which a record's cells live under a {@code :ttl} entry. */
final class TimesToLive {
  /** A server adds it to the cell's timestamp, and takes a sum that overflows for the past. */
  private static final long LONGEST = Duration.ofDays(365_000_000).toMillis();

  private final Entry entry;
  private final Function<RecordView, @Nullable ConnectValue> reader;

  TimesToLive(Entry entry) {
    this.entry = entry;
    reader = FieldReaders.of(entry.field());
  }

  /** Milliseconds, or {@link RowChange#FOREVER}. Throws {@link BadRecord}. */
  long of(RecordView view) {
    ConnectValue data = RecordFields.read(entry, reader, view);
    Object value = data == null ? null : data.value();
    try {
      long millis = value == null ? RowChange.FOREVER : Numbers.toLong(value);
      if (millis > 0) {
        return millis > LONGEST ? RowChange.FOREVER : millis;
      }
    } catch (BadValue e) {
      throw refusal(e.problem());
    }
    throw refusal("holds no positive number");
  }

  private BadRecord refusal(String problem) {
    return new BadRecord(
        BadRecord.name(entry.field())
            + " "
            + problem
            + ", but it is the cells' :ttl. Send whole milliseconds, or null for cells that stay.");
  }
}
