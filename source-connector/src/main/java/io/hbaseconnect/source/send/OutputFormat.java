package io.hbaseconnect.source.send;

import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.feed.Origin;
import java.time.InstantSource;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Makes the values of one table's records, and opens them again. The key is always the decoded
 * row's. There is one implementation for each value of {@code output.format}, and one thread drives
 * it.
 */
public interface OutputFormat {
  static OutputFormat of(TableConfig config) {
    return switch (config.output().envelope()) {
      case PLAIN -> new PlainOutput();
      case DEBEZIUM ->
          new DebeziumOutput(config.table(), config.output().connector(), InstantSource.system());
    };
  }

  /**
   * The value of a row's record. For a deleted row it is that of a record before the tombstone, or
   * null if the tombstone comes alone.
   */
  @Nullable SchemaAndValue value(DecodedRow row, Origin origin);

  /**
   * The row in a value as a converter reads it back, with or without a schema. It is null for a
   * delete and for a tombstone. Throws a {@link DataException} for a value of another format.
   */
  @Nullable Object open(@Nullable Object value);

  /** About how many bytes a record has beyond those of its row. */
  long addedBytes(RawRow row);
}
