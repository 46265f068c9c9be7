package io.hbaseconnect.source.send;

import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.feed.Origin;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** The value is the row, and a tombstone alone says that it is gone. */
final class PlainOutput implements OutputFormat {
  @Override
  public @Nullable SchemaAndValue value(DecodedRow row, Origin origin) {
    return row.value();
  }

  @Override
  public @Nullable Object open(@Nullable Object value) {
    return value;
  }

  @Override
  public long addedBytes(RawRow row) {
    return 0;
  }
}
